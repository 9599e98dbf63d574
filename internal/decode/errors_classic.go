package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/text"
)

// classicError renders the first error as encoding/json gives it.
func (d *Decoder) classicError(root *plan) error {
	r := &d.first
	switch r.Kind {
	case failure.UnknownField:
		return fmt.Errorf(failure.UnknownFieldText+"%q", r.Name)
	case failure.Mismatch:
		err := &json.UnmarshalTypeError{Value: r.Name, Type: r.Type, Offset: int64(d.reportedOffset(r) - d.origin)}
		setCause(err, r.Cause)
		d.addField(err, root)
		return err
	case failure.MethodFailed:
		return d.methodError(root)
	case failure.FromStandard:
		return d.movedError(root)
	}
	return r.Cause
}

// reportedOffset returns the offset that an UnmarshalTypeError has for r.
func (d *Decoder) reportedOffset(r *failure.Record) int {
	switch c := d.Data[r.Offset]; {
	case r.End == 0 || behavior.TypeErrorAtStart:
		return r.Offset
	case c == '[' || c == '{':
		return r.Offset + 1
	}
	return r.End
}

// setCause says why a value did not fit, in the dialects whose error has a field for that.
func setCause(err *json.UnmarshalTypeError, cause error) {
	if behavior.HasV2 && cause != nil {
		reflect.ValueOf(err).Elem().FieldByName("Err").Set(reflect.ValueOf(cause))
	}
}

// methodError returns what encoding/json makes of the error from a user's method.
func (d *Decoder) methodError(root *plan) error {
	err := d.first.Cause
	if behavior.HasV2 && d.first.Method != method.None {
		// It rewords some errors, with text that is private.
		err = json.Unmarshal([]byte(`""`), failingAs(d.first.Method, err))
	}
	mismatch, ok := err.(*json.UnmarshalTypeError) //nolint:errorlint // encoding/json does not unwrap either
	switch {
	case !ok || mismatch == nil:
	case !behavior.FieldFromInput:
		d.addField(mismatch, root)
	case !failure.Same(err, d.first.Cause) && mismatch.Struct != "":
		mismatch.Struct = root.typ.Name()
	}
	return err
}

// failingAs returns a target whose method of the given kind returns err.
func failingAs(kind method.Kind, err error) any {
	if kind == method.Text {
		return &failingText{err}
	}
	return &failingJSON{err}
}

type failingJSON struct{ err error }

func (f *failingJSON) UnmarshalJSON([]byte) error { return f.err }

type failingText struct{ err error }

func (f *failingText) UnmarshalText([]byte) error { return f.err }

// movedError returns the error from the standard package or a streaming method,
// with its place moved from the value to the document.
func (d *Decoder) movedError(root *plan) error {
	r := &d.first
	r.Kind = failure.MethodFailed
	inner, ok := r.Cause.(*json.UnmarshalTypeError) //nolint:errorlint // encoding/json does not unwrap either
	if !ok || inner == nil {
		return r.Cause
	}
	// An error that a method makes itself, as Number's does, has no place to move.
	if inner.Offset == 0 && (!behavior.TypeErrorAtStart || inner.Type == reflect.TypeFor[json.Number]()) {
		return r.Cause
	}
	moved := *inner
	moved.Offset += int64(r.Offset - d.origin)
	d.addField(&moved, root)
	if d.passedOn && moved.Field != "" {
		// Struct names the target of the call within the method.
		moved.Struct = inner.Struct
		if inner.Field == "" && inner.Type != nil {
			moved.Struct = inner.Type.Name()
		}
	}
	return &moved
}

// addField puts the way to the first error in front of err's Field, and sets its Struct.
func (d *Decoder) addField(err *json.UnmarshalTypeError, root *plan) {
	path := d.pathTo(d.first.Offset)
	if errors.Is(d.first.Cause, errKeyNotRead) {
		path = path[:len(path)-1]
		reflect.ValueOf(err).Elem().FieldByName("Err").SetZero()
	}
	var names []string
	switch {
	case !behavior.FieldFromInput:
		names = fieldNames(root, path, err)
	case len(path) > 0:
		names = strings.Split(path.Pointer()[1:], "/")
		err.Struct = root.typ.Name()
	}
	if err.Field != "" {
		names = append(names, err.Field)
	}
	err.Field = strings.Join(names, ".")
}

// errKeyNotRead marks an error in a key that encoding/json has not read by then,
// so that the key is no part of the error's path.
var errKeyNotRead = errors.New("json: the key has not been read")

// fieldNames returns the names of the struct fields on a path from pl, embedded
// ones too. It sets err's Struct to the last struct.
func fieldNames(pl *plan, path text.Path, err *json.UnmarshalTypeError) (names []string) {
	for _, step := range path {
		for pl.kind == reflect.Pointer && pl.elem != nil {
			pl = pl.elem
		}
		t := pl.table.Load()
		if t == nil {
			if pl.elem == nil || pl.kind == reflect.Interface {
				break
			}
			pl = pl.elem
			continue
		}
		f, _ := t.find(padded(step))
		if f == nil {
			break
		}
		for n := 1; n < len(f.path); n++ {
			names = append(names, pl.typ.FieldByIndex(f.path[:n]).Name)
		}
		names = append(names, f.name)
		err.Struct = pl.typ.Name()
		pl = f.own
	}
	return names
}

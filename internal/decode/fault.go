package decode

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

func tooLarge(most int) error { return fmt.Errorf("json: %w of %d bytes", limit.ErrTooLarge, most) }

// malformed returns the results of Value for the value at an offset, which
// could not be read to its end.
func (d *Decoder) malformed(start, depth int, whole bool) (end int, err error) {
	failed := d.Failure
	d.at = failed.Offset
	switch {
	case failed.Kind == failure.TooDeep && d.MaxDepth != 0:
		return 0, fmt.Errorf("%w of %d", failure.ErrTooDeep, d.MaxDepth)
	case failed.Kind == failure.DuplicateKey:
		err = fmt.Errorf("%w %q", failure.ErrDuplicateKey, failed.Name)
	case failed.Kind == failure.InvalidUTF8:
		err = failure.ErrInvalidUTF8
		d.at = wire.StringStart(d.Data, failed.Offset)
	default:
		return 0, ErrMalformed
	}

	// The value may well be JSON, and then a stream goes on behind it.
	d.Scanner.RejectDuplicates, d.Scanner.RejectInvalidUTF8, d.Depth = false, false, depth
	end = d.ending(d.Skip(d.Seek(start)), whole)
	if end == 0 {
		if d.Failure.Kind == failed.Kind { // it is the Feed that refuses
			d.ClearFailure()
		}
		return d.malformed(start, depth, whole)
	}
	d.Failure = failed
	return end, fmt.Errorf("%w at %q", err, text.PointerAt(d.Data[start:end], failed.Offset-start))
}

// faults holds the first error of a call that is not one of syntax.
type faults struct {
	count   int
	base    int // the offset that those in errors count from
	at      int // of the value or key at fault
	first   error
	finish  finish
	aborted bool // before V2, some errors end decoding at once
}

// A finish is what report has yet to do to an error.
type finish uint8

const (
	asItIs         finish = iota
	addField              // to an *UnmarshalTypeError
	addParentField        // the same for a key that does not count as read
	addPointer            // to the text
	fromMethod            // treat as the error of UnmarshalJSON
	fromText              // treat as the error of UnmarshalText
	fromStreams           // move the place in an *UnmarshalTypeError from the value to the document
)

// fault notes an error in the value at an offset. Only the first is made.
func (d *Decoder) fault(at int, f finish, err func() error) {
	if d.count++; d.count == 1 {
		d.at, d.finish, d.first = at, f, err()
	}
}

// fail is fault for the errors that end decoding before V2. It returns the cursor to go on with.
func (d *Decoder) fail(at, next int, f finish, err error) int {
	if !compat.V2 && next != wire.Failed {
		d.count, d.aborted, next = 0, true, wire.Failed
	}
	d.fault(at, f, func() error { return err })
	return next
}

// typeFault notes that the value at an offset does not fit type t. The error
// has the offset of end, a description that is kind and text, and perhaps a cause.
func (d *Decoder) typeFault(t reflect.Type, at, end int, kind string, text []byte, cause error) {
	d.fault(at, addField, func() error {
		err := &json.UnmarshalTypeError{Value: kind + string(text), Type: t, Offset: int64(end - d.base)}
		compat.SetCause(err, cause)
		return err
	})
}

// mismatch skips a value of a kind that pl does not take. Null does no harm.
func (d *Decoder) mismatch(pl *plan, _ unsafe.Pointer, i int) int {
	return d.refuse(pl.typ, i, nil)
}

func (d *Decoder) refuse(t reflect.Type, i int, cause error) int {
	at, c := d.Offset(i), d.At(i)
	if i = d.Skip(i); i != wire.Failed && c != 'n' {
		end := d.Offset(i)
		if c == '[' || c == '{' {
			end = at + 1
		}
		d.typeFault(t, at, end, kindName(c), nil, cause)
	}
	return i
}

// refuseUnread is refuse for the errors that V2 places before the value.
func (d *Decoder) refuseUnread(t reflect.Type, i int, cause error) int {
	d.typeFault(t, d.Offset(i), d.Offset(i), kindName(d.At(i)), nil, cause)
	return d.Skip(i)
}

func kindName(first byte) string {
	switch first {
	case '"':
		return "string"
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "bool"
	case 'n':
		return "null"
	}
	return "number"
}

// report returns the first fault of a value that ends at an offset, and forgets
// all. Finding its path takes a pass over the input, so that nothing has to
// keep track of paths otherwise.
func (d *Decoder) report(root *plan, end int) error {
	f := d.faults
	d.faults = faults{at: f.at}
	path := func() text.Path { return text.PathAt(d.Data[f.base:end], f.at-f.base) }
	switch f.finish {
	case addPointer:
		return fmt.Errorf("%w at %q", f.first, path().Pointer())
	case fromMethod:
		f.first = compat.UnmarshalerError(root.typ.Name(), compat.JSON, f.first)
	case fromText:
		f.first = compat.UnmarshalerError(root.typ.Name(), compat.Text, f.first)
	}
	err, ok := f.first.(*json.UnmarshalTypeError) //nolint:errorlint // encoding/json does not unwrap either
	switch {
	case !ok || err == nil:
	case !compat.V2:
		d.engine.addFieldV1(err, root.typ, path())
	case f.finish == addField || f.finish == addParentField || f.finish == fromStreams && err.Offset != 0:
		if f.finish == fromStreams {
			err.Offset += int64(f.at - f.base)
		}
		steps := path()
		if f.finish == addParentField {
			steps = steps[:len(steps)-1]
		}
		if pointer := steps.Pointer(); pointer != "" {
			err.Struct = root.typ.Name()
			err.Field = strings.ReplaceAll(pointer[1:], "/", ".") + strings.TrimSuffix("."+err.Field, ".")
		}
	}
	return f.first
}

// addFieldV1 names the struct fields on a path, embedded ones too, and the last struct.
func (e *Engine) addFieldV1(err *json.UnmarshalTypeError, t reflect.Type, path []string) {
	var names []string
	for _, step := range path {
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if k := t.Kind(); k == reflect.Slice || k == reflect.Array || k == reflect.Map {
			t = t.Elem()
			continue
		}
		if t.Kind() != reflect.Struct {
			break
		}
		var match *layout.Field
		for _, f := range e.Config.Struct(t).Fields {
			if f.Name == step || match == nil && strings.EqualFold(f.Name, step) {
				match = &f
			}
		}
		if match == nil {
			break
		}
		for n := 1; n < len(match.Index); n++ {
			names = append(names, t.FieldByIndex(match.Index[:n]).Name)
		}
		names, err.Struct, t = append(names, match.Name), t.Name(), match.Type
	}
	if err.Field != "" {
		names = append(names, err.Field)
	}
	err.Field = strings.Join(names, ".")
}

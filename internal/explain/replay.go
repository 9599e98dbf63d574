// Package explain finds the place of a decoding error, and words it for whoever
// sent the JSON. Nothing here runs unless there has been an error.
package explain

import (
	"errors"
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/wire"
)

// A Finding is an error in plain words, with its place in some input.
type Finding struct {
	Offset  int // of the value, key or byte at fault, or Nowhere
	Pointer string
	Message string
}

// Nowhere is the Offset of an error that the input is not to blame for.
const Nowhere = -1

// unplaced stands for an error whose text is not for the sender.
var unplaced = Finding{Offset: Nowhere, Message: "the input could not be decoded"}

// Replay explains an error that e, or a Decoder of it, gave for data and v.
func Replay(e *decode.Engine, err error, data []byte, v any) Finding {
	found := replay(e, err, data, v)
	if found.Offset == Nowhere && !e.RejectUnknown && strings.Contains(err.Error(), unknownField) { // a Decoder was told to
		strict := &decode.Engine{Options: e.Options, Config: e.Config}
		strict.RejectUnknown = true
		return replay(strict, err, data, v)
	}
	return found
}

func replay(e *decode.Engine, err error, data []byte, v any) Finding {
	if found := Whole(e, err, data, v); found.Offset != Nowhere {
		return found
	}

	// A Decoder takes the values one at a time, and words a cut one differently.
	s := wire.Borrow(data)
	defer s.Return()
	for i := s.SkipSpace(0); ; i = s.SkipSpace(i) {
		start := s.Offset(i)
		value, next := s.Raw(i)
		if i = next; i == wire.Failed {
			if !isSyntax(err) {
				return unplaced
			}
			return syntax(compat.SyntaxError(data[start:]), data[start:]).From(start)
		}
		if found := Whole(e, err, value, v); found.Offset != Nowhere {
			return found.From(start)
		}
	}
}

// Whole explains err if e gives it again for data as one document.
func Whole(e *decode.Engine, err error, data []byte, v any) Finding {
	if isSyntax(err) && !wire.Valid(data) { // v's type makes no difference
		if again := compat.SyntaxError(data); same(err, again) {
			return syntax(again, data)
		}
	} else if at, again := retry(e, data, v); same(err, again) {
		return Describe(again, data, at)
	}
	return unplaced
}

// From moves a Finding to the input in which its own starts at an offset.
func (f Finding) From(offset int) Finding {
	if f.Offset != Nowhere {
		f.Offset += offset
	}
	return f
}

// same reports whether err is, or wraps, an error that reads like again.
func same(err, again error) bool {
	return again != nil && (errors.Is(err, again) || strings.Contains(err.Error(), again.Error()))
}

// retry decodes data into a new value like v.
func retry(e *decode.Engine, data []byte, v any) (at int, err error) {
	// A method may count on a field that its caller had set and the new value lacks.
	defer func() { _ = recover() }()
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer {
		return 0, nil
	}
	blank := reflect.New(target.Type().Elem())
	if !target.IsNil() {
		shape(blank.Elem(), target.Elem(), map[any]reflect.Value{})
	}
	return e.Unmarshal(data, blank.Interface())
}

// shape gives the zero value to the pointers that the interfaces of from hold,
// each to a new zero value, since those decide what a member is decoded into.
// made has the new pointer for each old one.
func shape(to, from reflect.Value, made map[any]reflect.Value) {
	switch from.Kind() {
	case reflect.Interface, reflect.Pointer:
		pointer := from
		if from.Kind() == reflect.Interface {
			pointer = from.Elem()
		}
		if pointer.Kind() != reflect.Pointer || pointer.IsNil() || !to.CanSet() {
			return
		}
		blank, ok := made[pointer.Interface()]
		if !ok {
			blank = reflect.New(pointer.Type().Elem()).Convert(pointer.Type())
			made[pointer.Interface()] = blank
			shape(blank.Elem(), pointer.Elem(), made)
		}
		to.Set(blank)
	case reflect.Struct:
		for i := range from.NumField() {
			shape(to.Field(i), from.Field(i), made)
		}
	case reflect.Slice, reflect.Array:
		if from.Type().Elem().Kind() != reflect.Interface || !to.CanSet() {
			return
		}
		if from.Kind() == reflect.Slice {
			to.Set(reflect.MakeSlice(from.Type(), from.Len(), from.Len()))
		}
		for i := range from.Len() {
			shape(to.Index(i), from.Index(i), made)
		}
	}
}

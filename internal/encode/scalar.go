package encode

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// failWith returns a function that fails with a copy of err, which its caller is free to change.
func failWith[E any, P interface {
	*E
	error
}](err P) encodeFunc {
	return func(e *Encoder, b []byte, _ unsafe.Pointer) []byte {
		e.err = P(new(*err))
		return b
	}
}

// float writes f, which is the value of type t at p.
func (e *Encoder) float(b []byte, t reflect.Type, p unsafe.Pointer, f float64, size int) []byte {
	if f-f == 0 { // finite
		return wire.AppendFloat(b, f, size)
	}
	if !e.engine.NonFiniteAsNull {
		value := reflect.ValueOf(reflect.NewAt(t, p).Elem().Interface())
		e.err = &json.UnsupportedValueError{Value: value, Str: strconv.FormatFloat(f, 'g', -1, size)}
	}
	return append(b, "null"...)
}

func encodeQuotedFloat(t reflect.Type) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		f := reflect.NewAt(t, p).Elem().Float()
		if f-f != 0 {
			return e.float(b, t, p, f, t.Bits())
		}
		return append(wire.AppendFloat(append(b, '"'), f, t.Bits()), '"')
	}
}

// nothing writes a slice or map with no elements.
func (e *Encoder) nothing(b []byte, isNil bool, empty string) []byte {
	if isNil && !e.engine.NilAsEmpty {
		return append(b, "null"...)
	}
	return append(b, empty...)
}

func encodeQuotedString(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	inner := wire.AppendString(e.scratch(), *(*string)(p), e.escaping)
	return e.string(b, mem.String(inner))
}

// scratch returns empty room for a short text.
func (e *Encoder) scratch() []byte {
	if e.text == nil {
		e.text = make([]byte, 0, 4*vector.Slack)
	}
	return e.text
}

func encodeBytes(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	data := *(*[]byte)(p)
	if len(data) == 0 {
		return e.nothing(b, data == nil, `""`)
	}
	b = append(e.reserve(b, base64.StdEncoding.EncodedLen(len(data))), '"')
	return append(vector.AppendBase64(b, data), '"')
}

// encodeInterface is for interfaces with methods.
func encodeInterface(t reflect.Type) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		return e.loose(b, reflect.NewAt(t, p).Elem().Interface())
	}
}

package encode

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// conversion returns the function for a type that is not written as its kind is, or nil.
func (c *compiler) conversion(v variant) encodeFunc {
	t := v.typ
	if convert := c.Config.Converter(t, v.format).Append; convert != nil {
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			output, err := convert(e.scratch(), p)
			return e.output(b, t, output, err)
		}
	}
	if op, ok := opFor(t); ok && op == vector.OpAny && c.Config.AppendsBasics() {
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte { return e.held(b, (*any)(p)) }
	}
	blamed := t
	if v.pointedTo {
		blamed = reflect.PointerTo(t)
	}
	switch t {
	case reflect.TypeFor[time.Time]():
		return encodeTime(v.pointedTo)
	case reflect.TypeFor[json.RawMessage]():
		return encodeRawMessage(blamed)
	case reflect.TypeFor[json.Number]():
		return encodeNumber(v.quoted)
	}

	method := layout.Marshals(t, v.addressable)
	switch {
	case method == compat.NoMethod:
		return nil
	case t.Kind() == reflect.Interface:
		return encodeMarshalerInterface(t, method)
	case method == compat.Streaming && !v.addressable:
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			return e.method(b, t, method, v.quoted, reflect.NewAt(t, p).Elem().Interface())
		}
	}
	pointer := mem.PointerTo(t)
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		return e.method(b, blamed, method, v.quoted, mem.Join(pointer, p))
	}
}

// namedInErrors reports whether a MarshalerError names the pointer type t rather than its element.
func namedInErrors(t reflect.Type) bool {
	return !compat.V2 && t.Name() == "" && layout.Marshals(t.Elem(), true) != compat.NoMethod
}

// encodeMarshalerInterface is for an interface that has a marshaling method. That
// is called even on a nil pointer, and before V2 in preference to the value's others.
func encodeMarshalerInterface(t reflect.Type, method compat.Method) encodeFunc {
	byValue := encodeInterface(t)
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		v := reflect.NewAt(t, p).Elem().Elem()
		if !v.IsValid() || compat.V2 && (v.Kind() != reflect.Pointer || !v.IsNil()) {
			return byValue(e, b, p)
		}
		return e.method(b, t, method, false, v.Interface())
	}
}

// method writes what a method of receiver, which stands for type t, returns.
func (e *Encoder) method(b []byte, t reflect.Type, m compat.Method, quoted bool, receiver any) []byte {
	switch m {
	case compat.JSON:
		output, err := receiver.(json.Marshaler).MarshalJSON()
		return e.output(b, t, output, err)
	case compat.Streaming:
		quoted = quoted && layout.Scalar(t.Kind())
		output, err := compat.MarshalStreaming(receiver, compat.Streamed{Quoted: quoted, NoHTMLEscape: e.style&NoHTMLEscape != 0})
		if err != nil {
			e.err = err
			return b
		}
		return e.output(b, t, output, nil)
	}
	text, err := marshalText(e.scratch(), m, receiver)
	if err != nil {
		e.err = compat.MarshalerError(t, m, nil, err)
		return b
	}
	return e.string(b, mem.String(text))
}

func marshalText(room []byte, m compat.Method, receiver any) ([]byte, error) {
	if m == compat.AppendText {
		return receiver.(encoding.TextAppender).AppendText(room)
	}
	return receiver.(encoding.TextMarshaler).MarshalText()
}

// output checks and writes the JSON that a value of type t has made of itself.
func (e *Encoder) output(b []byte, t reflect.Type, output []byte, err error) []byte {
	if err != nil {
		e.err = compat.MarshalerError(t, compat.JSON, nil, err)
		return b
	}
	start, level := len(b), 0
	if compat.V2 || e.style&Indented != 0 {
		level = e.Level
	}
	b, ok := wire.AppendWithin(e.reserve(b, len(output)), output, e.escaping, level)
	if !ok {
		e.err = &placed{badOutput(t, output, level), start}
		return b
	}
	if last := b[len(b)-1]; e.style&Indented != 0 && (last == ']' || last == '}') {
		prefix, indent := e.Margin.Parts()
		b, _ = wire.AppendIndent(b[:start], append(e.scratch(), b[start:]...), prefix, indent, e.Level)
	}
	return b
}

// badOutput returns the error for output that is not JSON, or too deep for the level where it stands.
func badOutput(t reflect.Type, output []byte, level int) error {
	if !wire.TooDeep(output, level) || !compat.V2 && !wire.Valid(output) {
		return compat.MarshalerError(t, compat.JSON, output, nil)
	}
	output = append(bytes.Repeat([]byte{'['}, level), output...)
	if !compat.V2 {
		return compat.SyntaxError(output)
	}
	err := compat.MarshalerError(t, compat.JSON, output, nil)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		syntax.Offset -= int64(level)
	}
	return err
}

func encodeRawMessage(blamed reflect.Type) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		raw := *(*[]byte)(p)
		if raw == nil {
			return append(b, "null"...)
		}
		return e.output(b, blamed, raw, nil)
	}
}

func encodeTime(pointedTo bool) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		t := (*time.Time)(p)
		b, ok := wire.AppendTime(b, *t)
		if !ok && pointedTo {
			_, e.err = json.Marshal(t)
		} else if !ok {
			_, e.err = json.Marshal(*t)
		}
		return b
	}
}

func encodeNumber(quoted bool) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		n := *(*json.Number)(p)
		if n == "" {
			n = "0"
		}
		switch valid := wire.IsNumber(mem.Bytes(string(n))); {
		case valid && quoted:
			return e.string(b, string(n))
		case valid:
			return append(b, n...)
		case quoted:
			_, e.err = json.Marshal(struct {
				N json.Number `json:",string"`
			}{n})
		default:
			_, e.err = json.Marshal(n)
		}
		return b
	}
}

package encode

import (
	"encoding/json"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/vector"
)

// rest returns the function for a field that holds unknown members. It writes
// the field as an object where its struct stands, and takes the braces away.
func (c *compiler) rest(v variant) encodeFunc {
	t := v.typ
	if t.Kind() == reflect.Pointer {
		v.typ = t.Elem()
	}
	asObject := encodeRawMessage(reflect.TypeFor[json.RawMessage]())
	if v.typ.Kind() == reflect.Map {
		asObject = c.dictionary(v)
	}
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		field := reflect.Indirect(reflect.NewAt(t, p).Elem())
		if !field.IsValid() || field.Len() == 0 {
			return b
		}
		before := len(b)
		b = e.lead(b, vector.LeadComma, 0)
		start := len(b)
		e.Level--
		b = asObject(e, b, field.Addr().UnsafePointer())
		e.Level++
		switch object := b[start:]; {
		case e.err != nil && field.Kind() == reflect.Map:
			if p, ok := e.err.(*placed); ok { //nolint:errorlint // never wrapped
				p.at--
			}
			return append(b[:start], object[1:]...)
		case e.err != nil || object[0] != '{':
			e.err = notAnObject(field.Bytes())
		case len(object) == len("{}"):
			return b[:before]
		default:
			members := object[1 : len(object)-1]
			if e.style&Indented != 0 {
				members = members[:len(members)-len(e.Margin.Append(e.scratch(), e.Level-1))]
			}
			return append(b[:start], members...)
		}
		return b
	}
}

// notAnObject words the error for a RawMessage that cannot hold members.
func notAnObject(raw []byte) error {
	_, err := json.Marshal(struct {
		Rest json.RawMessage `json:",embed"`
	}{raw})
	if err == nil { // before V2
		err = &json.UnsupportedValueError{Str: "embedded raw value must be a JSON object"}
	}
	return err
}

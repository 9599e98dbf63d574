package decode

import (
	"bytes"
	"errors"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/wire"
)

// planRest plans the field of the struct owner that collects unknown members.
// The plan takes the struct's address and the cursor of a key, and reads the whole member.
func (e *Engine) planRest(owner reflect.Type, f *layout.Field) *plan {
	pl := &plan{decode: (*Decoder).collect, variant: variant{typ: owner}, index: f.Index}
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Map {
		pl.elem = e.compile(variant{format: f.Format}.within(t.Elem()))
	}
	return pl
}

func (d *Decoder) collect(pl *plan, p unsafe.Pointer, i int) int {
	start := d.Offset(i)
	name, i := d.text(i)
	quotedName := d.Data[start:d.Offset(i)]
	into := pl.value(p)
	for _, n := range pl.index {
		if into = into.Field(n); into.Kind() == reflect.Pointer {
			if into.IsNil() && !into.CanSet() {
				return d.refuseUnread(pl.typ, d.Colon(i), errUnexportedPointer)
			} else if into.IsNil() {
				into.Set(reflect.New(into.Type().Elem()))
			}
			into = into.Elem()
		}
	}
	if pl.elem == nil {
		return d.collectRaw(into, bytes.Clone(quotedName), d.Colon(i))
	}

	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	key, value := reflect.ValueOf(name).Convert(into.Type().Key()), reflect.New(pl.elem.typ)
	if old := into.MapIndex(key); old.IsValid() {
		value.Elem().Set(old)
	}
	i = pl.elem.decode(d, pl.elem, value.UnsafePointer(), d.Colon(i))
	into.SetMapIndex(key, value.Elem())
	return i
}

// collectRaw adds a member to the object in a RawMessage.
func (d *Decoder) collectRaw(into reflect.Value, quotedName []byte, i int) int {
	const blanks = " \t\r\n"
	object := []byte{'{'}
	if into.Len() > 0 {
		var ok bool
		if object, ok = bytes.CutSuffix(bytes.TrimRight(into.Bytes(), blanks), []byte{'}'}); !ok {
			into.SetBytes(object)
			return d.refuse(into.Type(), i, errors.New("embedded raw value must be a JSON object"))
		}
		if object = bytes.TrimRight(object, blanks); !bytes.HasSuffix(object, []byte{'{'}) && !bytes.HasSuffix(object, []byte{','}) {
			object = append(object, ',')
		}
	}
	value, i := d.Raw(i)
	if i != wire.Failed {
		into.SetBytes(append(append(append(append(object, quotedName...), ':'), value...), '}'))
	}
	return i
}

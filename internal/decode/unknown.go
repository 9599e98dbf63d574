package decode

import (
	"bytes"
	"errors"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// planRest plans the field of the struct owner that collects unknown members.
// Its elem is set if the field is a map, and nil if it is a RawMessage.
func (e *Engine) planRest(owner reflect.Type, f *layout.Field) *plan {
	pl := &plan{variant: variant{typ: owner}, index: f.Index}
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Map {
		pl.elem = e.compile(variant{format: f.Format}.within(t.Elem()))
	}
	return pl
}

// collect adds a member to the collecting field of the struct at p. Its key
// starts at an offset, and ends at cursor i.
func (d *Decoder) collect(pl *plan, p unsafe.Pointer, key []byte, keyOffset, i int) int {
	into, ok := reach(pl.value(p), pl.index)
	switch {
	case !ok:
		return d.refuseUnread(pl.typ, d.Colon(i), errUnexportedPointer)
	case pl.elem == nil:
		return d.collectRaw(into, keyOffset, i)
	case into.IsNil():
		into.Set(reflect.MakeMap(into.Type()))
	}

	name := reflect.ValueOf(mem.String(d.clone(key, i))).Convert(into.Type().Key())
	value := reflect.New(pl.elem.typ)
	if old := into.MapIndex(name); old.IsValid() {
		value.Elem().Set(old)
	}
	i = pl.elem.decode(d, pl.elem, value.UnsafePointer(), d.Colon(i))
	into.SetMapIndex(name, value.Elem())
	return i
}

// reach returns the field of v at index, through any pointers, which it makes.
// It reports false if one of those cannot be set.
func reach(v reflect.Value, index []int) (field reflect.Value, ok bool) {
	for _, n := range index {
		v = v.Field(n)
		if v.Kind() != reflect.Pointer {
			continue
		}
		if v.IsNil() && !v.CanSet() {
			return v, false
		}
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	return v, true
}

var errRawNotObject = errors.New("embedded raw value must be a JSON object")

// collectRaw is collect for a RawMessage, which holds an object or nothing.
func (d *Decoder) collectRaw(into reflect.Value, keyOffset, i int) int {
	object, ok := reopen(into.Bytes())
	if !ok {
		into.SetBytes(object)
		if d.V2 {
			return d.abort(failure.Record{Kind: failure.Mismatch, Offset: keyOffset, End: d.Offset(i), Type: into.Type(), Cause: errRawNotObject})
		}
		return d.refuse(into.Type(), false, d.Colon(i), errRawNotObject)
	}
	object = append(object, d.Data[keyOffset:d.Offset(i)]...)
	object = append(object, ':')
	value, i := d.raw(d.Colon(i))
	if i != wire.Failed {
		object = append(object, value...)
		object = append(object, '}')
	}
	into.SetBytes(object)
	return i
}

// reopen returns the text of an object up to where another member can follow.
func reopen(object []byte) (open []byte, ok bool) {
	if len(object) == 0 {
		return append(object, '{'), true
	}
	open, ok = bytes.CutSuffix(trimEnd(object), []byte("}"))
	if !ok {
		return open, false
	}
	open = trimEnd(open)
	if !bytes.HasSuffix(open, []byte("{")) && !bytes.HasSuffix(open, []byte(",")) {
		open = append(open, ',')
	}
	return open, true
}

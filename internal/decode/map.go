package decode

import (
	"encoding/json"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/wire"
)

// A fillFunc moves the first n keys and values into the map m, which it makes
// if that is nil, and returns the map.
type fillFunc func(pl *plan, m unsafe.Pointer, keys, values *scratch, n int) unsafe.Pointer

func (e *Engine) planMap(pl *plan) {
	t := pl.typ
	pl.decode, pl.quick = (*Decoder).dictionary, quickNilable
	pl.key = e.element(variant{typ: t.Key(), quoted: true, isKey: true})
	pl.elem = e.element(pl.within(t.Elem()))
	integer := pl.key.kind >= reflect.Int && pl.key.kind <= reflect.Uintptr
	if !compat.V2 && !integer && pl.key.kind != reflect.String && pl.key.method == compat.NoMethod {
		pl.decode = (*Decoder).unfitMap
	}

	pl.fill = fillTyped
	if t.Key() == reflect.TypeFor[string]() {
		switch t.Elem() {
		case reflect.TypeFor[any]():
			pl.fill = fillAs[any]
		case reflect.TypeFor[string]():
			pl.fill = fillAs[string]
		case reflect.TypeFor[int]():
			pl.fill = fillAs[int]
		case reflect.TypeFor[int64]():
			pl.fill = fillAs[int64]
		case reflect.TypeFor[bool]():
			pl.fill = fillAs[bool]
		case reflect.TypeFor[float64]():
			pl.fill = fillAs[float64]
		case reflect.TypeFor[[]string]():
			pl.fill = fillAs[[]string]
		case reflect.TypeFor[json.RawMessage]():
			pl.fill = fillAs[json.RawMessage]
		}
	}
}

// unfitMap refuses all but null for a map whose keys cannot come from JSON.
func (d *Decoder) unfitMap(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) == 'n' {
		*(*unsafe.Pointer)(p) = nil
	}
	return d.mismatch(pl, p, i)
}

func (d *Decoder) dictionary(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '{' {
		return d.unfitMap(pl, p, i)
	}
	*(*unsafe.Pointer)(p), i = d.members(pl, *(*unsafe.Pointer)(p), i)
	return i
}

// members adds the members of the object at i to the map m, which may be nil, and returns the map.
func (d *Decoder) members(pl *plan, m unsafe.Pointer, i int) (unsafe.Pointer, int) {
	key, elem := pl.key, pl.elem
	keys, values, n := d.borrow(key), d.borrow(elem), 0
	i, more := d.Open(i, '}')
	for more {
		// Inserting in batches bounds the scratch space, however often keys repeat.
		if n == cap(keys.list) && !keys.grow() || n == cap(values.list) && !values.grow() {
			m, n = pl.fill(pl, m, keys, values, n), 0
		}
		if d.At(i) != '"' {
			i = d.Fail(failure.ExpectedKey, i)
			break
		}
		k, v, fits := key.at(keys.list, n), elem.at(values.list, n), true
		if key.quick == quickString {
			*(*string)(k), i = d.text(i)
			if next := d.TryColon(i); next != 0 {
				i = next
			} else {
				i = d.Colon(i)
			}
			i = elem.decode(d, elem, v, i)
		} else {
			i, fits = d.member(pl, k, v, i)
		}
		if fits && i != wire.Failed {
			n++
		} else {
			key.value(k).SetZero()
			elem.value(v).SetZero()
		}
		if next := d.TryComma(i); next != 0 {
			i = next
		} else {
			i, more = d.Next(i, '}')
		}
	}
	m = pl.fill(pl, m, keys, values, n)
	d.giveBack(values)
	d.giveBack(keys)
	return m, i
}

// member decodes a member whose key is no plain string, and reports whether the key fits.
func (d *Decoder) member(pl *plan, k, v unsafe.Pointer, i int) (next int, fits bool) {
	if compat.V2 {
		faults := d.count
		if i = d.Colon(pl.key.decode(d, pl.key, k, i)); d.count != faults {
			return d.Skip(i), false
		}
		return pl.elem.decode(d, pl.elem, v, i), true
	}
	// Before V2 the value comes first, and so do its errors.
	at := d.Offset(i)
	if i = pl.elem.decode(d, pl.elem, v, d.Colon(d.Skip(i))); i == wire.Failed {
		return i, false
	}
	end, faults := d.Offset(i), d.count
	if pl.key.decode(d, pl.key, k, d.Seek(at)) == wire.Failed {
		return wire.Failed, false
	}
	return d.Seek(end), d.count == faults
}

func fillAs[V any](_ *plan, p unsafe.Pointer, keys, values *scratch, n int) unsafe.Pointer {
	m := *(*map[string]V)(unsafe.Pointer(&p))
	if m == nil {
		m = make(map[string]V, n)
	}
	ks, vs := unsafe.Slice((*string)(keys.list.Start()), n), unsafe.Slice((*V)(values.list.Start()), n)
	var zero V
	for k := range ks {
		m[ks[k]] = vs[k]
		ks[k], vs[k] = "", zero
	}
	return *(*unsafe.Pointer)(unsafe.Pointer(&m))
}

func fillTyped(pl *plan, p unsafe.Pointer, keys, values *scratch, n int) unsafe.Pointer {
	var m reflect.Value
	if p == nil {
		m = reflect.MakeMapWithSize(pl.typ, n)
	} else {
		m = pl.value(unsafe.Pointer(new(p)))
	}
	keys.list, values.list = keys.list[:n], values.list[:n]
	ks, vs := pl.key.slice(&keys.list), pl.elem.slice(&values.list)
	for k := range n {
		m.SetMapIndex(ks.Index(k), vs.Index(k))
	}
	ks.Clear()
	vs.Clear()
	return m.UnsafePointer()
}

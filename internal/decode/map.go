package decode

import (
	"encoding/json"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

func (e *Engine) planMap(pl *plan) {
	t := pl.typ
	pl.decode, pl.quick = (*Decoder).mapValue, quickNilable
	pl.key = e.element(variant{typ: t.Key(), quoted: true, isKey: true})
	pl.elem = e.element(pl.within(t.Elem()))
	pl.fill = fillFor(t)
	if pl.key.pinned || pl.elem.pinned {
		pl.fill = fillByReflection
	}
	e.survey(pl)
	usableKey := isInteger(pl.key.kind) || pl.key.kind == reflect.String || pl.key.method != method.None
	if behavior.KeyTypeCheckedFirst && !usableKey {
		pl.decode = (*Decoder).notMap
	}
}

// mapValue decodes a map.
func (d *Decoder) mapValue(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '{' {
		return d.notMap(pl, p, i)
	}
	m := (*unsafe.Pointer)(p)
	if d.V2 && *m != nil && !hasOneSpelling(pl.key) && pl.value(p).Len() > 0 {
		return d.delegate(pl, p, i) // it takes a second map to tell which keys came twice
	}
	*m, i = d.entries(pl, *m, i)
	return i
}

// notMap decodes anything but an object into a map.
func (d *Decoder) notMap(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) == 'n' {
		return d.nilPointer(p, i)
	}
	return d.mismatch(pl, p, i)
}

// A batch is the entries that have been decoded for a map and not yet inserted.
// Most maps are one batch, and can be made at their final size.
type batch struct {
	m            unsafe.Pointer // the map, or nil if it has yet to be made
	keys, values *scratch
	n            int
	merges       bool // by json/v2's rules, each value is decoded over what the map has
}

// entries adds the members of the object at i to the map m, which may be nil, and returns the map.
func (d *Decoder) entries(pl *plan, m unsafe.Pointer, i int) (unsafe.Pointer, int) {
	i, more := d.Open(i, '}')
	if i == wire.Failed {
		return m, i
	}
	key, elem := pl.key, pl.elem
	b := batch{m: m, keys: d.borrow(key), values: d.borrow(elem), merges: m != nil && !d.mergesAsV1()}
	checksKeys := d.V2 || d.Options.RejectDuplicates
	quickKeys := key.quick == quickString && pl.tagKey == ""
	outer := d.OpenKeys()
	for more {
		// Inserting in batches bounds the scratch space, however often keys repeat.
		if b.n == cap(b.keys.list) && !b.keys.grow() || b.n == cap(b.values.list) && !b.values.grow() {
			d.insertAndGoOn(pl, &b)
		}
		if d.At(i) != '"' {
			i = d.failExpectingKey(i)
			// json/v2 has a quicker way for an object in an interface, which reads tokens.
			byTokens := pl.dynamic && d.Options.RejectDuplicates
			d.readWhole = d.readWhole && !byTokens
			break
		}
		if quickKeys && (!checksKeys || !b.merges && d.tryNewKey(i)) {
			i = d.afterKey(d.storeString((*string)(b.keys.at(b.n)), i))
			i = elem.decode(d, elem, b.values.at(b.n), i)
			b.endEntry(i != wire.Failed || d.V2) // json/v2 keeps what it has of a bad value
		} else {
			i = d.entry(pl, &b, i)
		}
		if after := d.TryComma(i); after != 0 {
			i = after
		} else {
			i, more = d.Next(i, '}')
		}
	}
	d.CloseKeys(outer)
	d.insert(pl, &b)
	d.giveBack(b.values)
	d.giveBack(b.keys)
	return b.m, i
}

// tryNewKey is the quick attempt at checking the key at i. It reports true if that is plain and new.
func (d *Decoder) tryNewKey(i int) bool {
	end := d.NextSpecialByte(i + 1)
	return d.At(end) == '"' && d.AddKey(d.Text(i+1, end), d.Offset(i))
}

// endEntry adds the entry that has just been decoded to its batch, or drops it.
func (b *batch) endEntry(keep bool) {
	if keep {
		b.n++
	} else {
		b.drop()
	}
}

func (b *batch) drop() {
	b.keys.plan.value(b.keys.at(b.n)).SetZero()
	b.values.plan.value(b.values.at(b.n)).SetZero()
}

// insert moves a batch into its map.
func (d *Decoder) insert(pl *plan, b *batch) {
	if b.m == nil && d.Arena != nil {
		b.m = d.Arena.Map(pl.arenaType, b.n)
	}
	b.m = pl.fill(pl, b.m, b.keys, b.values, b.n)
	b.n = 0
}

// insertAndGoOn is insert where more entries follow, and leaves room for one.
func (d *Decoder) insertAndGoOn(pl *plan, b *batch) {
	d.insert(pl, b)
	for _, s := range [...]*scratch{b.keys, b.values} {
		if cap(s.list) == 0 {
			s.grow()
		}
	}
}

// A fillFunc moves the first n keys and values into the map m, which it makes
// if that is nil, and returns the map.
type fillFunc func(pl *plan, m unsafe.Pointer, keys, values *scratch, n int) unsafe.Pointer

// fillFor returns the fillFunc for a map type. The usual ones need no reflection.
func fillFor(t reflect.Type) fillFunc {
	if t.Key() != reflect.TypeFor[string]() {
		return fillByReflection
	}
	switch t.Elem() {
	case anyType:
		return fillAs[any]
	case reflect.TypeFor[string]():
		return fillAs[string]
	case reflect.TypeFor[int]():
		return fillAs[int]
	case reflect.TypeFor[int64]():
		return fillAs[int64]
	case reflect.TypeFor[bool]():
		return fillAs[bool]
	case reflect.TypeFor[float64]():
		return fillAs[float64]
	case reflect.TypeFor[[]string]():
		return fillAs[[]string]
	case rawMessageType:
		return fillAs[json.RawMessage]
	}
	return fillByReflection
}

func fillAs[V any](_ *plan, p unsafe.Pointer, keys, values *scratch, n int) unsafe.Pointer {
	m := mem.Get[map[string]V](unsafe.Pointer(&p))
	if m == nil {
		m = make(map[string]V, n)
	}
	names, elems := unsafe.Slice((*string)(keys.list.Start()), n), unsafe.Slice((*V)(values.list.Start()), n)
	var zero V
	for k := range names {
		m[names[k]] = elems[k]
		names[k], elems[k] = "", zero
	}
	return mem.Get[unsafe.Pointer](unsafe.Pointer(&m))
}

func fillByReflection(pl *plan, p unsafe.Pointer, keys, values *scratch, n int) unsafe.Pointer {
	var m reflect.Value
	if p == nil {
		m = reflect.MakeMapWithSize(pl.typ, n)
	} else {
		m = pl.arenaType.MapValue(p)
	}
	keys.list, values.list = keys.list[:n], values.list[:n]
	names, elems := pl.key.slice.Value(&keys.list), pl.elem.slice.Value(&values.list)
	for k := range n {
		m.SetMapIndex(names.Index(k), elems.Index(k))
	}
	keys.empty(names)
	values.empty(elems)
	return m.UnsafePointer()
}

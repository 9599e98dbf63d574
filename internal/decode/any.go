package decode

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// planInterface gives an empty interface the plans for objects, as key, and for arrays, as elem.
func (e *Engine) planInterface(pl *plan) {
	pl.decode, pl.quick = (*Decoder).filledInterface, quickNilable
	if reflect.TypeFor[any]().Implements(pl.typ) {
		pl.decode = (*Decoder).any
		pl.key = e.compile(variant{typ: reflect.TypeFor[map[string]any](), dynamic: true})
		pl.elem = e.compile(variant{typ: reflect.TypeFor[[]any](), dynamic: true})
	}
}

func (d *Decoder) any(pl *plan, p unsafe.Pointer, i int) int {
	v := (*any)(p)
	if *v != nil {
		return d.filledInterface(pl, p, i)
	}
	switch c := d.At(i); c {
	case '"':
		var s string
		s, i = d.text(i)
		*v = s
		_, box := mem.Split(*v)
		vector.Anticipate(box, int(unsafe.Sizeof(s)))
	case '{':
		var m unsafe.Pointer
		m, i = d.members(pl.key, nil, i)
		*v = *(*map[string]any)(unsafe.Pointer(&m))
	case '[':
		if d.At(i+1) == ']' && d.Depth > 0 {
			*v = noElements
			return i + 2
		}
		return d.anyList(pl.elem.elem, v, i)
	case 'n':
		return d.Keyword(i)
	case 't', 'f':
		*v = c == 't'
		return d.Keyword(i)
	default:
		return d.anyNumber(v, i)
	}
	return i
}

// anyList decodes an array into the interface at v. elem is the plan for any.
func (d *Decoder) anyList(elem *plan, v *any, i int) int {
	i, more := d.Open(i, ']')
	s, start, n := d.borrow(elem), d.Offset(i), 0
	for more && (n < cap(s.list) || s.grow()) {
		n, i, more = d.elements(elem, s.list.Start(), cap(s.list), n, i)
	}
	var list *[]any
	switch from := unsafe.Slice((*any)(s.list.Start()), n); n {
	case 1:
		list = boxList[[1]any](from)
	case 2:
		list = boxList[[2]any](from)
	case 3:
		list = boxList[[3]any](from)
	default:
		room := n
		if more {
			room = d.expected(n, start, i)
		}
		list = new(unsafe.Slice((*any)(elem.moveOut(s, n, room)), room)[:n])
	}
	d.giveBack(s)
	if more {
		i = d.extend(elem, (*mem.List)(unsafe.Pointer(list)), n, start, i)
	}
	*v = mem.Join(mem.TypeOf([]any(nil)), unsafe.Pointer(list))
	return i
}

// boxList moves from to a new slice that shares an allocation with its elements. A is an array of as many.
func boxList[A any](from []any) *[]any {
	box := new(struct {
		list     []any
		elements A
	})
	box.list = unsafe.Slice((*any)(unsafe.Pointer(&box.elements)), len(from))
	for k := range from {
		box.list[k], from[k] = from[k], nil
	}
	return &box.list
}

// noElements can be shared, since it has nothing to change.
var noElements any = []any{}

func (d *Decoder) anyNumber(v *any, i int) int {
	if !d.UseNumber && !d.UseInt64 {
		if f, end := d.TryFloat(i); end != 0 {
			*v = d.box(float64(0), math.Float64bits(f), end)
			return end
		}
	}
	at := d.Offset(i)
	text, i := d.Number(i)
	if i == wire.Failed {
		return i
	}
	if d.UseInt64 && isInteger(text) {
		if n, err := strconv.ParseInt(mem.String(text), 10, 64); err == nil {
			*v = d.box(int64(0), uint64(n), i)
			return i
		}
	}
	if d.UseNumber {
		*v = json.Number(mem.String(d.clone(text, i)))
	} else if f, err := strconv.ParseFloat(mem.String(text), 64); err == nil {
		*v = f
	} else if d.typeFault(reflect.TypeFor[float64](), at, d.Offset(i), "number ", text, nil); compat.V2 {
		*v = 0.0
	}
	return i
}

func isInteger(number []byte) bool {
	for _, c := range number {
		if c == '.' || c|0x20 == 'e' {
			return false
		}
	}
	return true
}

// box returns a value of like's type, which has eight bytes and no pointers.
func (d *Decoder) box(like any, bits uint64, i int) any {
	p := d.words(8, i)
	*(*uint64)(p) = bits
	return mem.Join(mem.TypeOf(like), p)
}

// filledInterface decodes into an interface that may hold something, or has methods.
// A pointer in it is the real target.
func (d *Decoder) filledInterface(pl *plan, p unsafe.Pointer, i int) int {
	v, isNull := pl.value(p), d.At(i) == 'n'
	held := v.Elem()
	if held.Kind() == reflect.Pointer && !held.IsNil() && d.hops < compat.MaxDepth {
		itself := held.UnsafePointer() == p && held.Elem().Kind() == reflect.Interface
		if !itself && (!isNull || held.Elem().Kind() == reflect.Pointer) {
			target := d.engine.targets.Get(mem.TypeOf(held.Interface()))
			if target == nil {
				target = d.engine.target(held.Interface())
			}
			d.hops++
			i = target.decode(d, target, held.UnsafePointer(), i)
			d.hops--
			return i
		}
	}
	if pl.elem == nil && !isNull && !compat.V2 {
		return d.mismatch(pl, p, i)
	}
	before := *(*any)(p)
	v.SetZero()
	switch {
	case isNull:
		return d.Keyword(i)
	case pl.elem == nil:
		if i = d.refuseUnread(pl.typ, i, nil); pl.isKey && d.count == 1 {
			d.finish = addParentField
		}
		return i
	}
	if i = d.any(pl, p, i); v.IsNil() { // a number out of range, before V2
		*(*any)(p) = before
	}
	return i
}

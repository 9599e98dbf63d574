package decode

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

var slicesTaken atomic.Uint32

func (d *Decoder) slice(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '[' {
		return d.otherSlice(pl, p, i)
	}
	list, elem, more := (*mem.List)(p), pl.elem, true
	if d.TryOpen(i, ']') {
		i++
	} else if i, more = d.Open(i, ']'); !more {
		*list = mem.List{}
		return i
	}

	start, before, n := d.Offset(i), len(*list), 0
	switch {
	case cap(*list) > 0 || elem.pinned:
		// Elements that the slice has room for are decoded over what they hold.
	case elem.flatRoom > 0:
		n, i, more = d.elements(elem, unsafe.Pointer(d.flatScratch()), elem.flatRoom, 0, i)
		room := n
		if more {
			room = d.expected(n, start, i)
		} else if elem.size == 1 {
			room = (n + 7) &^ 7 // as append leaves it, which shows if base64 is decoded over it
		}
		*list = mem.MakeList(d.moveFlat(n*int(elem.size), room*int(elem.size), i), room)
	case d.single[pl.hint%hintSlots]:
		*list = mem.MakeList(d.new(elem, i), 1)
	default:
		s := d.borrow(elem)
		for more && (n < cap(s.list) || s.grow()) {
			n, i, more = d.elements(elem, s.list.Start(), cap(s.list), n, i)
		}
		room := n
		if more {
			room = d.expected(n, start, i)
		}
		*list = mem.MakeList(elem.moveOut(s, n, room), room)
		d.giveBack(s)
		vector.Anticipate(list.Start(), room*int(elem.size))
	}
	if *list = (*list)[:n]; more {
		i = d.extend(elem, list, n, start, i)
	}
	if d.single[pl.hint%hintSlots] = len(*list) == 1; d.aborted {
		*list = (*list)[:max(len(*list), before)]
	}
	return i
}

// extend decodes the rest of the array that starts at an offset into list, from its nth element on.
func (d *Decoder) extend(elem *plan, list *mem.List, n, start, i int) int {
	for more := true; more; {
		if n == cap(*list) {
			elem.grow(list, d.expected(n, start, i))
		}
		n, i, more = d.elements(elem, list.Start(), cap(*list), n, i)
	}
	*list = (*list)[:n]
	return i
}

// otherSlice decodes anything but an array into a slice.
func (d *Decoder) otherSlice(pl *plan, p unsafe.Pointer, i int) int {
	switch c := d.At(i); {
	case c == 'n':
		*(*mem.List)(p) = nil
		return d.Keyword(i)
	case c == '"' && pl.elem.kind == reflect.Uint8:
		return d.base64(pl, (*[]byte)(p), i)
	}
	return d.mismatch(pl, p, i)
}

// expected returns how many elements to make room for, when the n from an
// offset up to cursor i are not all. It supposes that the rest of the input is
// more of the same, within bounds that keep both the copying and the waste in
// proportion.
func (d *Decoder) expected(n, start, i int) int {
	const few = 64
	if n < few {
		return max(2*n, 4)
	}
	each := max((d.Offset(i)-start)/n, 1)
	if d.stream != nil || d.Left(i)/each > 4*n {
		return 2 * n
	}
	return n + max(n/8, d.Left(i)/each*17/16)
}

// elements decodes into a list from its nth element on, until the array ends or
// the list has no more room. It returns the new n, and whether the array goes on.
func (d *Decoder) elements(elem *plan, list unsafe.Pointer, room, n, i int) (_, next int, more bool) {
	for more = true; more && n < room; n++ {
		if elem.quick == quickInt64 {
			n, i = d.TryUints(unsafe.Slice((*uint64)(list), room-1), n, i)
		}
		i = elem.decode(d, elem, unsafe.Add(list, uintptr(n)*elem.size), i)
		if next := d.TryComma(i); next != 0 {
			i = next
		} else if d.At(i) == ']' {
			d.Depth++
			return n + 1, i + 1, false
		} else {
			i, more = d.Next(i, ']')
		}
	}
	return n, i, more
}

func (d *Decoder) array(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '[' {
		return d.mismatch(pl, p, i)
	}
	elem, n, length := pl.elem, 0, pl.typ.Len()
	i, more := d.Open(i, ']')
	for ; more; n++ {
		if n < length {
			i = elem.decode(d, elem, unsafe.Add(p, uintptr(n)*elem.size), i)
		} else {
			i = d.Skip(i)
		}
		i, more = d.Next(i, ']')
	}
	if n < length && i != wire.Failed {
		pl.value(p).Slice(n, length).Clear()
	}
	return i
}

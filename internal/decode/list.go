package decode

import (
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// slicesTaken counts the plans for slices, each of which takes the next slot among the lengths.
var slicesTaken atomic.Uint32

func (e *Engine) planSlice(pl *plan) {
	pl.decode, pl.quick = (*Decoder).slice, quickSlice
	pl.hint = slicesTaken.Add(1) % hintSlots
	pl.elem = e.element(pl.within(pl.typ.Elem()))
	switch {
	case e.isBytes(pl.typ):
		pl.decode, pl.quick = (*Decoder).bytes, notQuick
	case pl.elem.fallback != nil:
		pl.decode = (*Decoder).streamers
	}
}

// slice decodes a slice. Its length is not known beforehand, so the elements are
// gathered in scratch space, and then moved to an array of the right size. Where
// the last few had one length, such as a pair of coordinates, that step is spared.
func (d *Decoder) slice(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '[' {
		return d.notList(pl, p, i)
	}
	list, elem := (*mem.List)(p), pl.elem
	var more bool
	if d.TryOpen(i, ']') {
		i++
	} else {
		i, more = d.Open(i, ']')
		if !more {
			return emptyList(list, i)
		}
	}

	var n int
	start := d.Offset(i)
	expected := d.lengths[pl.hint%hintSlots].expected()
	switch {
	case cap(*list) > 0 || elem.pinned || elem.size == 0:
		return d.overwrite(elem, list, i)
	case d.Arena != nil:
		return d.arenaList(elem, list, i)
	case expected > 0 && elem.size > 1:
		array := d.newArray(elem, expected, i)
		n, i, more = d.elements(elem, array, expected, 0, i)
		*list = mem.MakeList(array, expected)[:n]
		if expected > 2*n {
			elem.slice.Resize(list, &d.spare, n)
		}
	case elem.flatRoom > 0:
		flat := d.borrowFlat()
		n, i, more = d.elements(elem, unsafe.Pointer(flat), elem.flatRoom, 0, i)
		room := d.roomFor(n, more, start, i)
		if elem.size == 1 && !more {
			room = (n + 7) &^ 7 // as append leaves it, which shows if base64 is decoded over it
		}
		*list = mem.MakeList(d.moveFlat(flat, n*int(elem.size), room*int(elem.size), i), room)[:n]
	default:
		s := d.borrow(elem)
		n, i, more = d.gather(s, i)
		room := d.roomFor(n, more, start, i)
		*list = mem.MakeList(elem.moveOut(s, n, room), room)[:n]
		d.giveBack(s)
		vector.PrefetchNext(list.Start(), room*int(elem.size))
	}
	if more {
		i = d.extend(elem, list, start, i)
	}
	d.lengths[pl.hint%hintSlots].note(len(*list))
	return i
}

// A recentLength is what the last slices of one type say about the next.
type recentLength struct{ length, repeats uint8 }

// expected returns the length to allocate at once, or 0 if it is not safe to guess.
func (r recentLength) expected() int {
	const enough = 3
	if r.repeats < enough {
		return 0
	}
	return int(r.length)
}

func (r *recentLength) note(length int) {
	const longest, sure = 32, 100
	if length != int(r.length) {
		if length > longest {
			length = 0 // which is never expected
		}
		*r = recentLength{length: uint8(length)}
	} else if r.repeats < sure {
		r.repeats++
	}
}

// emptyList ends a slice whose array has ended at cursor i with no element.
func emptyList(list *mem.List, i int) int {
	if i != wire.Failed {
		*list = mem.List{}
	}
	return i
}

// notList decodes anything but an array into a slice.
func (d *Decoder) notList(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != 'n' {
		return d.mismatch(pl, p, i)
	}
	i = d.Keyword(i)
	if i != wire.Failed {
		mem.Set[mem.List](p, nil)
	}
	return i
}

// gather decodes elements into s, until the array ends or s has grown as far as it may.
func (d *Decoder) gather(s *scratch, i int) (n, next int, more bool) {
	for more = true; more && (n < cap(s.list) || s.grow()); {
		n, i, more = d.elements(s.plan, s.list.Start(), cap(s.list), n, i)
	}
	return n, i, more
}

// arenaList decodes the elements from i on straight into the arena.
func (d *Decoder) arenaList(elem *plan, list *mem.List, i int) int {
	slab := d.Arena.OpenList(elem.arenaType)
	room := slab.Room()
	n, i, more := d.elements(elem, room.Start(), len(room), 0, i)
	for more {
		room = slab.Grow()
		n, i, more = d.elements(elem, room.Start(), len(room), n, i)
	}
	*list = slab.Close(n)
	return i
}

// overwrite decodes the elements from i on in the slice's own array.
func (d *Decoder) overwrite(elem *plan, list *mem.List, i int) int {
	start, before := d.Offset(i), len(*list)
	n, more := 0, true
	if d.mergesAsV1() {
		n, i, more = d.elements(elem, list.Start(), cap(*list), 0, i)
	}
	for more && n < cap(*list) {
		elem.value(list.At(n, elem.size)).SetZero()
		n, i, more = d.elements(elem, list.Start(), n+1, n, i)
	}
	*list = (*list)[:n]
	if more {
		i = d.extend(elem, list, start, i)
	}
	if d.aborted && !d.V2 { // encoding/json shortens a slice only at its end
		*list = (*list)[:min(max(len(*list), before), cap(*list))]
	}
	return i
}

// extend decodes the rest of the array that starts at an offset onto the end of list.
func (d *Decoder) extend(elem *plan, list *mem.List, start, i int) int {
	for more := true; more; {
		n := len(*list)
		if n == cap(*list) {
			elem.slice.Resize(list, &d.spare, d.roomFor(n, true, start, i))
		}
		n, i, more = d.elements(elem, list.Start(), cap(*list), n, i)
		*list = (*list)[:n]
	}
	if cap(*list) > 2*len(*list) { // the guess was too high
		elem.slice.Resize(list, &d.spare, len(*list))
	}
	return i
}

// roomFor returns how many elements to make room for, given the n from an offset
// up to cursor i. If more follow, it supposes that the rest of the input is more
// of the same, within bounds that keep the copying and the waste in proportion.
func (d *Decoder) roomFor(n int, more bool, start, i int) int {
	const few = 64
	switch {
	case !more:
		return n
	case n < few || d.feed != nil || i == wire.Failed:
		return max(2*n, 2)
	}
	bytesEach := max((d.Offset(i)-start)/n, 1)
	toCome := d.Left(i) / bytesEach
	if toCome > 4*n {
		return 2 * n
	}
	return n + max(n/8, toCome*17/16)
}

// elements decodes into a list from its nth element on, until the array ends or
// the list has no more room. It returns the new n, and whether the array goes on.
func (d *Decoder) elements(elem *plan, list unsafe.Pointer, room, n, i int) (count, next int, more bool) {
	for more = true; more && n < room; n++ {
		end := 0
		switch elem.quick {
		case quickInt64:
			n, i = d.TryUints(unsafe.Slice((*uint64)(list), room-1), n, i)
		case quickFloat64:
			var f float64
			f, end = d.TryFloat(i)
			if end != 0 {
				mem.Set(unsafe.Add(list, 8*n), f)
			}
		}
		if end == 0 {
			end = elem.decode(d, elem, unsafe.Add(list, uintptr(n)*elem.size), i)
		}
		i = end
		if after := d.TryComma(i); after != 0 {
			i = after
		} else if d.At(i) == ']' {
			d.Depth++
			return n + 1, i + 1, false
		} else {
			i, more = d.nextElement(i)
		}
	}
	return n, i, more
}

// nextElement is Next for an array. Where neither a comma nor the end comes,
// json/v2 starts on one more element before it notices, and that stays.
func (d *Decoder) nextElement(i int) (next int, more bool) {
	next, more = d.Next(i, ']')
	return next, more || next == wire.Failed && i != wire.Failed && d.V2
}

// array decodes an array. It skips extra elements, and zeroes those that the input lacks.
func (d *Decoder) array(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '[' {
		return d.mismatch(pl, p, i)
	}
	start, elem, length := d.Offset(i), pl.elem, pl.typ.Len()
	i, more := d.Open(i, ']')
	n := 0
	if more && (d.mergesAsV1() || mem.IsZero(p, pl.size)) {
		n, i, more = d.elements(elem, p, length, 0, i)
	}
	for more && n < length {
		elem.value(unsafe.Add(p, uintptr(n)*elem.size)).SetZero()
		n, i, more = d.elements(elem, p, n+1, n, i)
	}
	for ; more; n++ {
		i, more = d.Next(d.Skip(i), ']')
	}
	if n == length || i == wire.Failed {
		return i
	}

	if n < length {
		pl.value(p).Slice(n, length).Clear()
	}
	if d.V2 && !d.Flags.Has(behavior.UnmarshalArrayFromAnyLength) {
		return d.abort(failure.Record{Kind: failure.WrongLength, Offset: start, End: d.Offset(i), Type: pl.typ, Limit: n})
	}
	return i
}

package decode

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// The elements of a slice or map are decoded into scratch space of their own
// type. Once their number is known, the result is made at its final size.

// lists holds what it takes to make lists of a plan's type.
type lists struct {
	slot    uint32   // among a decoder's scratches
	pointer mem.Type // of a pointer to a slice of it
	// moveOut returns a new list with the first n elements of s, which it zeroes.
	moveOut func(d *decoder, s *scratch, n, i int) unsafe.Pointer
}

const (
	scratchSlots = 512
	// maxScratch is the size in bytes of the largest list that is used again,
	// and maxHeld that of all of one decoder's together.
	maxScratch = 1 << 20
	maxHeld    = 2 << 20
)

var scratchesTaken atomic.Uint32

// element is compile for a type that slices or maps hold.
func (e *Engine) element(v variant) *plan {
	pl := e.compile(v)
	if pl.lists != nil {
		return pl
	}
	pl.survey()
	pl.lists = &lists{slot: scratchesTaken.Add(1) % scratchSlots, pointer: mem.PointerTo(reflect.SliceOf(v.typ))}
	// To the collector, only where the pointers lie tells types apart.
	switch {
	case pl.flat:
		pl.moveOut = (*decoder).moveFlat
	case pl.kind == reflect.String:
		pl.moveOut = moveAs[string]
	case pl.kind == reflect.Pointer || pl.kind == reflect.Map:
		pl.moveOut = moveAs[unsafe.Pointer]
	case pl.kind == reflect.Slice:
		pl.moveOut = moveAs[[]byte]
	case v.typ == reflect.TypeFor[any]():
		pl.moveOut = moveAs[any]
	default:
		pl.moveOut = (*decoder).moveTyped
	}
	return pl
}

// slice views the list at p as a slice of pl's type.
func (pl *plan) slice(p *mem.List) reflect.Value {
	return reflect.ValueOf(mem.Join(pl.lists.pointer, unsafe.Pointer(p))).Elem()
}

// grow makes room in the list at p, all of whose capacity is in use.
func (pl *plan) grow(p *mem.List) {
	*p = (*p)[:cap(*p)]
	pl.slice(p).Grow(max(cap(*p), 1))
}

func (pl *plan) at(list mem.List, n int) unsafe.Pointer {
	return unsafe.Add(list.Start(), uintptr(n)*pl.size)
}

// A scratch is a list whose unused elements are zero.
type scratch struct {
	list  mem.List
	plan  *plan
	next  *scratch // another that is free, for lists within lists
	bytes uintptr  // as counted in held
	out   mem.List // for moveTyped
}

type scratches struct {
	idle [scratchSlots]*scratch
	held uintptr
}

func (s *scratches) borrow(pl *plan) *scratch {
	slot := &s.idle[pl.slot%scratchSlots]
	sc := *slot
	if sc == nil || sc.plan != pl {
		return &scratch{plan: pl}
	}
	*slot = sc.next
	return sc
}

// reusable reports whether anything may be decoded in s again.
func (s *scratch) reusable() bool {
	return !s.plan.pinned && uintptr(cap(s.list))*s.plan.size <= maxScratch
}

func (s *scratches) giveBack(sc *scratch) {
	if !sc.reusable() {
		sc.list = nil
	}
	bytes := uintptr(cap(sc.list))*sc.plan.size + unsafe.Sizeof(*sc)
	s.held, sc.bytes = s.held+bytes-sc.bytes, bytes
	slot := &s.idle[sc.plan.slot%scratchSlots]
	sc.next, *slot = *slot, sc
}

func (s *scratches) trimScratches() {
	if s.held > maxHeld {
		*s = scratches{}
	}
}

func (d *decoder) moveFlat(s *scratch, n, i int) unsafe.Pointer {
	from := unsafe.Slice((*byte)(s.list.Start()), uintptr(n)*s.plan.size)
	var to unsafe.Pointer
	if len(from) <= maxPiece {
		to = d.words(max(len(from), 1), i)
		copy(unsafe.Slice((*byte)(to), len(from)), from)
	} else {
		own := make([]byte, len(from)) // the allocator aligns all that is this large
		copy(own, from)
		to = mem.Start(own)
	}
	clear(from)
	return to
}

func moveAs[T any](_ *decoder, s *scratch, n, _ int) unsafe.Pointer {
	from, to := unsafe.Slice((*T)(s.list.Start()), n), make([]T, n)
	var zero T
	for k := range from {
		to[k], from[k] = from[k], zero
	}
	return unsafe.Pointer(unsafe.SliceData(to))
}

func (*decoder) moveTyped(s *scratch, n, _ int) unsafe.Pointer {
	s.list = s.list[:n]
	from, to := s.plan.slice(&s.list), s.plan.slice(&s.out)
	to.Grow(n)
	s.out = s.out[:n]
	reflect.Copy(to, from)
	from.Clear()
	start := s.out.Start()
	s.out = nil
	return start
}

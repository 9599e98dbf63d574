package decode

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// The elements of a slice or map are decoded into scratch space of their own
// type. Once their number is known, the result is made at its final size.

// lists holds what it takes to make lists of a plan's type.
type lists struct {
	slot     uint32   // among a decoder's scratches
	flatRoom int      // if not zero, slices of it are decoded in the flat scratch, which holds this many
	pointer  mem.Type // of a pointer to a slice of it
	// moveOut returns a new list of room elements. It moves the first n of s there, and zeroes them in s.
	moveOut func(s *scratch, n, room int) unsafe.Pointer
}

const (
	scratchSlots = 512
	flatSize     = 8 << 10
	// maxScratch is the size in bytes past which a scratch does not grow, and
	// maxHeld what all of one decoder's may come to while it is idle.
	maxScratch = 64 << 10
	maxHeld    = 1 << 20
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
	case pl.flat && pl.size-1 < flatSize/32:
		pl.flatRoom = int(flatSize / pl.size)
	case pl.kind == reflect.String:
		pl.moveOut = moveAs[string]
	case pl.kind == reflect.Pointer || pl.kind == reflect.Map:
		pl.moveOut = moveAs[unsafe.Pointer]
	case pl.kind == reflect.Slice:
		pl.moveOut = moveAs[[]byte]
	case v.typ == reflect.TypeFor[any]():
		pl.moveOut = moveAs[any]
	default:
		pl.moveOut = moveTyped
	}
	return pl
}

// slice views the list at p as a slice of pl's type.
func (pl *plan) slice(p *mem.List) reflect.Value {
	return reflect.ValueOf(mem.Join(pl.lists.pointer, unsafe.Pointer(p))).Elem()
}

// grow makes room for n elements in the list at p, all of whose capacity is in use.
func (pl *plan) grow(p *mem.List, n int) {
	*p = (*p)[:cap(*p)]
	pl.slice(p).Grow(n - len(*p))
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

	out      mem.List      // for moveTyped
	from, to reflect.Value // list and out as slices
}

type scratches struct {
	idle [scratchSlots]*scratch
	held uintptr
}

// flatScratch serves all types without pointers, which never hold lists.
func (d *Decoder) flatScratch() *[flatSize / 8]uint64 {
	if d.flat == nil {
		d.flat = new([flatSize / 8]uint64)
	}
	return d.flat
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

// grow doubles s, unless it is large enough.
func (s *scratch) grow() bool {
	if uintptr(cap(s.list))*s.plan.size >= maxScratch || s.plan.size == 0 && cap(s.list) >= maxScratch {
		return false
	}
	s.plan.grow(&s.list, max(2*cap(s.list), 1))
	return true
}

func (s *scratches) giveBack(sc *scratch) {
	if sc.plan.pinned {
		sc.list = nil
	}
	bytes := uintptr(cap(sc.list))*sc.plan.size + unsafe.Sizeof(*sc)
	s.held, sc.bytes = s.held+bytes-sc.bytes, bytes
	slot := &s.idle[sc.plan.slot%scratchSlots]
	sc.next, *slot = *slot, sc
}

func (s *scratches) trimScratches() {
	if s.held > maxHeld {
		s.idle, s.held = [scratchSlots]*scratch{}, 0
	}
}

// moveFlat is moveOut for the flat scratch. It counts in bytes.
func (d *Decoder) moveFlat(n, room, i int) unsafe.Pointer {
	if room <= maxPiece {
		to := d.words((room+7)&^7, i)
		for k := 0; 8*k < n; k++ {
			*(*uint64)(unsafe.Add(to, 8*k)), d.flat[k] = d.flat[k], 0
		}
		return to
	}
	from := unsafe.Slice((*byte)(unsafe.Pointer(d.flat)), n)
	own := make([]byte, room) // the allocator aligns all that is this large
	copy(own, from)
	clear(from)
	vector.Anticipate(mem.Start(own), room)
	return mem.Start(own)
}

func moveAs[T any](s *scratch, n, room int) unsafe.Pointer {
	from, to := unsafe.Slice((*T)(s.list.Start()), n), make([]T, room)
	var zero T
	for k := range from {
		to[k], from[k] = from[k], zero
	}
	return unsafe.Pointer(unsafe.SliceData(to))
}

func moveTyped(s *scratch, n, room int) unsafe.Pointer {
	if !s.from.IsValid() {
		s.from, s.to = s.plan.slice(&s.list), s.plan.slice(&s.out)
	}
	s.to.Grow(room)
	s.list, s.out = s.list[:n], s.out[:n]
	reflect.Copy(s.to, s.from)
	s.from.Clear()
	start := s.out.Start()
	s.out = nil
	return start
}

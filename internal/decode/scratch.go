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
	slot     uint32 // among a workspace's scratches
	flatRoom int    // if not zero, slices of it are decoded in the flat scratch, which holds this many
	slice    mem.SliceType
	make     func(n int) unsafe.Pointer // returns an array of zero values; nil if that takes reflection
	// moveOut returns a new list of room elements. It moves the first n of s there, and zeroes them in s.
	moveOut func(s *scratch, n, room int) unsafe.Pointer
}

const (
	scratchSlots = 512
	flatSize     = 8 << 10
	// maxScratch is the size in bytes past which a scratch does not grow, and
	// maxHeld what all of one workspace's may come to while it is idle.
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
	e.survey(pl)
	pl.lists = &lists{slot: scratchesTaken.Add(1) % scratchSlots, slice: mem.SliceOf(v.typ), moveOut: moveByReflection}

	// To the collector, only where the pointers lie tells types apart.
	switch {
	case pl.flat && pl.size > 0 && pl.size <= flatSize/32:
		pl.flatRoom = int(flatSize / pl.size)
	case pl.kind == reflect.String:
		pl.make, pl.moveOut = makeAs[string], moveAs[string]
	case isPointerShaped(pl.kind):
		pl.make, pl.moveOut = makeAs[unsafe.Pointer], moveAs[unsafe.Pointer]
	case pl.kind == reflect.Slice:
		pl.make, pl.moveOut = makeAs[[]byte], moveAs[[]byte]
	case v.typ == anyType:
		pl.make, pl.moveOut = makeAs[any], moveAs[any]
	}
	return pl
}

// A scratch is a list whose unused elements are zero.
type scratch struct {
	list  mem.List
	plan  *plan
	next  *scratch // another that is free, for lists within lists
	bytes int      // as counted in held

	out      mem.List      // for moveByReflection
	from, to reflect.Value // list and out as slices
}

// A flatScratch serves all types without pointers, which never hold lists.
type flatScratch [flatSize / 8]uint64

type scratches struct {
	idle [scratchSlots]*scratch
	flat *flatScratch // nil while it is in use
	held int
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

func (s *scratches) giveBack(sc *scratch) {
	if sc.plan.pinned {
		sc.list = nil
	}
	bytes := cap(sc.list)*int(sc.plan.size) + int(unsafe.Sizeof(*sc))
	s.held += bytes - sc.bytes
	sc.bytes = bytes
	slot := &s.idle[sc.plan.slot%scratchSlots]
	sc.next, *slot = *slot, sc
}

func (s *scratches) trimScratches() {
	if uint(s.held) > maxHeld {
		s.idle, s.held = [scratchSlots]*scratch{}, 0
	}
}

// grow doubles s, all of which is in use, unless it is large enough.
func (s *scratch) grow() bool {
	if cap(s.list)*max(int(s.plan.size), 1) >= maxScratch {
		return false
	}
	s.list = s.list[:cap(s.list)]
	s.plan.slice.Value(&s.list).Grow(max(len(s.list), 1))
	return true
}

// empty makes s ready for new elements. used is its list as a slice. If a user's
// method has seen those it may have kept their addresses, so they stay as they are.
func (s *scratch) empty(used reflect.Value) {
	if s.plan.pinned {
		s.list = nil
	} else {
		used.Clear()
	}
}

func (s *scratch) at(n int) unsafe.Pointer { return s.list.At(n, s.plan.size) }

// borrowFlat takes the flat scratch out of the workspace, which may be parked before moveFlat puts it back.
func (s *scratches) borrowFlat() *flatScratch {
	flat := s.flat
	if flat == nil {
		return new(flatScratch)
	}
	s.flat = nil
	return flat
}

// moveFlat is moveOut for the flat scratch, and gives that back. It counts in bytes.
func (d *Decoder) moveFlat(flat *flatScratch, n, room, i int) unsafe.Pointer {
	d.flat = flat
	if room <= maxPiece {
		to := d.words((room+7)&^7, i)
		for k := 0; 8*k < n; k++ {
			mem.Set(unsafe.Add(to, 8*k), flat[k])
			flat[k] = 0
		}
		return to
	}
	from := unsafe.Slice((*byte)(unsafe.Pointer(flat)), n)
	own := make([]byte, room) // the allocator aligns all that is this large
	copy(own, from)
	clear(from)
	vector.PrefetchNext(mem.Start(own), room)
	return mem.Start(own)
}

func makeAs[T any](n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) }

// newArray allocates n zero elements for a slice, near cursor i.
func (d *Decoder) newArray(elem *plan, n, i int) (array unsafe.Pointer) {
	switch size := n * int(elem.size); {
	case elem.flat && size <= maxPiece:
		array = d.words((size+7)&^7, i)
		for at := 0; at < size; at += 8 {
			mem.Store64(array, at, 0)
		}
		return array
	case elem.make != nil:
		array = elem.make(n)
	case n == 1:
		array = elem.allocate()
	default:
		elem.slice.Value(&d.spare).Grow(n)
		array, d.spare = d.spare.Start(), nil
	}
	vector.PrefetchNext(array, n*int(elem.size))
	return array
}

func moveAs[T any](s *scratch, n, room int) unsafe.Pointer {
	from, to := unsafe.Slice((*T)(s.list.Start()), n), make([]T, room)
	var zero T
	for k := range from {
		to[k] = from[k]
		from[k] = zero
	}
	return unsafe.Pointer(unsafe.SliceData(to))
}

func moveByReflection(s *scratch, n, room int) unsafe.Pointer {
	if !s.from.IsValid() {
		s.from, s.to = s.plan.slice.Value(&s.list), s.plan.slice.Value(&s.out)
	}
	s.to.Grow(room)
	s.list, s.out = s.list[:n], s.out[:n]
	reflect.Copy(s.to, s.from)
	s.from.Clear()
	start := s.out.Start()
	s.out = nil
	return start
}

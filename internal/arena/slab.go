package arena

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// A Slab hands out the elements of one slice, its chunk, in order. When that is
// full it starts a larger one and leaves the old one to the collector. After a
// Reset it has one chunk that is large enough for all, so the same use again
// allocates nothing.
type Slab struct {
	chunk   mem.List // its length counts the elements handed out
	size    uintptr  // of an element
	earlier int      // elements handed out from earlier chunks
	slice   mem.SliceType
	value   reflect.Value // chunk as a slice
	owner   *store        // nil for an Arena's bytes
	retired []mem.List    // the earlier chunks, kept only for Poisoning

	from, to mem.List // for reflect to work in
}

const (
	firstChunk = 256     // bytes; small, since lists may nest thousands deep
	maxChunk   = 4 << 20 // bytes, unless one list needs more
)

func newSlab(t reflect.Type) Slab { return Slab{size: t.Size(), slice: mem.SliceOf(t)} }

// take hands out n elements, where n is positive.
func (s *Slab) take(n int) unsafe.Pointer {
	if n > cap(s.chunk)-len(s.chunk) {
		s.nextChunk(n)
	}
	start := s.chunk.At(len(s.chunk), s.size)
	s.chunk = s.chunk[:len(s.chunk)+n]
	return start
}

// nextChunk starts a chunk with room for at least n elements.
func (s *Slab) nextChunk(n int) {
	if Poisoning {
		s.retired = append(s.retired, s.chunk)
	}
	if s.owner != nil {
		s.owner.changed = true
	}
	s.earlier += len(s.chunk)
	bytes := min(max(uintptr(s.earlier)*s.size, firstChunk), maxChunk)
	s.allocate(max(n, int(bytes/s.size)))
}

func (s *Slab) allocate(n int) {
	s.chunk = nil
	s.value = s.slice.Value(&s.chunk)
	s.value.Grow(n)
}

// Room returns the zero elements in which the open list is built, at least one.
func (s *Slab) Room() mem.List {
	if len(s.chunk) == cap(s.chunk) {
		s.nextChunk(1)
	}
	return mem.MakeList(s.chunk.At(len(s.chunk), s.size), cap(s.chunk)-len(s.chunk))
}

// Grow moves the open list, which fills its Room, to a larger one and returns that.
func (s *Slab) Grow() mem.List {
	s.from = s.Room()
	s.nextChunk(2 * len(s.from))
	s.to = s.Room()
	reflect.Copy(s.slice.Value(&s.to), s.slice.Value(&s.from))
	s.from, s.to = nil, nil
	return s.Room()
}

// Close ends the open list at n elements. It has no spare capacity, so appending
// to it cannot reach a neighbour.
func (s *Slab) Close(n int) mem.List {
	s.owner.open--
	if n == 0 {
		return mem.List{}
	}
	return mem.MakeList(s.take(n), n)
}

// wanted returns how many elements the chunk will have after rewind.
func (s *Slab) wanted() int {
	used := s.earlier + len(s.chunk)
	if used <= cap(s.chunk) {
		return cap(s.chunk)
	}
	return used + used/4
}

func (s *Slab) need() uintptr { return uintptr(s.wanted()) * s.size }

// zero clears what has been handed out from the chunk.
func (s *Slab) zero() {
	if len(s.chunk) > 0 {
		s.value.Clear()
	}
}

// recycle makes all of s zero and free.
func (s *Slab) recycle() {
	s.zero()
	if s.earlier > 0 {
		s.rewind()
	}
	s.chunk = s.chunk[:0]
}

// rewind makes s free, with one chunk that has room for all that it has handed out.
func (s *Slab) rewind() {
	wanted := s.wanted()
	if wanted > cap(s.chunk) {
		s.allocate(wanted)
	}
	s.chunk = s.chunk[:0]
	s.earlier = 0
}

// Package arena holds memory that is used again for one result after another.
//
// All of it is ordinary Go memory: for each type, slices of that type. So the
// collector sees every pointer, whoever stores it, and a result that is kept too
// long is stale but never of the wrong type. Only what has no pointers, such as
// the bytes of strings, shares memory across types.
package arena

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// MaxHeld is the most bytes that an Arena keeps for its next use.
const MaxHeld = 32 << 20

// An Arena hands out memory until Reset takes all of it back. The zero Arena is
// ready for use. It is for one goroutine at a time.
type Arena struct {
	words  Slab
	recent [256]*store // by the low bits of a Type's number
	stores map[*Type]*store
	used   []*store // since the last Reset
	held   uintptr  // by stores, as of the last Reset

	begun       bool    // NoteTarget has been called since the last Reset
	firstTarget uintptr // what it was first given; it is only compared
}

// A Type names one supply of memory in every Arena.
type Type struct {
	of     reflect.Type
	word   mem.Type // of a map type, the first word of an interface that holds one
	number uint8
}

var typesMade atomic.Uint32

// NewType returns a Type for values of t.
func NewType(t reflect.Type) *Type {
	made := &Type{of: t, number: uint8(typesMade.Add(1))}
	if t.Kind() == reflect.Map {
		made.word = mem.TypeOf(reflect.Zero(t).Interface())
	}
	return made
}

// A store is an Arena's memory of one Type.
type store struct {
	typ     *Type
	inUse   bool
	changed bool // its size may not be what held says
	held    uintptr
	values  Slab    // for single values
	lists   []*Slab // for the lists that are open, the outermost first
	open    int
	maps    mapStore
}

func (a *Arena) store(t *Type) *store {
	s := a.recent[t.number]
	if s == nil || s.typ != t || !s.inUse {
		return a.findStore(t)
	}
	return s
}

func (a *Arena) findStore(t *Type) *store {
	s := a.recent[t.number]
	if s == nil || s.typ != t {
		s = a.stores[t]
	}
	if s == nil {
		s = &store{typ: t, values: newSlab(t.of), changed: true}
		s.values.owner = s
		if a.stores == nil {
			a.stores = make(map[*Type]*store)
		}
		a.stores[t] = s
	}
	if !s.inUse {
		s.inUse = true
		a.used = append(a.used, s)
	}
	a.recent[t.number] = s
	return s
}

// Bytes returns room for n bytes that hold no pointers, aligned for any type. They are not zeroed.
func (a *Arena) Bytes(n int) unsafe.Pointer {
	if a.words.size == 0 {
		a.words = newSlab(reflect.TypeFor[uint64]())
	}
	return a.words.take(max((n+7)/8, 1))
}

// New returns a zero value of t, whose size is not zero.
func (a *Arena) New(t *Type) unsafe.Pointer { return a.store(t).values.take(1) }

// OpenList returns the Slab in which to build a list of t, whose size is not
// zero. A list grows in place, so one within another gets a Slab of its own.
func (a *Arena) OpenList(t *Type) *Slab {
	s := a.store(t)
	if s.open == len(s.lists) {
		s.lists = append(s.lists, &Slab{size: s.values.size, slice: s.values.slice, owner: s})
	}
	s.open++
	return s.lists[s.open-1]
}

// NoteTarget notes the address of a variable that is about to be given a's memory.
// It reports whether that is the first since Reset, and was also the first before it.
func (a *Arena) NoteTarget(p unsafe.Pointer) (again bool) {
	if a.begun {
		return false
	}
	again = a.firstTarget == uintptr(p)
	a.begun, a.firstTarget = true, uintptr(p)
	return again
}

// Abandon leaves all of a's memory to whoever still points into it.
func (a *Arena) Abandon() { *a = Arena{begun: a.begun, firstTarget: a.firstTarget} }

// Reset takes back all that a has handed out.
func (a *Arena) Reset() {
	if Poisoning {
		a.poison()
		return
	}
	for _, s := range a.used {
		if s.maps.used > 0 {
			s.maps.empty(s.typ)
			s.changed = true
		}
		if s.changed {
			a.held -= s.held
			s.held = s.need()
			a.held += s.held
		}
	}
	if a.held+a.words.need() > MaxHeld {
		*a = Arena{}
		return
	}

	a.words.rewind()
	for _, s := range a.used {
		s.reset()
	}
	a.used, a.begun = a.used[:0], false
}

// Held returns how many bytes a has kept at its last Reset.
func (a *Arena) Held() int { return int(a.held + a.words.need()) }

// need returns how many bytes s will hold after reset.
func (s *store) need() uintptr {
	need := unsafe.Sizeof(*s) + s.values.need() + s.maps.need(s.typ.of)
	for _, list := range s.lists {
		need += unsafe.Sizeof(*list) + list.need()
	}
	return need
}

func (s *store) reset() {
	s.values.recycle()
	for _, list := range s.lists[:s.open] { // a method has panicked in them
		list.chunk = list.chunk[:cap(list.chunk)]
	}
	for _, list := range s.lists {
		list.recycle()
	}
	s.open, s.inUse, s.changed = 0, false, false
}

package layout

import (
	"sync/atomic"

	"github.com/briskgo/brisk/internal/mem"
)

// A Cache maps types to their plans. Get takes no lock and may run beside Put,
// but calls of Put must not overlap.
type Cache[V any] struct {
	slots atomic.Pointer[[]atomic.Pointer[entry[V]]] // a power of two, at most half full
	used  int
}

type entry[V any] struct {
	typ   mem.Type
	value *V
}

// firstSlot hashes the address of a type, which never moves.
func firstSlot(t mem.Type) uint32 { return uint32(uint64(uintptr(t)) * 0x9e3779b97f4a7c15 >> 32) }

// Get returns the value for t, or nil.
func (c *Cache[V]) Get(t mem.Type) *V {
	if slots := c.slots.Load(); slots != nil {
		for i := firstSlot(t); ; i++ {
			e := (*slots)[i&uint32(len(*slots)-1)].Load()
			if e == nil {
				break
			}
			if e.typ == t {
				return e.value
			}
		}
	}
	return nil
}

// Put adds a value for t, unless it has one.
func (c *Cache[V]) Put(t mem.Type, value *V) {
	if c.Get(t) != nil {
		return
	}
	c.used++
	slots := c.slots.Load()
	if slots == nil || 2*c.used > len(*slots) {
		slots = c.grow()
	}
	insert(*slots, &entry[V]{t, value})
}

// grow doubles the slots. Get sees the new ones only once they hold all entries.
func (c *Cache[V]) grow() *[]atomic.Pointer[entry[V]] {
	var old []atomic.Pointer[entry[V]]
	if slots := c.slots.Load(); slots != nil {
		old = *slots
	}
	slots := make([]atomic.Pointer[entry[V]], max(2*len(old), 32))
	for i := range old {
		if e := old[i].Load(); e != nil {
			insert(slots, e)
		}
	}
	c.slots.Store(&slots)
	return &slots
}

// insert puts e in the first free slot from its own on.
func insert[V any](slots []atomic.Pointer[entry[V]], e *entry[V]) {
	i, mask := firstSlot(e.typ), uint32(len(slots)-1)
	for slots[i&mask].Load() != nil {
		i++
	}
	slots[i&mask].Store(e)
}

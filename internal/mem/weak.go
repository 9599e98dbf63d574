package mem

import (
	"runtime"
	"sync"
	"unsafe"
	"weak"
)

// A WeakMap attaches values to objects, without keeping the objects alive. An
// entry goes when its object is collected, so a value must not refer to its key.
// It is safe for concurrent use.
type WeakMap[K, V any] struct {
	entries sync.Map // from the object's address to its *weakEntry
}

type weakEntry[K, V any] struct {
	key   weak.Pointer[K] // tells the object from a later one at the same address
	value V
}

// Put attaches value to the object at key.
func (m *WeakMap[K, V]) Put(key *K, value V) {
	address := uintptr(unsafe.Pointer(key))
	entry := &weakEntry[K, V]{weak.Make(key), value}
	m.entries.Store(address, entry)
	runtime.AddCleanup(key, func(address uintptr) { m.entries.CompareAndDelete(address, entry) }, address)
}

// Get returns the value that is attached to the object at key, if there is one.
func (m *WeakMap[K, V]) Get(key *K) (value V, ok bool) {
	found, _ := m.entries.Load(uintptr(unsafe.Pointer(key)))
	entry, ok := found.(*weakEntry[K, V])
	if !ok || entry.key.Value() != key {
		return value, false
	}
	return entry.value, true
}

package arena

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// A mapStore holds maps of one type, which are emptied and handed out again in the same order.
type mapStore struct {
	all     []keptMap
	used    int
	entries int // the sum of all their most
}

type keptMap struct {
	pointer unsafe.Pointer // a Go map is one pointer
	most    int            // the most entries that it has had, which its size goes by
}

// Map returns an empty map of t. If it has to be made, it has room for n entries.
func (a *Arena) Map(t *Type, n int) unsafe.Pointer {
	s := &a.store(t).maps
	if s.used == len(s.all) {
		s.all = append(s.all, keptMap{})
	}
	kept := &s.all[s.used]
	s.used++
	if kept.pointer == nil {
		kept.pointer = reflect.MakeMapWithSize(t.of, n).UnsafePointer()
		s.grown(kept, n) // it keeps that room, even if the n keys turn out to be one
	}
	return kept.pointer
}

// MapValue returns the map that m is, where t is a map type.
func (t *Type) MapValue(m unsafe.Pointer) reflect.Value { return reflect.ValueOf(mem.Join(t.word, m)) }

// smallMap is how many entries every map has room for.
const smallMap = 8

// need returns about how many bytes the maps take. Each may be half empty.
func (s *mapStore) need(t reflect.Type) uintptr {
	if len(s.all) == 0 {
		return 0
	}
	const header = 64
	entry := t.Key().Size() + t.Elem().Size() + 1
	return uintptr(len(s.all))*(header+smallMap*entry) + 2*uintptr(s.entries)*entry
}

// grown notes that a map has room for n entries.
func (s *mapStore) grown(kept *keptMap, n int) {
	if n > max(kept.most, smallMap) {
		s.entries += n - kept.most
		kept.most = n
	}
}

// empty clears the maps that have been handed out, and notes their sizes.
func (s *mapStore) empty(t *Type) {
	for n := range s.all[:s.used] {
		kept := &s.all[n]
		m := t.MapValue(kept.pointer)
		length := m.Len()
		m.Clear()
		s.grown(kept, length)
		if kept.most > 16*max(length, smallMap) {
			// Clearing it and ranging over it would cost out of proportion.
			s.entries -= kept.most
			*kept = keptMap{}
		}
	}
	s.used = 0
}

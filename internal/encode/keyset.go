package encode

import "github.com/briskgo/brisk/internal/mem"

// A keySet is a copy of the keys of an earlier map, in order. Rows and records
// often have the same keys, and looking each of them up is quicker than ranging
// over the map and sorting. A map that has them all and no more is in that order.
type keySet struct {
	keys   []string
	text   []byte // holds the keys, so that they keep nothing of the user's alive
	misses uint
}

const (
	keySets = 16 // for each gathering, chosen by the number of keys
	// Larger sets are not copied.
	maxSetKeys = 128
	maxSetText = 2 << 10
	// Where there is no sorting to spare, look-ups beat ranging only up to about here.
	maxUnsortedSetKeys = 64
)

// learn copies the keys of g's entries, in their order. It does so for only one miss in
// eight, so that maps whose keys never repeat lose next to nothing.
func (s *keySet) learn(g *gathering) {
	s.misses++
	if s.misses%8 != 1 || len(g.keys) > maxSetKeys {
		return
	}
	size := 0
	for _, key := range g.keys {
		size += len(key)
	}
	if size > maxSetText {
		return
	}
	if cap(s.text) < size {
		s.text = make([]byte, 0, min(2*size, maxSetText))
	}
	clear(s.keys)
	s.keys, s.text = s.keys[:0], s.text[:0]
	for n := range g.entries {
		key := g.sortedKey(n)
		s.text = append(s.text, key...)
		s.keys = append(s.keys, mem.String(s.text[len(s.text)-len(key):]))
	}
}

// lookUp appends the values of m in the order of s, and reports whether s has just m's keys.
func lookUp[V any](values []V, m map[string]V, s *keySet) ([]V, bool) {
	if len(s.keys) != len(m) {
		return values, false
	}
	for _, key := range s.keys {
		v, ok := m[key]
		if !ok {
			clear(values)
			return values[:0], false
		}
		values = append(values, v)
	}
	return values, true
}

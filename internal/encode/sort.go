package encode

import (
	"encoding/binary"
	"slices"
	"strings"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// order makes the entries for the keys and for the list that starts at values.
func (g *gathering) order(values unsafe.Pointer, sorted bool) {
	n := len(g.keys)
	g.entries, g.words = slices.Grow(g.entries[:0], n)[:n], slices.Grow(g.words[:0], 2*n+8)
	order := g.words[:n]
	for i := range order {
		order[i] = int64(i)
	}
	s := sorter{keys: g.keys, spare: g.words[n:n], index: 1<<8 - 1, width: 7}
	if n > 1<<8 {
		s.index, s.width = 1<<32-1, 4
	}
	if sorted && n > 1 {
		s.sort(order, 0)
	}
	for i, word := range order {
		k := word & s.index
		g.entries[i] = entry{&g.keys[k], unsafe.Add(values, uintptr(k)*g.plan.stride)}
	}
}

// A sorter sorts words in place of keys. A word holds a few bytes of its key
// above the key's index, and keys that tie are sorted again by their next bytes.
type sorter struct {
	keys  []string
	spare []int64
	index int64 // the bits of the index
	width int   // the bytes above them
}

// sort sorts words whose keys agree up to an offset.
func (s *sorter) sort(words []int64, offset int) {
	// Past this, ties are more likely from equal keys than from long prefixes.
	const maxOffset = 128
	if len(words) == 2 || offset > maxOffset {
		slices.SortFunc(words, func(a, b int64) int { return strings.Compare(s.keys[a&s.index], s.keys[b&s.index]) })
		return
	}

	fresh, differ := s.spare[:len(words)], int64(0)
	for i, word := range words {
		k := word & s.index
		fresh[i] = int64(prefix(s.keys[k], offset)^1<<63)&^s.index | k
		differ |= fresh[i] ^ fresh[0]
	}
	if differ&^s.index == 0 {
		s.sort(words, offset+s.width)
		return
	}
	vector.Sort(words, fresh)

	for start, i := 0, 1; i <= len(words); i++ {
		if i == len(words) || (words[i]^words[start])&^s.index != 0 {
			if i-start > 1 {
				s.sort(words[start:i], offset+s.width)
			}
			start = i
		}
	}
}

// prefix returns eight bytes of key from an offset, the first highest, with zeros past its end.
func prefix(key string, offset int) uint64 {
	b, n := mem.Bytes(key), len(key)
	var w uint64
	switch {
	case n >= 8:
		at := min(offset, n-8)
		w, offset = binary.BigEndian.Uint64(b[at:]), offset-at
	case n >= 4:
		w = uint64(binary.BigEndian.Uint32(b))<<32 | uint64(binary.BigEndian.Uint32(b[n-4:]))<<(8*(8-n)&63)
	case n > 0:
		w = uint64(b[0])<<56 | uint64(b[n/2])<<(8*(7-n/2)&63) | uint64(b[n-1])<<(8*(8-n)&63)
	}
	return w << (8 * uint(offset))
}

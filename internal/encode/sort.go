package encode

import (
	"encoding/binary"
	"math/bits"
	"sort"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// makeEntries makes the entries for keys and g's values, sorting them if asked to.
func (g *gathering) makeEntries(keys []string, sorted bool) {
	g.names = keys
	n := len(keys)
	if cap(g.entries) < n {
		g.entries = make([]entry, cap(keys))
		g.words = make([]int64, 2*cap(keys)+8) // two lists, and what vector.Sort reads past them
	}
	g.entries = g.entries[:n]
	firstKey, firstValue := uintptr(unsafe.Pointer(unsafe.SliceData(keys))), uintptr(g.values.Start())
	entryFor := func(k int) entry {
		return entry{firstKey + uintptr(k)*unsafe.Sizeof(""), firstValue + uintptr(k)*g.plan.stride}
	}
	if !sorted || n < 2 {
		for k := range g.entries {
			g.entries[k] = entryFor(k)
		}
		return
	}
	if n <= few {
		places, ok := rankFew(keys)
		if ok {
			for k, place := range places[:n] {
				g.entries[place] = entryFor(k)
			}
			return
		}
	}

	order := g.words[:n]
	for i := range order {
		order[i] = int64(i)
	}
	indexBytes := (bits.Len(uint(n-1)) + 7) / 8
	s := sorter{keys: keys, spare: g.words[n:n], index: 1<<(8*indexBytes) - 1, width: 8 - indexBytes}
	s.sort(order, 0)
	for i, word := range order {
		g.entries[i] = entryFor(int(word & s.index))
	}
}

// sortedKey returns the key of the nth entry.
func (g *gathering) sortedKey(n int) string { return **(**string)(unsafe.Pointer(&g.entries[n].key)) }

// dropKey removes the entries that have a key.
func (g *gathering) dropKey(key string) {
	kept := 0
	for n := range g.entries {
		if g.sortedKey(n) != key {
			g.entries[kept] = g.entries[n]
			kept++
		}
	}
	g.entries = g.entries[:kept]
}

// few is the most keys that rankFew takes.
const few = 4

// rankFew returns the place in order of each key, without a branch to
// mispredict. It declines if two start alike.
func rankFew(keys []string) (places [few]uint8, ok bool) {
	w := [few]uint64{2: 1<<64 - 2, 3: 1<<64 - 1} // keys that are lacking come after all others
	for k, key := range keys {
		w[k%few] = prefix(key, 0) >> 1
	}
	// A key's place is the number of keys below it. ab is 1 if key a is below key b.
	a, b, c, d := w[0], w[1], w[2], w[3]
	less := func(x, y uint64) uint8 { return uint8(mem.Bit(x < y)) }
	ab, ac, ad := less(a, b), less(a, c), less(a, d)
	bc, bd, cd := less(b, c), less(b, d), less(c, d)
	places = [few]uint8{3 - ab - ac - ad, 2 + ab - bc - bd, 1 + ac + bc - cd, ad + bd + cd}
	return places, a != b && a != c && a != d && b != c && b != d && c != d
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
	if len(words) == 2 {
		if s.keys[words[0]&s.index] > s.keys[words[1]&s.index] {
			words[0], words[1] = words[1], words[0]
		}
		return
	}
	if offset > maxOffset {
		keys, index := s.keys, s.index
		sort.Slice(words, func(i, j int) bool { return keys[words[i]&index] < keys[words[j]&index] })
		return
	}

	// Take the next bytes of each key. Flipping the top bit makes signed order theirs.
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

	// Sort each run of words that still tie.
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
		w = binary.BigEndian.Uint64(b[at:])
		offset -= at
	case n >= 4: // two loads that overlap
		w = uint64(binary.BigEndian.Uint32(b))<<32 | uint64(binary.BigEndian.Uint32(b[n-4:]))<<(8*(8-n)&63)
	case n > 0:
		w = uint64(b[0])<<56 | uint64(b[n/2])<<(8*(7-n/2)&63) | uint64(b[n-1])<<(8*(8-n)&63)
	}
	return w << (8 * uint(offset))
}

package wire

import (
	"bytes"
	"math/bits"
	"math/rand/v2"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
)

// OpenKeys starts the set of keys of an object, for NewKey. It returns what CloseKeys needs.
func (s *Scanner) OpenKeys() (outer int) {
	outer = s.keys.first
	s.keys.first = len(s.keys.open)
	return outer
}

// CloseKeys forgets the keys of the innermost object.
func (s *Scanner) CloseKeys(outer int) {
	if len(s.keys.open) > s.keys.first {
		s.keys.dropFrom(s.keys.first)
	}
	s.keys.first = outer
}

// NewKey adds a key to the set of the innermost object. text is the key as
// String gave it, offset that of its opening quote, and i the cursor after its
// closing one. It returns i, or fails if the object has had the key before.
func (s *Scanner) NewKey(text []byte, offset, i int) int {
	if i != Failed && !s.AddKey(text, offset) {
		return s.FailAtKey(text, offset)
	}
	return i
}

// AddKey is NewKey for a caller that allows duplicates. It reports whether the key is new.
func (s *Scanner) AddKey(text []byte, offset int) bool {
	set := &s.keys
	if 2*len(set.open) >= len(set.slots) {
		set.grow()
	}
	added := key{hash: set.hash(text), start: offset + 1, length: len(text)}
	mask := uint32(len(set.slots) - 1)
	for added.slot = added.hash & mask; set.slots[added.slot] != 0; added.slot = (added.slot + 1) & mask {
		index := int(set.slots[added.slot] - 1)
		if other := &set.open[index]; other.hash == added.hash && index >= set.first && bytes.Equal(s.keyText(other), text) {
			return false
		}
	}
	if mem.Start(text) == mem.Start(s.scratch) { // it is not as in the input
		added.start = ^len(set.unescaped)
		set.unescaped = append(set.unescaped, text...)
	}
	set.open = append(set.open, added)
	set.slots[added.slot] = uint32(len(set.open))
	return true
}

// FailAtKey notes that the key at an offset is a duplicate, and returns Failed.
func (s *Scanner) FailAtKey(text []byte, offset int) int {
	s.Failure = failure.Record{Kind: failure.DuplicateKey, Offset: offset, Name: string(text)}
	return Failed
}

func (s *Scanner) keyText(k *key) []byte {
	if k.start < 0 {
		return s.keys.unescaped[^k.start:][:k.length]
	}
	return s.Data[k.start:][:k.length]
}

// A keySet holds the keys of all open objects in one hash table with linear
// probing. Keys leave in the reverse of the order in which they came, so
// removing one is only a matter of emptying its slot.
type keySet struct {
	open      []key    // those of outer objects first
	first     int      // in open, of the innermost object's
	slots     []uint32 // 1 + an index in open, or 0; a power of two, at most half full
	unescaped []byte   // the texts of the keys that differ from their input
	outers    []int    // what OpenKeys gave for each object that Skip has open
	seed      [2]uint64
}

type key struct {
	hash, slot uint32
	start      int // of its text in Data; or, complemented, in unescaped
	length     int
}

// keptKeys is the most keys that an idle Scanner has room for.
const keptKeys = 4096

// hash mixes in the object's place, so that objects within each other may have
// the same keys at no cost, and a random seed, so that no input can make keys
// collide. Eight bytes can be read from anywhere in text.
func (set *keySet) hash(text []byte) uint32 {
	p, n := mem.Start(text), len(text)
	state := set.seed[0] + uint64(set.first)<<32 + uint64(n)
	for at := 0; at < n-16; at += 16 {
		state = mix(mem.Load64(p, at)^set.seed[1], mem.Load64(p, at+8)^state)
	}
	keep := mem.LowBytes(n)
	head := mem.Load64(p, max(n-16, 0)) & keep
	tail := mem.Load64(p, max(n-8, 0)) & keep
	return uint32(mix(head^set.seed[1], tail^state) * 0x9e3779b97f4a7c15 >> 32)
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

func (set *keySet) grow() {
	if set.slots == nil {
		set.seed = [2]uint64{rand.Uint64(), rand.Uint64()}
	}
	set.slots = make([]uint32, max(4*len(set.slots), 256))
	mask := uint32(len(set.slots) - 1)
	for index := range set.open {
		k := &set.open[index]
		for k.slot = k.hash & mask; set.slots[k.slot] != 0; {
			k.slot = (k.slot + 1) & mask
		}
		set.slots[k.slot] = uint32(index + 1)
	}
}

// dropFrom removes the keys from an index in open on.
func (set *keySet) dropFrom(index int) {
	for _, k := range set.open[index:] {
		set.slots[k.slot] = 0
		if k.start < 0 {
			set.unescaped = set.unescaped[:min(len(set.unescaped), ^k.start)]
		}
	}
	set.open = set.open[:index]
}

// reset forgets the objects that a failure has left open.
func (set *keySet) reset() {
	if len(set.open) > 0 {
		set.dropFrom(0)
	}
	set.first = 0
	set.outers = set.outers[:0]
}

func (set *keySet) trim() {
	if cap(set.open) > keptKeys || cap(set.unescaped) > keptScratch {
		*set = keySet{}
	}
}

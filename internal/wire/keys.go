package wire

import (
	"bytes"
	"hash/maphash"
	"math/bits"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
)

// To find duplicates, a Scanner keeps the keys of all open objects on a stack.
// Most objects are small, and there a filter of 64 bits says of most keys at once
// that they are new. The keys of a large object go in a hash table as well.

// An ObjectKeys is the state of one object's keys.
type ObjectKeys struct {
	first  int    // of its keys, on the stack
	filter uint64 // has a bit set for each of them, chosen by its hash
}

type keySet struct {
	ObjectKeys // of the innermost object

	open      []key        // those of outer objects first
	outers    []ObjectKeys // what OpenKeys gave for each object that Skip has open
	unescaped []byte       // the texts of the keys that differ from their input

	// The table has linear probing. Keys leave in the reverse of the order in
	// which they came, so removing one is only a matter of emptying its slot.
	slots  []uint32 // 1 + an index in open, or 0; a power of two, at most half full
	placed []uint32 // the slots in use, in the order in which they were filled
	seed   maphash.Seed
}

type key struct {
	hash   uint64
	start  int // of its text in Data; or, complemented, in unescaped
	length int
}

const (
	// smallObject is the most keys that an object has without the table.
	smallObject = 48
	// keptKeys is the most keys that an idle Scanner has room for.
	keptKeys = 4096
)

// OpenKeys starts the set of keys of an object, for NewKey. It returns what CloseKeys needs.
func (s *Scanner) OpenKeys() (outer ObjectKeys) {
	outer = s.keys.ObjectKeys
	s.keys.ObjectKeys = ObjectKeys{first: len(s.keys.open)}
	return outer
}

// CloseKeys forgets the keys of the innermost object.
func (s *Scanner) CloseKeys(outer ObjectKeys) {
	if s.keys.filter != 0 {
		s.keys.dropFrom(s.keys.first)
	}
	s.keys.ObjectKeys = outer
}

// NewKey adds a key to the set of the innermost object. text is the key as
// String gave it, offset that of its opening quote, and i the cursor after its
// closing one. It returns i, or fails if the object has had the key before.
func (s *Scanner) NewKey(text []byte, offset, i int) int {
	if i != Failed && !s.AddKey(text, offset) {
		return s.FailAsDuplicate(text, offset)
	}
	return i
}

// FailAsDuplicate notes that the key at an offset is a duplicate, and returns Failed.
func (s *Scanner) FailAsDuplicate(text []byte, offset int) int {
	s.Failure = failure.Record{Kind: failure.DuplicateKey, Offset: offset, Name: string(text)}
	return Failed
}

// AddKey is NewKey for a caller that allows duplicates. It reports whether the key is new.
func (s *Scanner) AddKey(text []byte, offset int) bool {
	set, count := &s.keys, len(s.keys.open)
	hash := quickHash(text)
	bit := uint64(1) << (hash >> 58)
	mayBeKnown, isLarge := set.filter&bit != 0, count-set.first >= smallObject
	if mayBeKnown || isLarge || count == cap(set.open) || s.isUnescaped(text) {
		return s.addAnyKey(text, offset, hash)
	}
	set.filter |= bit
	set.open = set.open[:count+1]
	set.open[count] = key{hash, offset + 1, len(text)}
	return true
}

// isUnescaped reports whether text came from Unescape, so that it may not be as in the input.
func (s *Scanner) isUnescaped(text []byte) bool { return mem.Start(text) == mem.Start(s.scratch) }

// quickHash looks only at the ends of text, from which eight bytes can be read
// however short it is. Keys that collide cost a small object little.
func quickHash(text []byte) uint64 {
	p, n := mem.Start(text), len(text)
	keep := mem.LowBytes(n)
	head, tail := mem.Load64(p, 0)&keep, mem.Load64(p, max(n-8, 0))&keep
	return (head + bits.RotateLeft64(tail, 29) + uint64(n)) * 0x9e3779b97f4a7c15
}

// addAnyKey is the complete function behind AddKey.
func (s *Scanner) addAnyKey(text []byte, offset int, hash uint64) bool {
	set := &s.keys
	own := set.open[set.first:]
	if len(own) < smallObject {
		for n := range own {
			if own[n].hash == hash && bytes.Equal(s.keyText(&own[n]), text) {
				return false
			}
		}
	} else if !s.addToTable(text, &hash) {
		return false
	}

	added := key{hash, offset + 1, len(text)}
	if s.isUnescaped(text) {
		added.start = ^len(set.unescaped)
		set.unescaped = append(set.unescaped, text...)
	}
	set.filter |= 1 << (hash >> 58)
	set.open = append(set.open, added)
	return true
}

// addToTable makes a slot for the key that is about to join a large object, and
// sets its hash. It reports false if the object has the key.
func (s *Scanner) addToTable(text []byte, hash *uint64) bool {
	set := &s.keys
	if 2*(len(set.placed)+smallObject+1) > len(set.slots) {
		set.grow()
	}
	if !set.inTable(set.first) { // the object has just become large
		for index := set.first; index < len(set.open); index++ {
			set.open[index].hash = set.tableHash(s.keyText(&set.open[index]))
			set.place(index, set.open[index].hash)
		}
	}

	*hash = set.tableHash(text)
	mask := uint32(len(set.slots) - 1)
	for slot := uint32(*hash) & mask; set.slots[slot] != 0; slot = (slot + 1) & mask {
		index := int(set.slots[slot] - 1)
		other := &set.open[index]
		if other.hash == *hash && index >= set.first && bytes.Equal(s.keyText(other), text) {
			return false
		}
	}
	set.place(len(set.open), *hash)
	return true
}

// tableHash has a random seed, so that no input can make keys collide. It mixes
// in the object's place, so that objects within each other may have the same keys.
func (set *keySet) tableHash(text []byte) uint64 {
	return maphash.Bytes(set.seed, text) + uint64(set.first)*0x9e3779b1
}

// inTable reports whether the table has keys from an index in open on.
func (set *keySet) inTable(index int) bool {
	return len(set.placed) > 0 && int(set.slots[set.placed[len(set.placed)-1]]) > index
}

func (set *keySet) place(index int, hash uint64) {
	mask := uint32(len(set.slots) - 1)
	slot := uint32(hash) & mask
	for set.slots[slot] != 0 {
		slot = (slot + 1) & mask
	}
	set.slots[slot] = uint32(index + 1)
	set.placed = append(set.placed, slot)
}

func (set *keySet) grow() {
	if set.slots == nil {
		set.seed = maphash.MakeSeed()
	}
	oldSlots, oldPlaced := set.slots, set.placed
	set.slots = make([]uint32, max(4*len(set.slots), 512))
	set.placed = make([]uint32, 0, len(set.slots)/2)
	for _, slot := range oldPlaced {
		index := int(oldSlots[slot] - 1)
		set.place(index, set.open[index].hash)
	}
}

func (s *Scanner) keyText(k *key) []byte {
	if k.start < 0 {
		return s.keys.unescaped[^k.start:][:k.length]
	}
	return s.Data[k.start:][:k.length]
}

// dropFrom removes the keys from an index in open on.
func (set *keySet) dropFrom(index int) {
	for set.inTable(index) {
		last := len(set.placed) - 1
		set.slots[set.placed[last]] = 0
		set.placed = set.placed[:last]
	}
	for n := len(set.open) - 1; n >= index && len(set.unescaped) > 0; n-- {
		if start := set.open[n].start; start < 0 {
			set.unescaped = set.unescaped[:^start]
		}
	}
	set.open = set.open[:index]
}

// reset forgets the objects that a failure has left open.
func (set *keySet) reset() {
	set.dropFrom(0)
	set.outers = set.outers[:0]
	set.ObjectKeys = ObjectKeys{}
}

func (set *keySet) trim() {
	if cap(set.open) > keptKeys || cap(set.unescaped) > keptScratch {
		*set = keySet{}
	}
}

package decode

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
)

// A nameIndex finds the field for a key. A field with that very name comes
// first, and then those whose names differ only in case.
type nameIndex struct {
	slots []*field   // by hash, at most a quarter full, and in order of rank where hashes meet
	ends  [32]uint32 // by the low bits of the first and last byte, whether any name has those

	anyCase bool // some field matches in any case
	// For most structs and keys only ASCII letters can differ, which the hash
	// ignores. Otherwise it takes the slower look-up in folded.
	needsFolding bool

	isV2            bool // a key that matches two fields is an error
	keepsDelimiters bool // dashes and underscores must match too

	fields     []field
	foldedOnce sync.Once
	folded     map[string][]*field
}

// index builds x for fields, which are in order of rank.
func (x *nameIndex) index(fields []field, isV2, keepsDelimiters bool) {
	x.fields, x.isV2 = fields, isV2
	x.keepsDelimiters = keepsDelimiters || !isV2
	x.slots = make([]*field, 1<<bits.Len(uint(4*len(fields))))
	for n := range fields {
		f := &fields[n]
		var ascii bool
		f.hash, ascii = hashKey(padded(f.name))
		x.anyCase = x.anyCase || f.anyCase
		x.needsFolding = x.needsFolding || f.anyCase && (isV2 || !ascii)
		if f.name != "" {
			x.ends[f.name[0]%32] |= 1 << (f.name[len(f.name)-1] % 32)
		}
		slot := f.hash
		for x.slot(slot) != nil {
			slot++
		}
		x.slots[slot&uint64(len(x.slots)-1)] = f
	}
}

func (x *nameIndex) slot(i uint64) *field { return x.slots[i&uint64(len(x.slots)-1)] }

// foldsAlone reports whether a key that is f's name but for the case of ASCII letters surely matches f.
func (x *nameIndex) foldsAlone(f *field) bool {
	for slot := f.hash; x.slot(slot) != nil; slot++ {
		other := x.slot(slot)
		if other.name != f.name && other.hash == f.hash {
			return false
		}
	}
	return f.anyCase && !x.needsFolding
}

// lacks is the quick attempt at find. If it reports true, no field has the key.
func (x *nameIndex) lacks(key []byte) bool {
	if len(key) == 0 {
		return false
	}
	first, last := key[0], key[len(key)-1]
	return x.ends[first%32]>>(last%32)&1 == 0 && first|last < utf8.RuneSelf && !x.needsFolding
}

// find returns the field for a key that comes from the Scanner, or nil.
func (x *nameIndex) find(key []byte) (match *field, ambiguous bool) {
	hash, ascii := hashKey(key)
	for slot := hash; ; slot++ {
		switch f := x.slot(slot); {
		case f == nil && (x.needsFolding || x.anyCase && !ascii):
			return x.findFolded(key)
		case f == nil:
			return match, false
		case f.hash != hash:
		case f.name == string(key):
			return f, false
		case match == nil && f.anyCase && strings.EqualFold(f.name, mem.String(key)):
			match = f
		}
	}
}

// findFolded is find for a key that no field has exactly.
func (x *nameIndex) findFolded(key []byte) (match *field, ambiguous bool) {
	var room [64]byte
	x.foldedOnce.Do(x.indexFolded)
	for _, f := range x.folded[string(appendFolded(room[:0], mem.String(key)))] {
		switch {
		case x.keepsDelimiters && !strings.EqualFold(f.name, mem.String(key)):
		case match != nil:
			return match, x.isV2
		default:
			match = f
		}
	}
	return match, false
}

func (x *nameIndex) indexFolded() {
	x.folded = make(map[string][]*field)
	for n := range x.fields {
		f := &x.fields[n]
		if f.anyCase {
			name := string(appendFolded(nil, f.name))
			x.folded[name] = append(x.folded[name], f)
		}
	}
}

// appendFolded appends name without its dashes and underscores, and with each
// letter as the least of all that differ from it only in case.
func appendFolded(dst []byte, name string) []byte {
	for _, r := range name {
		switch {
		case r == '-' || r == '_':
		case r >= 'a' && r <= 'z':
			dst = append(dst, byte(r)-'a'+'A')
		case r < utf8.RuneSelf:
			dst = append(dst, byte(r))
		default:
			// SimpleFold goes up through such letters, and then wraps around.
			next := unicode.SimpleFold(r)
			for next > r {
				r, next = next, unicode.SimpleFold(next)
			}
			dst = utf8.AppendRune(dst, next)
		}
	}
	return dst
}

// hashKey gives the same result for keys that differ only in the case of ASCII
// letters. A word can be read from the start of key, however short that is.
func hashKey(key []byte) (hash uint64, ascii bool) {
	const lower, high, odd = 0x2020202020202020, 0x8080808080808080, 0x9e3779b97f4a7c15
	p, n := mem.Start(key), len(key)
	keep, end := mem.LowBytes(n), max(n-8, 0)
	first, middle, last := mem.Load64(p, 0)&keep, mem.Load64(p, end/2)&keep, mem.Load64(p, end)&keep
	all := first | middle | last
	for i := 8; i < end && n > 24; i += 8 {
		all |= mem.Load64(p, i)
	}
	hi, lo := bits.Mul64((first|lower)+(middle|lower)*odd, (last|lower)*odd+uint64(n))
	return hi ^ lo, all&high == 0
}

// padded returns name with the room behind it that hashKey needs.
func padded(name string) []byte { return append(make([]byte, 0, len(name)+8), name...) }

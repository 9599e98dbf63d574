package decode

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"slices"
	"sort"
	"strings"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
)

// A table holds the fields of a struct.
type table struct {
	hint    uint32     // the slot that predicts the first key
	slots   []*field   // by hash, at most a quarter full, and in order of rank where hashes meet
	ends    [32]uint32 // by the low bits of the first and last letter, whether any name has those
	fields  []field
	wide    bool  // some name is not ASCII
	rest    *plan // collects unknown members
	watched bool  // which fields appear matters, so none is predicted

	refusal string
	culprit reflect.Type
}

// A field is one member of a struct's object.
type field struct {
	table  *table
	keyLen int // of `"name":`
	offset uintptr
	hint   uint32 // the slot that predicts the key after this one
	quick  quickKind

	// The start of `"name":`, and the bits of it that count. Where case does
	// not matter the mask leaves out the bit that tells it.
	key, mask [keyWords]uint64

	plan *plan

	name        string
	hash        uint64
	index       int
	exactCase   bool
	required    bool
	predictable bool
	spaced      *atomic.Pointer[field] // the same with a space before the colon, once that has been met
}

const keyWords = 4

// noField fills the hints that have yet to be learned.
var noField field

// hintSlots is the size of a decoder's table of hints. Slots are handed out in
// turn, so only programs with more fields than this ever share one.
const hintSlots = 2048

var hintsTaken atomic.Uint32

// differs compares two words of text, from the nth on, with f's key.
func (f *field) differs(text *[keyWords]uint64, n int) bool {
	return (mem.Load64(unsafe.Pointer(text), 8*n)^f.key[n])&f.mask[n]|(mem.Load64(unsafe.Pointer(text), 8*n+8)^f.key[n+1])&f.mask[n+1] != 0
}

// buildTable returns the table of the struct that pl is for.
func (e *Engine) buildTable(pl *plan) *table {
	e.mu.Lock()
	defer e.mu.Unlock()
	if t := pl.table.Load(); t != nil {
		return t
	}
	s := e.Config.Struct(pl.typ)
	n := uint32(len(s.Fields))
	t := &table{
		hint: (hintsTaken.Add(n+1) - n) % hintSlots, slots: make([]*field, 1<<bits.Len32(4*n)), fields: make([]field, n),
		watched: e.RejectDuplicates || s.Refusal != "", refusal: s.Refusal, culprit: s.Culprit,
	}
	sort.Slice(s.Fields, func(i, j int) bool { return s.Fields[i].Rank < s.Fields[j].Rank })
	for i := range s.Fields {
		from, f := &s.Fields[i], &t.fields[i]
		*f = field{table: t, hint: (t.hint + 1 + uint32(i)) % hintSlots, name: from.Name, index: i, exactCase: from.ExactCase || e.ExactCase, required: from.Required}
		v := variant{format: from.Format}.within(from.Type)
		v.quoted, v.bare = from.Quoted, v.bare || !from.Exported
		f.plan, f.offset = e.reach(pl.typ, from.Index, e.compile(v))
		var ascii bool
		f.hash, ascii = hashKey(padded(f.name))
		f.quick, t.wide, t.watched = f.plan.quick, t.wide || !ascii, t.watched || f.required
		if n := len(f.name); n > 0 {
			t.ends[f.name[0]%32] |= 1 << (f.name[n-1] % 32)
		}
		slot := f.hash
		for t.slot(slot) != nil {
			slot++
		}
		t.slots[slot&uint64(len(t.slots)-1)] = f
	}
	spaced := make([]atomic.Pointer[field], n)
	for i := range t.fields {
		t.fields[i].spaced = &spaced[i]
		t.fields[i].spell(":")
	}
	if s.Rest != nil {
		t.rest = e.planRest(pl.typ, s.Rest)
	}
	pl.table.Store(t)
	return t
}

func (t *table) slot(i uint64) *field { return t.slots[i&uint64(len(t.slots)-1)] }

// reach returns the plan and offset by which to get at a field of the struct
// owner, making the embedded pointers on the way.
func (e *Engine) reach(owner reflect.Type, index []int, pl *plan) (*plan, uintptr) {
	hops, offset := layout.Locate(owner, index)
	for _, hop := range slices.Backward(hops) {
		target := e.compile(variant{typ: hop.Target})
		target.survey()
		pl = &plan{decode: (*Decoder).embedded, elem: pl, key: target, offset: offset, variant: variant{typ: owner, bare: !hop.Exported}}
		offset = hop.Offset
	}
	return pl, offset
}

// withSpace returns f as it is predicted in documents that write "name" : value.
func (f *field) withSpace() *field {
	if f.keyLen >= 8*keyWords {
		return f
	}
	other := f.spaced.Load()
	if other == nil {
		other = new(*f)
		other.spell(" :")
		f.spaced.Store(other)
	}
	return other
}

// spell prepares f for being predicted with the given text after its key.
func (f *field) spell(colon string) {
	anyCase := !f.exactCase && !f.table.wide
	for slot := f.hash; f.table.slot(slot) != nil; slot++ {
		if other := f.table.slot(slot); other.index != f.index && other.hash == f.hash {
			anyCase = false
		}
	}
	var key, mask [8 * keyWords]byte
	quoted := `"` + f.name + `"` + colon
	for i, c := range key[:copy(key[:], quoted)] {
		if mask[i] = 0xff; anyCase && (c|0x20)-'a' < 26 {
			mask[i] &^= 0x20
		}
	}
	for i := range keyWords {
		f.key[i], f.mask[i] = binary.LittleEndian.Uint64(key[8*i:]), binary.LittleEndian.Uint64(mask[8*i:])
	}
	f.keyLen = len(quoted)
	f.predictable = !f.table.watched && !strings.ContainsFunc(f.name, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
}

// lacks is the quick attempt at find, for a key that starts with first and ends with last.
func (t *table) lacks(first, last byte) bool {
	return t.ends[first%32]>>(last%32)&1 == 0 && first|last < utf8.RuneSelf && !t.wide
}

// find returns the field for a key that comes from the Scanner, or nil.
func (t *table) find(key []byte) (match *field) {
	hash, ascii := hashKey(key)
	for slot := hash; ; slot++ {
		switch f := t.slot(slot); {
		case f == nil && ascii && !t.wide:
			return match
		case f == nil:
			return t.findFolded(key)
		case f.hash != hash:
		case f.name == string(key):
			return f
		case match == nil && f.folds(key):
			match = f
		}
	}
}

// findFolded tries each field in turn, since beyond ASCII a hash does not survive a change of case.
func (t *table) findFolded(key []byte) *field {
	for i := range t.fields {
		if f := &t.fields[i]; f.folds(key) {
			return f
		}
	}
	return nil
}

func (f *field) folds(key []byte) bool {
	return !f.exactCase && strings.EqualFold(f.name, mem.String(key))
}

// hashKey gives the same result for keys that differ only in the case of ASCII
// letters. A word can be read from the start of key, however short that is.
func hashKey(key []byte) (hash uint64, ascii bool) {
	const lower, high, odd = 0x2020202020202020, 0x8080808080808080, 0x9e3779b97f4a7c15
	p, n := mem.Start(key), len(key)
	keep, end := lowBytes[min(n, 8)], max(n-8, 0)
	first, middle, last := mem.Load64(p, 0)&keep, mem.Load64(p, end/2)&keep, mem.Load64(p, end)&keep
	all := first | middle | last
	for i := 8; i < end && n > 24; i += 8 {
		all |= mem.Load64(p, i)
	}
	hi, lo := bits.Mul64((first|lower)+(middle|lower)*odd, (last|lower)*odd+uint64(n))
	return hi ^ lo, all&high == 0
}

var lowBytes = [...]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

func padded(name string) []byte { return append(make([]byte, 0, len(name)+8), name...) }

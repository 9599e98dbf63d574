package decode

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sort"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
)

// A table holds the fields of a struct.
type table struct {
	firstHint uint32 // the slot that predicts the first key

	// A plain table has none of the next three.
	plain          bool
	tracksPresence bool
	needsStandard  bool
	refusal        string // why the struct cannot be decoded, through a fault of culprit
	culprit        reflect.Type

	typ      reflect.Type
	fields   []field // in order of rank
	required []*field
	rest     *plan  // collects unknown members
	restTag  string // the key of a union's tag, if rest collects that too
	nameIndex
}

// A field is one member of a struct's object. What the loop over members reads comes first.
type field struct {
	table    *table
	keyLen   int // of `"name":`
	offset   uintptr
	nextHint uint32 // the slot that predicts the key after this one
	quick    quickKind

	// The start of `"name":`, and the bits of it that count. Where case does
	// not matter the mask leaves out the bit that tells it.
	key, mask [keyWords]uint64

	plan *plan // for the variable at offset, which may be an embedded pointer on the way

	wordOffset uintptr  // of its word in a fieldSet
	bit        fieldSet // in that word
	uniqueBit  fieldSet // the same if the field must not come twice, and else 0

	name        string
	hash        uint64
	own         *plan // for the field itself
	path        []int // to the field, through embedded structs
	anyCase     bool  // its name matches in any case
	predictable bool
	spaced      *atomic.Pointer[field] // the same with a space before the colon, once that has been met
}

const keyWords = 4

// noField fills the hints that have yet to be learned.
var noField field

// hintSlots is the size of a workspace's table of hints. Slots are handed out in
// turn, so only programs with more fields than this ever share one.
const hintSlots = 2048

var hintsTaken atomic.Uint32

// differs compares two words of input, from the nth on, with f's key.
func (f *field) differs(input *[keyWords]uint64, n int) bool {
	return (mem.Load64(unsafe.Pointer(input), 8*n)^f.key[n])&f.mask[n]|(mem.Load64(unsafe.Pointer(input), 8*n+8)^f.key[n+1])&f.mask[n+1] != 0
}

// buildTable returns the table of the struct that pl is for.
func (e *Engine) buildTable(pl *plan) *table {
	e.mu.Lock()
	defer e.mu.Unlock()
	t := pl.table.Load()
	if t != nil {
		return t
	}

	s := e.Config.Struct(pl.typ)
	if pl.tagKey != "" {
		s.NameTagField(pl.tagKey)
	}
	sort.Slice(s.Fields, func(i, j int) bool { return s.Fields[i].Rank < s.Fields[j].Rank })
	t = &table{typ: pl.typ, needsStandard: s.NeedsStandard, refusal: s.Refusal, culprit: s.Culprit}
	t.fields = make([]field, len(s.Fields), len(s.Fields)+1)
	for n := range s.Fields {
		e.planField(&t.fields[n], &s.Fields[n], pl.typ)
		if s.Fields[n].Required {
			t.required = append(t.required, &t.fields[n])
		}
	}
	if pl.tagKey != "" {
		t.addTag(pl.tagKey, pl.isFallback && s.Rest != nil)
	}
	if s.Rest != nil {
		t.rest = e.planRest(pl.typ, s.Rest)
	}
	usable := !t.needsStandard && t.refusal == ""
	t.tracksPresence = usable && (e.RejectDuplicates || len(t.required) > 0 || pl.tagKey != "")
	t.plain = usable && !t.tracksPresence

	t.assignSlots(pl.tagKey, e.RejectDuplicates)
	t.index(t.fields, e.V2, e.Flags.Has(behavior.MatchCaseSensitiveDelimiter))
	for n := range t.fields {
		t.fields[n].spell(":")
	}
	pl.table.Store(t)
	return t
}

// planField fills in what f needs to decode a field of the struct type owner.
func (e *Engine) planField(f *field, from *layout.Field, owner reflect.Type) {
	v := variant{format: from.Format}.within(from.Type)
	v.quoted = from.Quoted
	v.unexported = !from.Exported
	v.ignoreMethods = v.ignoreMethods || !from.Exported
	f.name, f.path, f.own = from.Name, from.Index, e.compile(v)

	f.anyCase = !from.ExactCase && !e.ExactCase
	if e.V2 {
		f.anyCase = from.AnyCase || !from.ExactCase && e.Flags.Has(behavior.MatchCaseInsensitiveNames)
	}

	// Each embedded pointer on the way wraps the plan in one that follows it.
	hops, offset := layout.Locate(owner, from.Index)
	f.plan = f.own
	for _, hop := range slices.Backward(hops) {
		pointee := e.compile(variant{typ: hop.Target})
		e.survey(pointee)
		f.plan = &plan{decode: (*Decoder).embedded, elem: f.plan, pointee: pointee, offset: offset}
		f.plan.variant = variant{typ: owner, unexported: !hop.Exported}
		offset = hop.Offset
	}
	f.offset, f.quick = offset, f.plan.quick
}

// assignSlots gives each field its hint and its bit.
func (t *table) assignSlots(tagKey string, allUnique bool) {
	count := uint32(len(t.fields))
	t.firstHint = (hintsTaken.Add(count+1) - count) % hintSlots
	spaced := make([]atomic.Pointer[field], count)
	for n := range t.fields {
		f := &t.fields[n]
		f.table, f.spaced = t, &spaced[n]
		f.nextHint = (t.firstHint + 1 + uint32(n)) % hintSlots
		f.wordOffset, f.bit = uintptr(n/64)*8, 1<<(n%64)
		if allUnique || tagKey != "" && f.name == tagKey {
			f.uniqueBit = f.bit
		}
	}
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
	anyCase := f.table.foldsAlone(f)
	var key, mask [8 * keyWords]byte
	quoted := `"` + f.name + `"` + colon
	length := copy(key[:], quoted)
	for i, c := range key[:length] {
		mask[i] = 0xff
		if isLetter := (c|0x20)-'a' < 26; isLetter && anyCase {
			mask[i] &^= 0x20
		}
	}
	for i := range keyWords {
		f.key[i] = binary.LittleEndian.Uint64(key[8*i:])
		f.mask[i] = binary.LittleEndian.Uint64(mask[8*i:])
	}
	f.keyLen = len(quoted)
	f.predictable = !strings.ContainsFunc(f.name, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
}

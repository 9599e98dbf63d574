package failure

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/briskgo/brisk/internal/mem"
)

// The drop-in calls return the standard library's errors, or those of users'
// methods as they are. Neither has room for a Record. So that such an error can
// be explained afterwards, its Record is noted here, in a ring that holds the
// most recent ones. A note keeps neither the error nor the input alive.

// KeptNotes is how many notes the ring holds.
const KeptNotes = 4096

// A note is the Record of one error, without its Cause.
type note struct {
	Record
	err   identity
	input fingerprint
}

// A fingerprint tells apart the inputs for which one error, such as a package's variable, has been returned.
type fingerprint struct {
	size   int
	offset int
	hash   uint64 // of the bytes around offset
}

// An identity is the two words of an interface, as numbers.
type identity [2]uintptr

func identify(err error) identity {
	typ, data := mem.Split(err)
	return identity{uintptr(typ), uintptr(data)}
}

// Same reports whether a and b are one error. Unlike ==, it never panics.
func Same(a, b error) bool { return identify(a) == identify(b) }

var ring struct {
	sync.Mutex
	notes []note
	next  int
	seed  maphash.Seed
}

// Remember notes that err stands for r, whose offsets are in value: the text of
// the top-level value, and any white space after it.
func Remember(err error, r Record, value []byte) {
	const longestName = 260 // more than an explanation quotes
	if len(r.Name) > longestName {
		r.Name = strings.Clone(r.Name[:longestName])
	}
	r.Cause = nil

	ring.Lock()
	defer ring.Unlock()
	if ring.notes == nil {
		ring.seed = maphash.MakeSeed()
	}
	if ring.next == len(ring.notes) {
		ring.notes = append(ring.notes, note{})
	}
	ring.notes[ring.next] = note{r, identify(err), fingerprintAt(trimEnd(value), r.Offset)}
	ring.next = (ring.next + 1) % KeptNotes
}

// Notes are the notes on one error. The zero Notes has none.
type Notes struct {
	records map[fingerprint]Record
	offsets map[int][]int // by the size of the input, the newest first
}

// NotesOn returns the notes on err, and reports whether there are any.
func NotesOn(err error) (notes Notes, ok bool) {
	wanted := identify(err)
	ring.Lock()
	defer ring.Unlock()
	for age := range len(ring.notes) {
		n := &ring.notes[(ring.next-1-age+len(ring.notes))%len(ring.notes)]
		if n.err == wanted {
			notes.add(n)
		}
	}
	return notes, notes.records != nil
}

// add adds a note, unless there is one about the same input.
func (notes *Notes) add(n *note) {
	if notes.records == nil {
		notes.records, notes.offsets = make(map[fingerprint]Record), make(map[int][]int)
	}
	if _, ok := notes.records[n.input]; !ok {
		notes.records[n.input] = n.Record
	}
	if offsets := notes.offsets[n.input.size]; !slices.Contains(offsets, n.input.offset) {
		notes.offsets[n.input.size] = append(offsets, n.input.offset)
	}
}

// About returns the record that was noted for a top-level value with this text.
func (notes Notes) About(value []byte) (r Record, ok bool) {
	value = trimEnd(value)
	for _, offset := range notes.offsets[len(value)] {
		r, ok = notes.records[fingerprintAt(value, offset)]
		if ok {
			break
		}
	}
	return r, ok
}

func trimEnd(value []byte) []byte { return bytes.TrimRight(value, " \t\r\n") }

// fingerprintAt hashes only the bytes around an offset. Hashing all would make an early failure slow.
func fingerprintAt(value []byte, offset int) fingerprint {
	const reach = 64
	end := min(offset+reach, len(value))
	start := min(max(offset-reach, 0), end)
	return fingerprint{len(value), offset, maphash.Bytes(ring.seed, value[start:end])}
}

package failure

import (
	"bytes"
	"hash/maphash"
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

// A Note is the Record of one error, without its Cause.
type Note struct {
	Record
	err identity
	// One error, such as a package's variable, may be returned for many inputs.
	// These tell them apart.
	size int
	hash uint64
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
	notes []Note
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
		ring.notes = append(ring.notes, Note{})
	}
	value = trimEnd(value)
	ring.notes[ring.next] = Note{r, identify(err), len(value), hashNear(value, r.Offset)}
	ring.next = (ring.next + 1) % KeptNotes
}

// Notes returns the notes on err, the newest first.
func Notes(err error) (notes []Note) {
	wanted := identify(err)
	ring.Lock()
	defer ring.Unlock()
	for age := range len(ring.notes) {
		note := &ring.notes[(ring.next-1-age+len(ring.notes))%len(ring.notes)]
		if note.err == wanted {
			notes = append(notes, *note)
		}
	}
	return notes
}

// IsAbout reports whether n was made for a top-level value with this text.
func (n *Note) IsAbout(value []byte) bool {
	value = trimEnd(value)
	return n.size == len(value) && n.hash == hashNear(value, n.Offset)
}

func trimEnd(value []byte) []byte { return bytes.TrimRight(value, " \t\r\n") }

// hashNear hashes the bytes around an offset. Hashing all would make an early failure slow.
func hashNear(value []byte, offset int) uint64 {
	const reach = 64
	end := min(offset+reach, len(value))
	return maphash.Bytes(ring.seed, value[min(max(offset-reach, 0), end):end])
}

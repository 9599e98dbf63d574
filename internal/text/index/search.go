package index

import (
	"encoding/binary"

	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// Find follows a JSON Pointer from the value t. Of two equal keys it takes the
// last. It reports false if there is no such value, or pointer is malformed.
func (x *Index) Find(t Token, pointer string) (_ Token, ok bool) {
	for pointer != "" {
		var step string
		step, pointer, ok = jsonptr.TryCut(pointer)
		entry := x.tape[t]
		switch {
		case !ok || !isOpener(entry):
			return 0, false
		case entry&1 == 1:
			t = x.member(t, step)
		default:
			t = x.element(t, jsonptr.Index(step))
		}
		if t == Root {
			return 0, false
		}
	}
	return t, true
}

// member returns the value of an object's last member of a name, or else Root.
func (x *Index) member(object Token, name string) Token {
	found, filter := Root, FilterFor(name)
	for key, end := object+1, x.Closer(object); key < end; key = x.Next(key + 1) {
		text := x.TextFrom(key)
		if filter.Passes(text) && jsonptr.KeyIs(text, name) {
			found = key + 1
		}
	}
	return found
}

// element returns element n of an array, or else Root.
func (x *Index) element(array Token, n int) Token {
	if n < 0 {
		return Root
	}
	for t, end := array+1, x.Closer(array); t < end; t = x.Next(t) {
		if n == 0 {
			return t
		}
		n--
	}
	return Root
}

// TextFrom returns the text from a key on, to the end of the document.
func (x *Index) TextFrom(key Token) []byte { return x.Text[x.tape[key]:] }

// A Filter rules out most keys that differ from a name by their first eight bytes.
// It is the quick attempt at jsonptr.KeyIs.
type Filter struct {
	want uint64 // the start of the name, and its closing quote if that fits
	mask uint64 // the bytes of want that count
}

// FilterFor returns the Filter for a name.
func FilterFor(name string) Filter {
	var f Filter
	if len(name) >= 8 {
		f = Filter{binary.LittleEndian.Uint64([]byte(name[:8])), 1<<64 - 1}
	} else {
		f.want = '"'
		for i := len(name) - 1; i >= 0; i-- {
			f.want = f.want<<8 | uint64(name[i])
		}
		f.mask = 1<<(8*len(name)+8) - 1
	}
	if hasByte(f.want, "\uFFFD"[0]) { // invalid UTF-8 of any kind could match
		return Filter{}
	}
	return f
}

// Passes reports whether the key that text starts with may be the name.
func (f Filter) Passes(text []byte) bool {
	if len(text) <= 8 {
		return true
	}
	w := binary.LittleEndian.Uint64(text[1:9])
	return (w^f.want)&f.mask == 0 || hasByte(w, '\\')
}

// hasByte reports whether any byte of w is c. Subtracting one borrows only from a byte that has become zero.
func hasByte(w uint64, c byte) bool {
	const ones = 0x0101010101010101
	w ^= uint64(c) * ones
	return (w-ones)&^w&(0x80*ones) != 0
}

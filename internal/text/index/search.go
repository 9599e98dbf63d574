package index

import (
	"encoding/binary"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// Find follows a JSON Pointer from the value t. Of two equal keys it takes the
// last. It reports false if there is no such value, or pointer is malformed.
func (x *Index) Find(t Token, pointer string) (_ Token, ok bool) {
	for pointer != "" {
		var step jsonptr.Name
		step, pointer, ok = jsonptr.CutName(pointer)
		if !ok {
			return 0, false
		}
		var count int
		t, count = x.Step(t, step)
		if count == 0 {
			return 0, false
		}
	}
	return t, true
}

// Step returns the last value within t that a step names, and how many it names.
func (x *Index) Step(t Token, step jsonptr.Name) (last Token, count int) {
	entry := x.entry(t)
	switch {
	case !isOpener(entry):
		return 0, 0
	case entry&1 == 1:
		key, count := x.Key(t, step)
		return key + 1, count
	}
	element, ok := x.element(t, jsonptr.Index(step.Text))
	return element, int(mem.Bit(ok))
}

// element returns element n of an array, and reports whether there is one.
func (x *Index) element(array Token, n int) (Token, bool) {
	t, end := array+1, x.Closer(array)
	for ; n > 0 && t < end; n-- {
		t = x.Next(t)
	}
	return t, n == 0 && t < end
}

// Key returns an object's last key of a name, and how many it has of that name.
func (x *Index) Key(object Token, name jsonptr.Name) (last Token, count int) {
	f, end := filterFor(name), x.Closer(object)
	for key := x.skipKeys(object+1, end, f); key < end; key = x.skipKeys(x.Next(key+1), end, f) {
		if name.Matches(x.Text[x.entry(key):]) {
			last = key
			count++
		}
	}
	return last, count
}

// A filter rules out most keys that differ from a name by their first eight bytes.
type filter struct {
	want uint64 // the start of the name, and its closing quote if that fits
	mask uint64 // the bytes of want that count
}

func filterFor(name jsonptr.Name) filter {
	text, le := mem.Bytes(name.Text), binary.LittleEndian
	n := uint(len(text))
	var start uint64
	switch {
	case n >= 8:
		start = le.Uint64(text)
	case n >= 4: // as two pieces that overlap
		start = uint64(le.Uint32(text)) | uint64(le.Uint32(text[n-4:]))<<(8*(n-4))
	case n >= 1:
		start = uint64(text[0]) | uint64(text[n/2])<<(8*(n/2)) | uint64(text[n-1])<<(8*(n-1))
	}
	switch {
	case !name.Plain && hasByte(start, "\uFFFD"[0]): // invalid UTF-8 of any kind could match
		return filter{}
	case n >= 8:
		return filter{want: start, mask: 1<<64 - 1}
	}
	return filter{want: start | '"'<<(8*n), mask: 1<<(8*n+8) - 1}
}

// skipKeys returns the first key from one on that f does not rule out, or else end.
// It calls nothing, and so keeps all that it needs in registers.
func (x *Index) skipKeys(key, end Token, f filter) Token {
	text, lastLoad := mem.Start(x.Text), len(x.Text)-8
	for ; key < end; key = x.Next(key + 1) {
		start := int(x.entry(key)) + 1
		if start > lastLoad {
			break
		}
		w := mem.Load64(text, start)
		if (w^f.want)&f.mask == 0 || hasByte(w, '\\') {
			break
		}
	}
	return key
}

// hasByte reports whether any byte of w is c. Subtracting one borrows only from a byte that has become zero.
func hasByte(w uint64, c byte) bool {
	const ones = 0x0101010101010101
	w ^= uint64(c) * ones
	return (w-ones)&^w&(0x80*ones) != 0
}

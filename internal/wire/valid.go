package wire

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// minOutline is the size of input from which an Outline is quicker than a Scanner.
// Compact takes a fifth longer with one at 150 bytes, and a third less at 240.
const minOutline = 192

var outlines = sync.Pool{New: func() any { return new(vector.Outline) }}

// Valid reports whether src is one JSON value.
func Valid(src []byte) bool {
	if len(src) >= minOutline && outlineAccepts(src) {
		return true
	}
	s := Borrow(src)
	ok := s.AtEnd(s.Skip(s.SkipSpace(0)))
	s.Return()
	return ok
}

// Valid reports whether Data, which is all the input, is one JSON value. It may move the window.
func (s *Scanner) Valid() bool {
	strict := s.RejectDuplicates || s.RejectInvalidUTF8
	if len(s.Data) >= minOutline && !strict && !s.isMostlyStrings() && s.Depth >= vector.OutlineDepth && outlineAccepts(s.Data) {
		return true
	}
	return s.AtEnd(s.Skip(s.SkipSpace(s.Seek(0))))
}

// EndsOpen reports whether src, whose value starts with the byte first, is an array or
// object that does not end in its closer. Such text cannot be JSON.
func EndsOpen(first byte, src []byte) bool {
	if first != '{' && first != '[' {
		return false
	}
	last := len(src) - 1
	for src[last] <= ' ' {
		last--
	}
	return src[last] != first+2 // as ] is for [ and } for {
}

// isMostlyStrings reports whether Data is short, lies in the window, and has little
// outside its strings. Jumping over those takes less than starting an Outline.
// It is only a guess, since it takes each special byte for a quote.
func (s *Scanner) isMostlyStrings() bool {
	const short, bytesPerOther = 1024, 8
	if s.n != len(s.Data) || s.n > short {
		return false
	}
	outside := 0
	var inString uint64 // all ones if the next byte lies in one
	for at := 0; at+64 <= s.n; at += 64 {
		strings := parity(mem.Load64(unsafe.Pointer(&s.window.specials), at/8)) ^ inString
		inString = uint64(int64(strings) >> 63)
		outside += bits.OnesCount64(^strings)
	}
	return outside*bytesPerOther <= s.n
}

// outlineAccepts is the quick attempt at Valid, for input that is not empty.
func outlineAccepts(src []byte) bool {
	if !vector.CanOutline() {
		return false
	}
	first := src[0]
	if first != '{' && first != '[' && first > ' ' { // a Scanner is quicker for one string, and for what is no JSON
		return false
	}
	if EndsOpen(first, src) { // the Outline would decline only at the end
		return false
	}
	o := outlines.Get().(*vector.Outline)
	ok := o.Accepts(src)
	outlines.Put(o)
	return ok
}

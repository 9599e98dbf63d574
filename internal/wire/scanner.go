// Package wire reads and writes the bytes of JSON: tokens, strings, numbers and
// times. It knows nothing of Go types.
//
// The Append functions may overwrite the spare capacity of their dst.
package wire

import (
	"math/bits"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/vector"
)

const (
	// windowSize lets the window and its bitmaps stay in the first-level cache.
	windowSize = 16 << 10

	// Failed is the cursor after a syntax error. It rests on a byte that no
	// token starts or ends with, so each caller's next check fails in turn and
	// passes it on.
	Failed = windowSize + 2*vector.Block

	// keptScratch is the largest scratch space that an idle Scanner keeps.
	keptScratch = 64 << 10
)

// A Scanner reads JSON through a window: a copy of the next part of the input,
// followed by a zero byte and padding. One vector pass marks where its strings
// stop and its tokens start, so that reading jumps from mark to mark with no
// bounds checks. Every quick attempt declines at the zero byte, and the complete
// function behind it slides the window on.
//
// Methods take and return a cursor, which is an index into the window. A call
// that returns a cursor voids all earlier ones; offsets in Data stay good.
type Scanner struct {
	Data []byte // the input, or as much as has been read
	Source

	Depth     int  // how many more arrays and objects may open
	CheckUTF8 bool // strings will be read and not only skipped
	Replaced  bool // a string has had something replaced by U+FFFD
	TooDeep   int  // if not zero, the offset just after the bracket that Depth refused

	scratch []byte
	margin  vector.Margin
	start   int // offset of the window in Data
	n       int // bytes in the window

	stops  [Failed/8 + 16]byte
	tokens [Failed/8 + 16]byte
	window [Failed + vector.Block]byte
}

// Reset starts on data, which is the whole input unless Reader is set, and
// returns the cursor of its first byte.
func (s *Scanner) Reset(data []byte) int {
	s.Data, s.Depth, s.TooDeep = data, compat.MaxDepth, 0
	s.window[Failed], s.tokens[Failed/8] = '!', 1
	return s.load(0)
}

// Release lets go of the input and of outsized memory.
func (s *Scanner) Release() {
	s.Data = nil
	if cap(s.scratch) > keptScratch {
		pool.Put(s.scratch)
		s.scratch = nil
	}
}

// load moves the window to an offset and returns the cursor for it.
func (s *Scanner) load(offset int) int {
	text := s.Data[offset:]
	s.start, s.n = offset, min(len(text), windowSize)
	if ascii := vector.Mark(s.window[:], text[:s.n], s.stops[:], s.tokens[:]); !ascii && s.CheckUTF8 {
		s.markInvalid()
	}
	return 0
}

// markInvalid makes a stop of each byte that is not part of a whole character.
func (s *Scanner) markInvalid() {
	text, i := s.window[:s.n], 0
	if len(text) >= utf8.UTFMax {
		// The window may well end inside its last character.
		if last := vector.RuneStart(mem.String(text), len(text)-1); vector.ValidUTF8(text[:last]) {
			i = last
		}
	}
	for i < len(text) {
		_, size := utf8.DecodeRune(text[i:])
		if size == 1 && text[i] >= utf8.RuneSelf {
			s.stops[i/8] |= 1 << (i % 8)
		}
		i += size
	}
}

// slide moves the window on, so that it starts at i and ends later than it did.
// It reports false at the end of the input.
func (s *Scanner) slide(i int) (int, bool) {
	if s.start+s.n == len(s.Data) && !s.more() {
		return i, false
	}
	return s.load(s.start + i), true
}

// Offset returns the offset in Data of cursor i, which is not Failed.
func (s *Scanner) Offset(i int) int { return s.start + i }

// Seek returns a cursor for an offset in Data.
func (s *Scanner) Seek(offset int) int {
	if i := offset - s.start; uint(i) <= uint(s.n) {
		return i
	}
	return s.load(offset)
}

// Left returns how many bytes of Data there are from i on.
func (s *Scanner) Left(i int) int { return len(s.Data) - s.start - i }

// Addr returns the address of the byte at i. A Block can be read from there.
func (s *Scanner) Addr(i int) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(&s.window), i) }

// At returns the byte at i.
func (s *Scanner) At(i int) byte { return *(*byte)(unsafe.Add(unsafe.Pointer(&s.window), i)) }

// Word returns the eight bytes at i, the first lowest.
func (s *Scanner) Word(i int) uint64 { return mem.Load64(unsafe.Pointer(&s.window), i) }

// Text returns the bytes from cursor i up to end.
func (s *Scanner) Text(i, end int) []byte { return s.window[i:end] }

// reach is how many marks one load yields, whichever bit it starts at.
const reach = 56

// Stop returns the first quote, backslash, control byte or invalid byte from i on.
func (s *Scanner) Stop(i int) int {
	for ; ; i += reach {
		if marks := mem.Load64(unsafe.Pointer(&s.stops), i>>3) >> (i & 7); marks != 0 {
			return i + bits.TrailingZeros64(marks)
		}
	}
}

// Hop skips white space up to the end of the window. It is the quick attempt at Space.
func (s *Scanner) Hop(i int) int {
	for ; ; i += reach {
		if marks := mem.Load64(unsafe.Pointer(&s.tokens), i>>3) >> (i & 7); marks != 0 {
			return i + bits.TrailingZeros64(marks)
		}
	}
}

// Space skips white space. At the end of the input the cursor rests on a zero byte.
func (s *Scanner) Space(i int) int {
	if *(*byte)(unsafe.Add(unsafe.Pointer(&s.window), i)) <= ' ' {
		i = s.space(i)
	}
	return i
}

func (s *Scanner) space(i int) int {
	for more := true; more; i, more = s.slide(i) {
		if i = s.Hop(i); i < s.n {
			break
		}
	}
	return i
}

// AtEnd reports whether only white space follows i.
func (s *Scanner) AtEnd(i int) bool {
	return i != Failed && (s.Left(i) == 0 && s.Reader == nil || s.Left(s.Space(i)) == 0)
}

var scanners sync.Pool

// Borrow returns a Scanner for skipping through data, from cursor 0 on.
func Borrow(data []byte) *Scanner {
	s, ok := scanners.Get().(*Scanner)
	if !ok {
		s = new(Scanner)
	}
	s.Reset(data)
	return s
}

// Return ends the use of a Scanner from Borrow.
func (s *Scanner) Return() {
	s.Release()
	scanners.Put(s)
}

package wire

import (
	"math/bits"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

const (
	// windowSize lets the window and its bitmaps stay in the first-level cache.
	windowSize = 16 << 10

	// Failed is the cursor after a failure. It rests on a byte that no token
	// starts or ends with, so each caller's next check fails in turn and passes
	// it on.
	Failed = windowSize + 2*vector.Block
)

// A window is a copy of the next part of the input, followed by a zero byte and
// padding, with two bitmaps that have one bit for each of its bytes.
type window struct {
	text     [Failed + vector.Block]byte
	specials [Failed/8 + 16]byte // quotes, backslashes, control bytes and invalid UTF-8
	tokens   [Failed/8 + 16]byte // all but white space
}

var windows sync.Pool

func getWindow() *window {
	w, ok := windows.Get().(*window)
	if !ok {
		w = new(window)
		w.text[Failed] = '!'
		w.tokens[Failed/8] = 1
	}
	return w
}

// load moves the window to an offset in Data, and returns the cursor for that.
func (s *Scanner) load(offset int) int { return s.loadUpTo(offset, windowSize) }

// Resume is Seek after Park. It fills only a small part of the window, so that
// parking often costs no more than in proportion to the input.
func (s *Scanner) Resume(offset int) int { return s.loadUpTo(offset, windowSize/64) }

func (s *Scanner) loadUpTo(offset, size int) int {
	if s.window == nil {
		s.window = getWindow()
	}
	w, text := s.window, s.Data[offset:]
	s.loads++
	s.start = offset
	s.n = min(len(text), size)
	ascii := vector.Mark(w.text[:], text[:s.n], w.specials[:], w.tokens[:])
	switch {
	case ascii:
		s.utf8End = s.n
	case s.CheckUTF8:
		s.utf8End = w.markInvalid(s.n)
	default:
		s.utf8End = 0
	}
	return 0
}

// markInvalid marks as special each of the first n bytes that is not part of a whole
// character. It returns the place of the first, or else n.
func (w *window) markInvalid(n int) (valid int) {
	text, i := w.text[:n], 0
	if n >= utf8.UTFMax {
		// The window may well end inside its last character.
		last := vector.RuneStart(mem.String(text), n-1)
		if vector.ValidUTF8(text[:last]) {
			i = last
		}
	}
	valid = n
	for i < n {
		_, size := utf8.DecodeRune(text[i:])
		if size == 1 && text[i] >= utf8.RuneSelf {
			w.specials[i/8] |= 1 << (i % 8)
			valid = min(valid, i)
		}
		i += size
	}
	return valid
}

// KnowsUTF8 is the quick attempt at checking Data between two offsets, which cut no
// character. It reports whether loading the window has shown that to be valid UTF-8.
func (s *Scanner) KnowsUTF8(start, end int) bool {
	return start >= s.start && end-s.start <= s.utf8End
}

// slide moves the window on, so that it starts at i and ends later than it did.
// It reports false at the end of the input.
func (s *Scanner) slide(i int) (next int, moved bool) {
	offset := s.Offset(i)
	switch {
	case s.start+s.n < len(s.Data):
		return s.load(offset), true
	case s.Source == nil:
		return i, false
	}
	moved = s.ReadMore()
	return s.Seek(offset), moved
}

// Offset returns the offset in Data of cursor i, which is not Failed.
func (s *Scanner) Offset(i int) int { return s.start + i }

// Seek returns a cursor for an offset in Data.
func (s *Scanner) Seek(offset int) int {
	i := offset - s.start
	if uint(i) <= uint(s.n) && s.window != nil {
		return i
	}
	return s.load(offset)
}

// Left returns how many bytes of Data there are from i on.
func (s *Scanner) Left(i int) int { return len(s.Data) - s.start - i }

// Addr returns the address of the byte at i. A vector.Block can be read from there.
func (s *Scanner) Addr(i int) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(s.window), i) }

// At returns the byte at i.
func (s *Scanner) At(i int) byte { return *(*byte)(unsafe.Add(unsafe.Pointer(s.window), i)) }

// Word returns the eight bytes at i, the first lowest.
func (s *Scanner) Word(i int) uint64 { return mem.Load64(unsafe.Pointer(s.window), i) }

// Text returns the bytes from cursor i up to end.
func (s *Scanner) Text(i, end int) []byte { return s.window.text[i:end] }

// marksPerLoad is how many marks one load of a bitmap yields, whichever bit it starts at.
const marksPerLoad = 56

// NextSpecialByte returns the first quote, backslash, control byte or invalid
// byte from i on. The zero byte that ends the window is one.
func (s *Scanner) NextSpecialByte(i int) int {
	for ; ; i += marksPerLoad {
		marks := mem.Load64(unsafe.Pointer(s.window), int(unsafe.Offsetof(s.window.specials))+i>>3) >> (i & 7)
		if marks != 0 {
			return i + bits.TrailingZeros64(marks)
		}
	}
}

// SkipSpaceInWindow is the quick attempt at SkipSpace. It stops at the end of the window.
func (s *Scanner) SkipSpaceInWindow(i int) int {
	for ; ; i += marksPerLoad {
		marks := mem.Load64(unsafe.Pointer(s.window), int(unsafe.Offsetof(s.window.tokens))+i>>3) >> (i & 7)
		if marks != 0 {
			return i + bits.TrailingZeros64(marks)
		}
	}
}

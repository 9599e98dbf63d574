// Package wire reads and writes the bytes of JSON: tokens, strings, numbers and
// times. It knows nothing of Go types.
//
// The Append functions may overwrite the spare capacity of their dst.
package wire

import (
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/vector"
)

// A Scanner reads JSON through a window: a copy of the next 16 KiB of the input,
// followed by a zero byte and padding. One vector pass marks where its strings
// stop and its tokens start, so that reading jumps from mark to mark with no
// bounds checks.
//
// Methods come in pairs. A quick attempt, small enough to inline, handles the
// usual case and declines anything else, such as that zero byte. The complete
// function behind it handles the rest, and slides the window on.
//
// Methods take and return a cursor, which is an index into the window. A call
// that returns a cursor voids all earlier ones; offsets in Data stay good. After
// a failure the cursor is [Failed], and Failure says why.
type Scanner struct {
	window  *window // nil while parked
	start   int     // offset of the window in Data
	n       int     // bytes in the window
	utf8End int     // the window is known to be valid UTF-8 up to here
	loads   uint    // how often the window has been filled

	Data   []byte // the input, or as much as has been read
	Source Source // nil if Data is the whole input
	Depth  int    // how many more arrays and objects may open

	CheckUTF8         bool // strings will be read and not only skipped
	RejectInvalidUTF8 bool // fail where U+FFFD would be put in; without CheckUTF8, only at half a surrogate pair
	RejectDuplicates  bool // Skip and NewKey fail at an object's second key of a name; needs CheckUTF8
	SkippedDeep       bool // Skip has met more than 64 levels, since the caller last cleared this

	Failure failure.Record

	keys    keySet
	scratch []byte // for strings with escapes
	margin  vector.Margin
}

// A Source gives a Scanner more input, so that a stream is scanned only once.
type Source interface {
	// Refill returns data with at least one more byte behind it, or at the end
	// of the input with none. It may move data to other memory.
	Refill(data []byte) []byte
}

// keptScratch is the largest scratch space that an idle Scanner keeps.
const keptScratch = 64 << 10

// Reset starts on data, and returns the cursor of its first byte.
func (s *Scanner) Reset(data []byte) int {
	s.Data = data
	s.Depth = failure.MaxDepth
	s.ClearFailure()
	return s.load(0)
}

// ResetWhole is Reset for data that is all the input, and skips the space at its start.
func (s *Scanner) ResetWhole(data []byte) int {
	i := s.Reset(data)
	c := s.At(i)
	mayBeNumber := c > '"' && c <= '9'
	if mayBeNumber && s.n == len(data) {
		// The quick attempts at a number decline at the window's end, since more
		// might follow. Here nothing does, and a newline lets them finish.
		s.window.text[s.n] = '\n'
	}
	return s.SkipSpace(i)
}

// MoveTo is Reset, but keeps the window if data is a later part of Data, which has not changed.
func (s *Scanner) MoveTo(data []byte) int {
	if !mem.IsSuffix(data, s.Data) {
		return s.Reset(data)
	}
	s.start -= len(s.Data) - len(data)
	s.Data = data
	return s.Seek(0)
}

// ClearFailure forgets a failure, so that s can go on from a place that Seek finds.
func (s *Scanner) ClearFailure() {
	if int(s.Failure.Kind)|len(s.keys.open)|len(s.keys.outers) != 0 { // one test, for the inliner's budget
		s.clearFailure()
	}
}

//go:noinline
func (s *Scanner) clearFailure() {
	s.Failure = failure.Record{}
	s.keys.reset()
}

// Fail notes a failure at cursor i, unless that is Failed already, and returns Failed.
func (s *Scanner) Fail(kind failure.Kind, i int) int {
	if i != Failed {
		s.Failure.Kind = kind
		s.Failure.Offset = s.Offset(i)
	}
	return Failed
}

// SyntaxError returns encoding/json's error for the Failure, which is one of syntax or depth.
func (s *Scanner) SyntaxError() error { return s.Failure.SyntaxError(s.Data) }

// Release lets go of the input and of outsized memory.
func (s *Scanner) Release() {
	s.Data = nil
	if cap(s.scratch) > keptScratch {
		s.dropScratch()
	}
	s.keys.trim()
}

func (s *Scanner) dropScratch() {
	pool.Put(s.scratch)
	s.scratch = nil
}

// Park gives s's buffers back to their pools, for a wait that may be long. It
// voids all cursors. The next call must be Resume, Seek or Reset.
func (s *Scanner) Park() {
	if s.window != nil {
		windows.Put(s.window)
		s.window = nil
	}
	s.dropScratch()
}

// ReadMore asks the Source for more Data, and reports whether it gave any. It
// parks s, since ten thousand connections may be waiting in the same way.
func (s *Scanner) ReadMore() bool {
	data, before := s.Data, len(s.Data)
	s.Park()
	s.Data = nil // the Source may trade its buffer for a smaller one
	s.Data = s.Source.Refill(data)
	return len(s.Data) > before
}

// Discard drops the bytes of Data before offset, which becomes 0. Cursors stay good.
func (s *Scanner) Discard(offset int) {
	s.Data = s.Data[:copy(s.Data, s.Data[offset:])]
	s.start -= offset
}

// SkipSpace skips white space. At the end of the input the cursor rests on a zero byte.
func (s *Scanner) SkipSpace(i int) int {
	if *(*byte)(unsafe.Add(unsafe.Pointer(s.window), i)) <= ' ' { // At, which would not fit the inliner's budget
		i = s.skipSpace(i)
	}
	return i
}

func (s *Scanner) skipSpace(i int) int {
	for moved := true; moved; {
		i = s.SkipSpaceInWindow(i)
		if i < s.n {
			break
		}
		i, moved = s.slide(i)
	}
	return i
}

// AtEnd reports whether only white space follows i. If not, that is a failure.
func (s *Scanner) AtEnd(i int) bool {
	if i == Failed {
		return false
	}
	if s.Left(i) == 0 && s.Source == nil {
		return true
	}
	i = s.SkipSpace(i)
	if s.Left(i) == 0 {
		return true
	}
	s.Fail(failure.ExpectedEnd, i)
	return false
}

var scanners sync.Pool

// Borrow returns a Scanner for skipping through data, from cursor 0 on.
func Borrow(data []byte) *Scanner { return borrow(data, false) }

// BorrowForStrings is Borrow with CheckUTF8 set.
func BorrowForStrings(data []byte) *Scanner { return borrow(data, true) }

func borrow(data []byte, checkUTF8 bool) *Scanner {
	s, ok := scanners.Get().(*Scanner)
	if !ok {
		s = new(Scanner)
	}
	s.CheckUTF8 = checkUTF8
	s.Reset(data)
	return s
}

// Return ends the use of a Scanner from Borrow.
func (s *Scanner) Return() {
	s.CheckUTF8, s.RejectInvalidUTF8, s.RejectDuplicates = false, false, false
	s.Release()
	scanners.Put(s)
}

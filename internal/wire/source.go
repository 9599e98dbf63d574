package wire

import (
	"io"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/pool"
)

// ErrTooLarge is a Source's Err once its Limit is reached.
var ErrTooLarge = limit.ErrTooLarge

// A Source is where a Scanner gets more Data, which is then a pooled slice.
type Source struct {
	Reader  io.Reader
	Err     error // why the last read gave nothing
	Limit   int   // if not zero, nothing is read once Data is longer
	Reading bool  // a call of Reader is under way, or has panicked
	late    error // an error that came together with data
}

// minRead is the least room that a read is offered.
const minRead = 512

// more appends at least one byte to Data, or sets Err.
func (s *Scanner) more() bool {
	for s.Reader != nil && s.Err == nil {
		if s.Err = s.late; s.Err != nil {
			break
		}
		if s.Limit != 0 && len(s.Data) > s.Limit {
			s.Err = ErrTooLarge
			break
		}
		s.Data = pool.Grow(s.Data, minRead)
		s.Reading = true
		n, err := s.Reader.Read(s.Data[len(s.Data):cap(s.Data)])
		s.Reading = false
		if s.Note(n, err); n > 0 {
			s.Data = s.Data[:len(s.Data)+n]
			return true
		}
	}
	return false
}

// Await reads more if Data ends at offset.
func (s *Scanner) Await(offset int) {
	if offset == len(s.Data) {
		s.more()
	}
}

// From returns a reader of the input from an offset on. What it reads stays in Data.
func (s *Scanner) From(offset int) io.Reader { return &rereader{s, offset} }

type rereader struct {
	s      *Scanner
	offset int
}

func (r *rereader) Read(p []byte) (int, error) {
	if r.offset == len(r.s.Data) && !r.s.more() {
		return 0, r.s.Err
	}
	n := copy(p, r.s.Data[r.offset:])
	r.offset += n
	return n, nil
}

// Note keeps the error of a read of n bytes for when more is needed.
func (s *Source) Note(n int, err error) {
	if n == 0 || !compat.V2 { // V2 counts on the reader to repeat its error
		s.late = err
	}
}

// Retry forgets the reader's errors, so that it will be asked again.
func (s *Source) Retry() { s.Err, s.late = nil, nil }

// Discard drops the bytes of Data before offset, which becomes 0.
func (s *Scanner) Discard(offset int) {
	s.Data = s.Data[:copy(s.Data, s.Data[offset:])]
	s.start -= offset
}

// Broken reports whether the input stopped for another reason than its end.
func (s *Source) Broken() bool { return s.Err != nil && s.Err != io.EOF } //nolint:errorlint // a Reader ends with io.EOF itself

package decode

import (
	"io"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/pool"
)

// An input feeds a Decoder from a reader. Its Data is then a pooled slice.
type input struct {
	d       *Decoder
	Reader  io.Reader
	Err     error // why the last read gave nothing
	Limit   int   // if not zero, nothing is read once Data is longer
	Reading bool  // a call of Reader is under way, or has panicked
	late    error // an error that came together with data
}

// minRead is the least room that a read is offered.
const minRead = 512

// Refill appends at least one byte to data, or sets Err.
func (s *input) Refill(data []byte) []byte {
	for s.Reader != nil && s.Err == nil {
		if s.Err = s.late; s.Err != nil {
			break
		}
		if s.Limit != 0 && len(data) > s.Limit {
			s.Err = limit.ErrTooLarge
			break
		}
		data = pool.Grow(data, minRead)
		if s.d != nil {
			s.d.Data = data
		}
		s.Reading = true
		n, err := s.Reader.Read(data[len(data):cap(data)])
		s.Reading = false
		if s.Note(n, err); n > 0 {
			return data[:len(data)+n]
		}
	}
	return data
}

// CanEnd reports whether a value may end at an offset.
func (s *input) CanEnd(end int) bool {
	if !compat.V2 && s.d.Data[end-1]|0x20 != '}' && end == len(s.d.Data) {
		s.d.ReadMore() // only the next byte ends a string or literal there
	}
	return !s.Broken() && (s.Limit == 0 || end <= s.Limit)
}

// From returns a reader of the input from an offset on. What it reads stays in Data.
func (s *input) From(offset int) io.Reader { return &rereader{s.d, offset} }

type rereader struct {
	d      *Decoder
	offset int
}

func (r *rereader) Read(p []byte) (int, error) {
	if r.offset == len(r.d.Data) && !r.d.ReadMore() {
		return 0, r.d.Err
	}
	n := copy(p, r.d.Data[r.offset:])
	r.offset += n
	return n, nil
}

// Note keeps the error of a read of n bytes for when more is needed.
func (s *input) Note(n int, err error) {
	if n == 0 || !compat.V2 { // V2 counts on the reader to repeat its error
		s.late = err
	}
}

// Retry forgets the reader's errors, so that it will be asked again.
func (s *input) Retry() { s.Err, s.late = nil, nil }

// Broken reports whether the input stopped for another reason than its end.
func (s *input) Broken() bool { return s.Err != nil && s.Err != io.EOF } //nolint:errorlint // a Reader ends with io.EOF itself

func (e *Engine) beginReading(r io.Reader) *Decoder {
	d := e.Begin()
	d.input = input{d: d, Reader: r}
	d.ReadFrom(&d.input)
	return d
}

func (d *Decoder) endReading() {
	d.input = input{}
	d.End()
}

package decode

import (
	"bytes"
	"io"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/wire"
)

// A Stream decodes the values of a reader as encoding/json's Decoder does. The
// parser asks the reader for more when it runs dry, so nothing is scanned twice.
//
// A Stream has no Close, so it must guess when to give its pooled decoder back:
// whenever little input is in hand, and after the calls that are often the last.
type Stream struct {
	Engine                   *Engine
	Reader                   io.Reader
	UseNumber, RejectUnknown bool // on top of the Engine's options

	peeked, hitEnd bool // with V2, these move InputOffset over space and a delimiter
	busy           bool
	checkFirst     bool
	begun, decoded bool        // there has been a call; one of Decode
	expect, after  expectation // now, and once Decode has read its value

	// The unread input while there is no decoder is in one of these.
	nRest  uint8
	rest   [9]byte
	parked []byte // pooled

	d       *Decoder
	pos     int   // in d.Data, after what has been consumed
	dropped int64 // input before d.Data
	open    []byte
	err     error
}

const (
	// bufferSize is that of a Stream's buffer until a value outgrows it.
	bufferSize  = 32 << 10
	waitingSize = 4 << 10
)

// begin returns the cursor of the unread input.
func (s *Stream) begin() (*Decoder, int) {
	if s.busy {
		s.abandon()
	}
	d := s.d
	if d == nil {
		d = s.acquire()
	} else if d.Retry(); s.pos > cap(d.Data)/2 {
		d.Discard(s.pos)
		s.dropped, s.pos = s.dropped+int64(s.pos), 0
	}
	s.busy = true
	d.UseNumber, d.RejectUnknown = d.UseNumber || s.UseNumber, d.RejectUnknown || s.RejectUnknown
	if d.ClearFailure(); d.MaxBytes != 0 {
		d.Limit = s.pos + min(d.MaxBytes, maxLimit) + limitSlack
	}
	return d, d.Seek(s.pos)
}

// abandon leaves the decoder to a call that has not returned: a method of the
// user's has panicked, or is calling s again. As in encoding/json, the value
// then counts as read. If it was the reader that panicked, it does not.
func (s *Stream) abandon() {
	d := s.d
	if !d.Reading {
		rest := wire.Borrow(d.Data)
		source := d.input
		source.d, rest.Source, d.Reading = nil, &source, true
		rest.Data = append(pool.Get(len(d.Data)), d.Data...) // its own, since reading on may move it
		if i := rest.Skip(rest.Seek(d.base)); i != wire.Failed {
			s.consume(rest.Offset(i), s.after)
		} else {
			s.checkFirst = true // so that the error comes before the method does
		}
		d.Data, rest.Source = rest.Data, nil
		rest.Return()
	}
	s.busy, d.Reader = false, nil
	s.detach()
}

// detach lets go of the decoder, and keeps a copy of its unread input.
func (s *Stream) detach() {
	if unread := s.unread(); len(unread) <= len(s.rest) {
		s.nRest = uint8(copy(s.rest[:], unread))
	} else {
		s.parked = append(pool.Get(len(unread)), unread...)
	}
	s.d, s.dropped, s.pos = nil, s.dropped+int64(s.pos), 0
}

// acquire gives s a decoder with the unread input. Between values a connection
// may be silent for hours, so it waits for the next with only a small buffer.
func (s *Stream) acquire() *Decoder {
	var fresh []byte
	var err error
	if s.dropped > 0 && len(bytes.TrimLeft(s.unread(), " \t\r\n")) == 0 {
		fresh = pool.Get(waitingSize)
		defer pool.Put(fresh)
		var n int
		n, err = s.Reader.Read(fresh[:waitingSize])
		fresh = fresh[:n]
	}
	d := s.Engine.beginReading(s.Reader)
	if d.spare == nil {
		d.spare = pool.Get(bufferSize)
	}
	d.CheckFirst = s.checkFirst
	d.Note(len(fresh), err)
	d.Reset(append(append(d.spare[:0], s.unread()...), fresh...))
	if s.d = d; s.parked != nil {
		pool.Put(s.parked)
		s.parked = nil
	}
	return d
}

// end gives up the decoder if little is left to read in it, or if this call may
// well be the last. Losing one costs as much as decoding ten kilobytes.
func (s *Stream) end(perhapsLast bool) {
	d := s.d
	perhapsLast, s.begun, s.busy = perhapsLast || !s.begun, true, false
	if n := len(d.Data) - s.pos; n > bufferSize || !perhapsLast && (n > len(s.rest) || len(s.open) > 0) {
		return
	}
	s.detach()
	if d.spare = d.Data; cap(d.spare) > bufferSize {
		pool.Put(d.spare)
		d.spare = nil
	}
	d.endReading()
}

// Decode reads the next value into v.
func (s *Stream) Decode(v any) error {
	if s.err != nil {
		return s.err
	}
	d, i := s.begin()
	i, expect := s.advance(i, compat.V2 || s.expect != objectComma)
	s.limitFrom(i)
	// V2 takes a key for a value.
	allowed := expect.value() || compat.V2 && expect.key() && d.At(i) == '"'
	end, err := 0, ErrMalformed
	if allowed && d.Left(i) > 0 {
		s.after = expect.after()
		if end, err = d.Value(v, i, s.depth(), false); s.d != d {
			return err // see abandon
		}
	}
	if end != 0 {
		s.consume(end, s.after)
	} else if err = s.failure(err, decodeCall); allowed || compat.V2 {
		s.err = err
	}
	s.end(!s.decoded || end == 0)
	s.decoded = true
	return err
}

// limitFrom applies the size limit to the value at i.
func (s *Stream) limitFrom(i int) {
	if d := s.d; d.MaxBytes != 0 {
		d.Limit = d.Offset(i) + min(d.MaxBytes, maxLimit)
	}
}

const (
	// limitSlack is how much more white space than the size limit may come before a value.
	limitSlack = 4 << 10
	// maxLimit keeps sums with the size limit from overflowing.
	maxLimit = int(^uint(0) >> 2)
)

// depth is how many open arrays and objects count against the limit.
func (s *Stream) depth() int {
	if compat.V2 || s.Engine.MaxDepth != 0 {
		return len(s.open)
	}
	return 0
}

func (s *Stream) consume(end int, expect expectation) {
	s.pos, s.expect, s.peeked, s.hitEnd = end, expect, false, false
}

func (s *Stream) unread() []byte {
	switch {
	case s.d != nil:
		return s.d.Data[s.pos:]
	case s.parked != nil:
		return s.parked
	}
	return s.rest[:s.nRest]
}

// settle is for the calls that only look: they too count a value as read once a method has been given a part of it.
func (s *Stream) settle() {
	if s.busy && !s.d.Reading {
		s.abandon()
	}
}

// Buffered returns a copy of the input that has been read but not consumed.
func (s *Stream) Buffered() io.Reader {
	s.settle()
	return bytes.NewReader(bytes.Clone(s.unread()))
}

// InputOffset returns the offset between the last token and the next.
func (s *Stream) InputOffset() int64 {
	s.settle()
	return s.offset()
}

func (s *Stream) offset() int64 {
	offset := s.dropped + int64(s.pos)
	if s.peeked || s.hitEnd {
		if next := bytes.TrimLeft(s.unread(), " \t\r\n"); len(next) > 0 {
			offset += int64(len(s.unread()) - len(next))
			if s.hitEnd && (next[0] == ',' || next[0] == ':') {
				offset++
			}
		}
	}
	return offset
}

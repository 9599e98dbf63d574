package stream

import (
	"bytes"
	"io"
	"sync"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

// A session is the pooled state that a Decoder works with: a buffer and an engine.
//
// A Decoder has no Close, so it must guess when to give its session back: whenever
// little input is in hand, and after the calls that are often the last.
type session struct {
	text.Feed
	engine  *decode.Decoder
	reading bool // a call of the reader is under way, or has panicked
}

var sessions = sync.Pool{New: func() any { return new(session) }}

const (
	// maxCopied is the most unread input that is copied out of a session to free it.
	maxCopied = 64 << 10

	// limitSlack is how much more white space than the size limit may come before a value.
	limitSlack = 4 << 10
)

// Refill reads more, and treats an error that comes with the bytes as encoding/json does.
func (s *session) Refill(data []byte) []byte {
	s.reading = true
	data = s.Feed.Refill(data)
	s.reading = false
	lasts := behavior.LateErrorLastsForCall || behavior.LateErrorLasts && s.Pending() != io.EOF //nolint:errorlint // a Reader ends with io.EOF itself
	if s.Err == nil && !lasts {
		s.Retry()
	}
	return data
}

// CanEnd is asked by the engine when a value seems to end at an offset.
func (s *session) CanEnd(end int) bool {
	if behavior.ScalarNeedsNextByte && end == len(s.Data) && !isCloser(s.Data[end-1]) {
		s.engine.ReadMore()
	}
	return s.Feed.CanEnd(end)
}

func isCloser(c byte) bool { return c == ']' || c == '}' }

// forgetError lets the next call ask the reader again, since it may have more by
// then: after a deadline, or in a file that grows.
func (s *session) forgetError() {
	if s.Err != nil || !behavior.LateErrorLasts {
		s.Err = nil
		s.Retry()
	}
}

// begin starts a call.
func (d *Decoder) begin() {
	if d.busy {
		d.abandon()
	}
	s := d.session
	if s == nil {
		s = d.attach()
	} else if s.WorthDiscarding(d.pos) {
		s.DiscardScanned(&s.engine.Scanner, d.pos)
		d.pos = 0
	}
	s.forgetError()
	d.busy = true
	if d.engine.MaxBytes != 0 {
		s.Allow(d.pos+limitSlack, d.engine.MaxBytes)
	}
	if s.engine == nil && isBlank(s.Data) {
		s.Refill(nil) // without an engine, the wait takes only the buffer
	}
}

// cursor returns the session's engine, and its cursor for the unread input.
func (d *Decoder) cursor() (*decode.Decoder, int) {
	s := d.session
	if s.engine == nil {
		d.startEngine()
	}
	e := s.engine
	e.ClearFailure()
	e.UseNumber = e.UseNumber || d.UseNumber
	e.RejectUnknown = e.RejectUnknown || d.RejectUnknown
	return e, e.Seek(d.pos)
}

// attach gives d a session that holds the unread input.
func (d *Decoder) attach() *session {
	s := sessions.Get().(*session)
	buffer := s.Data
	s.Input = d.input
	if s.Data == nil {
		s.Data = append(pool.Grow(buffer, int(d.tailSize)), d.tail[:d.tailSize]...)
	} else {
		pool.Put(buffer)
	}
	d.session, d.input.Data = s, nil
	return s
}

func (d *Decoder) startEngine() {
	s := d.session
	s.engine = d.engine.Begin()
	s.engine.ReadFrom(s)
	s.engine.CheckFirst = d.checkFirst
	s.engine.Reset(s.Data)
}

// end finishes a call. It gives up the session if little is left to read in it, or
// if the call may well be the last. Losing one costs as much as decoding 10 KB.
func (d *Decoder) end(perhapsLast bool) {
	s := d.session
	perhapsLast = perhapsLast || !d.hasBegun
	d.hasBegun, d.busy = true, false
	unread := len(s.Data) - d.pos
	drained := unread <= len(d.tail) && d.position.Depth() == 0
	if drained || s.engine == nil || perhapsLast && unread <= maxCopied {
		d.release()
	}
}

func (d *Decoder) release() {
	s := d.session
	d.detach()
	if s.engine != nil {
		s.engine.End()
	}
	s.Clear()
	s.engine = nil
	sessions.Put(s)
}

// detach lets go of the session, and keeps a copy of its unread input.
func (d *Decoder) detach() {
	s, unread := d.session, d.unread()
	s.forgetError()
	d.input = s.Input
	d.input.Dropped += int64(d.pos)
	if len(unread) <= len(d.tail) {
		d.input.Data = nil
		d.tailSize = uint8(copy(d.tail[:], unread)) //nolint:gosec // the tail is a few bytes
	} else {
		d.input.Data = append(pool.Get(len(unread)), unread...)
	}
	d.session, d.pos = nil, 0
}

// abandon leaves the session to a call that has not returned: a method of the
// user's has panicked, or is calling d again. As in encoding/json, the value
// then counts as read. If it was the reader that panicked, it does not.
func (d *Decoder) abandon() {
	s := d.session
	if !s.reading {
		d.skipAbandonedValue()
	}
	d.busy = false
	d.detach()
	s.Err = io.EOF // the reader is d's alone
}

// skipAbandonedValue reads the rest of the value that the engine was busy with.
func (d *Decoder) skipAbandonedValue() {
	s := d.session
	s.Data = bytes.Clone(s.Data) // reading on may free the buffer, which the engine still uses
	rest := wire.Borrow(s.Data)
	rest.Source = s
	i := rest.Skip(rest.Seek(d.valueStart))
	if i != wire.Failed {
		d.consume(rest.Offset(i), d.afterValue)
	} else {
		d.checkFirst = true // so that next time the error comes before the method does
	}
	rest.Source = nil
	rest.Return()
	s.engine.Data = s.Data
}

// unread returns the input that has been read from the reader, but not consumed.
func (d *Decoder) unread() []byte {
	switch {
	case d.session != nil:
		return d.session.Data[d.pos:]
	case d.input.Data != nil:
		return d.input.Data
	}
	return d.tail[:d.tailSize]
}

// trimSpace returns data without the white space at its start.
func trimSpace(data []byte) []byte {
	for len(data) > 0 && (data[0] == ' ' || data[0] == '\n' || data[0] == '\r' || data[0] == '\t') {
		data = data[1:]
	}
	return data
}

func isBlank(data []byte) bool { return len(trimSpace(data)) == 0 }

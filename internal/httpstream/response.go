// Package httpstream is how brisk sends a body over HTTP, for httpjson and pgjson.
//
// A [Response] holds back the status until the first chunk is ready, so that an
// early failure can still be answered properly. A failure after that breaks the
// transfer, so that no client takes a part for the whole.
package httpstream

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/briskgo/brisk/internal/mem"
)

// ErrClientLost wraps the error from a write to the client.
var ErrClientLost = errors.New("the client stopped receiving")

// A Response sends one body, in chunks. Set its fields, call Send for each chunk,
// and call Close or Fail at the end. It is for one goroutine at a time, and must
// not be copied after the first Send.
type Response struct {
	W           http.ResponseWriter
	R           *http.Request
	Status      int
	ContentType string // empty to keep what W has

	// ReadsRequest says that R's body may still be read after the first chunk.
	ReadsRequest bool

	// StallTimeout, if positive, is how long the client may take to accept 64 KiB.
	// Send then fails with [ErrStalled].
	StallTimeout time.Duration
	// OnStall, if set, is called at that moment, on another goroutine. Where
	// middleware hides the connection, Send stays blocked, and this is the only
	// chance to free what the handler holds.
	OnStall func()

	// OnError is the hook for [Report].
	OnError func(*http.Request, error)

	// Room, if set, saves an allocation. It serves for one response only.
	Room *HeaderRoom

	started  bool
	duplex   bool // the server has left the request's body to us
	watchdog *watchdog
}

// A HeaderRoom is memory for the header values that a Response sets. Whoever has
// the header may keep them.
type HeaderRoom struct {
	values [2]string
	digits [10]byte // of the Content-Length
}

// Started reports whether the status has been sent.
func (s *Response) Started() bool { return s.started }

// Send sends a chunk, which it does not keep, and flushes all but the last. A body
// whose first chunk is also its last gets a Content-Length.
func (s *Response) Send(chunk []byte, last bool) error {
	if !s.started {
		s.start(len(chunk), last)
	}
	switch {
	case s.StallTimeout <= 0, last && len(chunk) <= maxBufferedWrite:
		return s.write(chunk, !last)
	case last:
		defer s.stopWatchdog()
	}
	// A client that keeps reading one huge chunk has not stalled.
	for len(chunk) > maxWatchedWrite {
		if err := s.writeWatched(chunk[:maxWatchedWrite], false); err != nil {
			return err
		}
		chunk = chunk[maxWatchedWrite:]
	}
	return s.writeWatched(chunk, !last)
}

const (
	// maxBufferedWrite is what the server sends only once the handler has returned.
	maxBufferedWrite = 2 << 10
	// maxWatchedWrite is 64 KiB, and room for the value that takes a chunk past that.
	maxWatchedWrite = 72 << 10
)

// SendHeader sends the status and header of a response that gets no body, as for
// a HEAD request.
func (s *Response) SendHeader() {
	s.start(unknownLength, true)
}

// Close ends a response that has not failed. It may be called more than once.
func (s *Response) Close() {
	s.stopWatchdog()
	if s.duplex {
		s.duplex = false
		s.R.Body.Close()
	}
}

func (s *Response) stopWatchdog() {
	if s.watchdog != nil {
		s.watchdog.stop()
	}
}

const unknownLength = -1

func (s *Response) start(length int, whole bool) {
	s.started = true
	header := s.W.Header()
	room := s.Room
	if room == nil {
		room = new(HeaderRoom)
	}
	if s.ContentType != "" {
		room.values[0] = s.ContentType
		header["Content-Type"] = room.values[0:1:1]
	}
	hasTrailer := len(header["Trailer"]) > 0 // which HTTP/1.1 sends only after chunks
	if whole && length != unknownLength && !hasTrailer {
		room.values[1] = mem.String(strconv.AppendInt(room.digits[:0], int64(length), 10))
		header["Content-Length"] = room.values[1:2:2]
	} else {
		delete(header, "Content-Length") // a proxy may have copied its upstream's
	}
	if !whole && s.ReadsRequest && s.R.ProtoMajor == 1 && s.R.ContentLength != 0 {
		s.keepRequestBody()
	}
	s.W.WriteHeader(s.Status)
}

// keepRequestBody stops an HTTP/1 server from discarding, as the reply begins,
// what the handler has yet to read. It does not do that to a full-duplex
// exchange, nor on a connection that it will close.
//
// Go 1.26 panics if a full-duplex handler leaves a body unfinished and the
// connection lives on. So Close closes the body, which waits for the rest of it;
// where the client may be holding that back, the connection goes instead.
func (s *Response) keepRequestBody() {
	enabled := http.NewResponseController(s.W).EnableFullDuplex() == nil
	s.duplex = enabled && s.R.ContentLength > 0 && s.R.Header.Get("Expect") == ""
	if !s.duplex {
		s.W.Header().Set("Connection", "close")
	}
}

func (s *Response) writeWatched(p []byte, flushing bool) error {
	if s.watchdog == nil {
		s.watchdog = newWatchdog(s.StallTimeout, s.giveUp)
	}
	s.watchdog.begin()
	err := s.write(p, flushing)
	if !s.watchdog.end() {
		return fmt.Errorf("%w for %v", ErrStalled, s.StallTimeout)
	}
	return err
}

// giveUp wakes a write that is blocked.
func (s *Response) giveUp() {
	_ = http.NewResponseController(s.W).SetWriteDeadline(longAgo) // see OnStall
	if s.OnStall != nil {
		s.OnStall()
	}
}

func (s *Response) write(p []byte, flushing bool) error {
	_, err := s.W.Write(p)
	if err == nil && flushing {
		err = flush(s.W)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrClientLost, err)
	}
	return nil
}

// flush does nothing where w cannot flush, which echo's writers say by a panic.
func flush(w http.ResponseWriter) error {
	defer func() { _ = recover() }()
	err := http.NewResponseController(w).Flush()
	if err == nil || errors.Is(err, http.ErrNotSupported) {
		return nil
	}
	return err
}

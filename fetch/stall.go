package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http/httptrace"
	"sync"
	"time"
)

// A stallTimer cancels a context when one wait for the server lasts too long.
// It runs only between start and stop, so waiting for the disk, the memory
// budget or the caller is never a stall.
//
// It serves one request after another, until it fires. To keep start and stop
// cheap, they leave the timer running, and check looks at how things stand.
type stallTimer struct {
	ctx     context.Context // for the requests
	cancel  context.CancelCauseFunc
	timeout time.Duration

	mu       sync.Mutex
	timer    *time.Timer
	armed    bool         // timer is running
	since    time.Time    // when the wait began; zero between waits
	conn     *watchedConn // of the current request; nil with a caller's transport
	trickles bool         // bytes on conn count, even if the wait goes on
	fired    bool
}

func newStallTimer(parent context.Context, timeout time.Duration) *stallTimer {
	s := &stallTimer{timeout: timeout, armed: true}
	traced := httptrace.WithClientTrace(parent, &httptrace.ClientTrace{GotConn: s.noteConn})
	s.ctx, s.cancel = context.WithCancelCause(traced)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(timeout, s.check)
	return s
}

func (s *stallTimer) noteConn(info httptrace.GotConnInfo) {
	conn := info.Conn
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conn, _ = conn.(*watchedConn)
}

// start begins a wait, or begins it afresh.
func (s *stallTimer) start() { s.begin(false) }

// startTrickle begins a wait that any byte on the connection prolongs. It is for
// reads that return only when their buffer is full.
func (s *stallTimer) startTrickle() { s.begin(true) }

func (s *stallTimer) begin(trickles bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.since = time.Now()
	s.trickles = trickles
	if !s.armed {
		s.armed = true
		s.timer.Reset(s.timeout)
	}
}

// stop ends a wait whose outcome was err. It returns err, or the stall that
// caused it.
func (s *stallTimer) stop(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.since = time.Time{}
	if s.fired {
		return fmt.Errorf("%w: nothing received for %v", ErrStalled, s.timeout)
	}
	return err
}

func (s *stallTimer) check() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.since.IsZero() {
		s.armed = false
		return
	}
	silence := time.Since(s.since)
	if s.trickles && s.conn != nil {
		silence = min(silence, s.conn.silence())
	}
	if silence < s.timeout {
		s.timer.Reset(s.timeout - silence)
		return
	}
	s.fired = true
	s.cancel(ErrStalled)
}

func (s *stallTimer) hasFired() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fired
}

func (s *stallTimer) close() {
	s.timer.Stop()
	s.cancel(nil)
}

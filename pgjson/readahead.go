package pgjson

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// blockedAfter is how long a write lasts before it counts as blocked. A client
	// that takes each chunk faster than that reads at least 30 MB a second.
	blockedAfter = 2 * time.Millisecond

	// The rows that are read ahead of one slow client, and of all together. Past
	// either, a query waits for its client.
	maxReadAhead      = 256 << 20
	maxTotalReadAhead = 4 << 30
)

// A readAhead keeps a slow client from holding a connection. While a write is
// blocked, a timer's goroutine moves the result's rows to its spool, and frees the
// connection after the last. When the write returns, the writer has the result back.
type readAhead struct {
	timer   *time.Timer
	writing atomic.Bool // the writer leaves the result alone
	mu      sync.Mutex  // held by whoever uses the result meanwhile
}

// sendReadingAhead gives out a chunk that is not the last.
func (r *result) sendReadingAhead(out sink, chunk []byte) error {
	ahead := &r.ahead
	ahead.writing.Store(true)
	if ahead.timer == nil {
		ahead.timer = time.AfterFunc(blockedAfter, r.readWhileBlocked)
	} else {
		ahead.timer.Reset(blockedAfter)
	}
	defer func() { // even in a panic, the result must not be left to two goroutines
		ahead.timer.Stop()
		ahead.writing.Store(false)
		ahead.mu.Lock()
		ahead.mu.Unlock() //nolint:staticcheck // it only waits for readWhileBlocked
	}()
	return out.Send(chunk, false)
}

func (r *result) readWhileBlocked() {
	r.ahead.mu.Lock()
	defer r.ahead.mu.Unlock()
	defer func() {
		cause := recover() // on this goroutine it would end the program
		if cause != nil {
			r.err = fmt.Errorf("pgjson: reading rows panicked: %v", cause)
		}
	}()
	for r.ahead.writing.Load() && r.rows != nil && r.err == nil {
		if r.held.size >= maxReadAhead || spooledInFiles.Load() >= maxTotalReadAhead || r.held.makeRoom() != nil {
			return
		}
		if r.receive() {
			r.err = r.held.push(r.values)
		} else {
			r.release()
		}
	}
}

// giveUp closes the result while its writer is blocked for good.
func (r *result) giveUp() {
	r.ahead.writing.Store(false)
	r.ahead.mu.Lock()
	defer r.ahead.mu.Unlock()
	r.close()
}

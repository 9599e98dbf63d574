package httpstream

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// ErrStalled reports that a client stopped reading its response.
var ErrStalled = errors.New("the client stopped reading")

// A watchdog notices a write that takes too long. A write deadline would not do:
// it would replace the server's own, and middleware often hides it.
//
// Setting a timer would cost more than a small write. So writes are only counted,
// and a slow timer looks at the count.
type watchdog struct {
	steps atomic.Int64 // odd during a write, and negative after giving up

	mu       sync.Mutex // held while giving up
	timer    *time.Timer
	interval time.Duration
	giveUp   func() // nil once stopped
	seen     int64  // steps, at the last look
	stuckFor int    // intervals for which that write has been under way
}

// looksPerTimeout makes the watchdog late by at most an eighth.
const looksPerTimeout = 8

func newWatchdog(timeout time.Duration, giveUp func()) *watchdog {
	w := &watchdog{interval: timeout / looksPerTimeout, giveUp: giveUp}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(w.interval, w.look)
	return w
}

// begin is called before each write.
func (w *watchdog) begin() { w.steps.Add(1) }

// end is called after each write, and reports whether it was in time. If not,
// giveUp has returned.
func (w *watchdog) end() bool {
	if w.steps.Add(1) > 0 {
		return true
	}
	w.stop()
	return false
}

// stop ends the watch, and waits for a giveUp that is running.
func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.giveUp = nil
	w.timer.Stop()
}

func (w *watchdog) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.giveUp == nil {
		return
	}
	steps := w.steps.Load()
	if steps == w.seen && steps%2 == 1 {
		w.stuckFor++
	} else {
		w.seen = steps
		w.stuckFor = 0
	}
	if w.stuckFor >= looksPerTimeout && w.steps.CompareAndSwap(steps, math.MinInt64) {
		w.giveUp()
		return
	}
	w.timer.Reset(w.interval)
}

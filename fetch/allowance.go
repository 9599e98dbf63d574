package fetch

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// maxKeptWait is how long a body waits for room that only the release of kept
// bodies could make, while none is released. A loop that keeps them all would
// otherwise hang for ever.
const maxKeptWait = 5 * time.Minute

// An allowance hands out shares of a number of bytes. Unlike a semaphore, it lets
// a small request pass a large one that waits, but never so as to starve that.
type allowance struct {
	total int64

	mu      sync.Mutex
	used    int64
	waiters []*waiter // oldest first

	turn   int   // changes whenever the first waiter leaves
	passed int64 // the part of used that went past the first waiter

	kept        int64 // the part of used that the caller holds with Result.Keep
	keptChanged time.Time
}

// A share is a part of an allowance.
type share struct {
	size   int64
	passed bool // it went past the waiter whose turn it was
	turn   int
}

type waiter struct {
	size    int64
	granted chan share
}

// try returns a share of n bytes, if one can be had now.
func (a *allowance) try(n int64) (share, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.take(n)
}

// take is try for callers that hold the lock.
func (a *allowance) take(n int64) (share, bool) {
	if a.used+n > a.total {
		return share{}, false
	}
	s := share{size: n, passed: len(a.waiters) > 0, turn: a.turn}
	if s.passed {
		// The first waiter loses nothing while older shares keep it out anyway, or
		// if it will fit beside all that have passed it.
		need := a.waiters[0].size
		keptOut := a.used-a.passed+need > a.total
		fitsBeside := a.passed+n+need <= a.total
		if !keptOut && !fitsBeside {
			return share{}, false
		}
		a.passed += n
	}
	a.used += n
	return s, true
}

// wait returns a share of n bytes, which must not exceed the total.
func (a *allowance) wait(ctx context.Context, n int64) (share, error) {
	a.mu.Lock()
	if s, ok := a.take(n); ok {
		a.mu.Unlock()
		return s, nil
	}
	w := &waiter{size: n, granted: make(chan share, 1)}
	a.waiters = append(a.waiters, w)
	a.mu.Unlock()

	for patience := a.patience(n); patience > 0; patience = a.patience(n) {
		select {
		case s := <-w.granted:
			return s, nil
		case <-ctx.Done():
			a.leave(w)
			return share{}, context.Cause(ctx)
		case <-time.After(patience):
		}
	}
	a.leave(w)
	return share{}, fmt.Errorf("%w: kept bodies fill the memory budget, and none was released for %v", ErrTooLarge, maxKeptWait)
}

// patience returns how much longer it is worth waiting for n bytes.
func (a *allowance) patience(n int64) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.kept+n <= a.total {
		return maxKeptWait
	}
	return maxKeptWait - time.Since(a.keptChanged)
}

// leave withdraws w, and takes back a share that was granted to it meanwhile.
func (a *allowance) leave(w *waiter) {
	a.mu.Lock()
	i := slices.Index(a.waiters, w)
	if i >= 0 {
		a.removeWaiter(i)
		a.serveWaiters()
	}
	a.mu.Unlock()
	if i < 0 {
		s := <-w.granted
		a.resize(&s, 0)
	}
}

func (a *allowance) removeWaiter(i int) {
	a.waiters = slices.Delete(a.waiters, i, i+1)
	if i == 0 {
		a.turn++
		a.passed = 0
	}
}

// resize changes s to n bytes, and reports whether it could. It can always make
// a share smaller, and larger only if there is room that nobody waits for.
func (a *allowance) resize(s *share, n int64) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	growth := n - s.size
	if growth > 0 && (len(a.waiters) > 0 || a.used+growth > a.total) {
		return false
	}
	s.size = n
	a.used += growth
	if s.passed && s.turn == a.turn {
		a.passed += growth
	}
	a.serveWaiters()
	return true
}

func (a *allowance) serveWaiters() {
	for len(a.waiters) > 0 && a.used+a.waiters[0].size <= a.total {
		first := a.waiters[0]
		a.removeWaiter(0)
		a.used += first.size
		first.granted <- share{size: first.size}
	}
	for i := 1; i < len(a.waiters); {
		w := a.waiters[i]
		if s, ok := a.take(w.size); ok {
			a.removeWaiter(i)
			w.granted <- s
		} else {
			i++
		}
	}
}

// noteKept records that the caller holds n more bytes, or fewer if n is negative.
func (a *allowance) noteKept(n int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.kept += n
	a.keptChanged = time.Now()
}

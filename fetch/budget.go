package fetch

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/briskgo/brisk/internal/pool"
)

// largeBuffer is the size from which unused buffers stay with the budget. In the
// pool, bodies of varied sizes would leave some in every size class, and these
// would add up to several times the budget.
const largeBuffer = 1 << 20

// A budget lends out pooled buffers whose capacities add up to at most total.
// Waiting for it while holding a lease could deadlock, so nothing does.
type budget struct {
	total int64
	free  *semaphore.Weighted // first come, first served, so large bodies do not starve

	mu    sync.Mutex
	idle  [][]byte     // large buffers, oldest first
	large atomic.Int64 // the capacity of those, and of the large ones on loan
}

func newBudget(total int64) *budget {
	return &budget{total: total, free: semaphore.NewWeighted(total)}
}

// close leaves the idle buffers to the pool, for the next run.
func (b *budget) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, buf := range b.idle {
		pool.Put(buf)
	}
	b.idle = nil
}

// A lease is a buffer and its share of the budget.
type lease struct {
	budget  *budget
	buf     []byte
	large   bool
	holders atomic.Int32
}

// wait returns a lease of at least n bytes, which must not exceed the total.
func (b *budget) wait(ctx context.Context, n int64) (*lease, error) {
	if err := b.free.Acquire(ctx, b.deposit(n)); err != nil {
		return nil, err
	}
	return b.lend(n), nil
}

// try is like wait, but returns nil if there is no room now.
func (b *budget) try(n int64) *lease {
	if n > b.total || !b.free.TryAcquire(b.deposit(n)) {
		return nil
	}
	return b.lend(n)
}

// deposit returns the most that a buffer for n bytes can cost.
func (b *budget) deposit(n int64) int64 { return min(pooledBound(n), b.total) }

// pooledBound returns the most that the pool rounds n up to.
func pooledBound(n int64) int64 { return n + n/8 + 64 }

// lend turns a deposit into a buffer, and gives back the change.
func (b *budget) lend(n int64) *lease {
	l := &lease{budget: b, large: n >= largeBuffer}
	if !l.large {
		l.buf = b.obtain(n)
	} else if l.buf = b.takeIdle(n); l.buf == nil {
		l.buf = b.obtain(n)
		b.large.Add(int64(cap(l.buf)) - n)
	}
	b.free.Release(b.deposit(n) - int64(cap(l.buf)))
	l.holders.Store(1)
	return l
}

func (b *budget) obtain(n int64) []byte {
	if pooledBound(n) > b.total {
		return make([]byte, 0, n)
	}
	return pool.Get(int(n))
}

// takeIdle returns an idle buffer that the deposit for n covers. If there is
// none it books n bytes for a new one, and leaves as many idle ones to the
// collector as it must.
func (b *budget) takeIdle(n int64) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, buf := range slices.Backward(b.idle) {
		if size := int64(cap(buf)); n <= size && size <= b.deposit(n) {
			b.idle = slices.Delete(b.idle, i, i+1)
			return buf
		}
	}
	b.large.Add(n)
	for len(b.idle) > 0 && b.large.Load() > b.total {
		b.large.Add(-int64(cap(b.idle[0])))
		b.idle = slices.Delete(b.idle, 0, 1)
	}
	return nil
}

// drop gives up one hold on l, which may be nil.
func (l *lease) drop() {
	if l == nil || l.holders.Add(-1) != 0 {
		return
	}
	b := l.budget
	if l.large {
		b.mu.Lock()
		b.idle = append(b.idle, l.buf[:0])
		b.mu.Unlock()
	} else {
		pool.Put(l.buf)
	}
	b.free.Release(int64(cap(l.buf)))
	l.buf = nil
}

func (l *lease) keep() (release func()) {
	if l.holders.Add(1) == 1 {
		panic("fetch: Result.Keep called after the loop body ended")
	}
	return sync.OnceFunc(l.drop)
}

package fetch

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/briskgo/brisk/internal/pool"
)

// A budget lends out pooled buffers whose capacities add up to at most total.
// Waiting for it while holding a lease could deadlock, so nothing does.
type budget struct {
	total int64
	free  *semaphore.Weighted // first come, first served, so large bodies do not starve
}

func newBudget(total int64) *budget {
	return &budget{total, semaphore.NewWeighted(total)}
}

// A lease is a buffer and its share of the budget.
type lease struct {
	budget  *budget
	buf     []byte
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
	l := &lease{budget: b}
	if pooledBound(n) <= b.total {
		l.buf = pool.Get(int(n))
	} else {
		l.buf = make([]byte, 0, n)
	}
	b.free.Release(b.deposit(n) - int64(cap(l.buf)))
	l.holders.Store(1)
	return l
}

// drop gives up one hold on l, which may be nil.
func (l *lease) drop() {
	if l != nil && l.holders.Add(-1) == 0 {
		pool.Put(l.buf)
		l.budget.free.Release(int64(cap(l.buf)))
		l.buf = nil
	}
}

func (l *lease) keep() (release func()) {
	if l.holders.Add(1) == 1 {
		panic("fetch: Result.Keep called after the loop body ended")
	}
	return sync.OnceFunc(l.drop)
}

package fetch

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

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
	room  allowance

	mu    sync.Mutex
	idle  [][]byte     // large buffers, oldest first
	large atomic.Int64 // the capacity of those, and of the large ones on loan
}

func newBudget(total int64) *budget {
	return &budget{total: total, room: allowance{total: total}}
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
	share   share
	large   bool
	holders atomic.Int32
}

// wait returns a lease of at least n bytes, which must not exceed the total.
func (b *budget) wait(ctx context.Context, n int64) (*lease, error) {
	deposit, err := b.room.wait(ctx, b.deposit(n))
	if err != nil {
		return nil, err
	}
	return b.lend(n, deposit), nil
}

// try is like wait, but returns nil if there is no room now.
func (b *budget) try(n int64) *lease {
	if n > b.total {
		return nil
	}
	deposit, ok := b.room.try(b.deposit(n))
	if !ok {
		return nil
	}
	return b.lend(n, deposit)
}

// deposit returns the room to book for n bytes: the pool rounds a new buffer up
// by as much as an eighth.
func (b *budget) deposit(n int64) int64 { return min(n+n/8+64, b.total) }

// lend turns a deposit into a buffer for n bytes, and gives back the change.
func (b *budget) lend(n int64, deposit share) *lease {
	l := &lease{budget: b, share: deposit, large: n >= largeBuffer}
	l.holders.Store(1)
	if l.large {
		l.buf = b.takeIdle(n)
	}
	if l.buf != nil {
		b.room.resize(&l.share, int64(cap(l.buf)))
		return l
	}

	if deposit.size < b.total {
		l.buf = pool.Get(int(n))
	}
	// The pool may offer an idle buffer that is larger than the deposit.
	if l.buf == nil || !b.room.resize(&l.share, int64(cap(l.buf))) {
		pool.Put(l.buf)
		l.buf = make([]byte, 0, n)
		b.room.resize(&l.share, n)
	}
	if l.large {
		b.large.Add(int64(cap(l.buf)) - n)
	}
	return l
}

// takeIdle returns an idle buffer that the deposit for n covers. If there is
// none it books n bytes for a new one, and leaves as many idle ones to the
// collector as it must.
func (b *budget) takeIdle(n int64) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, buf := range slices.Backward(b.idle) {
		size := int64(cap(buf))
		if n <= size && size <= b.deposit(n) {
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
	b.room.resize(&l.share, 0)
	l.buf = nil
}

func (l *lease) keep() (release func()) {
	if l.holders.Add(1) == 1 {
		panic("fetch: Result.Keep called after the loop body ended")
	}
	size := l.share.size
	l.budget.room.noteKept(size)
	return sync.OnceFunc(func() {
		l.budget.room.noteKept(-size)
		l.drop()
	})
}

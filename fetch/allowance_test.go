package fetch

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// hold takes n bytes for a while, and returns how long it had to wait for them.
func hold(ctx context.Context, a *allowance, n int64, d time.Duration) time.Duration {
	start := time.Now()
	s, err := a.wait(ctx, n)
	waited := time.Since(start)
	if err == nil {
		time.Sleep(d)
		a.resize(&s, 0)
	}
	return waited
}

func TestSmallSharesPassAndLargeOnesDoNotStarve(t *testing.T) {
	for _, large := range []int64{150, 256} {
		synctest.Test(t, func(t *testing.T) {
			ctx, a := t.Context(), &allowance{total: 256}
			var all sync.WaitGroup
			all.Go(func() { hold(ctx, a, 150, time.Minute) })
			synctest.Wait()
			all.Go(func() {
				if waited := hold(ctx, a, large, 0); waited > time.Minute+3*time.Second {
					t.Errorf("%d bytes waited for %v", large, waited)
				}
			})
			// Small shares overlap, so there is never a moment without one.
			for second := range 120 {
				time.Sleep(time.Second)
				all.Go(func() {
					waited := hold(ctx, a, 10, 3*time.Second)
					if second < 58 && waited > 0 {
						t.Errorf("a small share waited for %v behind %d bytes", waited, large)
					}
				})
			}
			all.Wait()
		})
	}
}

func TestAllowanceKeepsCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, random := &allowance{total: 100}, rand.New(rand.NewPCG(3, 4))
		var held gauge
		var all sync.WaitGroup
		for range 500 {
			size, duration := 1+random.Int64N(100)>>random.IntN(5), time.Duration(random.IntN(9))
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(40)))
			all.Go(func() {
				defer cancel()
				if s, err := a.wait(ctx, size); err == nil {
					held.add(size)
					time.Sleep(duration)
					held.add(-size)
					a.resize(&s, 0)
				}
			})
			time.Sleep(time.Nanosecond)
		}
		all.Wait()
		if peak := held.peak.Load(); peak > a.total || a.used != 0 || a.passed != 0 || len(a.waiters) != 0 {
			t.Errorf("a peak of %d; %d still used, %d passed, %d waiting", peak, a.used, a.passed, len(a.waiters))
		}
	})
}

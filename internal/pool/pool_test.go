package pool_test

import (
	"bytes"
	"math/rand/v2"
	"runtime/debug"
	"testing"

	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
)

func TestGetFitsTheRequest(t *testing.T) {
	pool.Put(nil)
	pool.Put(make([]byte, 8<<20))
	for n := -1; n < 2<<20; n += 1 + max(n, 0)/7 {
		pool.Put(make([]byte, max(n, 0))) // an odd capacity, which must not be overstated
		b := pool.Get(n)
		if len(b) != 0 || cap(b) < n || cap(b) > max(64, n+n/8) {
			t.Fatalf("Get(%d) has length %d and capacity %d", n, len(b), cap(b))
		}
		clear(b[:cap(b)])
		pool.Put(b)
	}
}

func TestWarmPoolDoesNotAllocate(t *testing.T) {
	pooltest.NeedReuse(t)
	for _, n := range []int{0, 100, 4096, 1 << 20} {
		if allocs := testing.AllocsPerRun(100, func() { pool.Put(pool.Get(n)) }); allocs != 0 {
			t.Errorf("%d bytes: %v allocations", n, allocs)
		}
	}
}

func TestIdleMemoryIsFreed(t *testing.T) {
	before := pooltest.SettledHeap()
	pool.Put(pool.Get(32 << 20))
	if kept := pooltest.SettledHeap() - before; kept > 1<<20 {
		t.Errorf("%d bytes kept", kept)
	}
	if b := pool.Idle(32 << 20); b != nil {
		t.Errorf("Idle found %d bytes in an empty pool", cap(b))
	}
}

func TestGrowKeepsContents(t *testing.T) {
	var got, want []byte
	for i := range 300 {
		piece := bytes.Repeat([]byte{byte(i)}, i)
		if got = pool.Grow(got, i); cap(got)-len(got) < i {
			t.Fatalf("room for %d bytes, want %d", cap(got)-len(got), i)
		}
		got, want = append(got, piece...), append(want, piece...)
	}
	if !bytes.Equal(got, want) {
		t.Error("contents changed")
	}
}

func BenchmarkGetPut(b *testing.B) {
	for b.Loop() {
		pool.Put(pool.Get(4096))
	}
}

// Four users at a time should leave about four slices in each doubling, not in each class.
func TestVariedSizesLeaveFewIdleSlices(t *testing.T) {
	pooltest.NeedReuse(t)
	pooltest.SettledHeap()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const users, largest = 4, 1 << 20
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var held [users][]byte
		for i := range held {
			held[i] = pool.Get(largest/2 + random.IntN(largest/2))
		}
		for _, b := range held {
			pool.Put(b)
		}
	}
	idle := 0
	for _, size := range []int{largest / 2, largest} {
		for pool.Idle(size) != nil {
			idle++
		}
	}
	if idle == 0 || idle > 2*users {
		t.Errorf("%d slices lie idle", idle)
	}
}

func TestIdleHugeSlicesGiveWayToANewOne(t *testing.T) {
	pooltest.NeedReuse(t)
	pooltest.SettledHeap()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const size = 6 << 20
	for range 5 {
		pool.Put(make([]byte, size))
	}
	pool.Get(2 << 20) // for which they are too large
	idle := 0
	for pool.Idle(size) != nil {
		idle++
	}
	if idle != 2 {
		t.Errorf("%d slices lie idle, want the 2 that fit in 16 MiB", idle)
	}
}

// Package pooltest helps tests that depend on memory being recycled.
package pooltest

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/briskgo/brisk/internal/pool"
)

// NeedReuse skips a test that counts allocations in builds where the counts
// mean nothing: the race detector makes pools drop items at random, coverage
// counters prevent inlining, and poisoned memory is never used again.
func NeedReuse(t testing.TB) {
	t.Helper()
	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if race || pool.Poisoning || testing.CoverMode() != "" {
		t.Skip("allocations cannot be counted in this build")
	}
}

// SettledHeap empties every pool and returns the bytes still in use.
func SettledHeap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Allocated returns the bytes that the process allocates while f runs.
func Allocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

//go:build unix

package buf

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"syscall"
	"testing"
	"time"
)

// BenchmarkHundredReads reads a 72 MB file 100 times, ten at a time, starting
// with empty pools.
func BenchmarkHundredReads(b *testing.B) {
	const size = 72_000_000
	name := filepath.Join(b.TempDir(), "large")
	if err := os.WriteFile(name, make([]byte, size), 0o600); err != nil {
		b.Fatal(err)
	}
	for _, reading := range readings() {
		b.Run("lib="+reading.name, func(b *testing.B) {
			debug.FreeOSMemory()
			b.ReportAllocs()
			start := cpuTime(b)
			for b.Loop() {
				var group sync.WaitGroup
				for range 10 {
					group.Go(func() {
						for range 10 {
							readFile(b, reading, name, size)
						}
					})
				}
				group.Wait()
			}
			b.ReportMetric((cpuTime(b)-start).Seconds()/float64(b.N), "cpu-sec/op")
		})
	}
}

func readFile(b *testing.B, reading reading, name string, size int64) {
	f, err := os.Open(name)
	if err != nil {
		b.Error(err)
		return
	}
	defer f.Close()
	if n, err := reading.read(f, size); int64(n) != size || err != nil {
		b.Error(n, err)
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

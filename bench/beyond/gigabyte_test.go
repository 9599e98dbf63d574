package beyond

import (
	"bytes"
	"io"
	"iter"
	"runtime"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

// BenchmarkGigabyte reports by how much the live heap grows while 1 GB goes by.
func BenchmarkGigabyte(b *testing.B) {
	all := records(b, "orders")
	stream := func(head, separator, tail string) io.Reader {
		chunk := append(bytes.Join(all, []byte(separator)), separator...)
		parts := []io.Reader{strings.NewReader(head)}
		for size := 0; size < 1e9; size += len(chunk) {
			parts = append(parts, bytes.NewReader(chunk))
		}
		return io.MultiReader(append(parts, strings.NewReader(tail))...)
	}
	b.Run("Lines", func(b *testing.B) {
		watchHeap(b, func() iter.Seq2[order, error] { return json.Lines[order](stream("", "\n", "")) })
	})
	b.Run("Elements", func(b *testing.B) {
		watchHeap(b, func() iter.Seq2[order, error] {
			return json.Elements[order](stream(`{"orders":[`, ",", "{}]}"), "/orders")
		})
	})
}

func watchHeap(b *testing.B, open func() iter.Seq2[order, error]) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var growth, n int64
	for b.Loop() {
		orders := open()
		runtime.GC() // with the next, this empties the pools
		before := live()
		for _, err := range orders {
			if err != nil {
				b.Fatal(err)
			}
			if n++; n%50_000 == 0 {
				growth = max(growth, live()-before)
			}
		}
	}
	b.ReportMetric(float64(growth)/1024, "live-KiB")
	b.ReportMetric(float64(n)/float64(b.N), "records")
}

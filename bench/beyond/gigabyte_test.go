package beyond

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-github/v75/github"

	"github.com/briskgo/brisk/bench/workload"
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

// BenchmarkAllCores reads a file of 1 GB, which the system has cached, with and without Parallel.
func BenchmarkAllCores(b *testing.B) {
	b.Run("ticks", timeAllCores[workload.Tick]("short-rows"))
	b.Run("orders", timeAllCores[order]("orders"))
	b.Run("issues", timeAllCores[github.Issue]("github-issues"))
}

func timeAllCores[T any](documents string) func(*testing.B) {
	return func(b *testing.B) {
		path, size := writeGigabyte(b, records(b, documents))
		run := func(name string, options ...json.Option) {
			typed := json.For[T](json.New(options...))
			b.Run(name, func(b *testing.B) {
				b.SetBytes(size)
				for b.Loop() {
					file, err := os.Open(path)
					if err != nil {
						b.Fatal(err)
					}
					_, err = count(typed.Lines(file))
					if err := errors.Join(err, file.Close()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("Lines")
		run("Parallel", json.Parallel(0))
		run("ReuseRecords", json.ReuseRecords())
		run("both", json.Parallel(0), json.ReuseRecords())
	}
}

func writeGigabyte(b *testing.B, records [][]byte) (path string, size int64) {
	file, err := os.Create(filepath.Join(b.TempDir(), "records.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	chunk := append(bytes.Join(records, []byte("\n")), '\n')
	for ; size < 1e9 && err == nil; size += int64(len(chunk)) {
		_, err = file.Write(chunk)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name(), size
}

package advice

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func BenchmarkSmallWrites(b *testing.B) { runPairs(b, smallWritePairs(b)) }
func TestSmallWrites(t *testing.T)      { checkPairs(t, smallWritePairs) }

func smallWritePairs(tb testing.TB) []pair {
	f, err := os.Create(filepath.Join(tb.TempDir(), "lines"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { f.Close() })
	writeLines := func(w io.Writer) error {
		if _, err := f.Seek(0, io.SeekStart); err != nil {
			return err
		}
		for i := range 1000 {
			if _, err := fmt.Fprintf(w, "order %d,shipped,%d\n", i, i*37); err != nil {
				return err
			}
		}
		return nil
	}
	return []pair{{
		name:   "lines",
		before: func() error { return writeLines(f) },
		after: func() error {
			w := bufio.NewWriter(f)
			if err := writeLines(w); err != nil {
				return err
			}
			return w.Flush()
		},
		outcome: func() any {
			data, err := os.ReadFile(f.Name())
			if err != nil {
				tb.Fatal(err)
			}
			return string(data)
		},
	}}
}

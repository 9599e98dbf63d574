package buf

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/briskgo/brisk/buf"
)

// BenchmarkLines writes 12-byte lines to a file, the last flush included.
func BenchmarkLines(b *testing.B) {
	line := []byte("hello world\n")
	for _, mode := range []struct {
		name string
		wrap func(*os.File) io.WriteCloser
	}{
		{"unbuffered", func(f *os.File) io.WriteCloser { return f }},
		{"batched", func(f *os.File) io.WriteCloser { return buf.NewBatchWriter(f) }},
	} {
		b.Run("writer="+mode.name, func(b *testing.B) {
			f, err := os.Create(filepath.Join(b.TempDir(), "lines"))
			if err != nil {
				b.Fatal(err)
			}
			defer f.Close()
			w := mode.wrap(f)
			b.ReportAllocs()
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					if _, err := w.Write(line); err != nil {
						b.Error(err)
					}
				}
			})
			if err := w.Close(); err != nil {
				b.Fatal(err)
			}
			b.StopTimer()
		})
	}
}

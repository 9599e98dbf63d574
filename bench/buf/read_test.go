package buf

import (
	"bytes"
	"io"
	"testing"

	"github.com/briskgo/brisk/buf"
	"github.com/valyala/bytebufferpool"
)

// A reading reads r, which holds size bytes, and returns how many it got.
type reading struct {
	name string
	read func(r io.Reader, size int64) (int, error)
}

func readings() []reading {
	var peer bytebufferpool.Pool // fresh, so that it is tuned to one size
	brisk := func(r io.Reader, hint int64) (int, error) {
		b, err := buf.ReadAll(r, hint, 1<<30)
		defer b.Release()
		return b.Len(), err
	}
	return []reading{
		{"std", func(r io.Reader, _ int64) (int, error) {
			data, err := io.ReadAll(r)
			return len(data), err
		}},
		{"bytebufferpool", func(r io.Reader, _ int64) (int, error) {
			b := peer.Get()
			defer peer.Put(b)
			n, err := b.ReadFrom(r)
			return int(n), err
		}},
		{"brisk", brisk},
		{"brisk-no-hint", func(r io.Reader, _ int64) (int, error) { return brisk(r, 0) }},
	}
}

// BenchmarkReadAll reads from memory through Read alone, as from a request body.
func BenchmarkReadAll(b *testing.B) {
	for _, size := range []struct {
		name  string
		bytes int64
	}{{"4KB", 4e3}, {"1MB", 1e6}, {"72MB", 72e6}} {
		data := bytes.Repeat([]byte{'x'}, int(size.bytes))
		source := bytes.NewReader(data)
		var body io.Reader = struct{ io.Reader }{source}
		for _, reading := range readings() {
			b.Run("size="+size.name+"/lib="+reading.name, func(b *testing.B) {
				once := func() {
					source.Reset(data)
					if n, err := reading.read(body, size.bytes); n != len(data) || err != nil {
						b.Fatal(n, err)
					}
				}
				once()
				b.SetBytes(size.bytes)
				b.ReportAllocs()
				for b.Loop() {
					once()
				}
			})
		}
	}
}

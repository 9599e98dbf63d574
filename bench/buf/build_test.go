package buf

import (
	"testing"

	"github.com/briskgo/brisk/buf"
	"github.com/valyala/bytebufferpool"
)

// BenchmarkBuild fills a pooled buffer in pieces of 100 bytes, with no word of its size.
func BenchmarkBuild(b *testing.B) {
	piece := make([]byte, 100)
	for _, size := range []struct {
		name   string
		pieces int
	}{{"800B", 8}, {"1MB", 10_000}, {"15MB", 150_000}} {
		b.Run("size="+size.name+"/lib=bytebufferpool", func(b *testing.B) {
			var peer bytebufferpool.Pool
			for b.Loop() {
				fillPeer(&peer, piece, size.pieces)
			}
		})
		b.Run("size="+size.name+"/lib=brisk", func(b *testing.B) {
			for b.Loop() {
				fillBuffer(piece, size.pieces)
			}
		})
	}
}

func fillPeer(pool *bytebufferpool.Pool, piece []byte, count int) {
	out := pool.Get()
	for range count {
		_, _ = out.Write(piece)
	}
	pool.Put(out)
}

func fillBuffer(piece []byte, count int) {
	out := buf.Get(0)
	for range count {
		_, _ = out.Write(piece)
	}
	out.Release()
}

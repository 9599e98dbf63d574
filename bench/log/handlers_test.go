package log

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	phuslu "github.com/phuslu/log"
	"github.com/rs/zerolog"
	"go.uber.org/zap"
	"go.uber.org/zap/exp/zapslog"
	"go.uber.org/zap/zapcore"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/slogjson"
)

var handlers = []struct {
	name         string
	takesOptions bool
	make         func(io.Writer, *slog.HandlerOptions) slog.Handler
}{
	{"brisk", true, func(w io.Writer, o *slog.HandlerOptions) slog.Handler { return slogjson.NewHandler(w, o) }},
	{"std", true, func(w io.Writer, o *slog.HandlerOptions) slog.Handler { return slog.NewJSONHandler(w, o) }},
	{"phuslu", true, phuslu.SlogNewJSONHandler},
	{"zerolog", false, func(w io.Writer, _ *slog.HandlerOptions) slog.Handler { return zerolog.NewSlogHandler(zerolog.New(w)) }},
	{"zap", false, func(w io.Writer, _ *slog.HandlerOptions) slog.Handler {
		return zapslog.NewHandler(zapcore.NewCore(zapcore.NewJSONEncoder(zap.NewProductionEncoderConfig()), zapcore.AddSync(w), zap.InfoLevel))
	}},
}

// eachPair runs f for each workload with each handler that has its options.
func eachPair[T interface{ Run(string, func(T)) bool }](t T, workloads []workload, out io.Writer, f func(T, workload, slog.Handler)) {
	for _, w := range workloads {
		for _, h := range handlers {
			if w.options == nil || h.takesOptions {
				t.Run("record="+w.name+"/handler="+h.name, func(t T) { f(t, w, h.make(out, w.options).WithAttrs(w.with)) })
			}
		}
	}
}

// TestHandlersWrite checks that what is timed does write its record.
func TestHandlersWrite(t *testing.T) {
	var out bytes.Buffer
	eachPair(t, slices.Concat(headline, others), &out, func(t *testing.T, w workload, h slog.Handler) {
		out.Reset()
		slog.New(h).LogAttrs(t.Context(), slog.LevelInfo, w.message, w.attrs...)
		if !json.Valid(out.Bytes()) {
			t.Errorf("not JSON: %s", &out)
		}
		for _, a := range slices.Concat(w.with, w.attrs) {
			if !bytes.Contains(out.Bytes(), []byte(`"`+a.Key)) {
				t.Errorf("no %s in %s", a.Key, &out)
			}
		}
	})
}

func BenchmarkHandle(b *testing.B) { eachPair(b, headline, io.Discard, handle) }

func BenchmarkOtherRecords(b *testing.B) { eachPair(b, others, io.Discard, handle) }

func handle(b *testing.B, w workload, h slog.Handler) {
	var pc [1]uintptr
	runtime.Callers(1, pc[:])
	ctx, r := b.Context(), slog.NewRecord(time.Now(), slog.LevelInfo, w.message, pc[0])
	r.AddAttrs(w.attrs...)
	b.ReportAllocs()
	for b.Loop() {
		if err := h.Handle(ctx, r); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkLogger adds what slog.Logger does: reading the clock, finding the
// caller and building the record.
func BenchmarkLogger(b *testing.B) {
	eachPair(b, headline, io.Discard, func(b *testing.B, w workload, h slog.Handler) {
		ctx, logger := b.Context(), slog.New(h)
		b.ReportAllocs()
		for b.Loop() {
			logger.LogAttrs(ctx, slog.LevelInfo, w.message, w.attrs...)
		}
	})
}

// BenchmarkWithAttrs derives a handler, as a service does for each request.
func BenchmarkWithAttrs(b *testing.B) {
	eachPair(b, headline[:1], io.Discard, func(b *testing.B, w workload, h slog.Handler) {
		b.ReportAllocs()
		for b.Loop() {
			h.WithAttrs(w.attrs)
		}
	})
}

// BenchmarkFile logs to a file from every core.
func BenchmarkFile(b *testing.B) {
	run := func(b *testing.B, h slog.Handler) {
		ctx, logger, w := b.Context(), slog.New(h), headline[0]
		b.ResetTimer()
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				logger.LogAttrs(ctx, slog.LevelInfo, w.message, w.attrs...)
			}
		})
	}
	for _, h := range handlers {
		b.Run("handler="+h.name, func(b *testing.B) { run(b, h.make(createFile(b), nil)) })
	}
	b.Run("handler=brisk-batched", func(b *testing.B) {
		w := buf.NewBatchWriter(createFile(b))
		run(b, slogjson.NewHandler(w, nil))
		if err := w.Close(); err != nil {
			b.Fatal(err)
		}
	})
}

func createFile(b *testing.B) *os.File {
	f, err := os.Create(filepath.Join(b.TempDir(), "log"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { f.Close() })
	return f
}

package slogjson_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/slogjson"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

type marshalerFunc func() ([]byte, error)

func (f marshalerFunc) MarshalJSON() ([]byte, error) { return f() }

type valuerFunc func() slog.Value

func (f valuerFunc) LogValue() slog.Value { return f() }

// members returns what a record with attrs has after its message.
func members(t *testing.T, opts *slog.HandlerOptions, attrs ...slog.Attr) string {
	var out strings.Builder
	r := slog.NewRecord(time.Time{}, slog.LevelInfo, "m", 0)
	r.AddAttrs(attrs...)
	if err := slogjson.NewHandler(&out, opts).Handle(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(strings.TrimPrefix(out.String(), `{"level":"INFO","msg":"m",`), "}\n")
}

func TestEmptiedGroup(t *testing.T) {
	opts := &slog.HandlerOptions{ReplaceAttr: func(groups []string, a slog.Attr) slog.Attr {
		if a.Key == "drop" {
			return slog.Attr{}
		}
		if len(groups) == 0 && a.Key == "password" {
			return slog.String(a.Key, "hidden")
		}
		return a
	}}
	emptied, password := slog.Group("g", "drop", 1), slog.String("password", "secret")
	for want, attrs := range map[string][]slog.Attr{
		// Before Go 1.28, the standard handler shows the password in each of these.
		`"password":"hidden"`:                       {emptied, password},
		`"outer":{"n":1,"m":2},"password":"hidden"`: {slog.Group("outer", "n", 1, emptied, "m", 2), password},
		`"outer":{"n":1},"password":"hidden"`:       {slog.Group("outer", "n", 1, emptied), password},
	} {
		if got := members(t, opts, attrs...); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestValuesThatFail(t *testing.T) {
	cycle := map[string]any{}
	cycle["self"] = cycle
	for want, v := range map[string]any{
		`"!ERROR:time.Time year outside of range [0,9999]"`: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC),
		`"!ERROR:json: unsupported value: encountered a`:    cycle,
		`"!PANIC: boom"`:       []any{map[string]any{"deep": panickingJSON{"boom"}}},
		`"<nil>"`:              (*pointerError)(nil),
		`"LogValue panicked\n`: valuerFunc(func() slog.Value { panic("boom") }),
	} {
		got := members(t, nil, slog.Any("v", v), slog.Any("next", []int{1}))
		if !strings.HasPrefix(got, `"v":`+want) || !strings.HasSuffix(got, `","next":[1]`) || strings.Contains(got, `""`) {
			t.Errorf("got %s, want %s and then the next attribute", got, want)
		}
	}
}

func TestWithAttrsEncodesOnce(t *testing.T) {
	var out strings.Builder
	calls := 0
	logger := slog.New(slogjson.NewHandler(&out, nil)).With("n", marshalerFunc(func() ([]byte, error) {
		calls++
		return strconv.AppendInt(nil, int64(calls), 10), nil
	}))
	logger.Info("first")
	logger.WithGroup("g").Info("second")
	if strings.Count(out.String(), `"n":1}`) != 2 {
		t.Errorf("got %s", &out)
	}
}

// A lock held around any of these calls would deadlock the test.
func TestUserCodeMayLog(t *testing.T) {
	var writes []string
	var logger *slog.Logger
	handler := slogjson.NewHandler(writerFunc(func(p []byte) (int, error) {
		if writes = append(writes, string(p)); bytes.Contains(p, []byte("outer")) {
			return 0, io.ErrClosedPipe
		}
		return len(p), nil
	}), &slog.HandlerOptions{ReplaceAttr: func(groups []string, a slog.Attr) slog.Attr {
		if a.Key == "replaced" {
			logger.Info("ReplaceAttr")
		}
		return withoutTime(groups, a)
	}})
	logger = slog.New(handler)
	slog.New(handler.OnError(func(error) { logger.Info("OnError") })).Info("outer", "replaced", 1,
		"valuer", valuerFunc(func() slog.Value { logger.Info("LogValue"); return slog.IntValue(2) }),
		"marshaler", []any{3, marshalerFunc(func() ([]byte, error) { logger.Info("MarshalJSON", "v", []int{0}); return []byte("4"), nil })})
	want := []string{
		`{"level":"INFO","msg":"ReplaceAttr"}` + "\n",
		`{"level":"INFO","msg":"LogValue"}` + "\n",
		`{"level":"INFO","msg":"MarshalJSON","v":[0]}` + "\n",
		`{"level":"INFO","msg":"outer","replaced":1,"valuer":2,"marshaler":[3,4]}` + "\n",
		`{"level":"INFO","msg":"OnError"}` + "\n",
	}
	if !slices.Equal(writes, want) {
		t.Errorf("got %q, want %q", writes, want)
	}
}

func TestWriterThatPanics(t *testing.T) {
	calls := 0
	logger := slog.New(slogjson.NewHandler(writerFunc(func([]byte) (int, error) { calls++; panic("boom") }), nil))
	for range 2 {
		func() {
			defer func() { _ = recover() }()
			logger.Info("m")
		}()
	}
	if calls != 2 {
		t.Errorf("%d writes, want 2", calls)
	}
}

func TestOnError(t *testing.T) {
	full := errors.New("disk full")
	failing := writerFunc(func([]byte) (int, error) { return 0, full })
	batch := buf.NewBatchWriter(failing, buf.BatchDelay(time.Hour))
	defer batch.Close()
	for _, w := range []io.Writer{failing, batch} {
		var reported []error
		plain := slogjson.NewHandler(w, nil)
		derived := plain.OnError(func(err error) { reported = append(reported, err) }).WithGroup("g").WithAttrs([]slog.Attr{slog.Int("n", 1)})
		for _, h := range []slog.Handler{plain, derived} {
			if err := h.Handle(t.Context(), slog.Record{Level: slog.LevelError}); !errors.Is(err, full) {
				t.Errorf("%T: Handle returned %v", w, err)
			}
		}
		if len(reported) != 1 || !errors.Is(reported[0], full) {
			t.Errorf("%T: reported %v", w, reported)
		}
	}
}

func TestLevelVar(t *testing.T) {
	var level slog.LevelVar
	h := slogjson.NewHandler(io.Discard, &slog.HandlerOptions{Level: &level}).WithGroup("g")
	before := h.Enabled(t.Context(), slog.LevelDebug)
	level.Set(slog.LevelDebug)
	if after := h.Enabled(t.Context(), slog.LevelDebug); before || !after {
		t.Errorf("Enabled was %v, then %v", before, after)
	}
}

func TestErrorsFlushTheBatch(t *testing.T) {
	var out strings.Builder
	w := buf.NewBatchWriter(&out, buf.BatchDelay(time.Hour))
	defer w.Close()
	logger := slog.New(slogjson.NewHandler(w, nil)).With("n", 1)
	for _, step := range []struct {
		level slog.Level
		lines int
	}{{slog.LevelInfo, 0}, {slog.LevelError - 1, 0}, {slog.LevelError, 3}, {slog.LevelWarn, 3}, {slog.LevelError + 4, 5}} {
		logger.Log(t.Context(), step.level, "m")
		if got := strings.Count(out.String(), "\n"); got != step.lines {
			t.Errorf("after %v: %d lines are out, want %d", step.level, got, step.lines)
		}
	}
}

func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestNoAllocations(t *testing.T) {
	pooltest.NeedReuse(t)
	h := slogjson.NewHandler(io.Discard, nil).WithGroup("g")
	r := slog.NewRecord(time.Now(), slog.LevelInfo, "m", 0)
	r.Add("s", "é\n", "i", -1000, "u", uint(1000), "f", 0.1, "b", true, "d", time.Second, "t", time.Now(),
		"err", io.EOF, slog.Group("inner", "n", 1), "user", &user{Name: "n"})
	if n := testing.AllocsPerRun(100, func() { _ = h.Handle(t.Context(), r) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestManyGoroutinesOneFile(t *testing.T) {
	const goroutines = 64
	padding := strings.Repeat("x", 50)
	for name, records := range map[string]int{"batched": 1_000_000, "direct": 128_000} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() || racing() {
				records /= 20
			}
			f, err := os.Create(filepath.Join(t.TempDir(), "log"))
			if err != nil {
				t.Fatal(err)
			}
			defer f.Close()
			batch := buf.NewBatchWriter(f)
			h := slogjson.NewHandler(map[string]io.Writer{"batched": batch, "direct": f}[name], nil).OnError(func(err error) { t.Error(err) })
			var wg sync.WaitGroup
			for g := range goroutines {
				wg.Go(func() {
					own := h.WithAttrs([]slog.Attr{slog.Int("g", g)})
					for n := range records / goroutines {
						r := slog.Record{Message: "m"}
						r.AddAttrs(slog.Int("n", n), slog.String("pad", padding[:n%len(padding)]))
						_ = own.Handle(t.Context(), r)
					}
				})
			}
			wg.Wait()
			if err := batch.Close(); err != nil {
				t.Fatal(err)
			}

			var next [goroutines]int
			for lines := bufio.NewScanner(io.NewSectionReader(f, 0, 1<<40)); lines.Scan(); {
				number, rest, _ := strings.Cut(strings.TrimPrefix(lines.Text(), `{"level":"INFO","msg":"m","g":`), ",")
				g, err := strconv.Atoi(number)
				if err != nil || g >= goroutines || rest != fmt.Sprintf(`"n":%d,"pad":"%s"}`, next[g], padding[:next[g]%len(padding)]) {
					t.Fatalf("torn or out of order: %s", lines.Text())
				}
				next[g]++
			}
			for g, n := range next {
				if n != records/goroutines {
					t.Errorf("goroutine %d: %d records, want %d", g, n, records/goroutines)
				}
			}
		})
	}
}

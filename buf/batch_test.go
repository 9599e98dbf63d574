package buf_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
)

var errDiskFull = errors.New("disk full")

// disk records each write, and fails when its space runs out.
type disk struct {
	mu     sync.Mutex
	space  int
	writes []string
}

func (d *disk) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	n := min(len(p), d.space)
	if d.space -= n; n > 0 {
		d.writes = append(d.writes, string(p[:n]))
	}
	if n < len(p) {
		return n, errDiskFull
	}
	return n, nil
}

func (d *disk) setSpace(n int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.space = n
}

func (d *disk) expect(t *testing.T, writes ...string) {
	t.Helper()
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Equal(d.writes, writes) {
		t.Fatalf("wrote %q, want %q", d.writes, writes)
	}
	d.writes = nil
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func write(t *testing.T, w io.Writer, records ...string) {
	for _, record := range records {
		if n, err := io.WriteString(w, record); n != len(record) || err != nil {
			t.Errorf("Write(%q) = %d, %v", record, n, err)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhenBatchesAreSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{space: 1000}
		w := buf.NewBatchWriter(d, buf.BatchSize(8))
		write(t, w, "aaa", "bbb")
		d.expect(t)
		write(t, w, "ccc")
		d.expect(t, "aaabbb")
		write(t, w, "longer than a batch")
		d.expect(t, "ccc", "longer than a batch")

		write(t, w, "d")
		time.Sleep(9 * time.Millisecond)
		write(t, w, "e") // does not put the timer back
		d.expect(t)
		time.Sleep(time.Millisecond)
		d.expect(t, "de")

		write(t, w, "f")
		check(t, w.Flush())
		d.expect(t, "f")
		write(t, w, "g")
		check(t, w.Close())
		write(t, w, "h", "i")
		d.expect(t, "g", "h", "i")
		check(t, w.Close())
	})
}

func TestFailureIsReportedOnceAndNeverRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		console, full := &disk{space: 1000}, &disk{space: 2}
		w := buf.NewBatchWriter(io.MultiWriter(console, full))
		write(t, w, "first\n")
		time.Sleep(time.Minute)
		full.setSpace(1000)
		if n, err := w.Write([]byte("second\n")); n != 7 || !errors.Is(err, errDiskFull) {
			t.Errorf("the next Write = %d, %v", n, err)
		}
		write(t, w, "third\n")
		check(t, w.Close())
		console.expect(t, "first\n", "second\nthird\n")
		full.expect(t, "fi", "second\nthird\n")
	})
}

func TestHealthyDestinationGetsEachRecordOnce(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		console, flaky := &disk{space: 1 << 20}, new(disk)
		w := buf.NewBatchWriter(io.MultiWriter(console, flaky), buf.BatchSize(random.IntN(100)), buf.BatchDelay(time.Microsecond))
		var want strings.Builder
		var reported error
		for i := range 200 {
			switch n := random.IntN(300); {
			case n == 0:
				reported = cmp.Or(reported, w.Close())
			case n < 60:
				flaky.setSpace(random.IntN(200))
			}
			record := fmt.Sprintf("%0*d\n", random.IntN(40), i)
			want.WriteString(record)
			_, err := io.WriteString(w, record)
			reported = cmp.Or(reported, err)
		}
		reported = cmp.Or(w.Close(), reported)
		if got := strings.Join(console.writes, ""); got != want.String() {
			t.Fatalf("seed %d: wrote\n%swant\n%s", seed, got, &want)
		}
		if lost := strings.Join(flaky.writes, "") != want.String(); lost != errors.Is(reported, errDiskFull) {
			t.Fatalf("seed %d: lost records: %v; reported %v", seed, lost, reported)
		}
	}
}

func TestDestinationPanicsOnTheTimer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{space: 1000}
		w := buf.NewBatchWriter(writerFunc(func(p []byte) (int, error) {
			if string(p) == "bad" {
				panic("broken")
			}
			return d.Write(p)
		}))
		write(t, w, "bad")
		time.Sleep(time.Second)
		if err := w.Flush(); err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("Flush = %v", err)
		}
		write(t, w, "good")
		check(t, w.Close())
		d.expect(t, "good")
	})
}

func TestShortWritesAreFinished(t *testing.T) {
	var got []byte
	w := buf.NewBatchWriter(writerFunc(func(p []byte) (int, error) {
		got = append(got, p[0])
		return 1, nil
	}))
	write(t, w, "one\n", "two\n")
	if err := w.Close(); err != nil || string(got) != "one\ntwo\n" {
		t.Errorf("wrote %q, %v", got, err)
	}
	stuck := buf.NewBatchWriter(writerFunc(func([]byte) (int, error) { return 0, nil }))
	write(t, stuck, "one\n")
	if err := stuck.Close(); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("with no progress, Close = %v", err)
	}
}

func TestSlowDestinationBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, dst := io.Pipe()
		w := buf.NewBatchWriter(dst, buf.BatchSize(4))
		accepted := make(chan int, 100)
		go func() {
			for i := range 100 {
				write(t, w, "ab")
				accepted <- i
			}
			dst.CloseWithError(w.Close())
		}()
		if synctest.Wait(); len(accepted) > 4 {
			t.Errorf("%d records accepted with nobody reading", len(accepted))
		}
		if got, err := io.ReadAll(r); err != nil || string(got) != strings.Repeat("ab", 100) {
			t.Errorf("read %q, %v", got, err)
		}
	})
}

func TestConcurrentRecordsStayWholeAndOrdered(t *testing.T) {
	const writers = 64
	each := 1_000_000 / writers
	if testing.Short() {
		each = 1000
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	defer file.Close()
	w := buf.NewBatchWriter(file)
	var group sync.WaitGroup
	for id := range writers {
		group.Go(func() {
			for i := range each {
				write(t, w, strconv.Itoa(id)+" "+strconv.Itoa(i)+"\n")
			}
		})
	}
	group.Wait()
	check(t, w.Close())

	text, err := os.ReadFile(file.Name())
	check(t, err)
	next, lines := map[string]int{}, 0
	for line := range strings.Lines(string(text)) {
		id, rest, _ := strings.Cut(line, " ")
		if rest != strconv.Itoa(next[id])+"\n" {
			t.Fatalf("line %q, want number %d", line, next[id])
		}
		next[id]++
		lines++
	}
	if lines != writers*each || len(next) != writers {
		t.Errorf("%d lines from %d writers", lines, len(next))
	}
}

func TestBatchingDoesNotAllocate(t *testing.T) {
	pooltest.NeedReuse(t)
	w := buf.NewBatchWriter(io.Discard)
	defer w.Close()
	record := make([]byte, 40_000)
	if allocs := testing.AllocsPerRun(100, func() { _, _ = w.Write(record) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

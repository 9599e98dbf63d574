package buf_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
)

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// opaque hides every method of a reader but Read.
type opaque struct{ io.Reader }

var readerShapes = []func(io.Reader) io.Reader{
	func(r io.Reader) io.Reader { return r },
	func(r io.Reader) io.Reader { return opaque{r} },
	iotest.HalfReader,
	iotest.DataErrReader,
}

// checkRead holds ReadAll and AppendAll to the data that they were given.
func checkRead(t *testing.T, data []byte, shape int, hint, limit int64) {
	t.Helper()
	want, wantErr := data, error(nil)
	if limit > 0 && int64(len(data)) > limit {
		want, wantErr = nil, buf.ErrTooLarge
	}
	b, err := buf.ReadAll(readerShapes[shape](bytes.NewReader(data)), hint, limit)
	defer b.Release()
	if !errors.Is(err, wantErr) || !bytes.Equal(b.Bytes(), want) {
		t.Fatalf("ReadAll(%d bytes in shape %d, %d, %d) = %d bytes, %v", len(data), shape, hint, limit, b.Len(), err)
	}
	if size := cap(b.Bytes()); size > max(64<<10, 2*len(data)+1) {
		t.Fatalf("%d bytes with hint %d were given a buffer of %d", len(data), hint, size)
	}
	out, err := buf.AppendAll([]byte("head"), readerShapes[shape](bytes.NewReader(data)), hint, limit)
	if !errors.Is(err, wantErr) || string(out[:4]) != "head" || !bytes.Equal(out[4:], want) {
		t.Fatalf("AppendAll(%d bytes in shape %d, %d, %d) = %d bytes, %v", len(data), shape, hint, limit, len(out), err)
	}
}

func TestAnyHintAndLimit(t *testing.T) {
	data := randomBytes(300_000)
	for _, n := range []int64{0, 1, 63, 64, 65, 4095, 4096, 4097, 8192, 65535, 65536, 300_000} {
		for _, hint := range []int64{math.MinInt64, -1, 0, 1, n / 2, n - 1, n, n + 1, 3 * n, 1 << 33, math.MaxInt64} {
			for _, limit := range []int64{buf.NoLimit, 0, n / 2, n - 1, n, n + 1, math.MaxInt64} {
				for shape := range readerShapes {
					checkRead(t, data[:n], shape, hint, limit)
				}
			}
		}
	}
}

func FuzzReadAll(f *testing.F) {
	data := randomBytes(1 << 20)
	f.Add(uint32(5000), uint8(1), int64(70_000), int64(5000))
	f.Fuzz(func(t *testing.T, n uint32, shape uint8, hint, limit int64) {
		checkRead(t, data[:n%(1<<20)], int(shape)%len(readerShapes), hint, limit)
	})
}

func TestReadStopsOneBytePastTheLimit(t *testing.T) {
	r := bytes.NewReader(make([]byte, 100_000))
	if _, err := buf.ReadAll(opaque{r}, 0, 10_000); !errors.Is(err, buf.ErrTooLarge) || r.Len() != 89_999 {
		t.Errorf("error %v with %d bytes left", err, r.Len())
	}
}

func TestReaderErrorIsReturned(t *testing.T) {
	for _, n := range []int{0, 10, 100_000} {
		failing := func() io.Reader {
			return io.MultiReader(bytes.NewReader(make([]byte, n)), iotest.ErrReader(io.ErrUnexpectedEOF))
		}
		if b, err := buf.ReadAll(failing(), int64(n), buf.NoLimit); b != nil || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("ReadAll = %d bytes, %v", b.Len(), err)
		}
		if out, err := buf.AppendAll([]byte("x"), failing(), 0, buf.NoLimit); string(out) != "x" || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("AppendAll = %d bytes, %v", len(out), err)
		}
	}
}

func TestRightHintCostsAboutThatSize(t *testing.T) {
	for _, n := range []int64{60_000, 1 << 20, 5_000_000} {
		r := opaque{bytes.NewReader(make([]byte, n))}
		pooltest.SettledHeap()
		var b *buf.Buffer
		cost := pooltest.Allocated(func() { b, _ = buf.ReadAll(r, n, n) })
		if int64(b.Len()) != n || cost > n+n/4+32<<10 {
			t.Errorf("read %d of %d bytes, allocating %d", b.Len(), n, cost)
		}
	}
}

func TestFalseClaimCostsLittle(t *testing.T) {
	for _, sent := range []int64{0, 1, 20_000} {
		r := opaque{bytes.NewReader(make([]byte, sent))}
		pooltest.SettledHeap()
		if cost := pooltest.Allocated(func() { _, _ = buf.ReadAll(r, 4<<20, buf.NoLimit) }); cost > 200<<10 {
			t.Errorf("%d bytes that claimed 4 MiB cost %d", sent, cost)
		}
	}
}

// Each stalled claim comes just after a buffer of its size has been released.
func TestStalledClaimsDoNotGatherBuffers(t *testing.T) {
	const claim, senders = 4 << 20, 64
	before := pooltest.SettledHeap()
	var reads sync.WaitGroup
	defer reads.Wait()
	for range senders {
		buf.Get(claim + 1).Release()
		r, w := io.Pipe()
		defer w.Close()
		reads.Go(func() { _, _ = buf.ReadAll(r, claim, claim) })
		_, err := w.Write(make([]byte, 5000))
		check(t, err)
	}
	if held := pooltest.SettledHeap() - before; held > senders/4*claim {
		t.Errorf("%d senders of 5,000 bytes hold %d MiB", senders, held>>20)
	}
}

func TestWarmReadDoesNotAllocate(t *testing.T) {
	pooltest.NeedReuse(t)
	for _, n := range []int64{100, 4096, 1 << 20} {
		data, exact := make([]byte, n), make([]byte, 0, n)
		var source bytes.Reader
		var r io.Reader = opaque{&source}
		for _, hint := range []int64{n, 0} {
			allocs := testing.AllocsPerRun(20, func() {
				source.Reset(data)
				b, _ := buf.ReadAll(r, hint, n)
				b.Release()
				source.Reset(data)
				_, _ = buf.AppendAll(exact, r, hint, n)
			})
			if allocs != 0 {
				t.Errorf("%d bytes with hint %d: %v allocations", n, hint, allocs)
			}
		}
	}
}

func TestReadFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "data")
	if _, err := buf.ReadFile(name, buf.NoLimit); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	for _, n := range []int64{0, 200_000} {
		data := randomBytes(int(n))
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
		b, err := buf.ReadFile(name, n)
		if err != nil || !bytes.Equal(b.Bytes(), data) {
			t.Errorf("read %d of %d bytes: %v", b.Len(), n, err)
		}
		b.Release()
	}
	var pathErr *fs.PathError
	if _, err := buf.ReadFile(name, 199_999); !errors.Is(err, buf.ErrTooLarge) || !errors.As(err, &pathErr) {
		t.Errorf("long file: %v", err)
	}
}

func TestLongFileIsRefusedUnread(t *testing.T) {
	const limit = 8 << 20
	name := filepath.Join(t.TempDir(), "data")
	check(t, os.WriteFile(name, nil, 0o600))
	check(t, os.Truncate(name, limit+1))
	pooltest.SettledHeap()
	var err error
	if cost := pooltest.Allocated(func() { _, err = buf.ReadFile(name, limit) }); cost > limit/8 || !errors.Is(err, buf.ErrTooLarge) {
		t.Errorf("allocated %d bytes for %v", cost, err)
	}
}

func TestOpenFileWithAnyHint(t *testing.T) {
	data, name := randomBytes(300_000), filepath.Join(t.TempDir(), "data")
	check(t, os.WriteFile(name, data, 0o600))
	for _, hint := range []int64{0, 100_000, 299_990, 300_000, 1 << 40} {
		f, err := os.Open(name)
		check(t, err)
		_, err = f.Seek(10, io.SeekStart)
		check(t, err)
		b, err := buf.ReadAll(f, hint, buf.NoLimit)
		if err != nil || !bytes.Equal(b.Bytes(), data[10:]) {
			t.Errorf("hint %d: read %d bytes, %v", hint, b.Len(), err)
		}
		f.Close()
	}
}

func TestZeroLimitMeansTheDefault(t *testing.T) {
	data := make([]byte, buf.DefaultLimit+1)
	b, err := buf.ReadAll(bytes.NewReader(data[1:]), 0, 0)
	if err != nil || b.Len() != buf.DefaultLimit {
		t.Errorf("read %d bytes, %v", b.Len(), err)
	}
	if _, err := buf.AppendAll(nil, bytes.NewReader(data), 0, 0); !errors.Is(err, buf.ErrTooLarge) {
		t.Errorf("one byte more: %v", err)
	}
}

func TestStalledReadsHoldLittleBeyondTheirInput(t *testing.T) {
	const senders = 1000
	for _, c := range []struct{ claim, sent int64 }{{8000, 1}, {65_000, 1}, {65_000, 4097}, {65_000, 33_000}, {0, 33_000}} {
		before := pooltest.SettledHeap()
		data := make([]byte, c.sent)
		var reads sync.WaitGroup
		var pipes []io.Closer
		for range senders {
			r, w := io.Pipe()
			pipes = append(pipes, w)
			reads.Go(func() { _, _ = buf.ReadAll(r, c.claim, 0) })
			_, err := w.Write(data)
			check(t, err)
		}
		if each := (pooltest.SettledHeap()-before)/senders - c.sent; each > 10<<10 {
			t.Errorf("%+v: each holds %d bytes more than it was sent", c, each)
		}
		for _, w := range pipes {
			w.Close()
		}
		reads.Wait()
	}
}

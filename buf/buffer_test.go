package buf_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
)

func TestBufferMatchesBytesBuffer(t *testing.T) {
	var got buf.Buffer
	var want bytes.Buffer
	defer got.Release()
	for i := range 500 {
		text := strings.Repeat("x", i)
		_, _ = got.WriteString(text)
		_ = got.WriteByte(',')
		_, _ = got.Write(strconv.AppendInt(got.AvailableBuffer(), int64(i), 10))
		want.WriteString(text + "," + strconv.Itoa(i))
	}
	var out bytes.Buffer
	if n, err := got.WriteTo(&out); err != nil || int(n) != got.Len() {
		t.Errorf("WriteTo = %d, %v", n, err)
	}
	if got.String() != want.String() || out.String() != want.String() {
		t.Error("contents differ")
	}
	if got.Reset(); got.Len() != 0 {
		t.Errorf("%d bytes after Reset", got.Len())
	}
}

func TestBufferAppendsItself(t *testing.T) {
	b := buf.Get(0)
	defer b.Release()
	_, _ = b.WriteString("ab")
	for range 10 {
		_, _ = b.Write(b.Bytes())
	}
	if b.String() != strings.Repeat("ab", 1024) {
		t.Error("contents differ")
	}
}

func TestLateSecondReleaseSparesTheNextOwner(t *testing.T) {
	for range 100 {
		first := buf.Get(100)
		first.Release()
		second := buf.Get(100)
		_, _ = second.WriteString("second")
		first.Release()
		third := buf.Get(100)
		_, _ = third.WriteString("third!")
		if first.Len() != 0 || second.String() != "second" {
			t.Fatalf("first holds %q, second %q", first, second)
		}
		second.Release()
		third.Release()
	}
	(*buf.Buffer)(nil).Release()
}

func TestWarmBufferDoesNotAllocate(t *testing.T) {
	pooltest.NeedReuse(t)
	line := make([]byte, 1000)
	allocs := testing.AllocsPerRun(100, func() {
		b := buf.Get(10)
		defer b.Release()
		_, _ = b.Write(line)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestReleasePoisons(t *testing.T) {
	if !pool.Poisoning {
		t.Skip("needs -tags briskpoison")
	}
	b := buf.Get(3)
	_, _ = b.WriteString("abc")
	kept := b.Bytes()
	b.Release()
	if string(kept) != "\xdb\xdb\xdb" {
		t.Errorf("released memory holds %q", kept)
	}
}

package text

import (
	"errors"
	"io"
	"testing"
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestInputIsLargeOnlyWhileReadsFillIt(t *testing.T) {
	var offered, available int
	in := NewInput(readerFunc(func(p []byte) (int, error) {
		offered = len(p)
		return min(len(p), available), nil
	}))
	defer in.Release()
	for n, step := range []struct{ available, wantOffered int }{
		{4096, waitingSize}, {1 << 20, waitingSize}, {1 << 20, flowingSize}, {10, flowingSize}, {10, waitingSize},
	} {
		available = step.available
		if err := in.Fill(); err != nil || offered != step.wantOffered {
			t.Errorf("read %d was offered %d bytes, want %d; error %v", n, offered, step.wantOffered, err)
		}
		in.Discard(len(in.Data))
	}
}

func TestInputMovesALongValueSeldom(t *testing.T) {
	in := NewInput(readerFunc(func([]byte) (int, error) { return 50, nil }))
	defer in.Release()
	moved := 0
	for len(in.Data) < 1<<20 {
		before := cap(in.Data)
		if err := in.Fill(); err != nil {
			t.Fatal(err)
		}
		if cap(in.Data) != before {
			moved += len(in.Data)
		}
	}
	if moved > 2*len(in.Data) {
		t.Errorf("moved %d bytes to gather %d", moved, len(in.Data))
	}
}

func TestInputKeepsAnErrorUntilRetry(t *testing.T) {
	broken, reads := errors.New("broken"), 0
	in := NewInput(readerFunc(func([]byte) (int, error) {
		reads++
		return 1, broken
	}))
	if first, second := in.Fill(), in.Fill(); first != nil || !errors.Is(second, broken) || reads != 1 {
		t.Errorf("got %v and %v in %d reads", first, second, reads)
	}
	in.Retry()
	if err := in.Fill(); err != nil || len(in.Data) != 2 {
		t.Errorf("after Retry: %v with %d bytes", err, len(in.Data))
	}

	silent := NewInput(readerFunc(func([]byte) (int, error) { return 0, nil }))
	if err := silent.Fill(); !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("a silent reader gives %v", err)
	}
}

package encode

import (
	"bytes"
	"io"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/vector"
)

// buffers is the memory that an Encoder writes to.
//
// The output starts in own, and moves to buffers from package pool when that is
// full. own starts small, since a MarshalJSON that calls Marshal takes one
// Encoder for each level of its value, and grows only with use.
type buffers struct {
	own   []byte
	grown []byte // the output, if it has outgrown own
	// lastSize is how large a buffer served the last output that outgrew own.
	lastSize int
	// relayed says that the output grew to take a method's, which another Encoder may have made.
	relayed bool

	// nextResult is where the next copy of an output is likely to be allocated, or 0. See Clone.
	nextResult uintptr

	text []byte // see scratch
	gift []byte // see freshRoom
}

const (
	firstOwnSize = 1 << 10
	maxOwnSize   = 32 << 10
)

// reserve returns b with room for n bytes and then an instruction's worth.
func (e *Encoder) reserve(b []byte, n int) []byte {
	n += 2 * vector.Slack
	if cap(b)-len(b) < n {
		return e.grow(b, n)
	}
	return b
}

// reserveForMethod is reserve for what a method has made.
func (e *Encoder) reserveForMethod(b []byte, n int) []byte {
	if n > firstOwnSize/2 && cap(b)-len(b) < n+2*vector.Slack {
		e.relayed = true
	}
	return e.reserve(b, n)
}

func (e *Encoder) grow(b []byte, n int) []byte {
	if mem.Start(b) != mem.Start(e.own) {
		return pool.Grow(b, n)
	}
	// Starting out in the last large buffer spares the copying on the way up to it.
	need := max(len(b)+n, 4*cap(b))
	larger := pool.Idle(max(need, e.lastSize))
	if larger == nil {
		larger = pool.Get(need)
	}
	return append(larger, b...)
}

// releaseGrown keeps the output's buffer as e's own, or gives it back.
func (e *Encoder) releaseGrown() {
	if cap(e.grown) <= maxOwnSize && !e.relayed {
		e.own = e.grown[:0]
	} else {
		e.lastSize = min(cap(e.grown), 3*len(e.grown))
		pool.Put(e.grown)
	}
	e.grown, e.relayed = nil, false
}

// EndAndWrite ends the call, and writes its output out to w.
//
// A writer may block for long, and there may be thousands of them. So the
// output moves to a buffer of its own size, and nothing else is held meanwhile.
func (e *Encoder) EndAndWrite(w io.Writer, out []byte) error {
	if buffer, ok := w.(*bytes.Buffer); ok {
		buffer.Write(out)
		e.End()
		return nil
	}
	if cap(out) > maxOwnSize && cap(out) <= 2*len(out) && mem.Start(out) == mem.Start(e.grown) {
		e.lastSize, e.grown = cap(out), nil // near enough to its size
	} else {
		out = append(pool.Get(len(out)), out...)
	}
	e.End()
	_, err := w.Write(out)
	pool.Put(out)
	return err
}

// scratch returns empty room for a short text, which is good until the next call.
func (e *Encoder) scratch() []byte {
	if e.text == nil {
		e.text = make([]byte, 0, 4*vector.Slack)
	}
	return e.text
}

// freshRoom returns empty room for a user's function to append to. What it
// appends, as told to useFreshRoom, is never written to again, so it may be kept.
func (e *Encoder) freshRoom() []byte {
	const roomSize, blockSize = 256, 2 << 10
	if cap(e.gift) < roomSize {
		e.gift = make([]byte, 0, blockSize)
	}
	return e.gift[:0:roomSize]
}

// useFreshRoom is told what the function returned.
func (e *Encoder) useFreshRoom(output []byte) {
	if mem.Start(output) == mem.Start(e.gift) {
		e.gift = e.gift[len(output):len(output)]
	}
}

// Clone returns a copy of the output out, with no spare capacity.
//
// Fresh memory is seldom in any cache, and waiting for it takes up to a quarter
// of a call. The next result mostly lies right after this one, so the kernel
// prefetches that place bit by bit while it works. A prefetch cannot fault.
func (e *Encoder) Clone(out []byte) []byte {
	const short, maxSizeClass, heapPage = 512, 32 << 10, 8 << 10
	if len(out) < short || !e.useKernel {
		e.nextResult = 0
		return vector.Clone(out)
	}
	own := make([]byte, len(out))
	copy(own, out)
	size := uintptr(len(own))
	if size > maxSizeClass {
		size = (size + heapPage - 1) &^ (heapPage - 1)
	}
	e.nextResult = uintptr(mem.Start(own)) + size
	return own
}

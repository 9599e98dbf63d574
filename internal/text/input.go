package text

import (
	"io"

	"github.com/briskgo/brisk/internal/pool"
)

const (
	// flowingSize is the size of the buffer while a reader has plenty to give.
	flowingSize = 64 << 10

	// waitingSize is its size during a read that may block. It is a little over
	// 4 KiB, so that one flush of a bufio.Writer does not look like a flow.
	waitingSize = 4<<10 + 512

	// minRead is the least room that a read is offered.
	minRead = 512

	// maxEmptyReads is how often a reader may return neither bytes nor an error,
	// as in package bufio.
	maxEmptyReads = 100
)

// An Input holds what has been read from a stream, in a pooled buffer.
//
// A connection can be silent for hours, and a server can have thousands of them.
// So the buffer is large only while reads fill it. After a read that does not,
// the next may block, and the buffer shrinks to fit what it holds.
type Input struct {
	Data    []byte // read and not yet discarded; Fill may move it
	Dropped int64  // how much of the stream came before Data

	// Patient lets the reader return nothing any number of times. Otherwise that
	// ends in io.ErrNoProgress.
	Patient bool
	// Gradual has the size of reads double step by step, up to a bound, as json/v2's do.
	Gradual bool

	reader  io.Reader
	err     error // the reader's, which may have come with the last bytes
	step    int   // the size of the last read, if Gradual
	flowing bool  // the last read filled the buffer
}

// NewInput returns an Input that has read nothing of r yet.
func NewInput(r io.Reader) Input { return Input{reader: r} }

// Open has a zero or cleared Input read from r.
func (in *Input) Open(r io.Reader) { in.reader = r }

// MayBlock reports whether the next Fill may have to wait for long. Its caller
// should first give up what memory it can.
func (in *Input) MayBlock() bool {
	return !in.flowing && in.err == nil
}

// Fill either adds at least one byte to Data, or returns the reader's error.
// It repeats that error until [Input.Retry].
func (in *Input) Fill() error {
	for emptyReads := 0; in.err == nil; emptyReads++ {
		if emptyReads == maxEmptyReads && !in.Patient {
			in.err = io.ErrNoProgress
			break
		}
		in.resize()
		room := in.room()
		var n int
		n, in.err = in.reader.Read(room)
		in.flowing = n == len(room)
		if n > 0 {
			in.Data = in.Data[:len(in.Data)+n]
			return nil
		}
	}
	return in.err
}

// resize gives Data room for the next read. It doubles when it grows, and shrinks
// only by a third or more, so that a long value in short reads takes linear time.
func (in *Input) resize() {
	var fits bool
	size := 2 * len(in.Data)
	if in.MayBlock() {
		size = max(size, waitingSize)
		fits = cap(in.Data) <= size+size/2
	} else {
		size = max(size, flowingSize)
		fits = cap(in.Data) >= flowingSize
	}
	if !fits || cap(in.Data)-len(in.Data) < minRead {
		in.moveTo(size)
	}
}

func (in *Input) moveTo(size int) {
	old := in.Data
	in.Data = append(pool.Get(size), old...)
	pool.Put(old)
}

// Pending returns the error that Fill would give without asking the reader.
func (in *Input) Pending() error { return in.err }

// Retry forgets the reader's error, so that the next Fill asks it again.
func (in *Input) Retry() { in.err = nil }

// WorthDiscarding reports whether the first n bytes of Data are so large a part of
// it that moving the rest costs little for each of them.
func (in *Input) WorthDiscarding(n int) bool {
	rest := len(in.Data) - n
	return n > rest && n >= minRead && (n > 3*rest || n > flowingSize)
}

// Discard drops the first n bytes of Data.
func (in *Input) Discard(n int) {
	if n > 0 {
		in.Data = in.Data[:copy(in.Data, in.Data[n:])]
		in.Dropped += int64(n)
	}
}

// take is Discard for bytes that are still needed. It returns the buffer that
// holds them, which is now the caller's, and moves the rest to another.
func (in *Input) take(n int) []byte {
	taken, rest := in.Data[:n], in.Data[n:]
	in.Data = append(pool.Get(max(len(rest), flowingSize)), rest...)
	in.Dropped += int64(n)
	return taken
}

// Clear makes in a zero Input, but for a small buffer, which is likely to serve again.
func (in *Input) Clear() {
	if cap(in.Data) > 2*waitingSize {
		in.Release()
	}
	*in = Input{Data: in.Data[:0]}
}

// Release gives the buffer back to the pool.
func (in *Input) Release() {
	pool.Put(in.Data)
	in.Data = nil
}

// room returns what the next read is offered.
func (in *Input) room() []byte {
	if !in.Gradual {
		return in.Data[len(in.Data):cap(in.Data)]
	}
	const first, largest = 4 << 10, 256 << 10
	in.step = max(in.step, first)
	if in.flowing {
		in.step = min(2*in.step, largest)
		in.Data = pool.Grow(in.Data, in.step)
	}
	return in.Data[len(in.Data):min(len(in.Data)+in.step, cap(in.Data))]
}

package buf

import (
	"io"
	"sync/atomic"

	"github.com/briskgo/brisk/internal/pool"
)

// A Buffer is a growable run of bytes in pooled memory. The zero value is empty
// and ready for use. A Buffer must not be copied, or used by two goroutines at
// once.
type Buffer struct {
	// Only the memory is pooled, never the Buffer: a recycled Buffer would let a
	// late second Release free the next owner's bytes. The functions that return
	// one are small enough to inline, which puts it on the caller's stack.
	_    noCopy
	data []byte
}

// noCopy makes go vet report copies of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// Get returns an empty Buffer with room for at least n bytes. Pass zero if the
// size is unknown.
func Get(n int) *Buffer {
	return &Buffer{data: firstRoom(n)}
}

//go:noinline
func firstRoom(n int) []byte { // a call of its own keeps Get small enough to inline
	if n <= 0 {
		n = minGrowth
	}
	return pool.Get(n)
}

// Release returns the memory to the pool and leaves b empty. Slices that b gave
// out must not be used afterwards.
//
// Releasing b again does nothing, even when the memory has a new owner; nor does
// releasing a nil Buffer. A Buffer that is never released is ordinary garbage.
func (b *Buffer) Release() {
	if b == nil || b.data == nil {
		return
	}
	if len(b.data) >= largeBuffer {
		lastLarge.Store(int64(min(cap(b.data), 2*len(b.data))))
	}
	pool.Put(b.data)
	b.data = nil
}

// Bytes returns the contents, which are valid until b is next changed or
// released. A nil Buffer has none.
func (b *Buffer) Bytes() []byte {
	if b == nil {
		return nil
	}
	return b.data
}

// String returns a copy of the contents.
func (b *Buffer) String() string { return string(b.Bytes()) }

// Len returns the length of the contents.
func (b *Buffer) Len() int { return len(b.Bytes()) }

// Reset empties b and keeps its memory.
func (b *Buffer) Reset() { b.data = b.data[:0] }

// Grow makes room for at least n more bytes.
func (b *Buffer) Grow(n int) {
	if n > cap(b.data)-len(b.data) {
		b.data = join(b.largerRoom(n), b.data)
	}
}

const (
	// minGrowth spares a small Buffer several moves, each dearer than its copy.
	minGrowth = 1 << 10
	// largeBuffer is the size from which doubling copies enough to matter.
	largeBuffer = 16 << 10
)

// lastLarge is the room in the last large Buffer that was released.
var lastLarge atomic.Int64

// largerRoom returns empty memory for b's contents and n more bytes. A Buffer that
// is on its way to the size of the last large one goes there in one step, if such
// memory lies idle.
func (b *Buffer) largerRoom(n int) []byte {
	need := len(b.data) + n
	if need < 0 {
		panic("buf: Buffer too large")
	}
	size := max(need, 2*cap(b.data), minGrowth)
	likely := int(lastLarge.Load())
	if need <= likely && likely/trustRatio <= size {
		if room := pool.Idle(max(likely, size)); room != nil {
			return room
		}
	}
	return pool.Get(size)
}

// AvailableBuffer returns b's spare room as an empty slice, to be appended to
// and passed straight to [Buffer.Write].
func (b *Buffer) AvailableBuffer() []byte { return b.data[len(b.data):] }

// Write appends p. The error is always nil.
func (b *Buffer) Write(p []byte) (int, error) {
	b.add(p, (*Buffer).addGrowing)
	return len(p), nil
}

// add takes grow as a parameter because the compiler counts a call of one as
// cheap, and so inlines Write.
func (b *Buffer) add(p []byte, grow func(*Buffer, []byte)) {
	if len(p) > cap(b.data)-len(b.data) {
		grow(b, p)
		return
	}
	b.data = append(b.data, p...)
}

func (b *Buffer) addGrowing(p []byte) {
	// p may be part of the old memory, which is therefore released last.
	old := b.data
	b.data = append(b.largerRoom(len(p)), old...)
	b.data = append(b.data, p...)
	pool.Put(old)
}

// WriteString appends s. The error is always nil.
func (b *Buffer) WriteString(s string) (int, error) {
	if len(s) > cap(b.data)-len(b.data) { // saves the call
		b.Grow(len(s))
	}
	b.data = append(b.data, s...)
	return len(s), nil
}

// WriteByte appends c. The error is always nil.
func (b *Buffer) WriteByte(c byte) error {
	if len(b.data) == cap(b.data) {
		b.Grow(1)
	}
	b.data = append(b.data, c)
	return nil
}

// WriteTo writes the contents to w in one call, and leaves them in b.
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	n, err := w.Write(b.data)
	if err == nil && n < len(b.data) {
		err = io.ErrShortWrite
	}
	return int64(n), err
}

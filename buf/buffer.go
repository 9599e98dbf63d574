package buf

import (
	"io"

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

// Get returns an empty Buffer with room for at least n bytes.
func Get(n int) *Buffer {
	return &Buffer{data: pool.Get(n)}
}

// Release returns the memory to the pool and leaves b empty. Slices that b gave
// out must not be used afterwards.
//
// Releasing b again does nothing, even when the memory has a new owner; nor does
// releasing a nil Buffer. A Buffer that is never released is ordinary garbage.
func (b *Buffer) Release() {
	if b != nil && b.data != nil {
		pool.Put(b.data)
		b.data = nil
	}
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
		b.data = pool.Grow(b.data, max(n, minGrowth))
	}
}

// minGrowth spares a small Buffer several moves, each dearer than its copy.
const minGrowth = 1 << 10

// AvailableBuffer returns b's spare room as an empty slice, to be appended to
// and passed straight to [Buffer.Write].
func (b *Buffer) AvailableBuffer() []byte { return b.data[len(b.data):] }

// Write appends p. The error is always nil.
func (b *Buffer) Write(p []byte) (int, error) {
	if len(p) <= cap(b.data)-len(b.data) {
		b.data = append(b.data, p...)
		return len(p), nil
	}
	// p may be part of the old memory, which is therefore released last.
	old := b.data
	b.data = append(append(pool.Get(max(len(old)+len(p), 2*cap(old), minGrowth)), old...), p...)
	pool.Put(old)
	return len(p), nil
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

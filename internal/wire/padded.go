package wire

import (
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// A Padded is text that numbers are read from with no bounds checks. It is followed
// by a byte that is no part of a number, and eight more that can be read.
type Padded struct{ Start unsafe.Pointer }

// At returns the byte at i.
func (p Padded) At(i int) byte { return *(*byte)(unsafe.Add(p.Start, i)) }

// Word returns the eight bytes at i, the first lowest.
func (p Padded) Word(i int) uint64 { return mem.Load64(p.Start, i) }

// TryUint is [Padded.TryUint] in the window.
func (s *Scanner) TryUint(i int) (v uint64, next int) {
	return Padded{unsafe.Pointer(s.window)}.TryUint(i)
}

// TryFloat is [Padded.TryFloat] in the window.
func (s *Scanner) TryFloat(i int) (f float64, next int) {
	return Padded{unsafe.Pointer(s.window)}.TryFloat(i)
}

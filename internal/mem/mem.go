// Package mem holds the unchecked memory operations that the rest of brisk is
// built from. Each states what its caller must guarantee.
package mem

import "unsafe"

// Bytes views s as bytes, which must not be written to.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// String views b as a string. b must not change while the string is in use.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Start returns the address of b's first byte.
func Start(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// End returns the address just after b's last byte. b must have spare capacity.
func End(b []byte) unsafe.Pointer { return unsafe.Add(Start(b), len(b)) }

// IsSuffix reports whether part is the last bytes of whole, in the same memory.
func IsSuffix(part, whole []byte) bool {
	return len(part) > 0 && len(part) <= len(whole) && &part[len(part)-1] == &whole[len(whole)-1]
}

// Overlap reports whether a and b share a byte.
func Overlap(a, b []byte) bool {
	p, q := uintptr(Start(a)), uintptr(Start(b))
	return len(a) > 0 && len(b) > 0 && (q-p < uintptr(len(a)) || p-q < uintptr(len(b)))
}

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Copy32 copies 32 bytes, all of which must be valid at both addresses.
func Copy32(dst, src unsafe.Pointer) {
	(*[2][16]byte)(dst)[0] = (*[2][16]byte)(src)[0]
	(*[2][16]byte)(dst)[1] = (*[2][16]byte)(src)[1]
}

// A List views a slice of any element type. Its length and capacity count elements.
type List []struct{}

// MakeList returns the list of n elements at p, with no spare capacity.
func MakeList(p unsafe.Pointer, n int) List { return unsafe.Slice((*struct{})(p), n) }

// Start returns the address of the first element.
func (l List) Start() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(l)) }

// IsZero reports whether all n bytes at p are zero. Other goroutines may be
// writing some of them, where either answer will do.
//
//go:norace
func IsZero(p unsafe.Pointer, n uintptr) bool {
	for n > uintptr(len(zeros)) {
		if *(*[len(zeros)]byte)(p) != zeros {
			return false
		}
		p, n = unsafe.Add(p, len(zeros)), n-uintptr(len(zeros))
	}
	return unsafe.String((*byte)(p), n) == string(zeros[:n])
}

var zeros [1024]byte

// LowBytes returns the mask that keeps the first n bytes of a word from Load64, or all eight.
func LowBytes(n int) uint64 { return lowBytes[min(n, 8)] }

var lowBytes = [...]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// Get returns the variable at p, which must have type T or one that is laid out alike.
func Get[T any](p unsafe.Pointer) T { return *(*T)(p) }

// Set stores v in the variable at p, which must have type T or one that is laid out alike.
func Set[T any](p unsafe.Pointer, v T) { *(*T)(p) = v }

// At returns the address of element n, where each has size bytes. n must be below the capacity.
func (l List) At(n int, size uintptr) unsafe.Pointer { return unsafe.Add(l.Start(), uintptr(n)*size) }

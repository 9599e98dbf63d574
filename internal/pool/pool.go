// Package pool recycles byte slices for all of brisk.
//
// Slices are kept in size classes, eight to each doubling, so a request gets at
// most an eighth more than it asked for. The collector frees a slice that has
// stayed unused for two of its cycles.
package pool

import (
	"math/bits"
	"sync"
	"unsafe"
)

const (
	minShift  = 6  // the smallest class holds 64 bytes
	maxShift  = 30 // the largest holds 1 GiB
	stepShift = 3  // eight classes to each doubling

	minSize = 1 << minShift
	maxSize = 1 << maxShift

	// sharedSize is the size from which a second copy of a slice costs far more
	// than reaching for another processor's. See [Put].
	sharedSize = 256 << 10
)

// classes holds pointers to first bytes. The class implies the capacity, and a
// pointer, unlike a slice, enters an interface without an allocation.
var classes [(maxShift-minShift)<<stepShift + 1]sync.Pool

// Get returns an empty slice with room for at least n bytes. The room is not
// zeroed: it may hold what an earlier owner wrote.
func Get(n int) []byte {
	return take(n, true)
}

// Idle is like [Get], but returns nil where Get would allocate.
func Idle(n int) []byte {
	return take(n, false)
}

func take(n int, allocate bool) []byte {
	if n <= maxSize {
		class := classAbove(n)
		n = classSize(class)
		for {
			first, ok := classes[class].Get().(*byte)
			if !ok {
				break
			}
			if first != nil { // not a placeholder
				return unsafe.Slice(first, n)[:0]
			}
		}
	}
	if !allocate {
		return nil
	}
	return make([]byte, 0, n)
}

// Put gives up b, which need not have come from [Get]. The caller must own all
// of b's array, must not touch it again, and must not put it twice.
func Put(b []byte) {
	if Poisoning {
		poison(b[:cap(b)])
		return
	}
	if cap(b) < minSize || cap(b) > maxSize {
		return
	}
	class := &classes[classBelow(cap(b))]
	if cap(b) >= sharedSize {
		// A sync.Pool hides the first item put on each processor from the
		// others, so one goroutine that moves about would strand a large slice
		// on every core. A placeholder takes that slot.
		class.Put((*byte)(nil))
	}
	class.Put(unsafe.SliceData(b))
}

// Grow returns b's contents with room for at least n more bytes. If they have
// to move, the capacity at least doubles and b is given to [Put].
func Grow(b []byte, n int) []byte {
	if n <= cap(b)-len(b) {
		return b
	}
	return move(b, n)
}

func move(b []byte, n int) []byte {
	need := len(b) + n
	if need < 0 {
		panic("brisk: buffer too large")
	}
	moved := append(Get(max(need, 2*cap(b))), b...)
	Put(b)
	return moved
}

// classBelow returns the largest class of at most n bytes, for n >= minSize.
// Classes are numbered like floats: an exponent, then the leading bits.
func classBelow(n int) int {
	exp := bits.Len(uint(n)) - 1
	return (exp-minShift-1)<<stepShift + n>>uint(exp-stepShift)
}

// classAbove returns the smallest class of at least n bytes.
func classAbove(n int) int {
	if n <= minSize {
		return 0
	}
	return classBelow(n-1) + 1
}

func classSize(class int) int {
	const steps = 1 << stepShift
	return (steps + class&(steps-1)) << uint(class>>stepShift+minShift-stepShift)
}

// poison fills b with a byte that, repeated, is neither JSON nor UTF-8.
func poison(b []byte) {
	for i := range b {
		b[i] = 0xDB
	}
}

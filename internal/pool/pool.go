// Package pool recycles byte slices for all of brisk.
//
// Slices are kept in size classes, eight to each doubling, so a new one is at
// most an eighth larger than was asked for. From 256 KiB, an idle slice of less
// than twice the size serves as well. The collector frees a slice that has stayed
// unused for two of its cycles.
package pool

import (
	"math/bits"
	"sync"
	"unsafe"
)

const (
	minShift  = 6  // the smallest class holds 64 bytes
	maxShift  = 30 // the largest holds 1 GiB
	stepShift = 3
	steps     = 1 << stepShift // classes to each doubling

	minSize = 1 << minShift
	maxSize = 1 << maxShift

	// largeSize is the size from which a second slice costs far more than a search
	// for an idle one, in other classes and on other processors.
	largeSize = 256 << 10

	// Before a slice of hugeSize or more is made, idle ones are trimmed to idleBudget,
	// or to twice its size, which spares the steps by which a buffer has doubled.
	hugeSize   = 1 << 20
	idleBudget = 16 << 20
)

// classes holds pointers to first bytes. The class implies the capacity, and a
// pointer, unlike a slice, enters an interface without an allocation.
var classes [(maxShift-minShift)<<stepShift + 1]sync.Pool

// Get returns an empty slice with room for at least n bytes. The room is not
// zeroed: it may hold what an earlier owner wrote.
func Get(n int) []byte {
	if n >= largeSize {
		return getLarge(n)
	}
	class := classAbove(n)
	size := classSize(class)
	// Sizes just under largeSize round up to it, and so can meet a placeholder.
	first, _ := classes[class].Get().(*byte)
	if first == nil && size == largeSize {
		return getLarge(size)
	}
	if first == nil {
		return make([]byte, 0, size)
	}
	return unsafe.Slice(first, size)[:0]
}

func getLarge(n int) []byte {
	if n > maxSize {
		return make([]byte, 0, n)
	}
	if b := Idle(n); b != nil {
		return b
	}
	// The new slice can do the work of a slightly smaller one, so that is dropped.
	// Otherwise input of varied sizes would leave idle slices in every class.
	class := classAbove(n)
	for smaller := class - 1; smaller > class-steps && classSize(smaller) >= largeSize; smaller-- {
		if take(smaller) != nil {
			break
		}
	}
	if n >= hugeSize {
		trim(max(idleBudget, 2*min(n, maxSize/2)))
	}
	return make([]byte, 0, classSize(class))
}

// trim drops idle huge slices until at most budget bytes of them are left. It is
// called when none of them would do. The collector counts them as live, so each
// costs the program twice its size.
func trim(budget int) {
	var kept [][]byte
	for class := classAbove(hugeSize); class < len(classes); class++ {
		for b := take(class); b != nil; b = take(class) {
			if cap(b) <= budget {
				budget -= cap(b)
				kept = append(kept, b)
			}
		}
	}
	for _, b := range kept {
		Put(b)
	}
}

// Idle is like [Get], but returns nil where Get would allocate.
func Idle(n int) []byte {
	if n > maxSize {
		return nil
	}
	class := classAbove(n)
	if classSize(class) < largeSize {
		return take(class)
	}
	for end := min(class+steps-1, len(classes)); class < end; class++ {
		if b := take(class); b != nil {
			return b
		}
	}
	return nil
}

// take returns an idle slice of the class, or nil.
func take(class int) []byte {
	for {
		first, ok := classes[class].Get().(*byte)
		if !ok {
			return nil
		}
		if first != nil { // not a placeholder
			return unsafe.Slice(first, classSize(class))[:0]
		}
	}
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
	if cap(b) >= largeSize {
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
	return (steps + class&(steps-1)) << uint(class>>stepShift+minShift-stepShift)
}

// poison fills b with a byte that, repeated, is neither JSON nor UTF-8.
func poison(b []byte) {
	for i := range b {
		b[i] = 0xDB
	}
}

package vector

import "unsafe"

// PrefetchNext is told of a new allocation of n bytes at p, and has the processor
// fetch the memory where the next ones of that size are likely to lie. Fresh
// memory is seldom in any cache, and waiting for it was a tenth of most calls.
//
// It is only a hint: it reads nothing, and cannot fault.
func PrefetchNext(p unsafe.Pointer, n int) {
	const line, page = 64, 4096
	// Of small neighbours, one for each cache line is enough.
	if hasPrefetch && int(uintptr(p)%line) < n && n <= 2*page {
		prefetch(p, n)
	}
}

// Clone returns a copy of b with no spare capacity, and prefetches for the next.
func Clone(b []byte) []byte {
	own := make([]byte, len(b)) // quicker than append, and not zeroed either
	copy(own, b)
	PrefetchNext(unsafe.Pointer(unsafe.SliceData(own)), len(own))
	return own
}

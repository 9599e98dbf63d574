package index

import (
	"math/bits"
	"sync"
)

// A Pool recycles values whose memory grows with the documents that they serve.
// It sorts them by that size, so that small documents never keep large values alive.
type Pool[T any] struct{ classes [8]sync.Pool }

// class returns the pool for a size: the first takes up to 64 KiB, and each other four times as much.
func (p *Pool[T]) class(size int) *sync.Pool {
	return &p.classes[min((bits.Len(uint(size)>>16)+1)/2, len(p.classes)-1)]
}

// Get returns a T for a document of some size.
func (p *Pool[T]) Get(size int) *T {
	if v, ok := p.class(size).Get().(*T); ok {
		return v
	}
	return new(T)
}

// Put gives up a T that has served a document of some size.
func (p *Pool[T]) Put(v *T, size int) { p.class(size).Put(v) }

// Package wrap hides a pool behind functions, as most programs do.
package wrap

import (
	"bytes"
	"sync"
)

var pool sync.Pool

func Get() *bytes.Buffer { return pool.Get().(*bytes.Buffer) }

func Put(b *bytes.Buffer) {
	if b == nil || b.Cap() > 1<<16 {
		return
	}
	b.Reset()
	pool.Put(b)
}

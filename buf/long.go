package buf

import (
	"io"
	"os"
	"sync/atomic"

	"github.com/briskgo/brisk/internal/pool"
)

// Input that outgrows its first chunk is best read straight into a buffer of its
// final size. But that size is a stranger's claim or a guess, and ten thousand
// stalled senders must not each hold such a buffer. So only a few reads at a time
// may run ahead of their input. The rest gather small chunks, and copy them once.
const (
	// maxReadsAhead bounds the reads that hold room for bytes yet to come.
	maxReadsAhead = 8
	// Such a read may take an idle buffer at once. It allocates one only when one
	// part in trustRatio of its hint has arrived.
	trustRatio = 32

	// A chunk adds one part in chunkRatio to what has arrived, up to maxChunk.
	chunkRatio = 8
	maxChunk   = 128 << 10
)

var (
	readsAhead atomic.Int32

	// lastUnhinted is the room that the last long read with no hint ended in. It
	// stands in for the next one's hint.
	lastUnhinted atomic.Int64
)

// A longRead is the state of readLong.
type longRead struct {
	r       io.Reader
	hint    int // zero if none
	allowed int
	total   int  // bytes received
	ahead   bool // it is counted in readsAhead
}

// readLong goes on reading after first has been filled. If the input ends well,
// it returns all of it and io.EOF. After any error the caller releases the slice.
func readLong(first []byte, r io.Reader, hint, allowed int) (_ []byte, err error) {
	read := longRead{r: r, hint: hint, allowed: allowed, total: len(first)}
	defer read.fallBehind()

	full := make([][]byte, 0, 32)
	last := first
	whole := read.roomForKnownSize()
	for err == nil {
		full = append(full, last)
		if whole == nil {
			whole = read.roomAhead()
		}
		if whole != nil {
			last = join(whole, full...)
			full = full[:0]
			whole = nil
		} else {
			last = pool.Get(min(max(read.total/chunkRatio, firstChunk), maxChunk))
		}
		before := len(last)
		last, err = fill(last, r, allowed-read.total)
		read.total += len(last) - before
	}
	if !isEnd(err) {
		for _, chunk := range full {
			pool.Put(chunk)
		}
		return last, err
	}
	tooRoomy := cap(last) > maxSlack && len(last) < cap(last)/2
	if len(full) > 0 || tooRoomy {
		last = join(pool.Get(read.total+1), append(full, last)...)
	}
	if hint == 0 && lastUnhinted.Load() != int64(cap(last)) {
		lastUnhinted.Store(int64(cap(last)))
	}
	return last, err
}

// roomForKnownSize returns memory for the whole input if the reader vouches for
// its size, or else nil.
func (l *longRead) roomForKnownSize() []byte {
	if held := heldBy(l.r); held > 0 {
		return pool.Get(l.total + min(held, l.allowed-l.total) + 1)
	}
	f, ok := l.r.(*os.File)
	if !ok || l.hint < l.total || fileSize(f) < int64(l.hint) {
		return nil
	}
	whole := pool.Idle(l.hint + 1)
	if whole == nil {
		whole = pool.Get(l.hint + 1)
		prefault(whole[:l.hint])
	}
	return whole
}

// roomAhead returns memory for the whole expected input, or nil if what has
// arrived disproves that size or does not yet justify it.
func (l *longRead) roomAhead() []byte {
	size := l.hint + 1
	if l.hint == 0 {
		size = int(min(lastUnhinted.Load(), int64(l.allowed)+1))
	}
	if size <= l.total || !l.getAhead() {
		return nil
	}
	whole := pool.Idle(size)
	if whole == nil && l.hint > 0 && l.total >= l.hint/trustRatio {
		whole = pool.Get(size)
	}
	if whole == nil {
		l.fallBehind()
	}
	return whole
}

// getAhead reports whether l is, or could become, one of the reads that run ahead.
func (l *longRead) getAhead() bool {
	if !l.ahead {
		l.ahead = true
		if readsAhead.Add(1) > maxReadsAhead {
			l.fallBehind()
		}
	}
	return l.ahead
}

func (l *longRead) fallBehind() {
	if l.ahead {
		l.ahead = false
		readsAhead.Add(-1)
	}
}

// join appends the chunks to dst and releases them.
func join(dst []byte, chunks ...[]byte) []byte {
	for _, chunk := range chunks {
		dst = append(dst, chunk...)
		pool.Put(chunk)
	}
	return dst
}

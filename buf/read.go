package buf

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"sync/atomic"

	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/pool"
)

// ErrTooLarge reports input that is longer than the limit. The json and fetch
// packages' errors of this name are the same value.
var ErrTooLarge = limit.ErrTooLarge

// NoLimit, like any negative limit, admits input of any length.
const NoLimit = -1

const (
	// firstChunk is the room given to input of unknown or doubtful size.
	firstChunk = 4 << 10
	// maxChunk bounds the room that can be left over in the last chunk.
	maxChunk = 8 << 20
	// A hint below trustedSize is believed at once. A larger one may be a
	// stranger's claim: memory is allocated for it only when one part in
	// trustRatio has arrived.
	trustedSize = 64 << 10
	trustRatio  = 32
	// maxBorrowers bounds the reads that may take an idle buffer on a hint's word.
	// Otherwise stalled senders would gather every buffer that others release.
	maxBorrowers = 8
)

// longReads counts the calls of readChunks in progress.
var longReads atomic.Int32

// ReadAll reads r to its end into a pooled Buffer, which the caller should
// release.
//
// sizeHint is the expected length, such as a Content-Length, or zero or less if
// that is unknown. A wrong hint costs only time, and a huge one does not reserve
// memory for bytes that never come.
//
// If r holds more than limit bytes, ReadAll stops one byte past the limit and
// returns [ErrTooLarge]. A limit of zero admits only empty input; see [NoLimit].
// An error from r is returned as it is. After any error the Buffer is nil.
func ReadAll(r io.Reader, sizeHint, limit int64) (*Buffer, error) {
	return new(Buffer).readAll(r, sizeHint, limit) // must inline: see Buffer
}

// ReadFile is like [ReadAll] for the named file, but refuses one that is already
// over the limit without reading it. Errors are of type [*fs.PathError].
func ReadFile(name string, limit int64) (*Buffer, error) {
	return new(Buffer).readFile(name, limit) // must inline: see Buffer
}

// AppendAll is like [ReadAll], but appends to dst and returns the longer slice,
// which shares nothing with the pool. The limit counts only the new bytes. After
// an error the result has dst's length and contents.
func AppendAll(dst []byte, r io.Reader, sizeHint, limit int64) ([]byte, error) {
	allowed := admitted(limit)
	hint, trusted := expect(r, sizeHint, allowed)
	out := dst
	if trusted {
		out = slices.Grow(out, hint)
	}
	out, err := fill(out, r, allowed)
	if err == nil {
		var rest *Buffer
		got := len(out) - len(dst)
		rest, err = ReadAll(r, int64(hint-got), int64(allowed-got))
		out = append(out, rest.Bytes()...)
		rest.Release()
	}
	if err != nil && err != io.EOF { //nolint:errorlint // only io.EOF itself is a clean end
		return dst, err
	}
	return out, nil
}

func (b *Buffer) readFile(name string, limit int64) (*Buffer, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if size := fileSize(f); 0 <= limit && limit < size && hasByteAt(f, limit) {
		b, err = nil, ErrTooLarge
	} else {
		b, err = b.readAll(f, size, limit)
	}
	if errors.Is(err, ErrTooLarge) {
		err = &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return b, err
}

// hasByteAt confirms a size, which files such as those in /sys overstate.
func hasByteAt(f *os.File, offset int64) bool {
	n, _ := f.ReadAt(make([]byte, 1), offset) // an error is met again by the read
	return n > 0
}

// fileSize returns 0 if the size is unknown.
func fileSize(f *os.File) int64 {
	info, err := f.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func (b *Buffer) readAll(r io.Reader, sizeHint, limit int64) (*Buffer, error) {
	allowed, hint, trusted := admitted(limit), int(sizeHint), true
	if sizeHint <= 0 || sizeHint >= trustedSize { // the usual case saves the call
		hint, trusted = expect(r, sizeHint, allowed)
	}
	size := firstChunk
	if trusted {
		size = hint + 1 // the spare byte is room to be told of the end
	}
	data, err := fill(pool.Get(size), r, allowed)
	if err == nil {
		data, err = readChunks(data, r, allowed, hint)
	}
	if err != io.EOF { //nolint:errorlint // only io.EOF itself is a clean end
		pool.Put(data)
		return nil, err
	}
	if cap(data) > trustedSize && len(data) < cap(data)/2 { // the hint was far too large
		data = join(pool.Get(len(data)), data)
	}
	b.data = data
	return b, nil
}

// admitted returns how many bytes limit allows, leaving room to count one more.
func admitted(limit int64) int {
	return int(min(uint64(limit), math.MaxInt-1)) // a negative limit wraps round to none
}

// expect returns how many bytes are expected, or 0, and whether memory may be
// allocated for them before any has come.
func expect(r io.Reader, sizeHint int64, allowed int) (hint int, trusted bool) {
	trusted = 0 < sizeHint && sizeHint < trustedSize
	// A reader such as bytes.Reader already holds what it reports.
	if held, ok := r.(interface{ Len() int }); ok && !trusted {
		sizeHint, trusted = int64(held.Len()), true
	}
	return int(min(max(sizeHint, 0), int64(allowed))), trusted
}

// fill reads into b's spare room. The error is nil if that ran out, io.EOF if
// the input did, and ErrTooLarge if more than allowed bytes came.
func fill(b []byte, r io.Reader, allowed int) ([]byte, error) {
	room := b[len(b):cap(b)]
	room = room[:min(len(room), allowed+1)]
	var err error
	got := 0
	for got < len(room) && err == nil {
		var n int
		n, err = r.Read(room[got:])
		got += n
	}
	if got > allowed {
		err = ErrTooLarge
	}
	return b[:len(b)+got], err
}

// readChunks continues after last has been filled, until an error or io.EOF.
// Input gathers in a list of chunks, so that no byte is copied at every growth,
// and moves to one buffer when its size is known or the hint can be believed.
func readChunks(last []byte, r io.Reader, allowed, hint int) (_ []byte, err error) {
	mayBorrow := longReads.Add(1) <= maxBorrowers
	defer longReads.Add(-1)
	chunks := make([][]byte, 0, 32)
	total := len(last)
	for err == nil {
		chunks = append(chunks, last)
		if whole := roomForHint(r, hint, total, mayBorrow); whole != nil {
			last, chunks = join(whole, chunks...), chunks[:0]
		} else {
			last = pool.Get(min(total, maxChunk))
		}
		before := len(last)
		last, err = fill(last, r, allowed-total)
		total += len(last) - before
	}
	if err == io.EOF && len(chunks) > 0 { //nolint:errorlint // only io.EOF itself is a clean end
		return join(pool.Get(total), append(chunks, last)...), err
	}
	for _, chunk := range chunks {
		pool.Put(chunk)
	}
	return last, err
}

// roomForHint returns memory for the whole expected input, or nil if the bytes
// received so far disprove the hint or do not yet justify allocating it.
func roomForHint(r io.Reader, hint, received int, mayBorrow bool) []byte {
	if received > hint {
		return nil
	}
	if mayBorrow {
		if whole := pool.Idle(hint + 1); whole != nil {
			return whole
		}
	}
	if f, ok := r.(*os.File); ok && fileSize(f) >= int64(hint) {
		whole := pool.Get(hint + 1)
		prefault(whole[:hint])
		return whole
	}
	if received < hint/trustRatio {
		return nil
	}
	return pool.Get(hint + 1)
}

// join appends the chunks to dst and releases them.
func join(dst []byte, chunks ...[]byte) []byte {
	for _, chunk := range chunks {
		dst = append(dst, chunk...)
		pool.Put(chunk)
	}
	return dst
}

package buf

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/briskgo/brisk/internal/pool"
)

// ErrTooLarge reports input that is longer than the limit.
var ErrTooLarge = errors.New("buf: input is larger than the limit")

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
)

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

// ReadFile is like [ReadAll] for the named file. Errors are of type
// [*fs.PathError].
func ReadFile(name string, limit int64) (*Buffer, error) {
	return new(Buffer).readFile(name, limit) // must inline: see Buffer
}

// AppendAll is like [ReadAll], but appends to dst and returns the longer slice,
// which shares nothing with the pool. The limit counts only the new bytes. After
// an error the result has dst's length and contents.
func AppendAll(dst []byte, r io.Reader, sizeHint, limit int64) ([]byte, error) {
	src := newSource(r, sizeHint, limit)
	out := dst
	if src.trusted {
		out = slices.Grow(out, src.hint)
	}
	out, err := src.fill(out)
	if err == nil {
		var rest []byte
		src.hint, src.trusted = max(src.hint-(len(out)-len(dst)), 0), false
		rest, err = src.readAll()
		out = append(out, rest...)
		pool.Put(rest)
	}
	if err != nil && err != io.EOF {
		return dst, err
	}
	return out, nil
}

func (b *Buffer) readAll(r io.Reader, sizeHint, limit int64) (*Buffer, error) {
	src := newSource(r, sizeHint, limit)
	var err error
	if b.data, err = src.readAll(); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Buffer) readFile(name string, limit int64) (*Buffer, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	src := newSource(f, size, limit)
	src.trusted = src.hint > 0
	if b.data, err = src.readAll(); err != nil {
		if errors.Is(err, ErrTooLarge) {
			err = &fs.PathError{Op: "read", Path: name, Err: err}
		}
		return nil, err
	}
	return b, nil
}

// A source is a reader with its limit and what is known of its size.
type source struct {
	r       io.Reader
	allowed int  // how many more bytes the limit admits
	hint    int  // the expected length, or 0
	trusted bool // whether memory may be allocated for hint before any input comes
}

func newSource(r io.Reader, sizeHint, limit int64) source {
	if limit < 0 || limit >= math.MaxInt {
		limit = math.MaxInt - 1 // so that one more byte can be counted
	}
	trusted := sizeHint > 0 && sizeHint < trustedSize
	if !trusted {
		// A reader such as bytes.Reader already holds what it reports.
		if held, ok := r.(interface{ Len() int }); ok {
			sizeHint, trusted = int64(held.Len()), true
		}
	}
	return source{r, int(limit), int(min(max(sizeHint, 0), limit)), trusted}
}

// fill reads into b's spare room. The error is nil if that ran out, and io.EOF
// if the input did.
func (s *source) fill(b []byte) ([]byte, error) {
	for len(b) < cap(b) {
		room := b[len(b):cap(b)]
		n, err := s.r.Read(room[:min(len(room), s.allowed+1)])
		b = b[:len(b)+len(room[:n])]
		if s.allowed -= n; s.allowed < 0 {
			return b, ErrTooLarge
		}
		if err != nil {
			return b, err
		}
	}
	return b, nil
}

// readAll returns the rest of the input in pooled memory.
func (s *source) readAll() ([]byte, error) {
	size := firstChunk
	if s.trusted {
		size = s.hint + 1 // the spare byte is room to be told of the end
	}
	b, err := s.fill(pool.Get(size))
	if err == nil {
		b, err = s.readChunks(b)
	}
	if err != io.EOF {
		pool.Put(b)
		return nil, err
	}
	if cap(b) > trustedSize && len(b) < cap(b)/2 { // the hint was far too large
		b = join(pool.Get(len(b)), b)
	}
	return b, nil
}

// readChunks continues after last has been filled, until an error or io.EOF.
// Input gathers in a list of chunks, so that no byte is copied at every growth,
// and moves to one buffer when its size is known or the hint can be believed.
func (s *source) readChunks(last []byte) (_ []byte, err error) {
	chunks := make([][]byte, 0, 32)
	total := len(last)
	for err == nil {
		chunks = append(chunks, last)
		if whole := s.roomForHint(total); whole != nil {
			last, chunks = join(whole, chunks...), chunks[:0]
		} else {
			last = pool.Get(min(total, maxChunk))
		}
		before := len(last)
		last, err = s.fill(last)
		total += len(last) - before
	}
	if err == io.EOF && len(chunks) > 0 {
		return join(pool.Get(total), append(chunks, last)...), err
	}
	for _, chunk := range chunks {
		pool.Put(chunk)
	}
	return last, err
}

// roomForHint returns memory for the whole expected input, or nil if the bytes
// received so far disprove the hint or do not yet justify allocating it.
func (s *source) roomForHint(received int) []byte {
	switch {
	case received > s.hint:
		return nil
	case received < s.hint/trustRatio:
		return pool.Idle(s.hint + 1)
	}
	return pool.Get(s.hint + 1)
}

// join appends the chunks to dst and releases them.
func join(dst []byte, chunks ...[]byte) []byte {
	for _, chunk := range chunks {
		dst = append(dst, chunk...)
		pool.Put(chunk)
	}
	return dst
}

package buf

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/pool"
)

// ErrTooLarge reports input that is longer than the limit. The json and fetch
// packages' errors of this name are the same value.
var ErrTooLarge = limit.ErrTooLarge

const (
	// DefaultLimit is what a limit of zero stands for.
	DefaultLimit = 16 << 20

	// NoLimit, like any negative limit, admits input of any length.
	NoLimit = -1
)

const (
	// firstChunk is the room given to input of unknown or doubtful size.
	firstChunk = 4 << 10
	// A hint below trustedSize is believed at once. A larger one may be a
	// stranger's claim.
	trustedSize = 8 << 10
	// maxSlack is the size from which a buffer must be at least half full.
	maxSlack = 64 << 10
)

// ReadAll reads r to its end into a pooled Buffer, which the caller should
// release.
//
// sizeHint is the expected length, such as a Content-Length, or zero or less if
// that is unknown. A wrong hint costs only time, and a huge one does not reserve
// memory for bytes that never come.
//
// If r holds more than limit bytes, ReadAll stops one byte past the limit and
// returns [ErrTooLarge]. A limit of zero means [DefaultLimit]; see also [NoLimit].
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
	hint := expected(sizeHint, allowed)
	out := dst
	if 0 < hint && hint < trustedSize {
		out = slices.Grow(out, hint)
	} else {
		out = slices.Grow(out, min(heldBy(r), allowed))
	}
	out, err := fill(out, r, allowed)
	if err == nil {
		var rest []byte
		got := len(out) - len(dst)
		hint = max(hint-got, 0)
		rest, err = readInto(pool.Get(firstSize(hint)), r, hint, allowed-got)
		out = append(out, rest...)
		pool.Put(rest)
	}
	if err != nil && !isEnd(err) {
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
	size := fileSize(f)
	allowed := int64(admitted(limit))
	if size > allowed && hasByteAt(f, allowed) {
		return nil, &fs.PathError{Op: "read", Path: name, Err: ErrTooLarge}
	}
	if size < maxSlack { // it is no stranger's claim, and too small to prefault
		b.data, err = readInto(pool.Get(int(size)+1), f, 0, int(allowed))
	} else {
		b.data, err = readInto(pool.Get(firstChunk), f, expected(size, int(allowed)), int(allowed))
	}
	if errors.Is(err, ErrTooLarge) {
		err = &fs.PathError{Op: "read", Path: name, Err: err}
	}
	if err != nil {
		return nil, err
	}
	return b, nil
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
	allowed := admitted(limit)
	hint := expected(sizeHint, allowed)
	data, err := readInto(pool.Get(firstSize(hint)), r, hint, allowed)
	if err != nil {
		return nil, err
	}
	b.data = data
	return b, nil
}

// firstSize returns the room to start a read in. A hint of zero is none.
func firstSize(hint int) int {
	if 0 < hint && hint < trustedSize {
		return hint + 1 // the spare byte is room to be told of the end
	}
	return firstChunk
}

// readInto reads all of r, which should hold hint bytes and may hold allowed. It
// starts in the pooled memory of first.
func readInto(first []byte, r io.Reader, hint, allowed int) ([]byte, error) {
	data, err := fill(first, r, allowed)
	if err == nil {
		data, err = readLong(data, r, hint, allowed)
	}
	if !isEnd(err) {
		pool.Put(data)
		return nil, err
	}
	return data, nil
}

// isEnd reports whether err is a clean end of input, which only io.EOF itself is.
func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a wrapped one is some other failure
}

// admitted returns how many bytes limit allows, leaving room to count one more.
func admitted(limit int64) int {
	return int(min(uint64(cmp.Or(limit, DefaultLimit)), math.MaxInt-1)) // a negative limit wraps round to none
}

// expected returns how many bytes a hint promises within the limit, or 0.
func expected(sizeHint int64, allowed int) int {
	return int(min(max(sizeHint, 0), int64(allowed)))
}

// heldBy returns the unread length of a reader such as bytes.Reader, or 0.
func heldBy(r io.Reader) int {
	if holder, ok := r.(interface{ Len() int }); ok {
		return max(holder.Len(), 0)
	}
	return 0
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

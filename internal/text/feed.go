package text

import (
	"io"
	"math"

	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/wire"
)

// A Feed is a [wire.Source] that reads from an [Input]. The Scanner asks for more
// in the middle of a value and then goes on, so nothing is scanned twice.
type Feed struct {
	Input

	// Err is why the Scanner was given no more: the reader's error, io.EOF, or
	// limit.ErrTooLarge. It is nil as long as the Scanner has had all it asked for.
	Err error

	limit int // if not zero, the offset in Data that the current value must not pass
}

// Refill is for the Scanner, whose Data must be f's.
func (f *Feed) Refill([]byte) []byte {
	switch {
	case f.Err != nil:
	case f.PastLimit(len(f.Data)):
		f.Err = limit.ErrTooLarge
	default:
		f.Err = f.Fill()
	}
	return f.Data
}

// Clear is [Input.Clear] for all of f.
func (f *Feed) Clear() {
	f.Input.Clear()
	f.Err, f.limit = nil, 0
}

// Allow limits what starts at an offset in Data to so many bytes.
func (f *Feed) Allow(offset, size int) {
	f.limit = offset + min(size, math.MaxInt-offset)
}

// PastLimit reports whether text that ends at an offset in Data is longer than is allowed.
func (f *Feed) PastLimit(end int) bool { return f.limit != 0 && end > f.limit }

// CanEnd reports whether a value that ends at an offset counts as whole. A number
// does not if the reader failed right after it.
func (f *Feed) CanEnd(end int) bool { return !f.Broken() && !f.PastLimit(end) }

// AtEOF reports whether the Scanner has come to the end of the input.
func (f *Feed) AtEOF() bool { return f.Err == io.EOF } //nolint:errorlint // a Reader ends with io.EOF itself

// Broken reports whether the input has stopped for another reason than its end.
func (f *Feed) Broken() bool { return f.Err != nil && !f.AtEOF() }

// HitLimit reports whether it was the limit that stopped the input.
func (f *Feed) HitLimit() bool {
	return f.Err == limit.ErrTooLarge && f.PastLimit(len(f.Data)) //nolint:errorlint // the reader may wrap one of its own
}

// DiscardScanned drops the first n bytes of Data, for s as well. Cursors stay
// good. Offsets, that of the limit too, do not.
func (f *Feed) DiscardScanned(s *wire.Scanner, n int) {
	s.Discard(n)
	f.Data = s.Data
	f.Dropped += int64(n)
}

// Package explain words a decoding error for whoever sent the JSON, and says
// where it lies. It works from the error record, and decodes nothing. Nothing
// here runs unless there has been an error.
package explain

import (
	"errors"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/wire"
)

// A Finding is an error in plain words, with its place in some input.
type Finding struct {
	Offset  int // of the value, key or byte at fault
	Pointer string
	Message string
}

// Unplaced is the message for an error that the input is not to blame for, whose text is not for the sender.
const Unplaced = "the input could not be decoded"

// Search finds the record of an error that came from decoding data, as one
// document or value by value. It returns that with offsets in data, and the
// offset of the top-level value that it is about.
func Search(err error, data []byte) (r failure.Record, start int, ok bool) {
	if r, start, ok = searchNotes(err, data); ok {
		return r, start, true
	}
	if r, start, ok = searchV2(err, data); ok {
		return r, start, true
	}
	if isSyntax(err) {
		return searchSyntax(err, data)
	}
	if r, start, ok = searchForeign(err, data); ok {
		return r, start, true
	}
	return searchInnerNotes(err, data)
}

// SearchTooDeep is Search for an error that says data nests deeper than limit.
// A stream stops there, so its note cannot tell which value it is about.
func SearchTooDeep(data []byte, limit int) (r failure.Record, start int, ok bool) {
	s := wire.Borrow(data)
	defer s.Return()
	s.Depth = limit
	r, start, _ = firstFailure(s, s.SkipSpace(0))
	r.Limit = limit
	return r, start, r.Kind == failure.TooDeep
}

// firstFailure skips top-level values from cursor i on. It returns the first failure, and the offset of its value.
func firstFailure(s *wire.Scanner, i int) (r failure.Record, start int, ok bool) {
	for ; s.Left(i) > 0; i = s.SkipSpace(i) {
		start = s.Offset(i)
		i = s.Skip(i)
		if i == wire.Failed {
			return s.Failure, start, true
		}
	}
	return r, 0, false
}

// eachValue calls f with the bounds of each top-level value of data, until it
// returns true. A malformed one reaches to the end.
func eachValue(data []byte, f func(start, end int) bool) bool {
	s := wire.Borrow(data)
	defer s.Return()
	for i := s.SkipSpace(0); s.Left(i) > 0; i = s.SkipSpace(i) {
		start := s.Offset(i)
		i = s.Skip(i)
		if i == wire.Failed {
			return f(start, len(data))
		}
		if f(start, s.Offset(i)) {
			return true
		}
	}
	return false
}

// walkErrors calls f for err and all that it wraps, the outermost first, until f returns true.
func walkErrors(err error, f func(error) bool) bool {
	if err == nil {
		return false
	}
	if f(err) {
		return true
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			if walkErrors(inner, f) {
				return true
			}
		}
	}
	return walkErrors(errors.Unwrap(err), f)
}

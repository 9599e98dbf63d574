package explain

import (
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/wire"
)

// searchNotes looks for a note that the engine has made on err, or on an error
// that it wraps, about all of data or one of its top-level values.
func searchNotes(err error, data []byte) (r failure.Record, start int, ok bool) {
	r, ok = matchNotes(err, data, func(isAbout func(from, to int) bool) bool {
		try := func(from, to int) bool {
			start = from
			return isAbout(from, to)
		}
		return try(len(data)-len(trimStart(data)), len(data)) || eachValue(data, try)
	})
	return r, start, ok
}

// searchInnerNotes is searchNotes for the values within arrays and objects, which a Decoder reads after Token.
func searchInnerNotes(err error, data []byte) (r failure.Record, start int, ok bool) {
	r, ok = matchNotes(err, data, func(isAbout func(from, to int) bool) bool {
		return eachValue(data, func(from, to int) bool {
			start = from
			return eachInnerValue(data[:to], from, isAbout)
		})
	})
	// The places of missing fields count from a top-level value.
	return r, start, ok && r.Kind != failure.MissingField
}

// matchNotes returns the record in a note on err, or on an error that it wraps. search offers
// isAbout the bounds of values in data, and reports whether it has accepted one.
func matchNotes(err error, data []byte, search func(isAbout func(from, to int) bool) bool) (r failure.Record, ok bool) {
	ok = walkErrors(err, func(noted error) bool {
		notes, hasNotes := failure.NotesOn(noted)
		return hasNotes && search(func(from, to int) (found bool) {
			r, found = notes.About(data[from:to])
			r.Offset += from
			r.Cause = noted
			return found
		})
	})
	return r, ok
}

// eachInnerValue calls f with the bounds of each value in data from an offset on, at
// any depth, until it returns true. An array or object comes after its contents.
func eachInnerValue(data []byte, offset int, f func(start, end int) bool) bool {
	s := wire.Borrow(data[offset:])
	defer s.Return()
	var open []int // where the open arrays and objects start
	for i := s.SkipSpace(0); s.Left(i) > 0; {
		start := s.Offset(i)
		switch c := s.At(i); {
		case c == ',' || c == ':':
			i = s.SkipSpace(i + 1)
			continue
		case c == '[' || c == '{':
			open = append(open, start)
			i = s.SkipSpace(i + 1)
			continue
		case (c == ']' || c == '}') && len(open) > 0:
			start, open = open[len(open)-1], open[:len(open)-1]
			i++
		default:
			i = s.Skip(i)
		}
		if i == wire.Failed {
			return false
		}
		end := s.Offset(i)
		i = s.SkipSpace(i)
		isKey := s.At(i) == ':'
		if !isKey && f(offset+start, offset+end) {
			return true
		}
	}
	return false
}

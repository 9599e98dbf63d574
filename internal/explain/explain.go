// Package explain words a decoding error for whoever sent the JSON, and says
// where it lies. It works from the error record, and decodes nothing. Nothing
// here runs unless there has been an error.
package explain

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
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
	if isSyntax(err) {
		return searchSyntax(err, data)
	}
	return searchForeign(err, data)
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

// searchNotes looks for a note that the engine has made on err, or on an error that it wraps.
func searchNotes(err error, data []byte) (r failure.Record, start int, ok bool) {
	walkErrors(err, func(noted error) bool {
		notes := failure.Notes(noted)
		isAbout := func(from, to int) bool {
			for n := range notes {
				if notes[n].IsAbout(data[from:to]) {
					r, start = notes[n].Record, from
					r.Offset += from
					r.Cause = noted
					return true
				}
			}
			return false
		}
		ok = len(notes) > 0 && (isAbout(len(data)-len(trimStart(data)), len(data)) || eachValue(data, isAbout))
		return ok
	})
	return r, start, ok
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

// searchForeign places the errors that have no note, such as those of encoding/json itself.
func searchForeign(err error, data []byte) (r failure.Record, start int, ok bool) {
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	// encoding/json has no type for this error, so the name is only in its text.
	quotedName, isUnknown := strings.CutPrefix(innermost(err).Error(), failure.UnknownFieldText)
	name, _ := strconv.Unquote(quotedName)

	ok = (isMismatch || isUnknown) && eachValue(data, func(from, to int) (found bool) {
		if isMismatch {
			// Unmarshal counts the space before its value, and a Decoder may.
			r, found = placeMismatch(mismatch, data[from:to], from-len(trimEnd(data[:from])))
		} else {
			r, found = placeKey(name, data[from:to])
		}
		r.Offset += from
		start = from
		return found
	})
	return r, start, ok
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// placeKey returns the record for the first key in value that has a name.
func placeKey(name string, value []byte) (r failure.Record, ok bool) {
	for span, position := range text.Values(value) {
		if position.Innermost() == '{' && string(position.Key()) == name {
			closingQuote := bytes.LastIndexByte(value[:span.Start], '"')
			return failure.Record{Kind: failure.UnknownField, Name: name, Offset: wire.StringStart(value, closingQuote)}, true
		}
	}
	return r, false
}

package explain

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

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

// placeMismatch returns the record for err, which arose in the JSON value data.
// Its Offset counts from some array or object in data, since methods that call
// Unmarshal pass errors on as they are; or from so many bytes before data.
func placeMismatch(err *json.UnmarshalTypeError, data []byte, before int) (r failure.Record, found bool) {
	r = failure.Record{Kind: failure.Mismatch, Type: err.Type, Cause: err}
	kind, detail, _ := strings.Cut(err.Value, " ")
	want := expected(err.Type, false)

	var open []int // where the open arrays and objects start
	// Some dialects leave indexes and the keys of maps out of Field, so any step of
	// a path may be its last. inField says of each open value whether one so far may.
	inField := []bool{err.Field == ""}
	for span, position := range text.Values(data) {
		depth := position.Depth()
		open = open[:depth]
		inField = append(inField[:depth+1], inField[depth] || endsField(position, err.Field))
		first := data[span.Start]
		from := span.End - int(err.Offset)
		if behavior.TypeErrorAtStart {
			from = span.Start - int(err.Offset)
		}
		quotedNumber := first == '"' && kind == "number"
		counted := from == 0 || from == -before || isOneOf(from, open) || from == span.Start && err.Field == ""
		if counted && (isOfKind(first, kind) || quotedNumber) && inField[depth+1] {
			r.Offset = span.Start
			r.Quoted = quotedNumber || kind == "number" && detail == "" && isNumeric(want) || kind == "bool" && want == boolean
			return r, true
		}
		if first == '[' || first == '{' {
			open = append(open, span.Start)
		}
	}
	return r, false
}

func isOneOf(offset int, sorted []int) bool {
	_, found := slices.BinarySearch(sorted, offset)
	return found
}

// firstBytes holds the bytes that start each kind of value, by an UnmarshalTypeError's name for it.
var firstBytes = map[string]string{"array": "[", "object": "{", "string": `"`, "number": "-0123456789", "bool": "tf", "null": "n"}

func isOfKind(first byte, kind string) bool { return strings.IndexByte(firstBytes[kind], first) >= 0 }

// endsField reports whether an error's Field ends in the key or index at position.
func endsField(position *text.Tracker, field string) bool {
	step, ok := position.Step()
	return ok && strings.EqualFold(field[max(len(field)-len(step), 0):], step)
}

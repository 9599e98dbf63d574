package explain

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

// unknownField starts the text of an error that has no type of its own.
const unknownField = "json: unknown field "

// Describe explains an error that the engine gave for data, and placed at an offset.
func Describe(err error, data []byte, at int) Finding {
	if isSyntax(err) && !wire.Valid(data) {
		found := syntax(compat.SyntaxError(data), data)
		if errors.As(err, new(*layout.FormatError)) {
			found.Pointer, found.Message = "", message(err)
		}
		return found
	}
	if _, ok := errors.AsType[*json.InvalidUnmarshalError](err); ok {
		return unplaced
	}
	at = min(at, len(data))
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return describeMismatch(mismatch, data, at)
	}
	path := text.PathAt(data, at)
	if missing, ok := errors.AsType[*decode.MissingError](err); ok {
		path = append(path, missing.Name)
	} else if errors.Is(err, limit.ErrTooLarge) {
		path = nil
	}
	return Finding{at, path.Pointer(), message(err)}
}

// message words any error but one of syntax or of type.
func message(err error) string {
	text := err.Error()
	// What a method has added to an error of the standard library stays.
	reword := func(cause error, words string) string { return strings.Replace(text, cause.Error(), words, 1) }
	if missing, ok := errors.AsType[*decode.MissingError](err); ok {
		return "the required field " + quote(missing.Name) + " is missing"
	}
	if format, ok := errors.AsType[*layout.FormatError](err); ok {
		return reword(format, "expected "+format.Want)
	}
	if parse, ok := errors.AsType[*time.ParseError](err); ok {
		return reword(parse, "expected "+layout.TimeLike(parse.Layout))
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		return reword(number, quote(number.Num)+": "+number.Err.Error())
	}
	if corrupt, ok := errors.AsType[base64.CorruptInputError](err); ok {
		return reword(corrupt, "expected a string in base64")
	}
	switch {
	case errors.Is(err, limit.ErrTooLarge), errors.Is(err, failure.ErrTooDeep):
		return "the " + strings.TrimPrefix(text, "json: ")
	case errors.Is(err, failure.ErrInvalidUTF8):
		return "the string is not valid Unicode"
	case errors.Is(err, failure.ErrDuplicateKey):
		return "the key " + quotedAfter(text, failure.ErrDuplicateKey.Error()+" ") + " appears more than once"
	case strings.Contains(text, unknownField):
		return "unknown field " + quotedAfter(text, unknownField)
	case strings.HasPrefix(text, "Time.Unmarshal"):
		return "expected " + layout.TimeLike(time.RFC3339)
	case strings.HasPrefix(text, "math/big: "), strings.HasPrefix(text, "json: invalid number literal"):
		return "expected a number"
	case strings.HasPrefix(text, "json: invalid use of ,string"):
		return "expected a string that holds the value"
	case strings.HasPrefix(text, "json: "), strings.Contains(text, "json: cannot unmarshal"), isSyntax(err):
		return invalid
	}
	return text
}

// invalid stands in for words that would only make sense to the Go programmer.
const invalid = "the value is not valid"

// quotedAfter returns the key that follows some words in the text of an error.
func quotedAfter(text, words string) string {
	_, text, _ = strings.Cut(text, words)
	text, _ = strconv.QuotedPrefix(text)
	text, _ = strconv.Unquote(text)
	return quote(text)
}

func quote(s string) string { return strconv.Quote(shorten(s)) }

// shorten bounds a part of the input, which may be of any length.
func shorten(s string) string {
	if short := fmt.Sprintf("%.64s", s); len(short) < len(s) {
		return short + "…"
	}
	return s
}

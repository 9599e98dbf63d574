package explain

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/wire"
)

// unknownField starts the text of an error that has no type of its own.
const unknownField = "json: unknown field "

// Describe explains an error that the engine gave for data, and placed at an offset.
func Describe(err error, data []byte, at int) Finding {
	if isSyntax(err) && !wire.Valid(data) {
		found := Syntax(data)
		if errors.As(err, new(*layout.FormatError)) {
			found.Pointer, found.Message = "", message(err)
		}
		return found
	}
	if _, ok := errors.AsType[*json.InvalidUnmarshalError](err); ok {
		return Unplaced()
	}
	at = min(at, len(data))
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return describeMismatch(mismatch, data, at)
	}
	path := wire.Path(data, at)
	if missing, ok := errors.AsType[*decode.MissingError](err); ok {
		path = append(path, missing.Name)
	} else if errors.Is(err, wire.ErrTooLarge) {
		path = nil
	}
	return Finding{at, wire.Pointer(path), message(err)}
}

// Syntax explains why data is not one JSON value.
func Syntax(data []byte) Finding {
	err, ok := errors.AsType[*json.SyntaxError](compat.SyntaxError(data))
	if !ok {
		return Unplaced()
	}
	at, text := min(max(int(err.Offset)-1, 0), len(data)), err.Error()
	for start := max(at-utf8.UTFMax+1, 0); start < at; start++ { // Go 1.27 points at a character's last byte
		if _, size := utf8.DecodeRune(data[start:]); start+size > at || !utf8.FullRune(data[start:]) {
			at = start
		}
	}
	switch before := bytes.TrimRight(data[:at], blanks); {
	case len(bytes.TrimLeft(data, blanks)) == 0:
		at, text = len(data), "expected a JSON value, found nothing"
	case compat.Unfinished(err, data):
		at, text = len(data), "the input ends before the JSON value does"
	case bytes.HasPrefix(data, []byte("\ufeff")):
		at, text = 0, "the input starts with a byte-order mark, which JSON does not allow"
	case bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")):
		at, text = 0, "the input is UTF-16, and JSON must be UTF-8"
	case strings.Contains(text, "exceeded max depth"):
		text = "arrays and objects nest too deeply"
	case strings.Contains(text, " escape"):
		at, text = badEscape(data), "invalid escape sequence in a string"
	case strings.Contains(text, "after top-level value"):
		text = "there is more after the JSON value"
	case bytes.HasSuffix(before, []byte(",")) && at < len(data) && (data[at] == ']' || data[at] == '}'):
		at, text = len(before)-1, fmt.Sprintf("a comma may not come before %q", data[at])
	}
	return Finding{at, wire.Pointer(wire.Path(data, at)), text}
}

// badEscape returns the offset of the first backslash that starts no valid escape.
func badEscape(data []byte) (at int) {
	for ; at+1 < len(data); at++ {
		if data[at] != '\\' {
			continue
		}
		_, err := strconv.ParseUint(string(data[at+2:min(at+6, len(data))]), 16, 16)
		if c := data[at+1]; strings.IndexByte(`"\/bfnrt`, c) < 0 && (c != 'u' || err != nil) {
			break
		}
		at++
	}
	return at
}

const blanks = " \t\r\n"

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
	case errors.Is(err, wire.ErrTooLarge), errors.Is(err, decode.ErrTooDeep):
		return "the " + strings.TrimPrefix(text, "json: ")
	case errors.Is(err, decode.ErrInvalidUTF8):
		return "the string is not valid Unicode"
	case errors.Is(err, decode.ErrDuplicateKey):
		return "the key " + quotedAfter(text, decode.ErrDuplicateKey.Error()+" ") + " appears more than once"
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

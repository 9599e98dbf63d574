package explain

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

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
		return Syntax(data)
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
	return Finding{at, wire.Pointer(path), message(err, path)}
}

// Syntax explains why data is not one JSON value.
func Syntax(data []byte) Finding {
	err, ok := errors.AsType[*json.SyntaxError](compat.SyntaxError(data))
	if !ok {
		return Unplaced()
	}
	at, text := min(max(int(err.Offset)-1, 0), len(data)), err.Error()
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
	case strings.Contains(text, "after top-level value"):
		text = "there is more after the JSON value"
	case bytes.HasSuffix(before, []byte(",")) && at < len(data) && (data[at] == ']' || data[at] == '}'):
		at, text = len(before)-1, fmt.Sprintf("a comma may not come before %q", data[at])
	}
	return Finding{at, wire.Pointer(wire.Path(data, at)), text}
}

const blanks = " \t\r\n"

// message words any error but one of syntax or of type, for the value or key at path.
func message(err error, path []string) string {
	text := err.Error()
	if missing, ok := errors.AsType[*decode.MissingError](err); ok {
		return "the required field " + quote(missing.Name) + " is missing"
	}
	if format, ok := errors.AsType[*layout.FormatError](err); ok {
		return "expected " + format.Want
	}
	if parse, ok := errors.AsType[*time.ParseError](err); ok {
		return "expected " + layout.TimeLike(parse.Layout)
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		return quote(number.Num) + ": " + number.Err.Error()
	}
	if _, ok := errors.AsType[base64.CorruptInputError](err); ok {
		return "expected a string in base64"
	}
	switch {
	case errors.Is(err, wire.ErrTooLarge), errors.Is(err, decode.ErrTooDeep):
		return "the " + strings.TrimPrefix(text, "json: ")
	case errors.Is(err, decode.ErrInvalidUTF8):
		return "the string is not valid Unicode"
	case errors.Is(err, decode.ErrDuplicateKey) && len(path) > 0:
		return "the key " + quote(path[len(path)-1]) + " appears more than once"
	case strings.HasPrefix(text, unknownField):
		name, _ := strconv.Unquote(text[len(unknownField):])
		return "unknown field " + quote(name)
	case strings.HasPrefix(text, "Time.Unmarshal"):
		return "expected " + layout.TimeLike(time.RFC3339)
	case strings.HasPrefix(text, "math/big: "), strings.HasPrefix(text, "json: invalid number literal"):
		return "expected a number"
	case strings.HasPrefix(text, "json: invalid use of ,string"):
		return "expected a string that holds the value"
	case strings.HasPrefix(text, "json: "), isSyntax(err):
		return invalid
	}
	return text
}

// invalid stands in for words that would only make sense to the Go programmer.
const invalid = "the value is not valid"

// quote quotes part of the input, which may be of any length.
func quote(s string) string {
	const most = 64
	if short := fmt.Sprintf("%.*s", most, s); len(short) < len(s) {
		s = short + "…"
	}
	return strconv.Quote(s)
}

// describeMismatch explains a value, at an offset or within the one there, that does not fit its type.
func describeMismatch(err *json.UnmarshalTypeError, data []byte, at int) Finding {
	if err.Type == nil {
		return Finding{at, wire.Pointer(wire.Path(data, at)), invalid}
	}
	kind, detail, _ := strings.Cut(err.Value, " ")
	found, want := "a "+kind, expected(err.Type, detail != "")
	switch kind {
	case "array", "object":
		found = "an " + kind
	case "bool":
		found = "a boolean"
	case "null":
		found = kind
	}
	text := "expected " + want + ", found " + found
	if want == "" {
		text = invalid
	} else if detail != "" || want == found || strings.HasPrefix(want, found+" ") {
		text = "expected " + want
	}
	return Finding{at, wire.Pointer(wire.Path(data, at)), text}
}

// expected says what JSON a type takes, if it can, with the range of a number if asked to.
func expected(t reflect.Type, ranged bool) string {
	for range 8 { // a pointer type can point to itself
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
	}
	switch k := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return layout.TimeLike(time.RFC3339)
	case t == reflect.TypeFor[json.Number]():
		return "a number"
	case k == reflect.String, layout.Unmarshals(t) == compat.Text:
		return "a string"
	case k == reflect.Bool:
		return "true or false"
	case k >= reflect.Int && k <= reflect.Uintptr && !ranged:
		return "an integer"
	case k >= reflect.Int && k <= reflect.Int64:
		return fmt.Sprintf("an integer from %d to %d", int64(-1)<<(t.Bits()-1), uint64(1)<<(t.Bits()-1)-1)
	case k >= reflect.Uint && k <= reflect.Uintptr:
		return fmt.Sprintf("an integer from 0 to %d", uint64(1)<<t.Bits()-1)
	case k == reflect.Float32 && ranged:
		return "a number from -3.4e38 to 3.4e38"
	case k == reflect.Float64 && ranged:
		return "a number from -1.7e308 to 1.7e308"
	case k == reflect.Float32, k == reflect.Float64:
		return "a number"
	case k == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "a string in base64"
	case k == reflect.Slice, k == reflect.Array:
		return "an array"
	case k == reflect.Map, k == reflect.Struct:
		return "an object"
	}
	return ""
}

package explain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/text/jsonptr"
	"github.com/briskgo/brisk/internal/wire"
)

// describeMismatch explains a value, at an offset or within the one there, that does not fit its type.
func describeMismatch(err *json.UnmarshalTypeError, data []byte, at int) Finding {
	kind, _, _ := strings.Cut(err.Value, " ")
	_, firstBytes := about(kind)
	// The engine's own error has the offset of an array or object, or of its second byte.
	if past := int(err.Offset) - at; startsWith(data[at:], "[", "{") && (past != 0 && past != 1 || string(data[at]) != firstBytes) {
		at += within(err, firstBytes, data[at:])
	}
	return Finding{at, text.PointerAt(data, at), mismatch(err, data[at:])}
}

// mismatch words the error for the value or key that rest starts with.
func mismatch(err *json.UnmarshalTypeError, rest []byte) string {
	kind, text, _ := strings.Cut(err.Value, " ")
	whole := text != "" && strings.Trim(text, "-0123456789") == ""
	want := expected(err.Type, false)
	found, _ := about(kind)
	ranged := expected(err.Type, whole || want == "a number" && wire.IsNumber([]byte(text)))
	quoted := len(rest) > 0 && rest[0] == '"'
	switch {
	case want == "" || found == "":
		return invalid
	case quoted && isKey(rest):
		return "expected a key that is " + ranged
	case quoted && kind == "number", kind == "number" && text == "" && isNumeric(want), kind == "bool" && want == boolean,
		kind == "string" && text != "" && want == boolean:
		return "expected a string that holds " + ranged // the field has the "string" option
	case kind == "number" && text != "" && ranged == want:
		return "expected " + want + ", found " + shorten(text)
	case text != "", strings.HasPrefix(want, found+" "):
		return "expected " + ranged
	case want == found:
		return invalid
	}
	return "expected " + want + ", found " + found
}

const boolean = "true or false"

func isNumeric(want string) bool { return want == "an integer" || want == "a number" }

// about describes a kind of value, as an UnmarshalTypeError names it.
func about(kind string) (name, firstBytes string) {
	switch kind {
	case "array":
		return "an array", "["
	case "object":
		return "an object", "{"
	case "string":
		return "a string", `"`
	case "number":
		return "a number", "-0123456789"
	case "bool":
		return "a boolean", "tf"
	case "null":
		return "null", "n"
	}
	return "", ""
}

func isKey(rest []byte) bool {
	_, end, _ := jsonptr.Find(rest, "", 0)
	return startsWith(bytes.TrimLeft(rest[end:], blanks), ":")
}

// within returns where in the array or object that data starts with err arose,
// at a value that starts with one of firstBytes, or 0. An UnmarshalJSON method
// that calls Unmarshal passes on an error whose Offset counts from its own
// value, which is this one or lies in it.
func within(err *json.UnmarshalTypeError, firstBytes string, data []byte) int {
	s := wire.Borrow(data)
	defer s.Return()
	search := search{Scanner: s, err: err, firstBytes: firstBytes}
	search.value(0, err.Field == "")
	return search.found
}

type search struct {
	*wire.Scanner
	err        *json.UnmarshalTypeError
	firstBytes string
	open       []int // where the open arrays and objects start
	found      int
}

// value looks through the value at i, and fails once it has found the place.
// named tells whether a step on the way to it is the last in the error's Field.
func (s *search) value(i int, named bool) int {
	if i == wire.Failed {
		return i
	}
	start, c := s.Offset(i), s.At(i)
	isContainer, next := c == '[' || c == '{', i+1
	if !isContainer {
		next = s.Skip(i)
	}
	if next != wire.Failed && named && strings.IndexByte(s.firstBytes, c) >= 0 {
		if _, ok := slices.BinarySearch(s.open, s.Offset(next)-int(s.err.Offset)); ok {
			s.found = start
			return wire.Failed
		}
	}
	if !isContainer {
		return next
	}

	s.open = append(s.open, start)
	i, more := s.Open(i, c+2)
	for n := 0; more; n++ {
		step := strconv.Itoa(n)
		if c == '{' {
			key, end := s.String(i)
			step = string(key)
			i = s.Colon(end)
		}
		field := s.err.Field
		i, more = s.Next(s.value(i, named || strings.EqualFold(field[max(len(field)-len(step), 0):], step)), c+2)
	}
	s.open = s.open[:len(s.open)-1]
	return i
}

// expected says what JSON a type takes, if it can, with the range of a number if asked to.
func expected(t reflect.Type, ranged bool) string {
	if t == nil {
		return ""
	}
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
		return boolean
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

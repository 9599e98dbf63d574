package explain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// mismatch words a record for the value or key that rest starts with, which does not fit its Type.
func mismatch(r failure.Record, rest []byte) string {
	want := expected(r.Type, false)
	if want == "" || len(rest) == 0 {
		return invalid
	}
	found, token, isKey := describeValue(rest)

	// A number that has the right form can only be out of range.
	number := bytes.Trim(token, `"`)
	wellFormed := wire.IsNumber(number) && (want == "a number" || !bytes.ContainsAny(number, ".eE"))
	ranged := expected(r.Type, wellFormed)
	switch {
	case isKey:
		return "expected a key that is " + ranged
	case r.Quoted && (isNumeric(want) || want == boolean || want == "a string"):
		return "expected a string that holds " + expected(r.Type, wellFormed && found == "a string")
	case found == "a number" && isNumeric(want) && ranged != want:
		return "expected " + ranged
	case found == "a number" && isNumeric(want):
		return "expected " + want + ", found " + shorten(string(token))
	case want == found:
		return invalid
	case found == "a string" && (strings.HasPrefix(want, "a string ") || hasStandardMethod(r.Type)):
		return "expected " + want
	}
	return "expected " + want + ", found " + found
}

const boolean = "true or false"

func isNumeric(want string) bool { return want == "an integer" || want == "a number" }

// hasStandardMethod reports whether t is a type of the standard library whose errors speak of Go.
func hasStandardMethod(t reflect.Type) bool {
	return t == reflect.TypeFor[time.Time]() || t == reflect.TypeFor[json.Number]() || t != nil && t.PkgPath() == "math/big"
}

// describeValue names the kind of the value that rest starts with. Unless that
// is an array or object it returns its text too, and whether it is a key.
func describeValue(rest []byte) (kind string, token []byte, isKey bool) {
	switch rest[0] {
	case '[':
		return "an array", nil, false
	case '{':
		return "an object", nil, false
	case '"':
		kind = "a string"
	case 't', 'f':
		kind = "a boolean"
	case 'n':
		kind = "null"
	default:
		kind = "a number"
	}
	s := wire.Borrow(rest)
	defer s.Return()
	token, i := s.Raw(0)
	return kind, token, s.At(s.SkipSpace(i)) == ':'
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
	case t == reflect.TypeFor[json.Number](), t.PkgPath() == "math/big":
		return "a number"
	case k == reflect.String, layout.Unmarshals(t) == method.Text:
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

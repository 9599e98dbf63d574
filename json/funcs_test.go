package json_test

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

// inQuotes returns options that write a T as a string of its own making.
func inQuotes[T any](format func(T) string, parse func(string) (T, error)) []json.Option {
	return []json.Option{
		json.EncodeFunc(func(dst []byte, v T) ([]byte, error) { return json.Append(dst, format(v)) }),
		json.DecodeFunc(func(data []byte) (v T, err error) {
			var s string
			if err := json.Unmarshal(data, &s); err != nil {
				return v, err
			}
			return parse(s)
		}),
	}
}

func checkFuncs[T any](t *testing.T, c *json.Codec, v T, text string) {
	t.Helper()
	checkBothWays(t, c, v, text)
	checkBothWays(t, c, struct{ A, B T }{v, v}, `{"A":`+text+`,"B":`+text+`}`)
	checkBothWays(t, c, []T{v, v}, "["+text+","+text+"]")
	checkBothWays(t, c, [1]*T{&v}, "["+text+"]")
	checkBothWays(t, c, map[string]T{"k": v}, `{"k":`+text+`}`)
	checkBothWays(t, c, json.Some(v), text)
	checkEncoding(t, c, []any{v, map[string]any{"k": v}, struct{ A any }{v}}, "["+text+`,{"k":`+text+`},{"A":`+text+`}]`)
}

func TestFuncsForTypesOfOthers(t *testing.T) {
	urls := json.New(inQuotes((*url.URL).String, url.Parse)...)
	checkFuncs(t, urls, &url.URL{Scheme: "https", Host: "example.com"}, `"https://example.com"`)
	checkBothWays(t, urls, []*url.URL{nil}, "[null]")
	checkRefusal[[]*url.URL](t, urls, `[":"]`, nil)

	checkFuncs(t, json.New(inQuotes(strconv.Itoa, strconv.Atoi)...), 7, `"7"`)
	checkFuncs(t, json.New(inQuotes(strconv.FormatBool, strconv.ParseBool)...), true, `"true"`)
	checkFuncs(t, json.New(inQuotes(func(f float64) string { return fmt.Sprint(f) }, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })...), 0.5, `"0.5"`)
	checkFuncs(t, json.New(inQuotes(strings.ToUpper, func(s string) (string, error) { return strings.ToLower(s), nil })...), "a", `"A"`)
	checkFuncs(t, json.New(inQuotes(func(b []byte) string { return string(b) }, func(s string) ([]byte, error) { return []byte(s), nil })...), []byte("a"), `"a"`)
	checkFuncs(t, json.New(inQuotes(func(c colour) string { return "own" }, func(string) (colour, error) { return "x", nil })...), colour("x"), `"own"`)
	checkFuncs(t, json.New(inQuotes(func(json.Optional[int]) string { return "own" }, func(string) (json.Optional[int], error) { return json.Some(1), nil })...), json.Some(1), `"own"`)

	for _, output := range []string{"", "{", "1 2"} {
		c := json.New(json.EncodeFunc(func(dst []byte, _ entry) ([]byte, error) { return append(dst, output...), nil }))
		if data, err := c.Marshal([]entry{{}}); err == nil {
			t.Errorf("%q is written as %s", output, data)
		}
	}
	c := json.New(json.EncodeFunc(func([]byte, entry) ([]byte, error) { return nil, errColour }))
	if _, err := c.Marshal(entry{}); !errors.Is(err, errColour) {
		t.Errorf("got %v", err)
	}
}

func TestFuncsAndInterfaces(t *testing.T) {
	c := json.New(
		json.EncodeFunc(func(b []byte, _ map[string]any) ([]byte, error) { return append(b, `"map"`...), nil }),
		json.EncodeFunc(func(b []byte, _ []any) ([]byte, error) { return append(b, `"list"`...), nil }),
		json.EncodeFunc(func(b []byte, err error) ([]byte, error) { return json.Append(b, err.Error()) }),
		json.DecodeFunc(func([]byte) (map[string]any, error) { return nil, io.EOF }),
		json.DecodeFunc(func([]byte) ([]any, error) { return nil, io.EOF }),
	)
	got, err := c.Marshal(struct {
		A, B any
		C, D error
	}{map[string]any{"a": 1}, []any{1}, io.EOF, nil})
	if want := `{"A":"map","B":"list","C":"EOF","D":null}`; string(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	var v any
	if err := c.Unmarshal([]byte(`{"a":[1]}`), &v); err != nil || fmt.Sprint(v) != "map[a:[1]]" {
		t.Errorf("got %v, %v", v, err)
	}
}

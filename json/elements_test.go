package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

func TestElements(t *testing.T) {
	for _, c := range []struct {
		input, pointer string
		want           []string
	}{
		{`[{"n":1,"s":"a"},{"n":2}]`, "", []string{"{1 a}", "{2 }"}},
		{"\ufeff [\r\n {\"n\":1} ,\r\n null ]\r\n", "", []string{"{1 }", "{0 }"}},
		{`{"x":[{"a/b":[{"n":7}]}],"y":[0,{"z":"]","a/b":[{"n":1}],"a":[{}]}],"z":{}}`, "/y/1/a~1b", []string{"{1 }"}},
		{`{"a":[ ]}`, "/a", nil},
		{`{"a":null}`, "/a", nil},
		{"{\"a\":[{\"s\":\"é\"},\n {\"n\":[]},{\"n\":3},4]}", "/a", []string{
			"{0 é}", `line 2, column 7, at "/a/1/n": expected an integer, found an array`, "{3 }", `line 2, column 19, at "/a/3": expected an object`,
		}},
		{`{"a":{}}`, "/b", []string{`json: no value at "/b"`}},
		{`{"a":1}`, "/a/b", []string{`json: no value at "/a/b"`}},
		{`[]`, "a", []string{"json: invalid JSON Pointer"}},
		{`{"a":{"b":[]}}`, "/a", []string{`line 1, column 6, at "/a": expected an array, found an object`}},
		{`"text"`, "", []string{`line 1, column 1: expected an array, found a string`}},
		{``, "", []string{"line 1, column 1: expected a JSON value, found nothing"}},
		{`[{},{"n":x},{}]`, "", []string{"{0 }", `line 1, column 10, at "/1/n": invalid character 'x'`}},
		{"{\"a\":[\x00\x00\x00\x00", "/a", []string{`line 1, column 7, at "/a/0": invalid character`}},
		{`[{} {}]`, "", []string{"{0 }", `line 1, column 5, at "/0": invalid character '{'`}},
		{`[{},]`, "", []string{"{0 }", `line 1, column 4, at "/1": a comma may not come before ']'`}},
		{`[{}][{}]`, "", []string{"{0 }", "line 1, column 5: there is more"}},
		{`{"a":[{}],"b":[1,2`, "/a", []string{"{0 }", `line 1, column 19, at "/b/1": the input ends`}},
		{`{"b":{"c":01},"a":[{}]}`, "/a", []string{`line 1, column 12, at "/b/c": invalid character '1'`}},
	} {
		checkOutcomes(t, c.input, elementsAt[entry](nil, c.pointer), c.want...)
	}
	checkOutcomes(t, `{"a":[1],"a":[2]}`, elementsAt[int](nil, "/a"), "1", `line 1, column 14, at "/a": the key "a" appears`)
	for _, input := range []string{`{"a":[[[1]]]}`, `{"b":[[[1]]]}`} {
		checkOutcomes(t, input, elementsAt[any](json.New(json.MaxDepth(3)), "/a"), "line 1, column 8, at")
	}
}

// lenient reads the records that encoding/json reads.
var lenient = json.New(json.AllowInvalidUTF8())

// checkElements compares Elements with Get and encoding/json.
func checkElements(t *testing.T, data []byte, pointer string, r io.Reader) {
	t.Helper()
	var got, want []std.RawMessage
	var err error
	for v, failure := range json.For[std.RawMessage](lenient).Elements(r, pointer) {
		if err != nil {
			t.Fatalf("%q at %q: went on after %v", data, pointer, err)
		} else if err = failure; err == nil {
			got = append(got, v)
		}
	}
	if errors.Is(err, json.ErrDuplicateKey) { // TestElements has this case
		return
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	array, wantErr := slowGet(data, pointer)
	if wantErr == nil {
		wantErr = std.Unmarshal(array, &want)
	}
	_, notArray := errors.AsType[*json.UnmarshalTypeError](err)
	if syntax := std.Unmarshal(data, new(std.RawMessage)); syntax != nil && !notArray && !errors.Is(err, json.ErrBadPointer) {
		ours, _ := errors.AsType[*json.Explanation](err)
		whole := json.Explain(syntax, data, new(any))
		if ours != nil && strings.Contains(whole.Message, "comma") {
			whole.Pointer = ours.Pointer // a stray comma belongs to neither of its neighbours
		}
		if ours == nil || ours.Error() != whole.Error() {
			t.Fatalf("%q at %q: got %v, want %v", data, pointer, err, whole)
		}
	} else if (err == nil) != (wantErr == nil) || len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q at %q: got %q, %v; want %q, %v", data, pointer, got, err, want, wantErr)
	}
}

func TestElementsMatchStd(t *testing.T) {
	g := difftest.NewGen(6)
	for _, typ := range difftest.Types(500) {
		data := fmt.Appendf(nil, "{\"a\":%s,\n\"b\":%s,\"c\":%s}", g.Document(typ), g.Document(reflect.SliceOf(typ)), g.Document(typ))
		if len(data) < 10_000 {
			for _, r := range readers(string(data)) {
				checkElements(t, data, "/b", r)
			}
		}
	}
}

func TestElementsOfACutDocumentEndInAnError(t *testing.T) {
	const doc = "{\"x\":[true,{\"y\":\"\\u00e9\"}],\n\"a\":[12,-3.5e1,\"é\",{\"b\":[null]}],\"z\":false}"
	for n := range len(doc) {
		checkElements(t, []byte(doc[:n]), "/a", strings.NewReader(doc[:n]))
		var last error
		for _, last = range json.Elements[any](strings.NewReader(doc[:n]), "/a") {
		}
		if !errors.Is(last, io.ErrUnexpectedEOF) {
			t.Errorf("%q: got %v", doc[:n], last)
		}
	}
}

func FuzzElements(f *testing.F) {
	f.Add([]byte(`{"x":{"a":[0]},"a":[1,"two",{"3":[]}],"z":null}`), "/a")
	f.Add([]byte("\ufeff[[],[1,2]]"), "/1")
	f.Fuzz(func(t *testing.T, data []byte, pointer string) {
		if len(data) < 10_000 {
			checkElements(t, data, pointer, iotest.HalfReader(bytes.NewReader(data)))
		}
	})
}

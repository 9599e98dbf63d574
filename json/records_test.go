package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/internal/difftest"
	"github.com/briskgo/brisk/internal/pool/pooltest"
	"github.com/briskgo/brisk/json"
)

type entry struct {
	N int    `json:"n"`
	S string `json:"s,omitempty"`
}

// outcomes prints what a sequence yields.
func outcomes[T any](seq iter.Seq2[T, error]) (all []string) {
	for v, err := range seq {
		if err != nil {
			all = append(all, err.Error())
		} else {
			all = append(all, fmt.Sprint(v))
		}
	}
	return all
}

// readers returns input in pieces of several sizes.
func readers(input string) []io.Reader {
	open := func() io.Reader { return strings.NewReader(input) }
	return []io.Reader{open(), iotest.OneByteReader(open()), iotest.DataErrReader(open()), iotest.HalfReader(open())}
}

// checkOutcomes wants each outcome to start with the text given for it.
func checkOutcomes[T any](t *testing.T, input string, read func(io.Reader) iter.Seq2[T, error], want ...string) {
	t.Helper()
	for _, r := range readers(input) {
		got, want := outcomes(read(r)), want
		for len(got) > 0 && len(want) > 0 && strings.HasPrefix(got[0], want[0]) {
			got, want = got[1:], want[1:]
		}
		if len(got)+len(want) > 0 {
			t.Fatalf("%.200q:\n got %.200q\nwant %.200q", input, got[:min(len(got), 3)], want[:min(len(want), 3)])
		}
	}
}

func elementsAt[T any](c *json.Codec, pointer string) func(io.Reader) iter.Seq2[T, error] {
	return func(r io.Reader) iter.Seq2[T, error] { return json.For[T](c).Elements(r, pointer) }
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	const a, b = `{"n":1,"s":"é"}`, `{"n":2}`
	for _, input := range []string{
		a + "\n" + b + "\n", a + "\n" + b, a + "\r\n" + b + "\r\n", "\ufeff" + a + "\n" + b, "\ufeff\r\n" + a + "\n\n \t\r\n " + b + " \n\n",
		"\ufeff" + a + "\n\ufeff" + b + "\n",
	} {
		checkOutcomes(t, input, json.Lines[entry], "{1 é}", "{2 }")
	}
	for _, input := range []string{"", "\n", "\ufeff", " \r\n "} {
		checkOutcomes(t, input, json.Lines[entry])
	}
}

func TestLinesGoOnAfterBadOnes(t *testing.T) {
	input := "\ufeff{\"n\":\"1\",\"s\":\"kept?\"}\r\n\n{\"n\":\r\n{\"n\":4}\n{} {}\n{\"s\":\"a\n\x00\n{\"n\":8}\n{\"n\":9"
	checkOutcomes(t, input, json.Lines[entry],
		`line 1, column 6, at "/n": expected an integer, found a string`, `line 3, column 6, at "/n": the input ends`, "{4 }",
		"line 5, column 4: there is more", "line 6, column 8", "line 7, column 1: invalid character", "{8 }", "line 9, column 7")
	for v, err := range json.Lines[entry](strings.NewReader(input)) {
		_, isType := errors.AsType[*json.UnmarshalTypeError](err)
		if e := json.Explain(err, nil, nil); !isType || v != (entry{}) || e.Line != 1 || e.Pointer != "/n" {
			t.Errorf("got %v, %v", v, err)
		}
		break
	}
}

// A line means what it would on its own, whatever stands on the next.
func TestLinesMatchUnmarshal(t *testing.T) {
	type record struct {
		A    []int
		Name string
		Any  any
	}
	g := difftest.NewGen(8)
	var lines, want []string
	for n := range difftest.Scale(3000) {
		doc := strings.NewReplacer("\n", " ", "\ufeff", "").Replace(string(g.Document(reflect.TypeFor[record]())))
		if n%3 == 0 {
			doc = `{"A":[1,22,333,4444,55555,6,77,888,9999,10,11,12],"Name":"é\u00e9\ud83d\ude00","Any":[true,null,-1.5e3]}`
			lines, doc = append(lines, doc[:n%len(doc)]), doc[n%len(doc):]
		}
		lines = append(lines, doc)
	}
	for n, line := range lines {
		var v record
		if line = strings.TrimSuffix(line, "\r"); strings.Trim(line, " \t\r") == "" {
			continue
		} else if err := json.Unmarshal([]byte(line), &v); err != nil {
			want = append(want, fmt.Sprintf("line %d,%s", n+1, strings.TrimPrefix(json.Explain(err, []byte(line), &v).Error(), "line 1,")))
		} else {
			want = append(want, fmt.Sprint(v))
		}
	}
	checkOutcomes(t, strings.Join(lines, "\n"), json.Lines[record], want...)
}

func TestElements(t *testing.T) {
	for _, c := range []struct {
		input, pointer string
		want           []string
	}{
		{`[{"n":1,"s":"a"},{"n":2}]`, "", []string{"{1 a}", "{2 }"}},
		{"\ufeff [\r\n {\"n\":1} ,\r\n null ]\r\n", "", []string{"{1 }", "{0 }"}},
		{`{"x":[{"a/b":[{"n":7}]}],"y":[0,{"z":"]","a/b":[{"n":1}],"a/b":[{}]}],"z":{}}`, "/y/1/a~1b", []string{"{1 }"}},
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
		{`[{} {}]`, "", []string{"{0 }", `line 1, column 5: invalid character '{'`}},
		{`[{},]`, "", []string{"{0 }", `line 1, column 5, at "/1": a comma may not come before ']'`}},
		{`[{}][{}]`, "", []string{"{0 }", "line 1, column 5: there is more"}},
		{`{"a":[{}],"b":[1,2`, "/a", []string{"{0 }", `line 1, column 19, at "/b": the input ends`}},
		{`{"b":{"c":01},"a":[{}]}`, "/a", []string{`line 1, column 12, at "/b": invalid character '1'`}},
	} {
		checkOutcomes(t, c.input, elementsAt[entry](nil, c.pointer), c.want...)
	}
	checkOutcomes(t, `{"a":[1],"a":[2]}`, elementsAt[int](json.New(json.DisallowDuplicateKeys()), "/a"), "1", `line 1, column 14, at "/a": the key "a" appears`)
	for _, input := range []string{`{"a":[[[1]]]}`, `{"b":[[[1]]]}`} {
		checkOutcomes(t, input, elementsAt[any](json.New(json.MaxDepth(3)), "/a"), "line 1, column 8, at")
	}
}

// checkElements compares Elements with Get and encoding/json.
func checkElements(t *testing.T, data []byte, pointer string, r io.Reader) {
	t.Helper()
	var got, want []std.RawMessage
	var err error
	for v, failure := range json.Elements[std.RawMessage](r, pointer) {
		if err != nil {
			t.Fatalf("%q at %q: went on after %v", data, pointer, err)
		} else if err = failure; err == nil {
			got = append(got, v)
		}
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
		if ours == nil || !strings.Contains(whole.Message, "comma") && (ours.Line != whole.Line || ours.Column != whole.Column) {
			t.Fatalf("%q at %q: got %v, want %v", data, pointer, err, whole)
		}
	} else if (err == nil) != (wantErr == nil) || len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q at %q: got %q, %v; want %q, %v", data, pointer, got, err, want, wantErr)
	}
}

func TestElementsMatchStd(t *testing.T) {
	g := difftest.NewGen(6)
	for _, typ := range difftest.Types(difftest.Scale(500)) {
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

func FuzzLines(f *testing.F) {
	f.Add("\ufeff{\"a\":1}\r\n\n[1,\n\"long enough to be over the limit\"\n2")
	lines := json.For[any](json.New(json.MaxBytes(20))).Lines
	f.Fuzz(func(t *testing.T, input string) {
		var want []string
		for n, line := range strings.Split(input, "\n") {
			var v any
			if line = strings.TrimSuffix(strings.TrimPrefix(line, "\ufeff"), "\r"); len(line) <= 20 && strings.Trim(line, " \t\r") == "" {
				continue
			} else if len(line) > 20 || std.Unmarshal([]byte(line), &v) != nil {
				want = append(want, fmt.Sprintf("line %d,", n+1))
			} else {
				want = append(want, fmt.Sprint(v))
			}
		}
		checkOutcomes(t, input, lines, want...)
	})
}

func TestRecordsAndTheReadersErrors(t *testing.T) {
	broken := errors.New("broken")
	for input, read := range map[string]func(io.Reader) iter.Seq2[int, error]{"1\n23": json.Lines[int], "[1,23": elementsAt[int](nil, "")} {
		for want, end := range map[error]io.Reader{broken: iotest.ErrReader(broken), io.ErrNoProgress: silentReader{}} {
			var values []int
			var errs []error
			for v, err := range read(io.MultiReader(strings.NewReader(input), end)) {
				values, errs = append(values, v), append(errs, err)
			}
			if !slices.Equal(values, []int{1, 0}) || errs[0] != nil || !errors.Is(errs[1], want) {
				t.Errorf("%q: got %v, %v", input, values, errs)
			}
		}
	}
}

type silentReader struct{}

func (silentReader) Read([]byte) (int, error) { return 0, nil }

func TestRecordsComeWithoutWaitingForMore(t *testing.T) {
	for input, read := range map[string]func(io.Reader) iter.Seq2[entry, error]{"{\"n\":1}\n": json.Lines[entry], `[{"n":1}`: elementsAt[entry](nil, "")} {
		next := &repeatReader{text: " ", left: 1}
		for v, err := range read(io.MultiReader(strings.NewReader(input), next)) {
			if v.N != 1 || err != nil {
				t.Errorf("got %v, %v", v, err)
			}
			break
		}
		if next.left == 0 {
			t.Errorf("%q: read on", input)
		}
	}
}

// A repeatReader gives a text a number of times.
type repeatReader struct {
	text     string
	at, left int
}

func (r *repeatReader) Read(p []byte) (n int, err error) {
	for n < len(p) && r.left > 0 {
		k := copy(p[n:], r.text[r.at:])
		if n, r.at = n+k, r.at+k; r.at == len(r.text) {
			r.at, r.left = 0, r.left-1
		}
	}
	if n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func repeated(head, text string, times int, tail string) io.Reader {
	return io.MultiReader(strings.NewReader(head), &repeatReader{text: text, left: times}, strings.NewReader(tail))
}

func TestRecordLimits(t *testing.T) {
	small := json.New(json.MaxBytes(5))
	const tooLarge = "the value exceeds the size limit of 5 bytes"
	checkOutcomes(t, "\ufeff12345\r\n123456\n1\n"+strings.Repeat("7", 200_000)+"\n2\n1234567890", json.For[int](small).Lines,
		"12345", "line 2, column 1: "+tooLarge, "1", "line 4, column 1: "+tooLarge, "2", "line 6, column 1: "+tooLarge)
	for _, long := range []string{`123456`, `"1234"`, `[1, 2]`, `[1,2,3,4,x`} {
		checkOutcomes(t, `{"a long key": "and value", "a": [12345,        "123", `+long+`, 1]}`, elementsAt[any](small, "/a"),
			"12345", "123", `line 1, column 56, at "/a/2": `+tooLarge)
	}
	checkOutcomes(t, "[1]", elementsAt[int](json.New(json.MaxBytes(math.MaxInt)), ""), "1")
}

func TestEndlessRecordIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 128 MiB")
	}
	for _, read := range []func(io.Reader) iter.Seq2[any, error]{json.Lines[any], elementsAt[any](nil, "")} {
		for _, err := range read(repeated(`[[`, strings.Repeat(" ", 4096), math.MaxInt, "")) {
			if !errors.Is(err, json.ErrTooLarge) {
				t.Errorf("got %v", err)
			}
			break
		}
	}
}

func TestRecordsNeedLittleMemory(t *testing.T) {
	const times = 100_000
	record := `{"n":1,"s":"` + strings.Repeat("é", 40) + `"}`
	for name, seq := range map[string]iter.Seq2[entry, error]{
		"lines": json.Lines[entry](repeated("", record+"\n", times, "{\"n\":true}")),
		"elements": json.Elements[entry](io.MultiReader(
			repeated(`{"skipped":{"deep":[`, record+",", times, `0]},"a":`), repeated("[", record+",", times, `{"n":true}]}`),
		), "/a"),
	} {
		before, n := pooltest.SettledHeap(), 0
		for _, err := range seq {
			if n++; err == nil {
				continue
			}
			want := map[string]string{"lines": fmt.Sprintf("line %d, column 6", times+1), "elements": fmt.Sprintf("line 1, column %d", 35+2*times*55)}[name]
			if grown := pooltest.SettledHeap() - before; grown > 1<<20 || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s: the heap has grown by %d bytes at %v, want %s", name, grown, err, want)
			}
		}
		if n != times+1 {
			t.Errorf("%s: got %d records", name, n)
		}
	}
}

// A keeper holds on to what it is given, and to its own address.
type keeper struct {
	given []byte
	own   [8]byte
	start []byte
}

func (k *keeper) UnmarshalJSON(data []byte) error {
	k.given, k.start = data, k.own[:copy(k.own[:], data)]
	return nil
}

func TestRecordsOwnTheirMemoryEvenWithZeroCopy(t *testing.T) {
	type record struct {
		S   string
		Raw json.RawMessage
		Map map[string]any
		K   keeper
	}
	const count = 3000
	var texts []string
	for n := range count {
		texts = append(texts, fmt.Sprintf(`{"S":"%[1]d","Raw":%[1]d,"Map":{"%[1]d":"%[1]d"},"K":%[1]d}`, n))
	}
	c := json.New(json.ZeroCopy())
	lines := strings.Join(texts, "\n")
	for name, seq := range map[string]iter.Seq2[record, error]{
		"Lines":    json.For[record](c).Lines(strings.NewReader(lines)),
		"Elements": json.For[record](c).Elements(strings.NewReader("["+strings.Join(texts, ",")+"]"), ""),
		"Decoder": func(yield func(record, error) bool) {
			for dec := c.NewDecoder(strings.NewReader(lines)); dec.More(); {
				r := new(record)
				if err := dec.Decode(r); !yield(*r, err) {
					return
				}
			}
		},
	} {
		var all []record
		for r, err := range seq {
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, r)
		}
		if len(all) != count {
			t.Fatalf("%s: got %d records", name, len(all))
		}
		for n, r := range all {
			if s := fmt.Sprint(n); r.S != s || string(r.Raw) != s || r.Map[s] != s || len(r.Map) != 1 || string(r.K.given) != s || string(r.K.start) != s {
				t.Fatalf("%s: record %d is %+v", name, n, r)
			}
		}
	}
}

func TestRecordsOfEverySize(t *testing.T) {
	var want []entry
	for n := 0; n < 300_000; n += 1 + n/3 {
		want = append(want, entry{n, strings.Repeat("é\n", n/4)})
	}
	var lines, array bytes.Buffer
	if err := errors.Join(json.WriteLines(&lines, slices.Values(want)), json.CopyElements(&array, json.Lines[entry](&lines))); err != nil {
		t.Fatal(err)
	}
	if whole, _ := std.Marshal(want); array.String() != string(whole)+"\n" {
		t.Fatal("the array differs from encoding/json's")
	}
	n := 0
	for got, err := range json.Elements[entry](&array, "") {
		if got != want[n] || err != nil {
			t.Fatalf("element %d: %v", n, err)
		}
		n++
	}
	if n != len(want) {
		t.Errorf("got %d of %d", n, len(want))
	}
}

func TestWriters(t *testing.T) {
	broken := errors.New("broken")
	failing := func(yield func(float64, error) bool) { _ = yield(1, nil) && yield(0, broken) && yield(2, nil) }
	bad, none := slices.Values([]float64{1, math.NaN(), 2}), slices.Values([]float64(nil))
	lenient := json.For[float64](json.New(json.NonFiniteAsNull()))
	for _, c := range []struct {
		write     func(io.Writer) error
		want, err string
	}{
		{func(w io.Writer) error { return json.WriteLines(w, none) }, "", "<nil>"},
		{func(w io.Writer) error { return json.WriteElements(w, none) }, "[]\n", "<nil>"},
		{func(w io.Writer) error { return lenient.WriteLines(w, bad) }, "1\nnull\n2\n", "<nil>"},
		{func(w io.Writer) error { return lenient.WriteElements(w, bad) }, "[1,null,2]\n", "<nil>"},
		{func(w io.Writer) error { return json.WriteLines(w, bad) }, "1\n", "json: writing the value at index 1"},
		{func(w io.Writer) error { return json.WriteElements(w, bad) }, "[1", "json: writing the value at index 1"},
		{func(w io.Writer) error { return json.CopyLines(w, failing) }, "1\n", "broken"},
		{func(w io.Writer) error { return json.CopyElements(w, failing) }, "[1", "broken"},
		{func(w io.Writer) error { return json.WriteLines(w, slices.Values([]json.RawMessage{[]byte("[\n1]")})) }, "[1]\n", "<nil>"},
	} {
		var out strings.Builder
		if err := c.write(&out); out.String() != c.want || !strings.HasPrefix(fmt.Sprint(err), c.err) {
			t.Errorf("got %q, %v; want %q, %s", out.String(), err, c.want, c.err)
		}
	}

	r, w := io.Pipe()
	r.CloseWithError(broken)
	endless := func(yield func(int) bool) {
		for yield(1) {
		}
	}
	for _, values := range []iter.Seq[int]{endless, slices.Values([]int{1})} {
		if err := json.WriteLines(w, values); !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
	}
}

func TestLinesNamesOtherFormats(t *testing.T) {
	for input, want := range map[string]string{"{}\r{}\r": "lone CR", "[\n {}\n]\n": "spread over several"} {
		var first error
		for _, err := range json.Lines[struct{}](strings.NewReader(input)) {
			first = err
			break
		}
		if first == nil || !strings.Contains(first.Error(), want) || !strings.Contains(first.Error(), "line 1") {
			t.Errorf("%q gives %v, want %q", input, first, want)
		}
	}
}

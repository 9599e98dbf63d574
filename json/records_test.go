package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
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

func TestRecordsAndTheReadersErrors(t *testing.T) {
	silent := readerFunc(func([]byte) (int, error) { return 0, nil })
	broken := errors.New("broken")
	for input, read := range map[string]func(io.Reader) iter.Seq2[int, error]{"1\n23": json.Lines[int], "[1,23": elementsAt[int](nil, "")} {
		for want, end := range map[error]io.Reader{broken: iotest.ErrReader(broken), io.ErrNoProgress: silent} {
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
	const tooLarge = "the input exceeds the size limit of 5 bytes"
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
		"Parallel": json.For[record](c.With(json.Parallel(2))).Lines(strings.NewReader(lines)),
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

func TestRecordsThatAreNotUTF8(t *testing.T) {
	// Enough good records for several reads, with characters across their ends.
	good := slices.Repeat([]string{`{"s":"日本語"}`}, 10_000)
	records := slices.Concat(good, []string{"{\"s\":\"caf\xe9\"}", "{\"skipped\x92\":1}"}, good)
	for name, read := range map[string]func(*json.Codec) iter.Seq2[entry, error]{
		"Lines": func(c *json.Codec) iter.Seq2[entry, error] {
			return json.For[entry](c).Lines(strings.NewReader(strings.Join(records, "\n")))
		},
		"Elements": func(c *json.Codec) iter.Seq2[entry, error] {
			return json.For[entry](c).Elements(strings.NewReader("["+strings.Join(records, ",\n")+"]"), "")
		},
	} {
		var rejected []string
		for _, err := range read(nil) {
			if e, ok := errors.AsType[*json.Explanation](err); ok && errors.Is(err, json.ErrInvalidUTF8) {
				rejected = append(rejected, fmt.Sprintf("%d:%d %s", e.Line, e.Column, e.Record()))
			} else {
				must(t, err)
			}
		}
		if want := []string{"10001:10 " + records[10_000], "10002:10 " + records[10_001]}; !slices.Equal(rejected, want) {
			t.Errorf("%s rejects %q, want %q", name, rejected, want)
		}
		if got := outcomes(read(lenient)); got[10_000] != "{0 caf\ufffd}" {
			t.Errorf("%s with AllowInvalidUTF8 gives %q", name, got[10_000])
		}
	}
}

func TestErrorsKeepTheirRecords(t *testing.T) {
	bad := []string{`{"n":`, ` {"n": "1"}`, `"\u00e9"`}
	input := "{}\n" + strings.Join(bad, "\r\n"+strings.Repeat("{}\n", 40_000)) + "\n" + strings.Repeat("1", 100_001)
	for _, codec := range []*json.Codec{parallel, parallel.With(json.Parallel(1))} {
		var errs []*json.Explanation
		for _, err := range json.For[entry](codec).Lines(strings.NewReader(input)) {
			if e, ok := errors.AsType[*json.Explanation](err); ok {
				errs = append(errs, e)
			}
		}
		var got []string
		for _, e := range errs {
			got = append(got, string(e.Record()))
		}
		if !slices.Equal(got, append(bad, "")) {
			t.Errorf("got %q", got)
		}
	}
}

func TestALoopThatStoppedCannotBeTakenUp(t *testing.T) {
	r := strings.NewReader("1\n22\n")
	numbers := json.Lines[int](r)
	for range 2 { // one that has ended can, as for a file that is rewound
		r.Reset("1\n22\n")
		if got := outcomes(numbers); !slices.Equal(got, []string{"1", "22"}) {
			t.Errorf("got %q", got)
		}
	}
	for _, seq := range []iter.Seq2[int, error]{json.Lines[int](strings.NewReader("1\n2\n")), json.Elements[int](strings.NewReader("[1,2]"), "")} {
		for _, err := range seq {
			must(t, err)
			break
		}
		if got := outcomes(seq); len(got) != 1 || !strings.Contains(got[0], "stopped early") {
			t.Errorf("got %q", got)
		}
	}
}

// The next loop would start within 12345, and take 45 for a record.
func TestALoopThatFailedCannotBeTakenUp(t *testing.T) {
	open := func() io.Reader { return io.MultiReader(strings.NewReader("1\n123"), strings.NewReader("45\n")) }
	timedOut, panicked := json.Lines[int](iotest.TimeoutReader(open())), json.Lines[int](open())
	outcomes(timedOut)
	func() {
		defer func() { _ = recover() }()
		panicked(func(int, error) bool { panic("in the loop") })
	}()
	for _, seq := range []iter.Seq2[int, error]{timedOut, panicked} {
		if got := outcomes(seq); len(got) != 1 || !strings.Contains(got[0], "stopped early") {
			t.Errorf("got %q", got)
		}
	}
}

type nestedRecord struct {
	Name  string
	Tags  []string
	Inner *entry
	Map   map[string]any
}

// eachReader calls f with the same records as lines, as an array and as an object.
func eachReader[T any](codec *json.Codec, records []string, f func(name string, open func() iter.Seq2[T, error])) {
	lines, array := strings.Join(records, "\n"), "["+strings.Join(records, ",\n")+"]"
	object := `{"":` + strings.Join(records, ",\n\"\":") + "}"
	typed, inParallel := json.For[T](codec), json.For[T](codec.With(json.Parallel(2)))
	f("Lines", func() iter.Seq2[T, error] { return typed.Lines(strings.NewReader(lines)) })
	f("Parallel", func() iter.Seq2[T, error] { return inParallel.Lines(strings.NewReader(lines)) })
	f("Elements", func() iter.Seq2[T, error] { return typed.Elements(strings.NewReader(array), "") })
	f("Members", func() iter.Seq2[T, error] {
		return func(yield func(T, error) bool) {
			typed.Members(strings.NewReader(object), "")(func(m json.Member[T], err error) bool { return yield(m.Value, err) })
		}
	})
}

func TestReuseRecords(t *testing.T) {
	count := 30_000      // enough for each batch of Parallel to be used again
	if arena.Poisoning { // then each record takes new memory
		count = 1000
	}
	last := count - 10
	records := make([]string, count)
	for n := range records {
		records[n] = fmt.Sprintf(`{"Name":"%d","Tags":["a","%[1]d"],"Inner":{"n":%[1]d},"Map":{"%[1]d":[1]}}`, n)
		if n%7 == 0 { // nothing of the one before may show in it
			records[n] = `{"Name":"","Tags":[],"Inner":{"n":0},"Map":{}}`
		}
	}
	check := func(name string, n int, record nestedRecord, err error) {
		if text, _ := json.Marshal(record); err != nil || string(text) != records[n] {
			t.Fatalf("%s: record %d is %s, %v", name, n, text, err)
		}
	}
	eachReader(json.New(json.ReuseRecords()), records, func(name string, open func() iter.Seq2[nestedRecord, error]) {
		var kept nestedRecord
		n := 0
		for record, err := range open() {
			check(name, n, record, err)
			if n == last {
				kept = record
				break
			}
			n++
		}
		used := pooltest.Allocated(func() {
			for _, err := range open() {
				must(t, err)
			}
		})
		check(name+" after the loop", last, kept, nil)
		if name != "Parallel" && !arena.Poisoning && used > 20*int64(count) { // one that owns its memory takes hundreds
			t.Errorf("%s allocates %d bytes for each record", name, used/int64(count))
		}
	})
}

func TestRecordsReportAllMissingFields(t *testing.T) {
	type pair struct {
		A, B int `brisk:"required"`
	}
	eachReader(json.New(), []string{`{"A":1,"B":2}`, `{}`}, func(name string, open func() iter.Seq2[pair, error]) {
		var last error
		for _, last = range open() {
		}
		all := json.Explain(last, nil, nil).All()
		if len(all) != 2 || !strings.HasSuffix(all[1].Pointer, "/B") || all[1].Line != 2 || string(all[0].Record()) != "{}" {
			t.Errorf("%s: got %v", name, all)
		}
	})
}

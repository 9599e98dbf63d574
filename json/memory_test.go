package json_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/json"
)

type owned struct {
	String, Escaped string
	Pointer         *string
	Number          json.Number
	Raw, RawToo     json.RawMessage
	Bytes, BytesToo []byte
	Keys            map[string]string
	Any             any
	Ints            [][]int
	Strings         [][]string
	Lists           []any
}

const ownedText = `{"String":"aaa","Escaped":"a\na","Pointer":"aaa","Number":111,"Raw":[1,"a"],"RawToo":1,
	"Bytes":"aaaa","BytesToo":"aaaa","Keys":{"aa":"aaa"},"Any":{"aaaa":["a",1]},
	"Ints":[[1],[1,1,1],[],[1]],"Strings":[["a"],["a","a","a"],["a"]],"Lists":[[1],["a",1,1],[1]]}`

var decodeCalls = map[string]func([]byte, any) error{
	"Unmarshal": json.Unmarshal,
	"Decoder":   func(data []byte, v any) error { return json.NewDecoder(bytes.NewReader(data)).Decode(v) },
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestResultsSurviveTheInputAndLaterCalls(t *testing.T) {
	for name, decode := range decodeCalls {
		var v owned
		input := []byte(ownedText)
		must(t, decode(input, &v))
		want := difftest.Dump(v)
		encoded, err := json.Marshal(v)
		must(t, err)
		wantEncoded := string(encoded)

		copy(input, strings.NewReplacer("aa", "bb", `"a"`, `"b"`, "1", "2").Replace(ownedText))
		var other owned
		must(t, decode(input, &other))
		_, err = json.Marshal(other)
		must(t, err)
		if got := difftest.Dump(v); got != want {
			t.Errorf("%s: the result changed from\n%s to\n%s", name, want, got)
		}
		if string(encoded) != wantEncoded {
			t.Errorf("Marshal's result changed from\n%s to\n%s", wantEncoded, encoded)
		}
	}
}

// fillSpare overwrites all that an append to s could reach.
func fillSpare[S ~[]E, E any](s S, with E) {
	for len(s) < cap(s) {
		s = append(s, with)
	}
}

func TestAppendingToResultsChangesNoNeighbour(t *testing.T) {
	var v [2]owned
	must(t, json.Unmarshal([]byte(ownedText), &v[0]))
	must(t, json.Unmarshal([]byte(ownedText), &v[1]))
	first, _ := json.Marshal(1)
	second, _ := json.Marshal(2)
	want := difftest.Dump([]any{v, first, second})
	for _, b := range [][]byte{v[0].Raw, v[0].RawToo, v[0].Bytes, v[0].BytesToo, first} {
		fillSpare(b, 'x')
	}
	for i := range 3 {
		fillSpare(v[0].Ints[i], -1)
		fillSpare(v[0].Strings[i], "x")
		fillSpare(v[0].Lists[i].([]any), any("x"))
	}
	if got := difftest.Dump([]any{v, first, second}); got != want {
		t.Errorf("changed from\n%s to\n%s", want, got)
	}
}

func TestOneFieldDoesNotKeepItsDocumentAlive(t *testing.T) {
	type item struct {
		Name *string
		Tags []string
	}
	type document struct {
		ID    string
		Count *int
		Items []*item
		Any   map[string]any
		Body  string
	}
	item0 := `{"Name":"first","Tags":["a","b"]}`
	items := item0 + strings.Repeat(`,{"Name":"`+strings.Repeat("n", 200)+`","Tags":["c"]}`, 30)
	data := fmt.Appendf(nil, `{"ID":"short","Count":1234,"Items":[%s],"Any":{"k":"short","rest":[%[1]s]},"Body":"%s"}`,
		items, strings.Repeat("b", 20_000))
	keepers := []func(*document) any{
		func(d *document) any { return d.ID },
		func(d *document) any { return d.Count },
		func(d *document) any { return d.Items[0] },
		func(d *document) any { return d.Items[0].Name },
		func(d *document) any { return d.Items[0].Tags },
		func(d *document) any { return d.Any["k"] },
	}
	must(t, json.Unmarshal(data, new(document)))
	for i, keep := range keepers {
		kept := make([]any, difftest.Scale(1000)/2+500)
		before := pooltest.SettledHeap()
		for j := range kept {
			var d document
			must(t, json.Unmarshal(data, &d))
			kept[j] = keep(&d)
		}
		// An item's strings may lie in two shared blocks of 256 bytes.
		if each := (pooltest.SettledHeap() - before) / int64(len(kept)); each > 2*256+200 {
			t.Errorf("field %d keeps %d bytes of each %d-byte document alive", i, each, len(data))
		}
		runtime.KeepAlive(kept)
	}
}

func TestOneHugeValueDoesNotStayInThePools(t *testing.T) {
	if testing.Short() {
		t.Skip("needs several hundred megabytes")
	}
	useAll := func(n int) {
		v := []string{strings.Repeat("x", n) + "\n"}
		data, err := json.Marshal(v)
		must(t, err)
		must(t, json.NewEncoder(io.Discard).Encode(v))
		for _, decode := range decodeCalls {
			must(t, decode(data, new([]string)))
		}
	}
	before := pooltest.SettledHeap()
	useAll(64 << 20)
	for range 4 { // small calls keep in use whatever the pools hold
		useAll(100)
		runtime.GC()
	}
	useAll(100)
	runtime.GC() // only once, which leaves the pools filled
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if grown := int64(stats.HeapAlloc) - before; grown > 8<<20 {
		t.Errorf("%d MB stay alive", grown>>20)
	}
}

func TestAppendAllocatesNothingForAStruct(t *testing.T) {
	pooltest.NeedReuse(t)
	type line struct {
		SKU   string  `json:"sku"`
		Price float64 `json:"price"`
	}
	type order struct {
		difftest.Base
		Paid   bool
		Count  uint16 `json:",string"`
		Note   *string
		Absent *line     `json:",omitempty"`
		Placed time.Time `json:",omitzero"`
		Lines  []line
		Key    []byte
		Raw    json.RawMessage
		Any    any
	}
	v := order{
		difftest.Base{ID: 7, Name: "Zoë <z>"}, true, 3, new("two\nlines"), nil, time.Unix(1e9, 5).UTC(),
		[]line{{"a", 1.25}, {"b", 1e-9}}, []byte("key"), json.RawMessage(`{"a": 1}`), "boxed",
	}
	dst := make([]byte, 0, 4096)
	for name, arg := range map[string]any{"pointer": &v, "value": v} {
		allocs := testing.AllocsPerRun(100, func() {
			if out, err := json.Append(dst, arg); err != nil || &out[0] != &dst[:1][0] {
				t.Fatalf("Append did not use dst (error: %v)", err)
			}
		})
		if allocs != 0 {
			t.Errorf("by %s: %v allocations", name, allocs)
		}
	}
}

func TestDroppedDecodersLoseLittle(t *testing.T) {
	pooltest.NeedReuse(t)
	for name, use := range map[string]func(*json.Decoder){
		"one token": func(d *json.Decoder) { _, _ = d.Token() },
		"one value": func(d *json.Decoder) { _, _ = d.Token(); _ = d.Decode(new(int)) },
		"an error":  func(d *json.Decoder) { _ = d.Decode(new(int)); _ = d.Decode(new(int)) },
		"no closer": func(d *json.Decoder) {
			for _, _ = d.Token(); d.More() && d.Decode(new(int)) == nil; {
				continue
			}
		},
	} {
		text := "[1,2,3,4,5,6,7,8,9]\n"
		if name == "an error" {
			text += "this is no JSON at all"
		}
		const runs = 100
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range runs {
			use(json.NewDecoder(strings.NewReader(text)))
		}
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / runs; each > 20<<10 && !pool.Poisoning {
			t.Errorf("%s: %d bytes for each Decoder", name, each)
		}
	}
}

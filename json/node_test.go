package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/json"
)

// sameAsUnmarshal says how a Node's answer departs from what encoding/json stores in a T.
func sameAsUnmarshal[T any](p *plain, method func() (T, bool)) error {
	var want T
	wantOK := !p.isContainer() && p.first != 'n' && stdjson.Unmarshal([]byte(p.raw), &want) == nil
	if !wantOK {
		want = *new(T)
	}
	if got, ok := method(); ok != wantOK || fmt.Sprint(got) != fmt.Sprint(want) {
		return fmt.Errorf("%s as %T: got %v, %v, want %v, %v", p.raw, want, got, ok, want, wantOK)
	}
	return nil
}

func nodeDiffers(n json.Node, p *plain) error {
	wantKind, ok := map[byte]json.Kind{
		'n': json.KindNull, 't': json.KindBool, 'f': json.KindBool, '"': json.KindString, '[': json.KindArray, '{': json.KindObject,
	}[p.first]
	if !ok {
		wantKind = json.KindNumber
	}
	if !n.Exists() || n.Kind() != wantKind || string(n.Raw()) != p.raw || n.Len() != len(p.items) {
		return fmt.Errorf("got %v of %d: %s, want %s", n.Kind(), n.Len(), n.Raw(), p.raw)
	}
	err := errors.Join(
		sameAsUnmarshal(p, n.Text), sameAsUnmarshal(p, n.Int), sameAsUnmarshal(p, n.Uint), sameAsUnmarshal(p, n.Float), sameAsUnmarshal(p, n.Bool),
	)
	if err != nil {
		return err
	}

	var steps []string
	var children []json.Node
	for name, child := range n.Members() {
		steps, children = append(steps, name), append(children, child)
	}
	for child := range n.Elements() {
		steps, children = append(steps, strconv.Itoa(len(steps))), append(children, child)
	}
	if len(children) != len(p.items) {
		return fmt.Errorf("%s yields %d", p.raw, len(children))
	}
	for i, item := range p.items {
		if p.first == '{' && steps[i] != item.name {
			return fmt.Errorf("got the key %q, want %q", steps[i], item.name)
		}
		if err := nodeDiffers(children[i], item.value); err != nil {
			return err
		}
	}
	for _, step := range append(steps[:min(len(steps), 50)], "", "a", "-", "00", "\uFFFD", "\xff", strconv.Itoa(len(steps))) {
		var want json.Node
		if at, _ := p.position(step); at >= 0 {
			want = children[at]
		}
		if got := n.Get("/" + stepEscaper.Replace(step)); got != want {
			return fmt.Errorf("%q in %s: got %s", step, p.raw, got.Raw())
		}
	}
	return nil
}

// sameSyntaxError says how err departs from the error of Unmarshal for malformed data.
func sameSyntaxError(err error, data []byte) error {
	want := json.Unmarshal(data, new(any))
	if want == nil || !reflect.DeepEqual(err, want) {
		return fmt.Errorf("got %w, want %w", err, want)
	}
	return nil
}

func checkParse(t *testing.T, data []byte) {
	t.Helper()
	input := bytes.Clone(data)
	n, err := json.Parse(input)
	clear(input)
	if text := bytes.TrimPrefix(data, []byte("\ufeff")); !stdjson.Valid(text) {
		err = sameSyntaxError(err, text)
	} else if err == nil {
		err = nodeDiffers(n, readPlain(text))
	}
	if err != nil {
		t.Fatalf("%q: %v", data, err)
	}
}

func TestParseMatchesModel(t *testing.T) {
	for seed := range seeds(400) {
		m := newTextMaker(seed)
		data := []byte(m.space() + m.value(int(seed%5)) + m.space())
		checkParse(t, data)
		checkParse(t, data[:m.IntN(len(data))])
		data[m.IntN(len(data))] = m.pick(`"`, `\`, "]", "}", ",", ":", "0", " ", "\x00")[0]
		checkParse(t, data)
	}
}

func FuzzParse(f *testing.F) {
	for seed := range uint64(20) {
		f.Add([]byte(newTextMaker(seed).value(2)))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkParse(t, data[:min(len(data), 2000)]) })
}

func mustParse(t testing.TB, text string) json.Node {
	t.Helper()
	n, err := json.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// Keys that are easy to get wrong, by sections 3 and 4 of RFC 6901.
func TestNodeReadsPointersByRFC6901(t *testing.T) {
	n := mustParse(t, `{"":{"":1}," ":2,"x/y":3,"x~y":4,"~1":5,"/":6,"%20":7,"\u0000":8,"01":9,"-":10,"list":[11,12],"e\u0301":13}`)
	for pointer, want := range map[string]string{
		"//": "1", "/ ": "2", "/x~1y": "3", "/x~0y": "4", "/~01": "5", "/~1": "6", "/%20": "7", "/\x00": "8", "/01": "9", "/-": "10",
		"/list/0": "11", "/list/1": "12", "/e\u0301": "13",
		"/é": "", "/list/2": "", "/list/-": "", "/list/01": "", "/list/+1": "", "/list/-1": "", "/list/1e0": "", "/list/": "", "/list/0/0": "",
		"/list/18446744073709551617": "", "list": "", "#/list": "", "/x~y": "", "/~": "", "/x/y": "",
	} {
		if got := n.Get(pointer).Raw(); string(got) != want {
			t.Errorf("%q: got %s, want %s", pointer, got, want)
		}
	}
	if n.Get("") != n {
		t.Error("the empty pointer leads elsewhere")
	}
}

func checkMissing(t *testing.T, n json.Node) {
	t.Helper()
	for range n.Members() {
		t.Error("a member")
	}
	for range n.Elements() {
		t.Error("an element")
	}
	got := fmt.Sprintln(n.Exists(), n.Kind(), n.Len(), n.Raw() == nil, n.Get("").Exists(), n.Get("/a").Exists()) +
		fmt.Sprintln(n.Text()) + fmt.Sprintln(n.Int()) + fmt.Sprintln(n.Uint()) + fmt.Sprintln(n.Float()) + fmt.Sprintln(n.Bool())
	if got != "false missing 0 true false false\n false\n0 false\n0 false\n0 false\nfalse false\n" {
		t.Errorf("got %q", got)
	}
	if err := n.Decode(new(any)); !errors.Is(err, json.ErrNotFound) {
		t.Errorf("Decode: %v", err)
	}
}

func TestMissingNodeAnswersWithNothing(t *testing.T) {
	for _, n := range []json.Node{{}, mustParse(t, `{"a":1}`).Get("/b")} {
		checkMissing(t, n)
		if text, err := json.Marshal(n); string(text) != "null" {
			t.Errorf("Marshal: %s, %v", text, err)
		}
	}
}

func TestNodeAsField(t *testing.T) {
	type message struct {
		Body   json.Node
		Null   json.Node
		Absent json.Node `json:",omitzero"`
	}
	const want = `{"Body":{"z":12345678901234567890,"a":[1.0]},"Null":null}`
	for name, lib := range map[string]struct {
		unmarshal func([]byte, any) error
		marshal   func(any) ([]byte, error)
	}{"brisk": {json.Unmarshal, json.Marshal}, "std": {stdjson.Unmarshal, stdjson.Marshal}} {
		var m message
		data := []byte(strings.ReplaceAll(want, ":", ": "))
		if err := lib.unmarshal(data, &m); err != nil {
			t.Fatal(err)
		}
		clear(data)
		if got, err := lib.marshal(m); string(got) != want || m.Null.Kind() != json.KindNull {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

// scribbler overwrites the text that it is given.
type scribbler struct{}

func (*scribbler) UnmarshalJSON(data []byte) error {
	clear(data)
	return nil
}

func TestNothingChangesANode(t *testing.T) {
	const text = `{"a":["b",1]}`
	n := mustParse(t, text)
	clear(n.Raw())
	marshaled, _ := n.MarshalJSON()
	clear(marshaled)
	if err := n.Decode(new(scribbler)); err != nil {
		t.Fatal(err)
	}
	mustParse(t, `{"c":["d",2]}`)
	zeroCopy, _ := json.New(json.ZeroCopy()).Parse([]byte(text))
	var raw json.RawMessage
	err := zeroCopy.Decode(&raw)
	clear(raw)
	if err != nil || string(zeroCopy.Raw()) != text {
		t.Errorf("with ZeroCopy: got %q, %v", zeroCopy.Raw(), err)
	}

	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			if err := nodeDiffers(n, readPlain([]byte(text))); err != nil {
				t.Error(err)
			}
		})
	}
	readers.Wait()
}

func TestParseFollowsCodec(t *testing.T) {
	for want, c := range map[error]*json.Codec{
		json.ErrDuplicateKey: json.New(json.DisallowDuplicateKeys()),
		json.ErrInvalidUTF8:  json.New(json.DisallowInvalidUTF8()),
		json.ErrTooDeep:      json.New(json.MaxDepth(2)),
		json.ErrTooLarge:     json.New(json.MaxBytes(10)),
	} {
		data := []byte("{\"a\":1,\"a\":[[\"\xff\"]]}")
		_, parseErr := c.Parse(data)
		_, setErr := c.Set(data, "/b", 1)
		_, patchErr := c.MergePatch([]byte("{}"), data)
		if !errors.Is(parseErr, want) || !errors.Is(setErr, want) || !errors.Is(patchErr, want) {
			t.Errorf("got %v, %v and %v, want %v", parseErr, setErr, patchErr, want)
		}
	}
	n, _ := json.New(json.UseNumber()).Parse([]byte("[1.0]"))
	var v any
	if err := n.Get("/0").Decode(&v); v != json.Number("1.0") {
		t.Errorf("got %#v, %v", v, err)
	}
}

func TestParseErrorsCanBeExplained(t *testing.T) {
	data := []byte("{\n  \"a\": [1, 2,]\n}")
	_, parseErr := json.Parse(data)
	_, setErr := json.Set(data, "/b", 1)
	_, patchErr := json.MergePatch([]byte("{}"), data)
	for _, err := range []error{parseErr, setErr, patchErr} {
		if e := json.Explain(err, data, nil); e.Line != 2 || e.Pointer != "/a/1" {
			t.Errorf("%v is explained as %v", err, e)
		}
	}
}

func TestParseAtDepthLimit(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[ ", depth) + strings.Repeat("]", depth) }
	n := mustParse(t, nested(10000))
	for depth := 10000; depth > 0; depth, n = depth-1, n.Get("/0") {
		if got := len(n.Raw()); got != 3*depth {
			t.Fatalf("%d levels have %d bytes", depth, got)
		}
	}
	checkParse(t, []byte(nested(10001)))
}

func heapInUse() int {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(min(stats.HeapAlloc, math.MaxInt))
}

func TestNodeMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("parses megabytes")
	}
	deep := strings.Repeat("[", 70) + strings.Repeat("]", 70)
	for _, element := range []string{"0", "[]", "[[[[[[[[[[]]]]]]]]]]", deep} {
		data := []byte("[" + strings.Repeat(element+",", 1<<20/len(element)) + `"last"]`)
		before := heapInUse()
		n, err := json.Parse(data)
		if used := heapInUse() - before; err != nil || used > 6*len(data) {
			t.Errorf("%s: %d bytes take %d, %v", element, len(data), used, err)
		}
		last, _ := n.Get("/" + strconv.Itoa(n.Len()-1)).Text()
		if used := heapInUse() - before; used > len(data)/2 || last != "last" {
			t.Errorf("%s: %q keeps %d bytes alive", element, last, used)
		}
		runtime.KeepAlive(data)
	}
}

func TestArenaParse(t *testing.T) {
	a := json.NewArena()
	defer a.Release()
	for seed := range seeds(100) {
		m := newTextMaker(seed)
		texts := []string{m.value(m.IntN(4)), "[1,", m.value(m.IntN(4))}
		var nodes []json.Node
		for _, text := range texts {
			data := []byte(text)
			n, err := a.Parse(data)
			if (err == nil) != stdjson.Valid(data) {
				t.Fatalf("%s: %v", text, err)
			}
			clear(data)
			nodes = append(nodes, n)
		}
		for _, i := range []int{0, 2} {
			if err := nodeDiffers(nodes[i], readPlain([]byte(texts[i]))); err != nil {
				t.Fatal(err)
			}
		}
		a.Reset()
		if _, err := a.Parse([]byte(`{"a":"another's"}`)); err != nil {
			t.Fatal(err)
		}
		checkMissing(t, nodes[0])
		checkMissing(t, nodes[2])
		a.Reset()
	}
}

func TestANodeKeptPastResetIsNotWrittenAsNull(t *testing.T) {
	a := json.NewArena()
	n, err := a.Parse([]byte(`"kept"`))
	must(t, err)
	a.Release()
	if out, err := json.Set([]byte(`{}`), "/a", n); err == nil {
		t.Errorf("got %s", out)
	}
}

func TestResetEndsAWalk(t *testing.T) {
	a := json.NewArena()
	defer a.Release()
	n, _ := a.Parse([]byte("[" + strings.Repeat("1,", 1000) + "1]"))
	seen := 0
	for range n.Elements() {
		a.Reset()
		_, _ = a.Parse([]byte("[]"))
		seen++
	}
	if seen != 1 {
		t.Errorf("saw %d elements", seen)
	}
}

func TestArenaKeepsNoLargeDocument(t *testing.T) {
	if testing.Short() {
		t.Skip("parses megabytes")
	}
	a := json.NewArena()
	defer a.Release()
	data := []byte("[" + strings.Repeat("0,", 6<<20) + "0]")
	before := heapInUse()
	if _, err := a.Parse(data); err != nil {
		t.Fatal(err)
	}
	a.Reset()
	if used := heapInUse() - before; used > 1<<20 {
		t.Errorf("it holds %d bytes", used)
	}
	runtime.KeepAlive(data)
}

func TestDocumentsNeedNoAllocation(t *testing.T) {
	if arena.Poisoning || pool.Poisoning {
		t.Skip("memory is not used again")
	}
	data := []byte(`{"a":{"b":[1,"two",3.5]},"c":"é"}`)
	a := json.NewArena()
	defer a.Release()
	buffer := make([]byte, 0, 100)
	edits := []json.Edit{{Pointer: "/a/b/-", Value: "x"}, {Pointer: "/d", Value: true}, {Pointer: "/c", Delete: true}}
	allocations := testing.AllocsPerRun(100, func() {
		a.Reset()
		n, _ := a.Parse(data)
		for key, member := range n.Members() {
			text, _ := member.Text()
			buffer = append(append(append(buffer[:0], key...), text...), member.Get("/b/1").Raw()...)
		}
		buffer, _ = json.AppendEdits(buffer[:0], data, edits...)
	})
	if allocations != 0 || string(buffer) != `{"a":{"b":[1,"two",3.5,"x"]},"d":true}` {
		t.Errorf("%v allocations for %s", allocations, buffer)
	}
}

// A document is checked string by string at first, and then whole, by whichever goroutine gets there.
func TestNodeTextIsUTF8HoweverMuchIsRead(t *testing.T) {
	for _, last := range []string{"é", "\xc3"} {
		data := []byte("[" + strings.Repeat(`"плюс",`, 30000) + `"` + last + `"]`)
		var want []string
		root, err := json.Parse(data)
		if err != nil || json.Unmarshal(data, &want) != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				var got []string
				for element := range root.Elements() {
					text, _ := element.Text()
					got = append(got, text)
				}
				if !slices.Equal(got, want) {
					t.Errorf("the last string is %q, want %q", got[len(got)-1], want[len(want)-1])
				}
			})
		}
		readers.Wait()
	}
}

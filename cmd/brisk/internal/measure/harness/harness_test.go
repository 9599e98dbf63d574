package harness

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"unsafe"
)

func loaded[T any](docs ...string) *Worker {
	w := &Worker{New: func() any { return new(T) }}
	for _, doc := range docs {
		w.docs = append(w.docs, []byte(doc))
	}
	return w
}

func TestCheckCatchesWrongLibraries(t *testing.T) {
	defer delete(libraries, "peer")
	respell := func(old, with string) func(any) ([]byte, error) {
		return func(v any) ([]byte, error) {
			b, err := json.Marshal(v)
			return bytes.ReplaceAll(b, []byte(old), []byte(with)), err
		}
	}
	for want, lib := range map[string]Library{
		"":                   {Marshal: respell(`\u003c`, "<"), Unmarshal: json.Unmarshal},
		"encodes other JSON": {Marshal: respell("b", "c"), Unmarshal: json.Unmarshal},
		"panic: oops":        {Marshal: json.Marshal, Unmarshal: func([]byte, any) error { panic("oops") }},
		"decodes to another value": {Marshal: json.Marshal, Unmarshal: func(data []byte, v any) error {
			*v.(*string) = unsafe.String(&data[1], len(data)-2) // points into the input
			return nil
		}},
	} {
		lib.Standard, lib.Peer = Std, true
		libraries["peer"] = lib
		if v := loaded[string](`"a"`, `"<b"`).check("peer"); v.Problem != want {
			t.Errorf("got %q, want %q", v.Problem, want)
		}
	}
}

type numbered int

var lastNumber numbered

func (n *numbered) UnmarshalJSON([]byte) error {
	lastNumber++
	*n = lastNumber
	return nil
}

func TestCheckCountsWhatItCannotJudge(t *testing.T) {
	if v := loaded[numbered]("1", "2").check(Brisk); v.Problem != "" || v.Unsteady != 2 {
		t.Errorf("a type that never decodes alike: %+v", v)
	}
	if v := loaded[struct{ A int }](`{"B":1}`, `{"A":1}`).check(Std); v.Problem != "" || v.Zero != 1 {
		t.Errorf("a document with no known field: %+v", v)
	}
}

func TestTimeMakesWholePasses(t *testing.T) {
	w := loaded[[]int]("[1]", "[ 1, 2 ]")
	for dir, bytesPerPass := range map[Direction]int64{Decode: 11, Encode: 8} {
		r := w.Do(Request{Action: Time, Library: Brisk, Direction: dir, Length: 1e6}).Round
		if r.Calls == 0 || r.Calls%2 != 0 || r.Bytes != r.Calls/2*bytesPerPass || r.Elapsed < 1e6 || r.Allocs == 0 {
			t.Errorf("%s: %+v", dir, r)
		}
	}
}

func TestInspectFollowsRecursiveTypes(t *testing.T) {
	type node struct {
		Attrs map[string]any
		Value any
		Raw   json.RawMessage
		Kids  []*node
	}
	got := loaded[node](`{"Attrs":{"b":1},"Value":1,"Kids":[{"Attrs":{"a":1,"b":2},"Value":"x"}]}`).Do(Request{Action: Inspect, Library: Std}).Shape.Fields
	want := []Field{
		{Name: "node.Attrs", Type: "map[string]any", Values: 2, Keys: []string{"a", "b"}, Entries: 3},
		{Name: "node.Raw", Type: reflect.TypeFor[json.RawMessage]().String(), Values: 2, Methods: true},
		{Name: "node.Value", Type: "any", Values: 2, Held: []string{"float64", "string"}},
	}
	if !slices.EqualFunc(got, want, func(a, b Field) bool { return reflect.DeepEqual(a, b) }) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

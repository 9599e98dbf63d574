package json_test

import (
	"bytes"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/json"
)

type figure interface{ isFigure() }

type (
	disc  struct{ Radius int }
	block struct {
		Kind string `json:"kind"`
		Side int
	}
	group struct{ Parts []figure }
	link  struct{ To *disc } // an interface holds this one itself, and not a pointer to it
	other struct{ Text json.RawMessage }
)

func (disc) isFigure()   {}
func (*block) isFigure() {}
func (group) isFigure()  {}
func (link) isFigure()   {}
func (other) isFigure()  {}

func (o *other) UnmarshalJSON(data []byte) error { return o.Text.UnmarshalJSON(data) }

var figures = json.New(
	json.DisallowUnknownFields(),
	json.Union("kind", map[string]figure{"disc": disc{}, "block": &block{}, "group": group{}, "link": link{}}),
)

func TestUnionFindsItsTagAnywhere(t *testing.T) {
	const doc = `[{"kind":"disc","Radius":1}, { "Side" : 2, "kind" : "block" }, null, {"To":{"Radius":3},"k\u0069nd":"l\u0069nk"},
		{"Parts":[{"Radius":4,"kind":"disc"}],"kind":"group"}]`
	want := []figure{disc{1}, &block{"block", 2}, nil, link{&disc{3}}, group{[]figure{disc{4}}}}
	arena := figures.NewArena()
	defer arena.Release()
	for _, unmarshal := range []func([]byte, any) error{figures.Unmarshal, arena.Unmarshal} {
		got := []figure{&block{Side: 9}, disc{9}, disc{9}}
		if err := unmarshal([]byte(doc), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, %v", got, err)
		}
	}
}

func TestUnionErrors(t *testing.T) {
	const choices = `expected one of "block", "disc", "group", "link"`
	for _, c := range []struct {
		doc, pointer, message string
		is                    error
	}{
		{`[{"Radius":1,"kind":"ring"}]`, "/0/kind", choices, json.ErrUnionTag},
		{`[{"kind":7}]`, "/0/kind", choices, json.ErrUnionTag},
		{`[null,{"KIND":"disc"}]`, "/1/kind", `the field "kind" is missing: ` + choices, json.ErrUnionTag},
		{`[{"kind":"block","kind":"disc"}]`, "/0/kind", `the key "kind" appears more than once`, json.ErrDuplicateKey},
		{`[{"Radius":"1","kind":"disc"}]`, "/0/Radius", "expected an integer, found a string", nil},
		{`["disc"]`, "/0", "expected an object, found a string", nil},
	} {
		var got []figure
		err := figures.Unmarshal([]byte(c.doc), &got)
		if err == nil || c.is != nil && (!errors.Is(err, c.is) || !strings.Contains(err.Error(), c.pointer)) {
			t.Fatalf("%s: got %v", c.doc, err)
		}
		if why := figures.Explain(err, []byte(c.doc), &got); why.Pointer != c.pointer || why.Message != c.message {
			t.Errorf("%s: got %v", c.doc, why)
		}
	}
}

func TestUnionFallback(t *testing.T) {
	var got []figure
	lenient := figures.With(json.UnionFallback[figure](other{}))
	err := lenient.Unmarshal([]byte(`[{"kind":"ring"},{},{"kind":"disc"}]`), &got)
	if want := []figure{other{[]byte(`{"kind":"ring"}`)}, other{[]byte(`{}`)}, disc{}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if err := figures.Unmarshal([]byte(`[{}]`), &got); !errors.Is(err, json.ErrUnionTag) {
		t.Errorf("the Codec that it derives from gives %v", err)
	}
}

// With every tag last, this takes the way that notes the tags of inner objects.
func TestDeeplyNestedUnions(t *testing.T) {
	const depth = 4000
	doc := strings.Repeat(`{"Parts":[{"Radius":1,"kind":"disc"},`, depth) + "null" + strings.Repeat(`],"kind":"group"}`, depth)
	var got figure
	if err := figures.Unmarshal([]byte(doc), &got); err != nil {
		t.Fatal(err)
	}
	levels := 0
	for ; got != nil; levels++ {
		parts := got.(group).Parts
		if parts[0] != (disc{1}) {
			t.Fatalf("level %d starts with %v", levels, parts[0])
		}
		got = parts[1]
	}
	if levels != depth {
		t.Errorf("got %d levels", levels)
	}
}

type (
	tally   map[string]int
	unknown map[string]any
)

func (tally) isFigure()   {}
func (unknown) isFigure() {}

func TestUnionOfMaps(t *testing.T) {
	codec := json.New(json.Union("kind", map[string]figure{"tally": tally{}}), json.UnionFallback[figure](unknown{}))
	const doc = `[{"kind":"tally","a":1},{"a":1,"kind":"ring"}]`
	var got []figure
	must(t, codec.Unmarshal([]byte(doc), &got))
	if want := []figure{tally{"a": 1}, unknown{"a": 1.0, "kind": "ring"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
	if again, err := codec.Marshal(got); string(again) != doc {
		t.Errorf("it is written as %s, %v", again, err)
	}
}

func TestNoCaseTakesASecondTag(t *testing.T) {
	union := json.Union("kind", map[string]figure{"disc": disc{}, "tally": tally{}, "other": other{}})
	for _, fallback := range []figure{&block{}, unknown{}, other{}} {
		codec := json.New(union, json.UnionFallback(fallback))
		for _, tag := range []string{"disc", "tally", "other", "ring"} {
			doc := `[{"kind":"` + tag + `","a":1,"k\u0069nd":"disc"}]`
			err := codec.Unmarshal([]byte(doc), new([]figure))
			if !errors.Is(err, json.ErrDuplicateKey) {
				t.Errorf("%s with the fallback %T: got %v", doc, fallback, err)
			}
		}
	}
}

func TestUnionWithOnlyAFallback(t *testing.T) {
	var got []figure
	must(t, json.New(json.UnionFallback[figure](unknown{})).Unmarshal([]byte(`[{"":1,"":2},null]`), &got))
	if want := []figure{unknown{"": 2.0}, nil}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestUnionInAStream(t *testing.T) {
	padding := strings.Repeat(" ", 20<<10) // more than the window, so the way back from the tag refills it
	doc := `{"Parts":[{"Radius":1,` + padding + `"kind":"disc"},{"x":[],"kind":"other"}],"kind":"group"}`
	want := group{[]figure{disc{1}, other{[]byte(`{"x":[],"kind":"other"}`)}}}
	codec := json.New(json.DisallowDuplicateKeys(), json.Union("kind", map[string]figure{"disc": disc{}, "group": group{}, "other": other{}}))
	dec := codec.NewDecoder(iotest.OneByteReader(strings.NewReader(doc + `{"kind":"ring"}` + doc)))
	for _, wantErr := range []error{nil, json.ErrUnionTag, nil} {
		var got figure
		err := dec.Decode(&got)
		if !errors.Is(err, wantErr) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want the error %v", got, err, wantErr)
		}
	}
}

type (
	wrapper struct {
		Inner figure          `json:",omitempty"`
		Rest  json.RawMessage `json:"-" brisk:"unknown"`
	}
	loose struct {
		Rest map[string]any `json:"-" brisk:"unknown"`
	}
	folder   map[string]figure
	labelled struct{ Kind string }
)

func (wrapper) isFigure()  {}
func (loose) isFigure()    {}
func (folder) isFigure()   {}
func (labelled) isFigure() {}

func TestFallbackKeepsItsTag(t *testing.T) {
	const doc = `[{"kind":"ring"}]`
	for _, fallback := range []figure{wrapper{}, &loose{}, labelled{}} {
		codec := figures.With(json.UnionFallback(fallback))
		var got []figure
		must(t, codec.Unmarshal([]byte(doc), &got))
		if again, err := codec.Marshal(got); string(again) != doc {
			t.Errorf("%T is written as %s, %v", fallback, again, err)
		}
		if err := codec.Unmarshal([]byte(`[{"kind":"ring","kind":"disc"}]`), &got); !errors.Is(err, json.ErrDuplicateKey) {
			t.Errorf("%T with a second tag: got %v", fallback, err)
		}
	}
}

func TestTagIsWrittenOnce(t *testing.T) {
	codec := json.New(json.Union("kind", map[string]figure{"wrapper": wrapper{}, "loose": loose{}, "tally": tally{}, "labelled": labelled{}}))
	for want, value := range map[string]figure{
		`{"kind":"wrapper"}`:             wrapper{Rest: []byte(`{"kind":1}`)},
		`{"kind":"wrapper","a":1,"b":2}`: wrapper{Rest: []byte(`{"a":1, "k\u0069nd":1, "b":2}`)},
		`{"kind":"loose"}`:               loose{map[string]any{"kind": 1}},
		`{"kind":"tally","a":1,"z":2}`:   tally{"z": 2, "kind": 3, "a": 1},
		`{"kind":"tally"}`:               tally(nil),
		`{"kind":"labelled"}`:            labelled{"other"},
	} {
		if got, err := codec.Marshal(&value); string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
		var indented bytes.Buffer
		must(t, json.Indent(&indented, []byte(want), ">", " "))
		if got, err := codec.MarshalIndent(&value, ">", " "); string(got) != indented.String() {
			t.Errorf("got %s, %v; want %s", got, err, &indented)
		}
	}
}

func TestTagOutsideItsInterface(t *testing.T) {
	const tagged = `{"kind":"disc","Radius":1}`
	var held figure = disc{1}
	for want, value := range map[string]any{tagged: held, "[" + tagged + "]": []any{&disc{1}}, `[{"Radius":1}]`: []disc{{1}}} {
		if got, err := figures.Marshal(value); string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	var back disc
	if err := figures.Unmarshal([]byte(tagged), &back); err != nil || back != held {
		t.Errorf("got %v, %v", back, err)
	}
	twice := figures.With(json.Union("sort", map[string]interface{ figure }{"round": disc{}}))
	if got, err := twice.Marshal(held); string(got) != `{"Radius":1}` {
		t.Errorf("in two unions: got %s, %v", got, err)
	}
}

func TestNestedUnionsAreWrittenInOnePass(t *testing.T) {
	codec := json.New(json.Union("kind", map[string]figure{"wrapper": wrapper{}, "folder": folder{}}))
	var value figure
	for range 2000 {
		value = wrapper{Inner: folder{"in": value}}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	data, err := codec.Marshal(&value)
	runtime.ReadMemStats(&after)
	if allocated := int(after.TotalAlloc - before.TotalAlloc); allocated > 100*len(data) {
		t.Errorf("%d bytes allocated for %d, %v", allocated, len(data), err)
	}
	var back figure
	if err := codec.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(back, value) {
		t.Errorf("it comes back changed: %v", err)
	}
}

func TestUnionRefusesBadArguments(t *testing.T) {
	for name, build := range map[string]func(){
		"an empty key":  func() { json.Union("", map[string]figure{"disc": disc{}}) },
		"a nil example": func() { json.Union("kind", map[string]figure{"disc": nil}) },
		"no interface":  func() { json.Union("kind", map[string]disc{}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			build()
		})
	}
}

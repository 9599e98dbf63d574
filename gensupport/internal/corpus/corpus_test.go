package corpus

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	gen "github.com/briskgo/brisk/gensupport"
	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

func same(t testing.TB, difference error) {
	t.Helper()
	if difference != nil {
		t.Fatalf("\n%v", difference)
	}
}

func TestMatchesStd(t *testing.T) {
	difftest.Run(t, []reflect.Type{reflect.TypeFor[Record](), reflect.TypeFor[[]*Record](), reflect.TypeFor[Node](), reflect.TypeFor[Twins]()}, 400)
}

func TestDepthLimits(t *testing.T) {
	for _, depth := range []int{10000, 10001} {
		opened := strings.Repeat(`{"next":`, depth-1)
		for _, inmost := range []string{`{}`, `{"any":1}`, `{"kids":[]}`} {
			same(t, difftest.Unmarshal(difftest.Zero[Node](), []byte(opened+inmost+strings.Repeat("}", depth-1))))
		}
		chain := new(Node)
		for range depth - 1 {
			chain = &Node{Next: chain}
		}
		got, gotErr := json.Marshal(chain)
		want, wantErr := stdjson.Marshal(chain)
		if !bytes.Equal(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
			t.Errorf("depth %d: got %d bytes, %v; want %d, %v", depth, len(got), gotErr, len(want), wantErr)
		}
	}
}

func TestCycles(t *testing.T) {
	pointer, list, table, held := new(Node), make([]Node, 2), map[string]Node{}, new(Node)
	pointer.Next, pointer.Any = pointer, pointer
	list[0].Kids, list[1].Kids = list, list
	table["a"] = Node{ByName: table}
	held.Any = held
	for _, v := range []any{pointer, list, table, held} {
		same(t, difftest.Marshal(v))
	}
}

// TestEveryCut ends the scanner's window, and then the input, at each byte of a document.
func TestEveryCut(t *testing.T) {
	value := Record{A: "a", ID: 12, Count: -3, Active: true, Note: "n", Long: "l", Tags: []string{}, Shared: &Shared{Owner: "o"}, Tree: Node{Next: &Node{}}}
	for _, indent := range []string{"", " "} {
		doc, err := stdjson.Marshal(value)
		if indent != "" {
			doc, err = stdjson.MarshalIndent(value, "", indent)
		}
		same(t, err)
		for cut := range doc {
			same(t, difftest.Unmarshal(difftest.Zero[Record](), append(bytes.Repeat([]byte(" "), 16<<10-cut), doc...)))
			same(t, difftest.Unmarshal(difftest.Zero[Record](), doc[:cut]))
		}
		var got Record
		if same(t, json.NewDecoder(iotest.OneByteReader(bytes.NewReader(doc))).Decode(&got)); !reflect.DeepEqual(got, value) {
			t.Errorf("read a byte at a time: got %+v, want %+v", got, value)
		}
	}
}

// uncovered has the fields of Record and no generated code.
type uncovered Record

func TestOptionsGiveTheResultsOfPlans(t *testing.T) {
	options := map[string]json.Option{
		"unknown": json.DisallowUnknownFields(), "duplicates": json.DisallowDuplicateKeys(), "case": json.ExactCase(),
		"depth": json.MaxDepth(2), "zero copy": json.ZeroCopy(), "numbers": json.UseNumber(), "names": json.FieldNames(json.SnakeCase),
		"HTML": json.NoHTMLEscape(), "nil": json.NilAsEmpty(), "times": json.TimeFormat("unix"),
		"encode": json.EncodeFunc(func(dst []byte, s string) ([]byte, error) { return fmt.Append(dst, len(s)), nil }),
		"decode": json.DecodeFunc(func(data []byte) (int64, error) { return int64(len(data)), nil }),
	}
	for name, option := range options {
		codec := json.New(option)
		for seed := range uint64(100) {
			doc := difftest.NewGen(seed).Document(reflect.TypeFor[Record]())
			var got Record
			var want uncovered
			gotErr, wantErr := codec.Unmarshal(doc, &got), codec.Unmarshal(doc, &want)
			gotOut, _ := codec.Marshal(&got)
			wantOut, _ := codec.Marshal(&want)
			if fmt.Sprint(gotErr) != strings.ReplaceAll(fmt.Sprint(wantErr), "uncovered", "Record") ||
				difftest.Dump(got) != difftest.Dump(Record(want)) || !bytes.Equal(gotOut, wantOut) {
				t.Fatalf("%s on %s:\n got %s, %v\nwant %s, %v", name, doc, gotOut, gotErr, wantOut, wantErr)
			}
		}
	}
}

// staleAs gives T the code that was generated for Shared, as if that had been edited into T.
func staleAs[T any]() reflect.Type {
	members := []gen.Member{{Name: "owner", Shape: gen.String}, {Name: "id", Shape: gen.String}}
	alloc := func() gen.Pointer { return gen.Pointer(new(T)) }
	gen.Register(func() []gen.Type {
		return []gen.Type{gen.Struct[T](alloc, briskDecodeShared, briskEncodeShared, members)}
	})
	return reflect.TypeFor[T]()
}

type shouted string

func (s shouted) MarshalText() ([]byte, error) { return []byte(s + "!"), nil }
func (s *shouted) UnmarshalText(text []byte) error {
	*s = shouted(text) + "!"
	return nil
}

func TestStaleCodeGivesRightResults(t *testing.T) {
	type edited[T any] struct {
		Owner string `json:"owner"`
		ID    T      `json:"id"`
	}
	difftest.Run(t, []reflect.Type{
		staleAs[edited[int]](), staleAs[edited[*string]](), staleAs[edited[shouted]](), staleAs[edited[json.Number]](), staleAs[edited[struct{}]](),
		staleAs[[]string](),
		staleAs[struct{ Owner, ID string }](),
		staleAs[struct {
			Owner string `json:"owner"`
		}](),
		staleAs[struct {
			ID    string `json:"id"`
			moved int
			Owner string `json:"owner"`
		}](),
		staleAs[struct {
			Owner string `json:"owner,omitempty"`
			ID    string `json:"id,string"`
		}](),
		staleAs[struct {
			Owner string `json:"owner"`
			ID    string `json:"id,omitzero"`
		}](),
		staleAs[struct {
			Shared
			Added bool
		}](),
		staleAs[struct{ *Shared }](),
	}, 800)
}

func TestFirstUseAtOnce(t *testing.T) {
	const doc = `{"next":{"kids":[{"by_name":{"a":{"any":1}}},{}]}}`
	var codec json.Codec
	var group sync.WaitGroup
	for range 64 {
		group.Go(func() {
			var n Node
			err := codec.Unmarshal([]byte(doc), &n)
			if out, _ := codec.Marshal(n); err != nil || string(out) != doc {
				t.Errorf("got %s, %v", out, err)
			}
		})
	}
	group.Wait()
}

func FuzzGenerated(f *testing.F) {
	for seed := range uint64(30) {
		f.Add(difftest.NewGen(seed).Document(reflect.TypeFor[Record]()))
	}
	f.Fuzz(func(t *testing.T, doc []byte) {
		same(t, difftest.Unmarshal(difftest.Zero[Record](), doc, doc))
		var r Record
		_ = stdjson.Unmarshal(doc, &r) // what it got to before an error serves as well
		same(t, difftest.Marshal(&r))
	})
}

package json_test

import (
	"bytes"
	std "encoding/json"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/briskgo/brisk/json"
)

// A swapper replaces the very pointer, slice, map or interface through which it
// is reached, as another goroutine might at the worst moment.
type swapper struct{ swap func() }

func (s swapper) MarshalJSON() ([]byte, error) {
	if s.swap != nil {
		s.swap()
	}
	runtime.GC() // only the encoder still refers to the old value
	return []byte(`"swapped"`), nil
}

type swapRow struct {
	Before  int
	Swapper *swapper `json:",omitempty"`
	After   string
}

func TestEachReferenceIsLoadedOnce(t *testing.T) {
	type embedded struct{ Rows []swapRow }
	type onePointer struct{ Rows *[]swapRow }
	type state struct {
		Pointer  *[]swapRow           `json:",omitempty"`
		Slice    []swapRow            `json:",omitempty"`
		Map      map[string][]swapRow `json:",omitempty"`
		Any      any                  `json:",omitempty"`
		Stringer fmt.Stringer         `json:",omitempty"`
		*embedded
	}
	for name, put := range map[string]func(*state, []swapRow){
		"pointer":          func(s *state, rows []swapRow) { s.Pointer = &rows },
		"slice":            func(s *state, rows []swapRow) { s.Slice = rows },
		"map":              func(s *state, rows []swapRow) { s.Map = map[string][]swapRow{"a": rows} },
		"slice in any":     func(s *state, rows []swapRow) { s.Any = rows },
		"pointer in any":   func(s *state, rows []swapRow) { s.Any = &rows },
		"one word in any":  func(s *state, rows []swapRow) { s.Any = onePointer{&rows} },
		"list in any":      func(s *state, rows []swapRow) { s.Any = []any{1, rows, "end"} },
		"with methods":     func(s *state, rows []swapRow) { s.Stringer = stringerRows(rows) },
		"embedded pointer": func(s *state, rows []swapRow) { s.embedded = &embedded{rows} },
	} {
		fill := func(swaps bool) *state {
			s, rows := new(state), make([]swapRow, 300)
			for i := range rows {
				rows[i] = swapRow{Before: i, After: strings.Repeat("x", i)}
			}
			rows[200].Swapper = new(swapper)
			if swaps {
				rows[200].Swapper.swap = func() { put(s, make([]swapRow, 2)) }
			}
			put(s, rows)
			return s
		}
		want, _ := std.Marshal(fill(false))
		for range 2 { // the first call compiles the programs, and goes another way
			if got, err := json.Marshal(fill(true)); !bytes.Equal(got, want) {
				t.Errorf("%s: got %d bytes that end in %q, %v; want %d", name, len(got), got[max(0, len(got)-40):], err, len(want))
			}
		}
	}
}

type stringerRows []swapRow

func (stringerRows) String() string { return "rows" }

func heapWithoutPools() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

type blockedWriter struct {
	arrived *sync.WaitGroup
	release chan struct{}
}

func (w blockedWriter) Write(p []byte) (int, error) {
	w.arrived.Done()
	<-w.release
	return len(p), nil
}

func TestBlockedEncodersHoldOnlyTheirOutput(t *testing.T) {
	const writers = 500
	for _, size := range []int{1, 20_000} {
		value := map[string]string{"text": strings.Repeat("a", size)}
		var arrived, done sync.WaitGroup
		w, before := blockedWriter{&arrived, make(chan struct{})}, heapWithoutPools()
		for range writers {
			arrived.Add(1)
			done.Go(func() { _ = json.NewEncoder(w).Encode(value) })
			arrived.Wait()
		}
		each := (heapWithoutPools() - before) / writers
		close(w.release)
		done.Wait()
		if each > size+4<<10 {
			t.Errorf("with %d bytes to write, each Encoder holds %d", size, each)
		}
	}
}

// A nestedList calls Marshal for each of its levels, and probe at the innermost.
type nestedList struct {
	inner *nestedList
	probe func()
}

func (n *nestedList) MarshalJSON() ([]byte, error) {
	if n.inner == nil {
		n.probe()
		return []byte("[]"), nil
	}
	return json.Marshal([]*nestedList{n.inner})
}

func TestMarshalWithinMarshalJSONTakesLittleMemory(t *testing.T) {
	const depth = 2000
	var atBottom int
	list := &nestedList{probe: func() { atBottom = heapWithoutPools() }}
	for range depth - 1 {
		list = &nestedList{inner: list}
	}
	before := heapWithoutPools()
	got, err := json.Marshal(list)
	if want := strings.Repeat("[", depth) + strings.Repeat("]", depth); string(got) != want {
		t.Fatalf("got %.40s, %v", got, err)
	}
	if each := (atBottom - before) / depth; each > 4<<10 {
		t.Errorf("each level holds %d bytes", each)
	}
}

func TestEncodeFuncMayKeepWhatItAppends(t *testing.T) {
	type token struct{ N int }
	var kept [][]byte
	codec := json.New(json.EncodeFunc(func(dst []byte, v token) ([]byte, error) {
		kept = append(kept, fmt.Appendf(dst, `"token %d"`, v.N))
		return kept[len(kept)-1], nil
	}))
	for n := range 1000 {
		if _, err := codec.Marshal([]token{{n}}); err != nil {
			t.Fatal(err)
		}
	}
	for n, text := range kept {
		if want := fmt.Sprintf(`"token %d"`, n); string(text) != want {
			t.Fatalf("what was %s is now %s", want, text)
		}
	}
}

func TestDeepListsAndManyTypesInOneInterface(t *testing.T) {
	type node struct {
		Items []any
		Next  *node
	}
	items := []any{
		int8(1), int16(2), int32(3), int64(4), uint(5), uint8(6), uint16(7), uint32(8), uint64(9), float32(0.5),
		[1]int{1}, [2]int{1, 2}, []int{3}, []string{"a"}, struct{ A int }{1}, &struct{ B int }{2}, (*int)(nil), new(7),
		std.Number("1"), std.RawMessage(`{"a": 1}`), []byte("bytes"), map[int]bool{1: true}, struct{ P *int }{},
	}
	var list *node
	for range 1200 {
		list = &node{items, list}
	}
	want, _ := std.MarshalIndent(list, "", " ")
	for range 2 {
		if got, err := json.MarshalIndent(list, "", " "); !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes, %v; want %d", len(got), err, len(want))
		}
	}
}

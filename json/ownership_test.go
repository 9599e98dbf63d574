package json_test

import (
	"fmt"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/json"
)

func TestStructsAndArraysCanHaveFinalizers(t *testing.T) {
	for range 50 { // SetFinalizer ends the process for a pointer into an allocation
		var v struct {
			Name  string
			Pair  *struct{ A, B int64 }
			Array *[3]int64
			Map   map[string]*struct{ A, B int64 }
		}
		if err := json.Unmarshal([]byte(`{"Name":"some text","Pair":{"A":1},"Array":[1,2,3],"Map":{"k":{"B":2}}}`), &v); err != nil {
			t.Fatal(err)
		}
		runtime.SetFinalizer(v.Pair, func(any) {})
		runtime.SetFinalizer(v.Array, func(any) {})
		runtime.SetFinalizer(v.Map["k"], func(any) {})
		if v.Array[2] != 3 {
			t.Fatalf("got %v", *v.Array)
		}
	}
}

func TestSlicesHaveAtMostTwiceTheRoom(t *testing.T) {
	for _, n := range []int{1, 5, 1025, 2731, 20_001} {
		list := func(element string) string { return "[" + strings.Repeat(element+",", n-1) + element + "]" }
		var v struct {
			Rows    []struct{ Name string }
			Numbers []float64
			Any     any
			Own     []counted
			Padding string
		}
		doc := fmt.Sprintf(`{"Rows":%s,"Numbers":%s,"Any":%[2]s,"Own":%[2]s,"Padding":%q}`, list(`{"Name":"a"}`), list("1"), strings.Repeat("x", 3*n))
		if err := json.Unmarshal([]byte(doc), &v); err != nil {
			t.Fatal(err)
		}
		if most := max(cap(v.Rows), cap(v.Numbers), cap(v.Any.([]any)), cap(v.Own)); len(v.Rows) != n || most > 2*n {
			t.Errorf("a list of %d has room for %d", n, most)
		}
	}
}

// A nesting calls Unmarshal for each of its levels, and runs atBottom within the last.
type nesting []nesting

var atBottom func()

func (n *nesting) UnmarshalJSON(data []byte) error {
	if len(data) == len("[]") {
		atBottom()
	}
	return json.Unmarshal(data, (*[]nesting)(n))
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools are emptied by the second
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestUnmarshalWithinUnmarshalJSONTakesLittleMemory(t *testing.T) {
	const depth = 3000
	before, deepest := liveHeap(), int64(0)
	atBottom = func() { deepest = liveHeap() }
	if err := json.Unmarshal([]byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)), new(nesting)); err != nil {
		t.Fatal(err)
	}
	if perLevel := (deepest - before) / depth; deepest == 0 || perLevel > 4<<10 {
		t.Errorf("each level holds %d bytes", perLevel)
	}
	var after runtime.MemStats
	runtime.ReadMemStats(&after)
	if perLevel := (int64(after.HeapAlloc) - before) / depth; perLevel > 4<<10 && !arena.Poisoning { // the race detector's pools drop items
		t.Errorf("each level has left %d bytes in the pools", perLevel)
	}
}

type parcel struct {
	Name    *string
	Weights []float64
	Parts   []*parcel
	Labels  map[string][]string
	Counts  map[int]int
	Extra   any
	Photo   []byte
	Raw     json.RawMessage
}

const parcelText = `{"Name":"box","Weights":[1,2.5],"Parts":[{"Name":"lid","Parts":[{}]}],"Labels":{"to":["a","b\n"]},"Counts":{"7":1},
	"Extra":{"list":[1,"two",[3],{"four":true}]},"Photo":"AAECAw==","Raw":[null]}`

func TestWarmArenaAllocatesNothing(t *testing.T) {
	if arena.Poisoning {
		t.Skip("nothing is used again")
	}
	a := json.NewArena()
	defer a.Release()
	doc, target := []byte(parcelText), new(parcel)
	allocations := testing.AllocsPerRun(20, func() {
		*target = parcel{}
		a.Reset()
		if err := a.Unmarshal(doc, target); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 || *target.Parts[0].Name != "lid" {
		t.Errorf("%v allocations, for %+v", allocations, target)
	}
}

func TestKeptResultIsSpoiltWhenPoisoning(t *testing.T) {
	if !arena.Poisoning {
		t.Skip("needs the race detector")
	}
	a := json.NewArena()
	var kept parcel
	if err := a.Unmarshal([]byte(parcelText), &kept); err != nil {
		t.Fatal(err)
	}
	name := *kept.Name
	a.Release()
	if name == "box" || *kept.Name != "" || kept.Parts[0] != nil || len(kept.Labels) != 0 {
		t.Errorf("%q and %+v are as they were", name, kept)
	}
}

func TestIdleArenaHoldsABoundedAmount(t *testing.T) {
	a := json.NewArena()
	defer a.Release()
	doc := []byte("[" + strings.Repeat("{},", 400_000) + "{}]")
	before := liveHeap()
	if err := a.Unmarshal(doc, new([]parcel)); err != nil {
		t.Fatal(err)
	}
	a.Reset()
	if held := liveHeap() - before; held > arena.MaxHeld {
		t.Errorf("it holds %d bytes", held)
	}
}

func TestArenaAfterRelease(t *testing.T) {
	a := json.NewArena()
	a.Release()
	next := json.NewArena()
	defer next.Release()
	var got parcel
	if err := next.Unmarshal([]byte(parcelText), &got); err != nil {
		t.Fatal(err)
	}
	a.Release()
	if *got.Name != "box" {
		t.Error("a second Release took the memory from its next user")
	}
	defer func() {
		if recover() == nil {
			t.Error("Reset after Release does not panic")
		}
	}()
	a.Reset()
}

// Short strings in interfaces lie in memory that the collector does not look into.
func TestStringsInInterfacesOutliveTheirNeighbours(t *testing.T) {
	var want []any
	for n := range 3000 {
		want = append(want, strings.Repeat(string(rune('a'+n%26)), n%150))
	}
	data, err := json.Marshal(want)
	must(t, err)

	const step = 7
	var kept []any
	for round := range step {
		var all []any
		must(t, json.Unmarshal(data, &all))
		for n := round; n < len(all); n += step {
			kept = append(kept, all[n])
		}
		runtime.GC() // the next round gets the memory of all the others
	}
	for round := range step {
		for n := round; n < len(want); n += step {
			if kept[0] != want[n] {
				t.Fatalf("element %d is %q, want %q", n, kept[0], want[n])
			}
			kept = kept[1:]
		}
	}
}

// A mirror keeps the address at which it was decoded.
type mirror struct {
	self *mirror
	text string
}

func (m *mirror) UnmarshalText(text []byte) error {
	m.self, m.text = m, string(text)
	return nil
}

func TestMethodsInMapsMayKeepTheirReceivers(t *testing.T) {
	for _, size := range []int{1, 10000} { // the larger takes several batches
		numbers := make(map[int]string)
		for n := range size {
			numbers[n] = strconv.Itoa(n)
		}
		doc, err := json.Marshal(numbers)
		must(t, err)
		var got map[mirror]mirror
		must(t, json.Unmarshal(doc, &got))
		for key, value := range got {
			if key.self.text != value.text || value.self.text != key.text || len(got) != size {
				t.Fatalf("of %d entries, %q has %q and %q", len(got), key.text, key.self.text, value.self.text)
			}
		}
	}
}

func TestWarmArenaBoxesEveryKindOfNumber(t *testing.T) {
	if arena.Poisoning {
		t.Skip("nothing is used again")
	}
	doc := []byte(`[1000,2.5,1.2345678901234567890123456789e-310]`)
	for _, option := range []json.Option{{}, json.UseNumber(), json.UseInt64()} {
		codec := json.New(option)
		a := codec.NewArena()
		var got, want any
		allocations := testing.AllocsPerRun(20, func() {
			got = nil
			a.Reset()
			must(t, a.Unmarshal(doc, &got))
		})
		must(t, codec.Unmarshal(doc, &want))
		if allocations != 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%v allocations, for %v", allocations, got)
		}
		a.Release()
	}
}

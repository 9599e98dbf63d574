package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/briskgo/brisk/json"
)

type soakNode struct {
	Name     string
	Weight   float64           `json:",omitempty"`
	Counts   []int             `json:",omitempty"`
	Label    *string           `json:",omitempty"`
	When     *time.Time        `json:",omitempty"`
	Blob     []byte            `json:",omitempty"`
	Tags     map[string]string `json:",omitempty"`
	ByNumber map[int]soakLeaf  `json:",omitempty"`
	Leaves   []soakLeaf
	Kids     []*soakNode
	Extra    any
}

type soakLeaf struct {
	ID   int32
	Note string
}

// newSoakNode makes a tree whose sizes spread over several orders of magnitude.
func newSoakNode(rng *rand.Rand, depth int) *soakNode {
	size := func(bits int) int { return rng.IntN(1 << rng.IntN(bits)) }
	text := func(bits int) string {
		return strings.Repeat([]string{"a", "é<", "\n\"", "漢"}[rng.IntN(4)], size(bits))
	}
	n := &soakNode{Name: text(16), Weight: rng.NormFloat64(), Label: new(text(8)), When: new(time.Unix(rng.Int64N(4e9), 0).UTC())}
	n.Blob, n.Tags, n.ByNumber = []byte(text(12)), map[string]string{}, map[int]soakLeaf{}
	for range size(15) {
		n.Counts = append(n.Counts, size(31))
	}
	for range size(14) {
		n.Leaves = append(n.Leaves, soakLeaf{rng.Int32(), text(5)})
	}
	for i := range size(10) {
		n.Tags[fmt.Sprint(text(4), i)], n.ByNumber[size(20)] = text(6), soakLeaf{Note: text(4)}
	}
	for range depth * rng.IntN(2) {
		n.Kids = append(n.Kids, newSoakNode(rng, depth-1))
	}
	n.Extra = []any{text(6), map[string]any{text(4): rng.Float64(), "list": []any{nil, true}}}
	return n
}

// soakRounds yields at least n times, and for as long as BRISK_SOAK says. It ends when the test has failed.
func soakRounds(t *testing.T, n int) iter.Seq[int] {
	length, _ := time.ParseDuration(os.Getenv("BRISK_SOAK"))
	end := time.Now().Add(length)
	return func(yield func(int) bool) {
		for round := 0; (round < n || time.Now().Before(end)) && !t.Failed(); round++ {
			if !yield(round) {
				return
			}
		}
	}
}

// soak has goroutines share the pools. It checks each round's results only
// after the next round has had the chance to spoil them.
func soak(t *testing.T, rounds int, round func(*rand.Rand) (check func())) {
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			rng, check := rand.New(rand.NewPCG(seed, 9)), func() {}
			for range soakRounds(t, rounds) {
				next := round(rng)
				check()
				check = next
			}
			check()
		})
	}
	workers.Wait()
}

func TestSoakTrees(t *testing.T) {
	soak(t, 6, func(rng *rand.Rand) func() { return soakOnce(t, newSoakNode(rng, rng.IntN(3))) })
}

// TestSoakArenas keeps each arena's results, with pointers of their owner's in
// them, while other arenas are used and released.
func TestSoakArenas(t *testing.T) {
	soak(t, 6, func(rng *rand.Rand) func() {
		text, _ := stdjson.Marshal(newSoakNode(rng, rng.IntN(3)))
		arena := json.NewArena()
		var got, want *soakNode
		if err := errors.Join(arena.Unmarshal(text, &got), stdjson.Unmarshal(text, &want)); err != nil {
			t.Error(err)
			return arena.Release
		}
		for _, n := range []*soakNode{got, want} {
			n.Label = new(strings.Repeat("own ", 20))
			n.Kids = append(n.Kids, &soakNode{Name: *n.Label})
			n.Leaves = append(n.Leaves, soakLeaf{Note: strings.Repeat("leaf ", 20)})
			n.Counts = append(n.Counts, -1)
		}
		return func() {
			defer arena.Release()
			if !reflect.DeepEqual(got, want) {
				t.Errorf("the result differs from encoding/json's for a document of %d bytes", len(text))
			}
		}
	})
}

func soakOnce(t *testing.T, value *soakNode) (check func()) {
	text, err1 := json.Marshal(value)
	var typed, streamed soakNode
	var untyped any
	input := bytes.Clone(text)
	err2, err3, err4 := json.Unmarshal(input, &typed), json.NewDecoder(bytes.NewReader(input)).Decode(&streamed), json.Unmarshal(input, &untyped)
	cutErr := json.Unmarshal(input[:len(input)/2], new(soakNode))
	clear(input)
	return func() {
		wantText, _ := stdjson.Marshal(value)
		var want soakNode
		var wantUntyped any
		_, _ = stdjson.Unmarshal(wantText, &want), stdjson.Unmarshal(wantText, &wantUntyped)
		if err1 != nil || err2 != nil || err3 != nil || err4 != nil || cutErr == nil {
			t.Errorf("errors: %v, %v, %v, %v; for half the input %v", err1, err2, err3, err4, cutErr)
		} else if !bytes.Equal(text, wantText) || !reflect.DeepEqual(typed, want) || !reflect.DeepEqual(streamed, want) || !reflect.DeepEqual(untyped, wantUntyped) {
			t.Errorf("results differ from encoding/json's for a document of %d bytes", len(wantText))
		}
	}
}

//go:build !race

package json_test

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/briskgo/brisk/json"
)

// Programs publish a new snapshot by storing one pointer, often without a lock.
// That is a race, so this file is not for the race detector, but encoding/json
// then writes one snapshot or the other, and so must brisk.

// A snapshot is one of the two versions of a level of a chain. One of its
// holders leads to the next level, and is swapped between that level's versions.
// Any is a type parameter so that the output can be read back.
type snapshot[Any any] struct {
	Before  payload
	Pointer *snapshot[Any]            `json:",omitempty"`
	Twice   **snapshot[Any]           `json:",omitempty"`
	List    []*snapshot[Any]          `json:",omitempty"`
	Values  []snapshot[Any]           `json:",omitempty"`
	Array   [1]*snapshot[Any]         `json:",omitzero"`
	Map     map[string]*snapshot[Any] `json:",omitempty"`
	Any     Any                       `json:",omitempty"`
	*Behind[Any]
	After payload
}

// Behind is embedded by pointer.
type Behind[Any any] struct{ Embedded *snapshot[Any] }

type (
	liveSnapshot = snapshot[any]
	readSnapshot = snapshot[stdjson.RawMessage]
)

// A payload differs between versions in all its lengths. Its map and method
// make the encoder leave its inner loop and come back.
type payload struct {
	Version int
	Rows    []payloadRow
}

type payloadRow struct {
	Text   string
	Counts map[string]int
	Raw    stdjson.RawMessage
	Last   *int
}

func newPayload(version int) payload {
	p := payload{Version: version}
	for n := range 1 + 4*(version%2) {
		text := strings.Repeat(fmt.Sprint("é", version), 1+n*n*20)
		p.Rows = append(p.Rows, payloadRow{text, map[string]int{"n": n}, fmt.Append(nil, version), &version})
	}
	return p
}

// holders each return a function that makes s lead to one of next. That stores
// a single word: lengths and dynamic types stay the same.
var holders = []func(s *liveSnapshot, next [2]*liveSnapshot) func(i int){
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) { return func(i int) { s.Pointer = next[i] } },
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) { return func(i int) { s.Twice = &next[i] } },
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) { return func(i int) { s.Array[0] = next[i] } },
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) { return func(i int) { s.Any = next[i] } },
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) {
		s.List = make([]*liveSnapshot, 1)
		return func(i int) { s.List[0] = next[i] }
	},
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) {
		return func(i int) { s.Values = (*[1]liveSnapshot)(unsafe.Pointer(next[i]))[:] }
	},
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) {
		maps := [2]map[string]*liveSnapshot{{"next": next[0]}, {"next": next[1]}}
		return func(i int) { s.Map = maps[i] }
	},
	func(s *liveSnapshot, next [2]*liveSnapshot) func(int) {
		behind := [2]*Behind[any]{{next[0]}, {next[1]}}
		return func(i int) { s.Behind = behind[i] }
	},
}

// newChain returns the head of a chain, and a function for each pointer within it that swaps it.
func newChain(rng *rand.Rand, depth int) (head *liveSnapshot, swaps []func(int)) {
	var next [2]*liveSnapshot
	for level := depth - 1; level >= 0; level-- {
		var versions [2]*liveSnapshot
		for i := range versions {
			versions[i] = &liveSnapshot{Before: newPayload(2*level + i), After: newPayload(2*level + i)}
			if level < depth-1 {
				swap := holders[rng.IntN(len(holders))](versions[i], next)
				swap(0)
				swaps = append(swaps, swap)
			}
		}
		next = versions
	}
	return next[0], swaps
}

// checkChain returns an error unless text has, for each level, one of its versions whole.
func checkChain(text []byte, depth int) error {
	s := new(readSnapshot)
	if err := stdjson.Unmarshal(text, s); err != nil {
		return err
	}
	for level := range depth {
		if s == nil {
			return fmt.Errorf("level %d of %d is missing", level, depth)
		}
		want := newPayload(2*level + s.Before.Version%2)
		if !reflect.DeepEqual(s.Before, want) || !reflect.DeepEqual(s.After, want) {
			return fmt.Errorf("level %d is neither of its versions: %+v, %+v", level, s.Before, s.After)
		}
		s = nextLevel(s)
	}
	return nil
}

func nextLevel(s *readSnapshot) (next *readSnapshot) {
	switch {
	case s.Twice != nil:
		return *s.Twice
	case len(s.List) == 1:
		return s.List[0]
	case len(s.Values) == 1:
		return &s.Values[0]
	case s.Behind != nil:
		return s.Embedded
	case s.Any != nil:
		_ = stdjson.Unmarshal(s.Any, &next) // a failure shows as a missing level
		return next
	}
	return cmp.Or(s.Pointer, s.Array[0], s.Map["next"])
}

var soakEncoders = []func(any) ([]byte, error){
	json.Marshal,
	func(v any) ([]byte, error) { return json.MarshalIndent(v, "", " ") },
	func(v any) ([]byte, error) {
		var out bytes.Buffer
		err := json.NewEncoder(&out).Encode(v)
		return out.Bytes(), err
	},
}

// TestSoakSwappedPointers encodes chains while another goroutine swaps the pointers at every depth.
func TestSoakSwappedPointers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 15))
	for range soakRounds(t, 12) {
		depth := 2 + rng.IntN(1<<rng.IntN(6))
		head, swaps := newChain(rng, depth)
		var done atomic.Bool
		var swapper sync.WaitGroup
		swapper.Go(func() {
			for turn := 1; !done.Load(); turn++ {
				swaps[rand.IntN(len(swaps))](rand.IntN(2))
				if turn%4096 == 0 {
					runtime.Gosched() // on a single core the encoder needs its turn
				}
			}
		})
		for call := 0; call < 30 && !t.Failed(); call++ {
			text, err := soakEncoders[call%len(soakEncoders)](head)
			if err == nil {
				err = checkChain(text, depth)
			}
			if err != nil {
				t.Errorf("a chain of %d: %.500v", depth, err)
			}
		}
		done.Store(true)
		swapper.Wait()
	}
}

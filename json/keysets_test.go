package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/briskgo/brisk/json"
)

// TestMapsWithSimilarKeys writes runs of maps whose keys are the same, or all but
// the same, as those of earlier ones, also within each other.
func TestMapsWithSimilarKeys(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	var row func(depth int) map[string]any
	row = func(depth int) map[string]any {
		m := map[string]any{}
		for i := range []int{1, 5, 21, 37, 130, 300}[rng.IntN(6)] {
			m[fmt.Sprint("a_long_shared_prefix_"[:i%22], i)] = rng.Float64()
		}
		if rng.IntN(3) == 0 {
			delete(m, "0")
			m[fmt.Sprint(rng.IntN(3))] = nil
		}
		if depth > 0 {
			m["inner"] = row(depth - 1)
		}
		return m
	}
	for range 500 {
		m := row(rng.IntN(3))
		got, err := json.Marshal(m)
		if want, _ := stdjson.Marshal(m); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %s, %v\nwant %s", got, err, want)
		}
	}
}

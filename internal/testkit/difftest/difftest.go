// Package difftest compares packages json and json/v2 with the toolchain's own
// on generated types, values, documents and options.
//
// # Testing a list of types
//
// [Run] puts types through every comparison. [Zoo] lists declared types with
// methods, embedding and recursion, and [Types] generates more:
//
//	difftest.Run(t, append(difftest.Zoo(), difftest.Types(500)...), 5000)
//
// RunV2 does the same for json/v2, on the types of ZooV2 and TypesV2, with a
// random set of options for each case.
//
// # Comparing one input
//
// [Marshal], [Unmarshal], [Text] and [Stream] return an error that describes
// the first difference, or nil. Results, the target's state, the types of errors
// and, but for an UnmarshalTypeError, their text must match. Where encoding/json
// is built on encoding/json/v2, as in Go 1.27, all their text and fields must.
//
// # What has no right answer
//
// A case is skipped if the standard library panics on it, or gives answers that
// vary from run to run. The generators avoid the faults that internal/behavior
// lists for them, and one more: version 1 on Go 1.27 loses its place in the
// input after it refuses a nested struct's "format" option, or an "embed" field
// that holds something other than an object.
//
// One difference is known. Beside an error, the Marshal of version 2 returns what
// it had written. That can be less than the standard package's where the error
// arose inside a method's own call of the standard MarshalEncode, whose buffer is
// out of brisk's reach.
//
// # Running more cases
//
// Runs are repeatable. BRISK_TEST_SCALE=20 multiplies the number of cases by
// 20, and BRISK_TEST_SEED=7 picks other cases.
package difftest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strconv"
	"testing"
)

// maxReports is the number of distinct failures after which a test stops.
const maxReports = 4

// A Property draws one case for a type and reports how the libraries differ on
// it. The report is of the smallest input found that still shows a difference.
type Property func(g *Gen, t reflect.Type) error

// Run checks every property, each on about n cases spread over types.
func Run(t *testing.T, types []reflect.Type, n int) {
	t.Run("Marshal", func(t *testing.T) { Check(t, Marshals, types, n) })
	t.Run("Unmarshal", func(t *testing.T) { Check(t, Unmarshals, types, 3*n) })
	t.Run("Encoder", func(t *testing.T) { Check(t, Encodes, types, n/4) })
	t.Run("Decoder", func(t *testing.T) { Check(t, Decodes, types, n) })
}

// Check tries p on Scale(n) cases, taking the types in turn.
func Check(t *testing.T, p Property, types []reflect.Type, n int) {
	t.Helper()
	base := baseSeed()
	reported := map[string]bool{}
	for i := range Scale(n) {
		typ, seed := types[i%len(types)], base+uint64(i)
		err := p(NewGen(seed), typ)
		if err == nil {
			continue
		}
		if err = shrinkType(p, typ, err); !reported[err.Error()] {
			reported[err.Error()] = true
			t.Errorf("case %d:\n%v", i, err)
		}
		if len(reported) == maxReports {
			t.Fatal("too many differences")
		}
	}
}

// Scale adjusts a number of cases for -short and BRISK_TEST_SCALE.
func Scale(n int) int {
	factor := setting("BRISK_TEST_SCALE", 1)
	if testing.Short() {
		factor /= 5
	}
	return max(1, int(float64(n)*factor))
}

func baseSeed() uint64 { return uint64(setting("BRISK_TEST_SEED", 0)) << 32 }

func setting(name string, fallback float64) float64 {
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Errorf("%s: %w", name, err))
	}
	return f
}

// A Gen draws types, values and documents. Equal seeds give equal draws.
type Gen struct {
	rand *rand.Rand
	// hostile admits values that cannot be encoded. It is set for a minority
	// of cases, since one such value hides the rest of its case.
	hostile bool
	// strict keeps to what version 2 accepts by default: valid UTF-8, no names that
	// conflict, arrays at their full length. One such fault too hides the rest of its case.
	strict bool
	// formats admits the "format" option in the tags of strict types.
	formats bool
	// marshal writes the values that documents hold.
	marshal func(any) ([]byte, error)
	// budget is the number of containers that the current value may still fill.
	budget int
	// refs lists the pointers and maps made for the current value.
	refs []reflect.Value
}

// NewGen returns a generator for a seed.
func NewGen(seed uint64) *Gen {
	g := &Gen{rand: rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15)), marshal: json.Marshal}
	g.hostile = g.oneIn(5)
	return g
}

func (g *Gen) below(n int) int  { return g.rand.IntN(n) }
func (g *Gen) oneIn(n int) bool { return g.below(n) == 0 }

func pick[T any](g *Gen, from ...T) T { return from[g.below(len(from))] }

// length is mostly tiny, and now and then past the sizes at which sorting,
// growth and vector loops change their method.
func (g *Gen) length() int {
	if g.oneIn(20) {
		return g.below(70)
	}
	return g.below(4)
}

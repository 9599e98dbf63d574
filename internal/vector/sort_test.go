package vector

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/testkit/guard"
)

// sortChecker sorts the distinct words of its input, with both lists at guard pages.
func sortChecker(t testing.TB) func(*testing.T, []byte) {
	in, out := guard.Memory(t, 1<<17), guard.Memory(t, 1<<16)
	lastWords := func(memory []byte, n int) []int64 {
		return unsafe.Slice((*int64)(mem.Start(guard.Edges(memory, 8*n)[1])), n)
	}
	return func(t *testing.T, data []byte) {
		var distinct []int64
		for ; len(data) >= 8; data = data[8:] {
			if w := int64(binary.LittleEndian.Uint64(data)); !slices.Contains(distinct, w) {
				distinct = append(distinct, w)
			}
		}
		if len(distinct) == 0 {
			return
		}
		want := slices.Sorted(slices.Values(distinct))
		EveryWay(func() {
			words, dst := append(lastWords(in, len(want)+8)[:0], distinct...), lastWords(out, len(want))
			clear(dst)
			if Sort(dst, words); !slices.Equal(dst, want) {
				t.Fatalf("%s: Sort(%d) = %d", Name(), distinct, dst)
			}
		})
	}
}

func TestSort(t *testing.T) {
	check, r := sortChecker(t), rand.New(rand.NewPCG(3, 3))
	for n := range 2*MaxRanked + 20 {
		var data []byte
		for range n {
			data = binary.LittleEndian.AppendUint64(data, uint64(int64(r.Uint64())>>r.IntN(40)))
		}
		check(t, data)
		for _, extreme := range []int64{math.MaxInt64, 0, math.MinInt64, -1} {
			data = binary.LittleEndian.AppendUint64(data, uint64(extreme))
		}
		check(t, data)
	}
}

func FuzzSort(f *testing.F) { fuzz(f, sortChecker(f), string(randomBytes(80))) }

package encode

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/briskgo/brisk/internal/wire"
)

// checkList compares a list of numbers, which the kernel writes where there is one, with encoding/json.
func checkList[T any](t *testing.T, list []T) {
	t.Helper()
	e := new(Engine).Begin(0)
	defer e.End()
	got, err := e.Encode(list)
	want, _ := json.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	wanted := bytes.Split(want, []byte(","))
	for i, number := range bytes.Split(got, []byte(",")) {
		if !bytes.Equal(number, wanted[i]) {
			t.Fatalf("wrote %s, want %s", number, wanted[i])
		}
	}
}

func TestFloatLists(t *testing.T) {
	var floats []float64
	var narrow []float32
	around := func(f float64) {
		floats = append(floats, f, -f, math.Nextafter(f, 0), math.Nextafter(f, math.Inf(1)))
		if g := float32(f); g < 1e38 {
			narrow = append(narrow, g, -g, math.Nextafter32(g, 0), math.Nextafter32(g, math.MaxFloat32))
		}
	}
	for exp := -1075; exp <= 70; exp++ {
		around(math.Ldexp(1, exp))
		around(math.Pow10(exp))
	}
	rng := rand.New(rand.NewPCG(4, 4))
	for range 40000 {
		around(math.Ldexp(rng.Float64(), rng.IntN(80)-25))
		around(math.Ldexp(rng.Float64(), -rng.IntN(1080)))
		around(float64(rng.Uint64()>>rng.IntN(64)) * math.Pow10(-rng.IntN(60)))
		around(float64(rng.Uint64()>>rng.IntN(64)) / math.Pow10(rng.IntN(22)))
		around(math.Ldexp(float64(rng.Uint64()>>rng.IntN(64)), -rng.IntN(60)))
	}
	checkList(t, append(floats, math.Copysign(0, -1)))
	checkList(t, append(narrow, float32(math.Copysign(0, -1))))
}

// TestEveryFloat32 compares the kernel with its twin, for all the sizes that it
// takes and the next. It runs only with BRISK_EXHAUSTIVE set.
func TestEveryFloat32(t *testing.T) {
	if os.Getenv("BRISK_EXHAUSTIVE") == "" {
		t.Skip("set BRISK_EXHAUSTIVE to run")
	}
	e := new(Engine).Begin(0)
	defer e.End()
	var list [1 << 10]float32
	var want []byte
	for next := uint32(0); next < math.Float32bits(0x1p26); {
		want = append(want[:0], '[')
		for i := range list {
			list[i], next = math.Float32frombits(next), next+1
			want = append(wire.AppendFloat(want, float64(list[i]), 32), ',')
		}
		if got, err := e.Encode(&list); err != nil || !bytes.Equal(got[:len(got)-1], want[:len(want)-1]) {
			t.Fatalf("wrote %s, %v; want %s", got, err, want)
		}
	}
}

func TestIntegerLists(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	unsigned, signed := []uint64{math.MaxUint64}, []int64{math.MinInt64}
	for ten := uint64(1); ten < 1e19; ten *= 10 {
		unsigned = append(unsigned, ten-1, ten, ten+1)
	}
	for range 50000 {
		unsigned, signed = append(unsigned, rng.Uint64()>>rng.IntN(64)), append(signed, int64(rng.Uint64())>>rng.IntN(64))
	}
	checkList(t, unsigned)
	checkList(t, signed)
}

func FuzzFloatLists(f *testing.F) {
	f.Add(0.3, int16(3))
	f.Fuzz(func(t *testing.T, v float64, exp int16) {
		if scaled := math.Ldexp(v, int(exp%1024)); scaled-scaled == 0 {
			checkList(t, []float64{v, scaled})
		}
		if narrow := float32(v); narrow-narrow == 0 {
			checkList(t, []float32{narrow})
		}
	})
}

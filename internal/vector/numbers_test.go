package vector_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

// checkNumbers compares the machine's digits with its twin's, for a float, its
// neighbours, and its bits as an integer of each length.
func checkNumbers(t *testing.T, f float64) {
	bits := math.Float64bits(f)
	v := struct {
		Floats []float64
		Int    int64
		Uint   uint64
	}{[]float64{f, -f, math.Nextafter(f, 0), math.Nextafter(f, 2*f)}, int64(bits) >> (bits % 64), bits >> (bits % 64)}
	if err := alike(func() string { return outcome(func() (any, error) { return json.Marshal(&v) }) }); err != nil {
		t.Fatal(err)
	}
}

func TestNumbersAreAlikeWithKernels(t *testing.T) {
	needKernels(t)
	for exp := -70; exp < 70; exp++ {
		checkNumbers(t, math.Ldexp(1, exp))
		checkNumbers(t, math.Pow10(exp))
	}
	r := rand.New(rand.NewPCG(4, 4))
	for range difftest.Scale(30000) {
		checkNumbers(t, math.Ldexp(1+r.Float64(), r.IntN(100)-30))
		checkNumbers(t, float64(r.Int64N(1e17)>>r.IntN(57))/math.Pow10(r.IntN(23)))    // short in decimal
		checkNumbers(t, math.Ldexp(float64(r.Int64N(1<<53)>>r.IntN(53)), -r.IntN(60))) // short in binary, which makes ties
	}
}

func FuzzNumbersAreAlikeWithKernels(f *testing.F) {
	needKernels(f)
	f.Add(0.3)
	f.Add(9999999.999999998)
	f.Fuzz(checkNumbers)
}

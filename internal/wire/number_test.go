package wire

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/briskgo/brisk/internal/tables"
)

// checkPrinted compares the printing of f with encoding/json's.
func checkPrinted(t *testing.T, f float64, size int) {
	var v any = f
	if size == 32 {
		v = float32(f)
	}
	want, err := json.Marshal(v)
	if err != nil {
		return // not finite
	}
	if got := AppendFloat(nil, f, size); string(got) != string(want) {
		t.Fatalf("AppendFloat(%x, %d) = %s, want %s", f, size, got, want)
	}
	checkParsed(t, string(want))
}

// checkParsed compares what the quick attempts accept of text with strconv.
func checkParsed(t *testing.T, text string) {
	s := Borrow([]byte(text + ","))
	defer s.Return()
	if v, end := s.TryUint(0); end != 0 {
		if want, err := strconv.ParseUint(text[:end], 10, 64); err != nil || v != want || !json.Valid([]byte(text[:end])) {
			t.Fatalf("TryUint(%q) = %d, %d", text, v, end)
		}
	}
	f, end := s.TryFloat(0)
	if end == 0 {
		return
	}
	want, err := strconv.ParseFloat(text[:end], 64)
	if err != nil || math.Float64bits(f) != math.Float64bits(want) || !json.Valid([]byte(text[:end])) {
		t.Fatalf("Float(%q) = %x, %d; want %x, %v", text, f, end, want, err)
	}
	if got, ok := Narrow(f); ok {
		if want, err := strconv.ParseFloat(text[:end], 32); err != nil || got != float32(want) {
			t.Fatalf("Narrow(%q) = %x, want %x, %v", text, got, want, err)
		}
	}
}

func TestFloats(t *testing.T) {
	around := func(f float64) {
		for _, g := range []float64{f, -f, math.Nextafter(f, 0), math.Nextafter(f, math.Inf(1))} {
			checkPrinted(t, g, 64)
		}
		for _, g := range []float32{float32(f), math.Nextafter32(float32(f), 0), math.Nextafter32(float32(f), math.MaxFloat32)} {
			checkPrinted(t, float64(g), 32)
		}
	}
	for exp := -1075; exp <= 1024; exp++ {
		around(math.Ldexp(1, exp))
	}
	for exp := -324; exp <= 308; exp++ {
		around(math.Pow10(exp))
		around(5 * math.Pow10(exp))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 30000 {
		checkPrinted(t, math.Float64frombits(rng.Uint64()), 64)
		checkPrinted(t, math.Float64frombits(rng.Uint64N(5000)), 64)
		checkPrinted(t, float64(math.Float32frombits(rng.Uint32())), 32)
		digits := rng.Uint64() >> rng.IntN(64)
		checkPrinted(t, float64(digits)/math.Pow10(rng.IntN(25)), 64)
		checkParsed(t, fmt.Sprintf("%de%d", digits, rng.IntN(700)-360))
		checkParsed(t, fmt.Sprintf("%d.%0*d", rng.IntN(3), rng.IntN(25), digits))
		checkParsed(t, fmt.Sprintf("%d%d.%de%d", rng.IntN(9)+1, rng.Uint64(), digits, rng.IntN(80)-40))
		middle := new(big.Float).SetPrec(60).SetUint64(rng.Uint64()>>10 | 1<<53 | 1)
		checkParsed(t, middle.SetMantExp(middle, rng.IntN(80)-90).Text('e', 19+rng.IntN(60)))
		// Halfway between two floats, and next to that.
		checkParsed(t, fmt.Sprint((rng.Uint64()>>10|1<<53|1)<<rng.IntN(10)+rng.Uint64N(3)-1))
	}
}

func TestIntegers(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	values := []uint64{math.MaxUint64, 1 << 63}
	for _, ten := range tables.Tens {
		values = append(values, ten-1, ten, ten+1)
	}
	for range 50000 {
		values = append(values, rng.Uint64()>>rng.IntN(64))
	}
	for _, v := range values {
		if got, want := AppendUint(nil, v), strconv.FormatUint(v, 10); string(got) != want {
			t.Fatalf("AppendUint(%s) = %s", want, got)
		}
		if got, want := AppendInt(nil, -int64(v)), strconv.FormatInt(-int64(v), 10); string(got) != want {
			t.Fatalf("AppendInt(%s) = %s", want, got)
		}
		checkParsed(t, strconv.FormatUint(v, 10))
	}
}

// TestEveryFloat32 takes some minutes, so it runs only with BRISK_EXHAUSTIVE set.
func TestEveryFloat32(t *testing.T) {
	if os.Getenv("BRISK_EXHAUSTIVE") == "" {
		t.Skip("set BRISK_EXHAUSTIVE to run")
	}
	for top := range uint32(16) {
		t.Run(fmt.Sprintf("%x", top), func(t *testing.T) {
			t.Parallel()
			checkFloat32s(t, top<<28, 1<<28)
		})
	}
}

func checkFloat32s(t *testing.T, from, count uint32) {
	var got, want []byte
	s := new(Scanner)
	for n := range count {
		f := math.Float32frombits(from + n)
		if f-f != 0 {
			continue // not finite
		}
		if size := max(f, -f); size != 0 && (size < 1e-6 || size >= 1e21) {
			want = strconv.AppendFloat(want[:0], float64(f), 'e', -1, 32)
			if n := len(want); want[n-2] == '0' {
				want = append(want[:n-2], want[n-1])
			}
		} else {
			want = strconv.AppendFloat(want[:0], float64(f), 'f', -1, 32)
		}
		if got = AppendFloat(got[:0], float64(f), 32); string(got) != string(want) {
			t.Fatalf("AppendFloat(%x) = %s, want %s", f, got, want)
		}
		copy(s.window.text[:], append(want, ','))
		if wide, end := s.TryFloat(0); end != 0 {
			if back, ok := Narrow(wide); ok && back != f {
				t.Fatalf("%s reads back as %x, want %x", want, back, f)
			}
		}
	}
}

func FuzzNumbers(f *testing.F) {
	for _, text := range []string{"0", "-0.0e-0", "9007199254740993", "1.00000005960464477539", "2.2250738585072011e-308", "01", "1e"} {
		f.Add(text, math.Float64bits(0.3))
	}
	f.Fuzz(func(t *testing.T, text string, b uint64) {
		checkParsed(t, text)
		checkPrinted(t, math.Float64frombits(b), 64)
		checkPrinted(t, float64(math.Float32frombits(uint32(b))), 32)
		want := json.Valid([]byte(text)) && continuesNumber[text[0]] && continuesNumber[text[len(text)-1]]
		if IsNumber([]byte(text)) != want {
			t.Fatalf("IsNumber(%q) is not %v", text, want)
		}
	})
}

// Numbers of up to a word take a way of their own.
func TestEveryShortFloat(t *testing.T) {
	var extend func(text string)
	extend = func(text string) {
		checkParsed(t, text)
		for _, c := range "09.-e" {
			if len(text) < 7 {
				extend(text + string(c))
			}
		}
	}
	extend("")
	for _, text := range []string{"0.5", "19.99", "-1234.56", "1.234567", "123456.7", "1234567.8"} {
		s := Borrow([]byte(text + ","))
		if _, end := s.TryFloat(0); end != len(text) {
			t.Errorf("TryFloat(%q) ends at %d", text, end)
		}
		s.Return()
		checkParsed(t, text)
	}
}

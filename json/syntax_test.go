package json_test

import (
	std "encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

func TestBadJSONIsRefusedEverywhere(t *testing.T) {
	type fields struct {
		First  int
		Int    int
		Float  float64
		String string
		Bool   bool
		Ints   []int
		Map    map[string]int
		Any    any
		Number json.Number
		Raw    json.RawMessage
	}
	for _, bad := range difftest.BadTokens() {
		same(t, difftest.Text([]byte(bad), "", " "))
		same(t, difftest.Marshal(returns(bad)))
		keys := []string{"skipped"}
		for f := range reflect.TypeFor[fields]().Fields() {
			same(t, difftest.Unmarshal(difftest.Target{Type: f.Type}, []byte(bad)))
			keys = append(keys, f.Name)
		}
		for _, key := range keys {
			data := fmt.Appendf(nil, `{"First":1,%q:%s}`, key, bad)
			if err := json.Unmarshal(data, new(fields)); !errors.As(err, new(*json.SyntaxError)) {
				t.Errorf("Unmarshal(%q) = %v, want a SyntaxError", data, err)
			}
			for seed := range uint64(2) {
				same(t, difftest.Unmarshal(difftest.Target{Type: reflect.TypeFor[fields](), Seed: seed}, data))
			}
		}
	}
}

func TestEveryByteAtEveryOffsetOfAString(t *testing.T) {
	for offset := range 70 {
		for c := range 256 {
			if c > '"' && c < 0x7f && !strings.ContainsRune(`&<>\`, rune(c)) || c > 0x80 && c%16 != 2 {
				continue // like a neighbour
			}
			text := strings.Repeat("a", offset) + string([]byte{byte(c)}) + strings.Repeat("b", offset%3*20)
			same(t, difftest.Marshal(text))
			decodesAlike[string](t, `"`+text+`"`)
			decodesAlike[struct{}](t, `{"skipped":"`+text+`"}`)
		}
	}
}

func TestNumbersAtTheLimitsOfEachWidth(t *testing.T) {
	literals := difftest.OddNumbers()
	for _, bits := range []uint{0, 7, 8, 15, 16, 31, 32, 63, 64} {
		for delta := range int64(3) {
			n := new(big.Int).Lsh(big.NewInt(1), bits)
			n.Add(n, big.NewInt(delta-1))
			literals = append(literals, n.String(), "-"+n.String())
		}
	}
	for _, zero := range []any{
		0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), 0.0,
	} {
		typ := reflect.TypeOf(zero)
		places := map[string]reflect.Type{
			`%s`:         typ,
			`[1,%s,2]`:   reflect.SliceOf(typ),
			`{"%s":1}`:   reflect.MapOf(typ, typ),
			`{"N":%s}`:   reflect.StructOf([]reflect.StructField{{Name: "N", Type: typ}}),
			`{"N":"%s"}`: reflect.StructOf([]reflect.StructField{{Name: "N", Type: typ, Tag: `json:",string"`}}),
		}
		for format, place := range places {
			for _, literal := range literals {
				data := fmt.Appendf(nil, format, literal)
				same(t, difftest.Unmarshal(difftest.Target{Type: place}, data))
				if v := reflect.New(place).Interface(); std.Unmarshal(data, v) == nil {
					same(t, difftest.Marshal(v))
				}
			}
		}
	}
}

func TestFloatsMatchStrconvBitForBit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range difftest.Scale(20_000) {
		f := math.Float64frombits(r.Uint64())
		if r.IntN(2) == 0 { // halfway between two float32 values, where rounding twice goes wrong
			low := math.Float32frombits(r.Uint32())
			f = (float64(low) + float64(math.Nextafter32(low, 0))) / 2
		}
		if math.IsNaN(f) || math.IsInf(f, 0) {
			continue
		}
		text := strconv.FormatFloat(f, 'e', r.IntN(26)-1, 64)
		var got64 float64
		want, wantErr := strconv.ParseFloat(text, 64)
		if err := json.Unmarshal([]byte(text), &got64); (err == nil) != (wantErr == nil) || err == nil && math.Float64bits(got64) != math.Float64bits(want) {
			t.Fatalf("%s as float64 = %b, %v; want %b", text, got64, err, want)
		}
		var got32 float32
		want, wantErr = strconv.ParseFloat(text, 32)
		if err := json.Unmarshal([]byte(text), &got32); (err == nil) != (wantErr == nil) || err == nil && math.Float32bits(got32) != math.Float32bits(float32(want)) {
			t.Fatalf("%s as float32 = %b, %v; want %b", text, got32, err, float32(want))
		}
		same(t, difftest.Marshal([]any{f, got64, got32}))
	}
}

func TestNaNAndInfinityAreErrors(t *testing.T) {
	type quoted struct {
		F float64 `json:",string"`
	}
	for _, f := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for _, v := range []any{f, float32(f), []float64{1, f}, map[string]any{"f": f}, struct{ F *float64 }{&f}} {
			if _, err := json.Marshal(v); !errors.As(err, new(*json.UnsupportedValueError)) {
				t.Errorf("Marshal(%s) = %v, want an UnsupportedValueError", difftest.Dump(v), err)
			}
			encodesAlike(t, v)
		}
		encodesAlike(t, quoted{f})
	}
}

type chain struct{ Next *chain }

type nest []nest

func TestNestingLimit(t *testing.T) {
	t.Parallel()
	for _, depth := range []int{9_999, 10_000, 10_001} {
		arrays := strings.Repeat("[", depth) + strings.Repeat("]", depth)
		objects := strings.Repeat(`{"Next":`, depth) + "null" + strings.Repeat("}", depth)
		for _, text := range []string{arrays, objects} {
			if got := json.Valid([]byte(text)); got != (depth <= 10_000) {
				t.Errorf("Valid at depth %d = %v", depth, got)
			}
			same(t, difftest.Text([]byte(text), "", ""))
			same(t, difftest.Stream(difftest.Script{Data: []byte(text), Calls: "A", Target: difftest.Zero[any]()}))
			decodesAlike[any](t, text)
			decodesAlike[json.RawMessage](t, text)
			decodesAlike[struct{ Raw json.RawMessage }](t, `{"Raw":`+text+`}`, `{"skipped":`+text+`}`)
		}
		decodesAlike[nest](t, arrays)
		decodesAlike[chain](t, objects)

		var deep *chain
		for range depth {
			deep = &chain{deep}
		}
		got, gotErr := json.Marshal(deep)
		want, wantErr := std.Marshal(deep)
		if string(got) != string(want) || reflect.TypeOf(gotErr) != reflect.TypeOf(wantErr) {
			t.Errorf("Marshal at depth %d = %d bytes, %v; want %d bytes, %v", depth, len(got), gotErr, len(want), wantErr)
		}
	}
}

func TestCyclesAreErrors(t *testing.T) {
	pointers := &chain{}
	pointers.Next = pointers
	maps := map[string]any{}
	maps["self"] = maps
	slices := make(nest, 1)
	slices[0] = slices
	boxed := make([]any, 1)
	boxed[0] = boxed
	interfaces := &struct{ Any any }{}
	interfaces.Any = interfaces
	for _, v := range []any{pointers, maps, slices, boxed, interfaces} {
		if _, err := json.Marshal(v); !errors.As(err, new(*json.UnsupportedValueError)) {
			t.Errorf("Marshal of a cyclic %T = %v, want an UnsupportedValueError", v, err)
		}
		same(t, difftest.Marshal(v))
	}

	shared := &chain{}
	encodesAlike(t, []*chain{shared, shared, {shared}})
}

// A cycle that opens no array or object overflows the stack in Go 1.27's
// encoding/json, so there is nothing to compare with.
func TestInterfaceThatPointsToItself(t *testing.T) {
	self := new(any)
	*self = self
	if _, err := json.Marshal(self); !errors.As(err, new(*json.UnsupportedValueError)) {
		t.Errorf("Marshal = %v, want an UnsupportedValueError", err)
	}
	if err := json.Unmarshal([]byte("true"), self); err != nil || *self != true {
		t.Errorf("Unmarshal left a %T, and returned %v", *self, err)
	}
}

func TestBareValuesMatchStd(t *testing.T) {
	type name string
	texts := []string{`"`, `""`, `"a`, `a"`, `"a"b"`, `"a\"`, `"\n"`, `"<é>"`, "-", "-0", "-7", "007", "1e2", "1.", ".5", "1 2", "1\x00", "null"}
	for n := 1; n < 70; n++ {
		digits := strings.Repeat("9", n)
		texts = append(texts, digits, "0."+digits, "-"+digits+"e-3", `"`+digits+`"`)
	}
	for _, text := range texts {
		for _, doc := range []string{text, " " + text, text + "\n"} {
			decodesAlike[string](t, doc)
			decodesAlike[name](t, doc)
			decodesAlike[int64](t, doc)
			decodesAlike[uint64](t, doc)
			decodesAlike[float64](t, doc)
			decodesAlike[json.Number](t, doc)
		}
	}
}

// A tripwire panics if it is decoded.
type tripwire struct{}

func (*tripwire) UnmarshalJSON([]byte) error { panic("the method has run") }

func TestNoMethodRunsOnADocumentThatEndsOpen(t *testing.T) {
	for _, doc := range []string{`{"a":[1,2]`, `{"a":[1,2],"b":[3`, " \n{\"a\":[1],\"b\r\n", `{"a":[1]} x`} {
		var got, want map[string][]tripwire
		err, wantErr := json.Unmarshal([]byte(doc), &got), std.Unmarshal([]byte(doc), &want)
		if err == nil || err.Error() != wantErr.Error() || got != nil {
			t.Errorf("%q: got %v, %v; want %v", doc, got, err, wantErr)
		}
	}
}

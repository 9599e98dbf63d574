package json_test

import (
	"reflect"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
)

var fuzzZoo = difftest.Zoo()

// fuzzType maps small numbers to the declared types, and the rest to generated
// ones. There are few enough that the types, which are never freed, fit in memory.
func fuzzType(n uint16) reflect.Type {
	if n %= 4096; int(n) < len(fuzzZoo) {
		return fuzzZoo[n]
	}
	return difftest.NewGen(uint64(n)).Type()
}

// eachSeed offers a fitting document for each of the first types.
func eachSeed(add func(typ uint16, doc []byte)) {
	for n := range uint16(200) {
		add(n, difftest.NewGen(uint64(n)).Document(fuzzType(n)))
	}
}

func FuzzUnmarshal(f *testing.F) {
	eachSeed(func(typ uint16, doc []byte) { f.Add(doc, typ, uint64(typ%2)) })
	f.Fuzz(func(t *testing.T, data []byte, typ uint16, contents uint64) {
		same(t, difftest.Unmarshal(difftest.Target{Type: fuzzType(typ), Seed: contents}, data))
		same(t, difftest.Unmarshal(difftest.Zero[any](), data))
	})
}

func FuzzArena(f *testing.F) {
	eachSeed(func(typ uint16, doc []byte) { f.Add(doc, doc, typ) })
	f.Fuzz(func(t *testing.T, earlier, data []byte, typ uint16) {
		same(t, difftest.InArena([][]byte{earlier}, difftest.Target{Type: fuzzType(typ)}, data, earlier))
	})
}

func FuzzMarshal(f *testing.F) {
	eachSeed(func(typ uint16, doc []byte) { f.Add(typ, uint64(typ), string(doc), float64(typ)/7, int64(typ)) })
	f.Fuzz(func(t *testing.T, typ uint16, seed uint64, s string, x float64, n int64) {
		same(t, difftest.Marshals(difftest.NewGen(seed), fuzzType(typ)))
		same(t, difftest.Encodes(difftest.NewGen(seed), fuzzType(typ)))
		same(t, difftest.Marshal([]any{s, map[string]int64{s: n}, []byte(s), uint64(n), x, float32(x)}))
		same(t, difftest.Marshal(returns(s)))
	})
}

// returns is a Marshaler that returns its own bytes.
type returns string

func (r returns) MarshalJSON() ([]byte, error) { return []byte(r), nil }

func FuzzDecoder(f *testing.F) {
	eachSeed(func(typ uint16, doc []byte) { f.Add(append(doc, doc...), typ, uint64(typ)) })
	f.Fuzz(func(t *testing.T, data []byte, typ uint16, script uint64) {
		same(t, difftest.Stream(difftest.NewGen(script).Script(fuzzType(typ), data)))
	})
}

// FuzzText covers Valid, Compact, Indent and HTMLEscape.
func FuzzText(f *testing.F) {
	eachSeed(func(typ uint16, doc []byte) { f.Add(doc, "> "[typ%3:], "\t  "[typ%4:]) })
	for _, bad := range difftest.BadTokens() {
		f.Add([]byte(bad), "", " ")
	}
	f.Fuzz(func(t *testing.T, data []byte, prefix, indent string) {
		same(t, difftest.Text(data, prefix, indent))
	})
}

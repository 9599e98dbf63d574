//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"cmp"
	"encoding/json/jsontext"
	"reflect"
	"slices"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
)

var fuzzZoo = slices.Concat(difftest.ZooV2(), difftest.Zoo())

// fuzzType maps small numbers to the declared types, and the rest to generated
// ones. There are few enough that the types, which are never freed, fit in memory.
func fuzzType(n uint16) reflect.Type {
	n %= 2048
	if int(n) < len(fuzzZoo) {
		return fuzzZoo[n]
	}
	return difftest.NewGen(uint64(n)).TypeV2()
}

// eachSeed offers a fitting document for each of the first types, and the seed of the options that it suits.
func eachSeed(add func(typ uint16, seed uint64, doc []byte)) {
	for n := range uint16(250) {
		g := difftest.NewGen(uint64(n))
		g.StartV2(fuzzType(n))
		add(n, uint64(n), g.Document(fuzzType(n)))
	}
}

func FuzzUnmarshal(f *testing.F) {
	eachSeed(func(typ uint16, seed uint64, doc []byte) { f.Add(doc, typ, seed) })
	for typ := range uint16(len(fuzzZoo)) {
		f.Add([]byte(`{{"":0,""`), typ, uint64(23)) // two faults: the type decides which is reported
	}
	f.Fuzz(func(t *testing.T, data []byte, typ uint16, seed uint64) {
		g := difftest.NewGen(seed)
		options := g.StartV2(fuzzType(typ))
		script := g.Script(fuzzType(typ), data)
		script.Stalls, script.SpoiltKeys = nil, true // UnmarshalV2 compares the pointers
		if err := cmp.Or(
			difftest.UnmarshalV2(script.Target, options, data),
			difftest.UnmarshalV2(difftest.Zero[any](), options, data),
			difftest.ReadV2(script, options),
			difftest.DecodeV2(script, options, nil),
		); err != nil {
			t.Fatalf("\n%v", err)
		}
	})
}

func FuzzMarshal(f *testing.F) {
	eachSeed(func(typ uint16, seed uint64, doc []byte) { f.Add(typ, seed, string(doc), float64(typ)/7, int64(typ)) })
	f.Fuzz(func(t *testing.T, typ uint16, seed uint64, s string, x float64, n int64) {
		options := difftest.NewGen(seed).StartV2(fuzzType(typ))
		if err := cmp.Or(
			difftest.MarshalsV2(difftest.NewGen(seed), fuzzType(typ)),
			difftest.EncodesV2(difftest.NewGen(seed), fuzzType(typ)),
			difftest.MarshalV2([]any{[]byte(s), uint64(n), x, float32(x), map[string]int64{s: n}, s}, options),
			difftest.MarshalV2([]jsontext.Value{jsontext.Value(s)}, options),
		); err != nil {
			t.Fatalf("\n%v", err)
		}
	})
}

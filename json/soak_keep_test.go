package json_test

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

// A keptArgument is what a method was given and held on to, beside a copy made at the time.
type keptArgument struct {
	bytes []byte
	copy  string
}

func (k *keptArgument) keep(b []byte) error {
	*k = keptArgument{b, string(b)}
	return nil
}

type (
	soakJSONKeeper struct{ keptArgument }
	soakTextKeeper struct{ keptArgument }
	soakFuncKeeper struct{ keptArgument }
)

func (k *soakJSONKeeper) UnmarshalJSON(data []byte) error { return k.keep(data) }
func (k *soakTextKeeper) UnmarshalText(text []byte) error { return k.keep(text) }

// MarshalJSON returns the kept bytes themselves, which the encoder must not write to.
func (k *soakJSONKeeper) MarshalJSON() ([]byte, error) { return k.bytes, nil }

var keepingCodec = json.New(json.DecodeFunc(func(data []byte) (k soakFuncKeeper, err error) {
	err = k.keep(data)
	return k, err
}))

type keepers struct {
	JSON []soakJSONKeeper
	Text []*soakTextKeeper
	Func map[string]soakFuncKeeper
}

// keepersDocument draws a document for keepers, in which all text is marked as this call's.
func keepersDocument(rng *rand.Rand) []byte {
	mark := fmt.Sprintf("%x", rng.Uint32())
	value := func() string {
		return `"` + strings.Repeat(mark, rng.IntN(1<<rng.IntN(13))) + []string{"", `\n`, "é"}[rng.IntN(3)] + `"`
	}
	return fmt.Appendf(nil, `{"JSON":[%s,{"a": [%s]},12],"Text":[%s,%s],"Func":{"a":%s,"b":[%s]}}`,
		value(), value(), value(), value(), value(), value())
}

// keepingDecoders are the ways in. Each returns the values of two copies of a document.
var keepingDecoders = map[string]func(doc []byte) ([2]keepers, error){
	"Unmarshal": func(doc []byte) (got [2]keepers, err error) {
		err = keepingCodec.Unmarshal(fmt.Appendf(nil, "[%s,%[1]s]", doc), &got)
		return got, err
	},
	"Arena": func(doc []byte) (got [2]keepers, err error) {
		arena := keepingCodec.NewArena()
		defer arena.Release()
		var inArena [2]keepers
		err = arena.Unmarshal(fmt.Appendf(nil, "[%s,%[1]s]", doc), &inArena)
		for i, v := range inArena { // the lists end with the arena, but what methods were given does not
			got[i] = keepers{slices.Clone(v.JSON), slices.Clone(v.Text), map[string]soakFuncKeeper{"a": v.Func["a"], "b": v.Func["b"]}}
		}
		return got, err
	},
	"Lines": func(doc []byte) ([2]keepers, error) {
		return firstTwo(json.For[keepers](keepingCodec).Lines(bytes.NewReader(fmt.Appendf(nil, "%s\n%[1]s\n", doc))))
	},
	"Elements": func(doc []byte) ([2]keepers, error) {
		return firstTwo(json.For[keepers](keepingCodec).Elements(bytes.NewReader(fmt.Appendf(nil, "[%s,%[1]s]", doc)), ""))
	},
	"Node": func(doc []byte) (got [2]keepers, err error) {
		root, err := keepingCodec.Parse(fmt.Appendf(nil, "[%s,%[1]s]", doc))
		err = errors.Join(err, root.Get("/0").Decode(&got[0]), root.Get("/1").Decode(&got[1]))
		return got, err
	},
	"Decoder": func(doc []byte) (got [2]keepers, err error) {
		dec := keepingCodec.NewDecoder(bytes.NewReader(bytes.Repeat(doc, 2)))
		err = errors.Join(dec.Decode(&got[0]), dec.Decode(&got[1]))
		return got, err
	},
}

func firstTwo(records iter.Seq2[keepers, error]) (got [2]keepers, err error) {
	n := 0
	for record, recordErr := range records {
		got[n%2], err = record, errors.Join(err, recordErr)
		n++
	}
	return got, err
}

// TestSoakKeptArguments checks that what methods keep of their arguments is
// never changed by later calls, on this goroutine or another.
func TestSoakKeptArguments(t *testing.T) {
	soak(t, 40, func(rng *rand.Rand) (check func()) {
		doc := keepersDocument(rng)
		kept := map[string][]keptArgument{}
		for name, decode := range keepingDecoders {
			values, err := decode(doc)
			if err == nil {
				_, err = json.MarshalIndent(values[0].JSON, "", " ")
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			for _, v := range values {
				kept[name] = append(kept[name], v.JSON[0].keptArgument, v.JSON[1].keptArgument, v.JSON[2].keptArgument,
					v.Text[0].keptArgument, v.Text[1].keptArgument, v.Func["a"].keptArgument, v.Func["b"].keptArgument)
			}
		}
		return func() {
			for name, arguments := range kept {
				for i, k := range arguments {
					if string(k.bytes) != k.copy {
						t.Errorf("%s: argument %d was %.40q and is now %.40q", name, i, k.copy, k.bytes)
					}
				}
			}
		}
	})
}

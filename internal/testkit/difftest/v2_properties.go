//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"cmp"
	stdv2 "encoding/json/v2"
	"fmt"
	"reflect"
	"testing"

	"github.com/briskgo/brisk/json"
	jsonv2 "github.com/briskgo/brisk/json/v2"
)

// RunV2 checks every property of version 2, each on about n cases spread over types.
func RunV2(t *testing.T, types []reflect.Type, n int) {
	t.Run("Marshal", func(t *testing.T) { Check(t, MarshalsV2, types, 2*n) })
	t.Run("MarshalEncode", func(t *testing.T) { Check(t, EncodesV2, types, n) })
	t.Run("Unmarshal", func(t *testing.T) { Check(t, UnmarshalsV2, types, 3*n) })
	t.Run("UnmarshalInArena", func(t *testing.T) { Check(t, ArenasV2, types, n/4) })
	t.Run("UnmarshalRead", func(t *testing.T) { Check(t, ReadsV2, types, n/2) })
	t.Run("UnmarshalDecode", func(t *testing.T) { Check(t, DecodesV2, types, n) })
}

// StartV2 draws the options for a case, and makes g's values and documents suit them.
func (g *Gen) StartV2(t reflect.Type) Options {
	options := g.Options(t)
	g.strict = !g.oneIn(6)
	forDocuments := append(options.of(oracleV2), stdv2.Deterministic(true), stdv2.WithMarshalers(nil))
	g.marshal = func(v any) ([]byte, error) { return stdv2.Marshal(v, forDocuments...) }
	return options
}

// split divides options between a coder and a call on it.
func (g *Gen) split(options Options) (own, passed Options) {
	n := pick(g, 0, len(options), g.below(len(options)+1))
	return options[:n], options[n:]
}

// MarshalsV2 is [Marshals] for version 2.
func MarshalsV2(g *Gen, t reflect.Type) error {
	options := g.StartV2(t)
	v, wrap := g.Value(t), pick(g, wrappers...)
	check := func() error { return MarshalV2(wrap(v), options) }
	if check() == nil {
		return nil
	}
	shrinkOptions(&options, check)
	return shrinkValue(v, check)
}

// EncodesV2 is the property that MarshalEncode writes a value of type t alike, wherever its Encoder stands.
func EncodesV2(g *Gen, t reflect.Type) error {
	own, passed := g.split(g.StartV2(t))
	v, wrap, at := g.Value(t), pick(g, wrappers...), pick(g, places...)
	check := func() error { return EncodeV2(wrap(v), at, own, passed) }
	if check() == nil {
		return nil
	}
	shrinkOptions(&own, check)
	shrinkOptions(&passed, check)
	return shrinkValue(v, check)
}

// UnmarshalsV2 is [Unmarshals] for version 2.
func UnmarshalsV2(g *Gen, t reflect.Type) error {
	options := g.StartV2(t)
	target, docs := g.target(t), g.documents(t)
	check := func() error { return UnmarshalV2(target, options, docs...) }
	if check() == nil {
		return nil
	}
	shrinkOptions(&options, check)
	return shrinkInput(target, docs, func(target Target, docs ...[]byte) error { return UnmarshalV2(target, options, docs...) })
}

// ArenasV2 is [Arenas] for version 2.
func ArenasV2(g *Gen, t reflect.Type) error {
	options := g.StartV2(t)
	earlier, target, docs := g.documents(t), g.target(t), g.documents(t)
	ours := func(a *json.Arena, data []byte, v any) error {
		return jsonv2.UnmarshalInArena(a, data, v, options.of(briskV2)...)
	}
	standard := func(data []byte, v any) error { return stdv2.Unmarshal(data, v, options.of(oracleV2)...) }
	err := shrinkInput(target, docs, func(target Target, docs ...[]byte) error {
		return compareInArena(ours, standard, earlier, target, docs)
	})
	if err != nil {
		return fmt.Errorf("options: %v\n%w", options, err)
	}
	return nil
}

// ReadsV2 is the property that UnmarshalRead decodes alike, however its reader divides the input or fails.
func ReadsV2(g *Gen, t reflect.Type) error {
	options := g.StartV2(t)
	s := g.Script(t, g.Document(t))
	s.Stalls = nil // one call has no second chance
	check := func() error { return ReadV2(s, options) }
	if check() == nil {
		return nil
	}
	shrinkOptions(&options, check)
	return shrinkBytes(&s.Data, check)
}

// DecodesV2 is the property that UnmarshalDecode decodes alike, wherever its Decoder stands.
func DecodesV2(g *Gen, t reflect.Type) error {
	own, passed := g.split(g.StartV2(t))
	s := g.stream(t)
	s.Stalls = nil // the calls end at the first error
	check := func() error { return DecodeV2(s, own, passed) }
	if check() == nil {
		return nil
	}
	shrinkOptions(&own, check)
	shrinkOptions(&passed, check)
	return shrinkBytes(&s.Data, check)
}

// LongV2 is [Long] for version 2.
func LongV2(g *Gen, t reflect.Type) error {
	options := g.StartV2(t)
	decodes := func(doc []byte) (ok bool) {
		record(oracleV2, func(lib *libraryV2, _ *transcript) { // which survives a panic
			ok = lib.unmarshal(doc, reflect.New(t).Interface(), options.of(lib)...) == nil
		})
		return ok
	}
	long, data, target := g.long(t, decodes)
	if g.oneIn(4) {
		data = g.corrupt(data)
	}
	stream := Script{Data: data, Reads: []int{1 + g.below(40_000)}, Calls: "D", Target: target}
	return cmp.Or(UnmarshalV2(target, options, data), ReadV2(stream, options), DecodeV2(stream, nil, options), MarshalV2(long.Interface(), options))
}

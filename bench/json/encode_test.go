package json_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/json"
)

type link struct {
	ID   int   `json:"id"`
	Next *link `json:"next,omitempty"`
}

type attachment struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// corners are values of unusual shapes, on which a peer has been ahead.
func corners() map[string][]any {
	rng := rand.New(rand.NewPCG(1, 1))
	times := func(n int, value func() any) (values []any) {
		for range n {
			values = append(values, value())
		}
		return values
	}
	prose := func(separators, words int) any {
		var text strings.Builder
		for range separators {
			for range 1 + rng.IntN(2*words) {
				text.WriteString([]string{"the ", "résumé ", "of ", "a ", "document "}[rng.IntN(5)])
			}
			text.WriteString("\u2028")
		}
		return new(text.String())
	}
	chain := func(n int) any {
		var first *link
		for range n {
			first = &link{rng.IntN(1000), first}
		}
		return first
	}
	file := func(size int) any {
		data := make([]byte, size/2+rng.IntN(size))
		for i := range data {
			data[i] = byte(rng.Uint32())
		}
		return &attachment{"a.bin", data}
	}
	return map[string][]any{
		"u2028-short": times(200, func() any { return prose(1, 6) }),
		"u2028-long":  times(20, func() any { return prose(40, 12) }),
		"deep-100":    times(20, func() any { return chain(100) }),
		"deep-700":    times(5, func() any { return chain(700) }),
		"bare-int":    times(200, func() any { return rng.IntN(1 << 20) }),
		"bare-float":  times(200, func() any { return rng.Float64() }),
		"bytes-16":    times(200, func() any { return file(16) }),
		"bytes-1k":    times(200, func() any { return file(1 << 10) }),
		"bytes-100k":  times(10, func() any { return file(100 << 10) }),
	}
}

func BenchmarkMarshalCorners(b *testing.B) {
	for name, values := range corners() {
		for _, lib := range workload.Libraries {
			b.Run(name+"/"+lib.Name, func(b *testing.B) { marshalEach(b, lib.Marshal, values...) })
		}
	}
}

type (
	shape interface{ area() float64 }
	disc  struct {
		Name   string `json:"name"`
		X, Y   int
		Radius float64 `json:"radius"`
	}
	taggedDisc struct {
		Type string `json:"type"`
		disc
	}
	square struct{ Side int }
)

func (disc) area() float64   { return 0 }
func (square) area() float64 { return 0 }

// BenchmarkMarshalUnion writes the same bytes from a union and from the concrete type.
func BenchmarkMarshalUnion(b *testing.B) {
	var shapes []shape
	var concrete []taggedDisc
	for i := range 1000 {
		d := disc{"wheel", i, i * 3, float64(i) / 4}
		shapes, concrete = append(shapes, d), append(concrete, taggedDisc{"disc", d})
	}
	codec := json.New(json.Union("type", map[string]shape{"disc": disc{}, "square": square{}}))
	b.Run("discs/brisk", func(b *testing.B) { marshalEach(b, codec.Marshal, shapes) })
	b.Run("discs/concrete", func(b *testing.B) { marshalEach(b, codec.Marshal, concrete) })
}

func marshalEach(b *testing.B, marshal func(any) ([]byte, error), values ...any) {
	size := 0
	for _, v := range values {
		out, err := marshal(v)
		if err != nil {
			b.Skip(err)
		}
		size += len(out)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, v := range values {
			_, _ = marshal(v)
		}
	}
}

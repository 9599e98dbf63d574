//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"reflect"
	"slices"

	jsonv2 "github.com/briskgo/brisk/json/v2"
)

// ZooV2 lists more types for version 2, beyond those of [Zoo]. Some call package json/v2.
func ZooV2() []reflect.Type {
	return typesOf(
		callingBack[Base]{}, callingBack[[]callingBack[map[string]int8]]{}, callingBack[any]{}, []callingBack[casing]{},
		seesOptions{}, map[string]seesOptions{}, emptiness{}, foldedTwins{}, map[float64]bool{}, map[delegating[string]]int{},
	)
}

// TypesV2 generates Scale(n) types, most of which version 2 accepts.
func TypesV2(n int) []reflect.Type {
	types := make([]reflect.Type, Scale(n))
	for i := range types {
		types[i] = NewGen(baseSeed() + uint64(i)).TypeV2()
	}
	return types
}

// TypeV2 draws a type for version 2.
func (g *Gen) TypeV2() reflect.Type {
	g.strict, g.formats = !g.oneIn(6), g.oneIn(8)
	return g.Type()
}

// callingBack hands its value to brisk, which takes its options from the coder.
// Under the oracle too, since a method cannot tell who called it.
type callingBack[T any] struct{ Value T }

func (c callingBack[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	return jsonv2.MarshalEncode(enc, &c.Value)
}

func (c *callingBack[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return jsonv2.UnmarshalDecode(dec, &c.Value)
}

// seesOptions shows which options its methods find on their coders.
type seesOptions struct{ Seen string }

func (seesOptions) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.String(showOptions(enc.Options())))
}

func (s *seesOptions) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	s.Seen = showOptions(dec.Options())
	return dec.SkipValue()
}

// showOptions returns a digit for each option that a method may act on.
func showOptions(options stdv2.Options) (digits string) {
	for _, option := range slices.Concat(semanticSwitches, legacySwitches) {
		if on, _ := stdv2.GetOption(options, option); on {
			digits += "1"
		} else {
			digits += "0"
		}
	}
	return digits
}

// emptiness has fields that omitempty can judge only by what they write.
type emptiness struct {
	Streamed emptyWriter        `json:",omitempty"`
	Method   verbatim           `json:",omitempty"`
	Text     onlyUnmarshalText  `json:",omitempty"`
	Raw      jsontext.Value     `json:",omitempty"`
	Any      any                `json:",omitempty"`
	Pointer  **string           `json:",omitempty"`
	Nested   *emptiness         `json:",omitempty"`
	Wrapped  delegating[[]bool] `json:",omitempty"`
}

// foldedTwins has names that match the same keys once case and delimiters are ignored.
type foldedTwins struct {
	Snake int            `json:"user_id,case:ignore"`
	Camel int            `json:"userId,case:ignore"`
	Kebab int            `json:"user-id"`
	Rest  map[string]int `json:",embed"`
}

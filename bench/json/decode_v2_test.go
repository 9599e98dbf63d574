//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	stdv1 "encoding/json"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"fmt"
	"strconv"
	"testing"

	briskv1 "github.com/briskgo/brisk/json"
	brisk "github.com/briskgo/brisk/json/v2"
)

func (c *cents) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	*c = cents(n)
	return err
}

// These are those of the package being timed, as after a swap of imports.
var (
	unmarshalDecode func(*jsontext.Decoder, any, ...std.Options) error
	unmarshal       func([]byte, any) error
)

func (c *callsBack) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return unmarshalDecode(dec, (*address)(c))
}

// callsUnmarshal hands its text back to the package.
type callsUnmarshal address

func (c *callsUnmarshal) UnmarshalJSON(data []byte) error { return unmarshal(data, (*address)(c)) }

func BenchmarkUnmarshalStreamingMethods(b *testing.B) {
	var small []int
	var items []item
	var addresses []address
	for i := range 1000 {
		name := fmt.Sprint("customer ", i*7919)
		small = append(small, i*37)
		items = append(items, item{name, i % 12, cents(i * 37), name[9:], i%3 == 0, cents(i % 50)})
		addresses = append(addresses, address{name, name + " Street", "Springfield", 10000 + i, i%2 == 0})
	}
	for _, c := range []struct {
		name   string
		value  any
		target func() any
	}{
		{"small", small, func() any { return new([]cents) }},
		{"one-in-three", items, func() any { return new([]item) }},
		{"call-back", addresses, func() any { return new([]callsUnmarshal) }},
		{"decode-call-back", addresses, func() any { return new([]callsBack) }},
	} {
		doc, err := std.Marshal(c.value)
		if err != nil {
			b.Fatal(err)
		}
		for _, lib := range []struct {
			name      string
			unmarshal func([]byte, any) error
			decode    func(*jsontext.Decoder, any, ...std.Options) error
		}{
			{"v2/brisk", func(data []byte, v any) error { return brisk.Unmarshal(data, v) }, brisk.UnmarshalDecode},
			{"v2/std", func(data []byte, v any) error { return std.Unmarshal(data, v) }, std.UnmarshalDecode},
			{"v1/brisk", briskv1.Unmarshal, brisk.UnmarshalDecode},
			{"v1/std", stdv1.Unmarshal, std.UnmarshalDecode},
		} {
			unmarshal, unmarshalDecode = lib.unmarshal, lib.decode
			b.Run(c.name+"-"+lib.name, func(b *testing.B) {
				b.SetBytes(int64(len(doc)))
				for b.Loop() {
					if err := lib.unmarshal(doc, c.target()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

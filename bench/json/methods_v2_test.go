//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	stdv1 "encoding/json"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"fmt"
	"io"
	"testing"

	"github.com/briskgo/brisk/bench/workload"
	briskv1 "github.com/briskgo/brisk/json"
	brisk "github.com/briskgo/brisk/json/v2"
)

// cents writes itself with one token.
type cents int64

func (c cents) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.Int(int64(c)))
}

type item struct {
	Name     string `json:"name"`
	Quantity int    `json:"quantity"`
	Price    cents  `json:"price"`
	Code     string `json:"code"`
	InStock  bool   `json:"in_stock"`
	Discount cents  `json:"discount"`
}

type address struct {
	Name   string `json:"name"`
	Street string `json:"street"`
	City   string `json:"city"`
	Zip    int    `json:"zip"`
	Active bool   `json:"active"`
}

// marshalEncode is that of the package being timed, as after a swap of imports.
var marshalEncode func(*jsontext.Encoder, any, ...std.Options) error

// callsBack hands its fields back to the package.
type callsBack address

func (c *callsBack) MarshalJSONTo(enc *jsontext.Encoder) error {
	return marshalEncode(enc, (*address)(c))
}

func BenchmarkMarshalStreamingMethods(b *testing.B) {
	var small []cents
	var items []item
	var addresses []callsBack
	for i := range 1000 {
		name := fmt.Sprint("customer ", i*7919)
		small = append(small, cents(i*37))
		items = append(items, item{name, i % 12, cents(i * 37), name[9:], i%3 == 0, cents(i % 50)})
		addresses = append(addresses, callsBack{name, name + " Street", "Springfield", 10000 + i, i%2 == 0})
	}
	for name, value := range map[string]any{"small": small, "one-in-three": items, "call-back": addresses} {
		for _, lib := range []struct {
			name    string
			marshal func(any) ([]byte, error)
			encode  func(*jsontext.Encoder, any, ...std.Options) error
		}{
			{"v2/brisk", func(v any) ([]byte, error) { return brisk.Marshal(v) }, brisk.MarshalEncode},
			{"v2/std", func(v any) ([]byte, error) { return std.Marshal(v) }, std.MarshalEncode},
			{"v1/brisk", briskv1.Marshal, brisk.MarshalEncode},
			{"v1/std", stdv1.Marshal, std.MarshalEncode},
		} {
			marshalEncode = lib.encode
			b.Run(name+"-"+lib.name, func(b *testing.B) { marshalEach(b, lib.marshal, value) })
		}
	}
}

// BenchmarkMarshalWriteOneMethod times the fixed cost of a call, with options and a streaming method.
func BenchmarkMarshalWriteOneMethod(b *testing.B) {
	var out bytes.Buffer
	value := new(cents(1234))
	b.Run("tiny/brisk", func(b *testing.B) {
		for b.Loop() {
			out.Reset()
			_ = brisk.MarshalWrite(&out, value, brisk.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		}
	})
	b.Run("tiny/std", func(b *testing.B) {
		for b.Loop() {
			out.Reset()
			_ = std.MarshalWrite(&out, value, std.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		}
	})
}

// marshalAndWrite is the alternative to leaving MarshalEncode to the standard package.
func marshalAndWrite(enc *jsontext.Encoder, v any, _ ...std.Options) error {
	out, err := brisk.Marshal(v)
	if err != nil {
		return err
	}
	return enc.WriteValue(out)
}

// BenchmarkMarshalEncode writes records to an encoder that the caller has made.
func BenchmarkMarshalEncode(b *testing.B) {
	for _, name := range []string{"short-rows", "orders", "github-issues"} {
		data, err := workload.Named(name).Load()
		if err != nil {
			b.Fatal(err)
		}
		for lib, encode := range map[string]func(*jsontext.Encoder, any, ...std.Options) error{"brisk": brisk.MarshalEncode, "std": std.MarshalEncode, "WriteValue": marshalAndWrite} {
			b.Run(name+"/"+lib, func(b *testing.B) {
				enc := jsontext.NewEncoder(io.Discard)
				for b.Loop() {
					for _, v := range data.Values {
						if err := encode(enc, v); err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}

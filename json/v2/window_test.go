//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"cmp"
	"encoding/json/jsontext"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
)

// verbatim has a method that returns its own bytes, and streamed one that writes them.
type (
	verbatim []byte
	streamed []byte
)

func (v verbatim) MarshalJSON() ([]byte, error) { return v, nil }
func (s streamed) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteValue(jsontext.Value(s))
}

// TestEveryTokenAcrossTheWindow has the scanner's window end at each byte of a document, under random options.
func TestEveryTokenAcrossTheWindow(t *testing.T) {
	t.Parallel()
	const window = 16 << 10
	type record struct {
		Text string
		Raw  jsontext.Value
		Rest map[string]any `json:",embed"`
	}
	const valid = `世 界","Raw" : [ "a \"😀\" b\\", -12.5e3 ],"ké y": {"é 😀": null, "€": [true]}, "z":"€ a b"}`
	for n, rest := range []string{valid, strings.Replace(valid, `"€"`, `"é 😀"`, 1), strings.Replace(valid, "€ a", "\xe2\x82 a", 1)} {
		for inside := range len(rest) + 1 {
			start := `{"Text":"` + strings.Repeat("é ", 100)
			data := []byte(start + strings.Repeat("x", window-inside-len(start)) + rest)
			script := difftest.Script{Data: data, End: io.EOF, Calls: "D", Target: difftest.Zero[record]()}
			random := difftest.NewGen(uint64(100*n + inside)).StartV2(reflect.TypeFor[record]())
			for _, options := range []difftest.Options{nil, random} {
				if err := cmp.Or(
					difftest.UnmarshalV2(script.Target, options, data),
					difftest.UnmarshalV2(difftest.Zero[any](), options, data),
					difftest.ReadV2(script, options),
					difftest.DecodeV2(script, options, nil),
					difftest.MarshalV2(record{Raw: data}, options),
					difftest.MarshalV2([]any{verbatim(data), streamed(data), string(data)}, options),
				); err != nil {
					t.Fatalf("cut after %q:\n%v", rest[:inside], err)
				}
			}
		}
	}
}

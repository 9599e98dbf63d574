//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"

	"github.com/briskgo/brisk/internal/layout"
)

// brisk's engine reads and writes an Optional directly. These methods are for the
// standard library, whose coder carries the options of the call.

// MarshalJSONTo writes the value if o is set, and else null, by enc's options.
func (o Optional[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if o.state != layout.Set {
		return enc.WriteToken(jsontext.Null)
	}
	return jsonv2.MarshalEncode(enc, &o.value)
}

// UnmarshalJSONFrom makes o null or sets it, by dec's options.
func (o *Optional[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == 'n' {
		*o = Null[T]()
		return dec.SkipValue()
	}
	o.state = layout.Set
	return jsonv2.UnmarshalDecode(dec, &o.value)
}

//go:build go1.27 && goexperiment.jsonv2

package json

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"

	"github.com/briskgo/brisk/internal/layout"
)

// brisk's engine reads and writes an Optional directly. These methods are for the
// standard library, whose coder carries the options of the call.

// MarshalJSONTo writes the value if o is set, and else null, by enc's options.
func (o Optional[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if o.state != layout.Set {
		return enc.WriteToken(jsontext.Null)
	}
	if quotesByV1Rules(enc.Options()) {
		return errors.ErrUnsupported
	}
	return jsonv2.MarshalEncode(enc, &o.value)
}

// UnmarshalJSONFrom makes o null or sets it, by dec's options.
func (o *Optional[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == 'n' {
		*o = Null[T]()
		return dec.SkipValue()
	}
	if quotesByV1Rules(dec.Options()) {
		return errors.ErrUnsupported
	}
	o.state = layout.Set
	return jsonv2.UnmarshalDecode(dec, &o.value)
}

// quotesByV1Rules reports whether the field has the "string" tag under encoding/json.
// There the tag has no effect on an Optional, on any toolchain, so such a field is
// left to MarshalJSON and UnmarshalJSON.
func quotesByV1Rules(opts jsonv2.Options) bool {
	tagged, _ := jsonv2.GetOption(opts, jsonv2.StringifyNumbers)
	legacy, _ := jsonv2.GetOption(opts, jsonv1.StringifyWithLegacySemantics)
	return tagged && legacy
}

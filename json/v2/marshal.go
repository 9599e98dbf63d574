//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"io"

	"github.com/briskgo/brisk/internal/encode"
)

// Marshal returns the JSON for in.
func Marshal(in any, opts ...Options) (out []byte, err error) {
	e := encode.BeginV2(in, opts)
	if e == nil {
		value, options, err := encode.ForStandard(in, opts)
		if err != nil {
			return nil, err
		}
		return jsonv2.Marshal(value, options...)
	}
	out, err = e.Encode(in)
	if out != nil {
		out = e.Clone(out)
	}
	e.End()
	return out, err
}

// MarshalWrite writes the JSON for in to out, with no line break after it.
//
// It writes once all of in is encoded, so nothing if that fails. Only a long
// value from a MarshalJSONTo method is passed on while it is being made.
func MarshalWrite(out io.Writer, in any, opts ...Options) (err error) {
	if out != nil {
		if e := encode.BeginV2(in, opts); e != nil {
			return e.EncodeTo(out, in)
		}
	}
	value, options, err := encode.ForStandard(in, opts)
	if err != nil {
		return err
	}
	return jsonv2.MarshalWrite(out, value, options...)
}

// MarshalEncode writes in as the next value of out. The options are added to
// those of out for this call.
func MarshalEncode(out *jsontext.Encoder, in any, opts ...Options) (err error) {
	if out != nil {
		served, err := encode.Callback(out, in, opts)
		if !served {
			served, err = encode.EncodeTagged(out, in, opts)
		}
		if served {
			return err
		}
	}
	return jsonv2.MarshalEncode(out, in, opts...)
}

// JoinMarshalers makes one list of many. Of the functions that take a value,
// the first that does not return [errors.ErrUnsupported] writes it.
func JoinMarshalers(ms ...*Marshalers) *Marshalers { return encode.JoinMarshalers(ms...) }

// MarshalFunc has values of type T written by fn, in place of their methods. T
// may be an interface or an unnamed pointer, and then fn gets a pointer to the
// value. fn returns one JSON value.
func MarshalFunc[T any](fn func(T) ([]byte, error)) *Marshalers { return encode.MarshalFunc(fn) }

// MarshalToFunc is like [MarshalFunc], but fn writes one value to an encoder. It
// may write nothing and return [errors.ErrUnsupported], to leave the value to
// the next function or its default.
//
// The encoder knows the position in the whole document. For that, a call with
// such a function is served by encoding/json/v2, at its speed, unless the value
// has brisk tags.
func MarshalToFunc[T any](fn func(*jsontext.Encoder, T) error) *Marshalers {
	return encode.MarshalToFunc(fn)
}

//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"io"
)

// Marshal returns the JSON for in.
func Marshal(in any, opts ...Options) (out []byte, err error) { return jsonv2.Marshal(in, opts...) }

// MarshalWrite writes the JSON for in to out.
func MarshalWrite(out io.Writer, in any, opts ...Options) (err error) {
	return jsonv2.MarshalWrite(out, in, opts...)
}

// MarshalEncode writes in as the next value of out.
func MarshalEncode(out *jsontext.Encoder, in any, opts ...Options) (err error) {
	return jsonv2.MarshalEncode(out, in, opts...)
}

// JoinMarshalers makes one list of many.
func JoinMarshalers(ms ...*Marshalers) *Marshalers { return jsonv2.JoinMarshalers(ms...) }

// MarshalFunc has values of type T written by fn.
func MarshalFunc[T any](fn func(T) ([]byte, error)) *Marshalers { return jsonv2.MarshalFunc(fn) }

// MarshalToFunc has values of type T written by fn.
func MarshalToFunc[T any](fn func(*jsontext.Encoder, T) error) *Marshalers {
	return jsonv2.MarshalToFunc(fn)
}

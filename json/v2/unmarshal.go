//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"io"
)

// Unmarshal decodes in, which is one JSON value, into what out points to.
func Unmarshal(in []byte, out any, opts ...Options) (err error) {
	return jsonv2.Unmarshal(in, out, opts...)
}

// UnmarshalRead is Unmarshal for all that in holds.
func UnmarshalRead(in io.Reader, out any, opts ...Options) (err error) {
	return jsonv2.UnmarshalRead(in, out, opts...)
}

// UnmarshalDecode is Unmarshal for the next value of in.
func UnmarshalDecode(in *jsontext.Decoder, out any, opts ...Options) (err error) {
	return jsonv2.UnmarshalDecode(in, out, opts...)
}

// JoinUnmarshalers makes one list of many.
func JoinUnmarshalers(us ...*Unmarshalers) *Unmarshalers { return jsonv2.JoinUnmarshalers(us...) }

// UnmarshalFunc has values of type T read by fn.
func UnmarshalFunc[T any](fn func([]byte, T) error) *Unmarshalers { return jsonv2.UnmarshalFunc(fn) }

// UnmarshalFromFunc has values of type T read by fn.
func UnmarshalFromFunc[T any](fn func(*jsontext.Decoder, T) error) *Unmarshalers {
	return jsonv2.UnmarshalFromFunc(fn)
}

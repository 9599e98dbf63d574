// Package stream decodes Go values from an io.Reader. It joins package text,
// which finds where each value lies, to package decode, which fills it in.
//
// A [Decoder] behaves as encoding/json's does. [Lines], [Elements] and [Members]
// are behind the iterators of the same names in package json, and UnmarshalRead and
// UnmarshalDecode behind those of json/v2.
package stream

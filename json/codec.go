package json

import (
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/stream"
)

// A Codec encodes and decodes by one set of options. It is safe for concurrent
// use. The zero Codec behaves as the package's functions do.
type Codec struct {
	decoder decode.Engine
	encoder encode.Engine
	style   encode.Style
	records stream.Options
}

// standard is the Codec behind the package's functions.
var standard Codec

// Marshal returns the JSON for v.
func Marshal(v any) ([]byte, error) { return standard.Marshal(v) }

// MarshalIndent is like [Marshal], but starts a new line for each element and
// member, with prefix and then one indent for each level of nesting.
func MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	return standard.MarshalIndent(v, prefix, indent)
}

// Append appends the JSON for v to dst. It allocates nothing for a pointer to
// a struct, or a struct that is in an interface already, if dst has room.
// After an error it returns dst as it was.
func Append(dst []byte, v any) ([]byte, error) { return standard.Append(dst, v) }

// Unmarshal decodes data, which is one JSON value, into what v points to.
// Nothing in the result points into data.
func Unmarshal(data []byte, v any) error { return standard.Unmarshal(data, v) }

// Marshal is the package's [Marshal] with c's options.
func (c *Codec) Marshal(v any) ([]byte, error) { return appendAndEnd(nil, c.encoder.Begin(c.style), v) }

// MarshalIndent is the package's [MarshalIndent] with c's options.
func (c *Codec) MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	e := c.encoder.Begin(c.style | encode.Indented)
	e.Margin.Reset(prefix, indent)
	return appendAndEnd(nil, e, v)
}

// Append is the package's [Append] with c's options.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	return appendAndEnd(dst, c.encoder.Begin(c.style), v)
}

func appendAndEnd(dst []byte, e *encode.Encoder, v any) ([]byte, error) {
	out, err := e.Encode(v)
	if dst == nil && err == nil {
		dst = e.Clone(out)
	} else {
		dst = append(dst, out...)
	}
	e.End()
	return dst, err
}

// Unmarshal is the package's [Unmarshal] with c's options.
func (c *Codec) Unmarshal(data []byte, v any) error {
	return c.decoder.Unmarshal(data, v, nil)
}

package json

import (
	"io"

	"github.com/briskgo/brisk/internal/stream"
)

// A Decoder reads JSON values from a stream. It may read past the value that it
// returns, but never waits for more once that is complete.
type Decoder struct{ stream stream.Decoder }

// NewDecoder returns a Decoder that reads from r.
func NewDecoder(r io.Reader) *Decoder { return standard.NewDecoder(r) }

// NewDecoder is the package's [NewDecoder] with c's options.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{stream.NewDecoder(&c.decoder, r)}
}

// UseNumber makes numbers in interfaces decode as [Number] and not as float64.
func (d *Decoder) UseNumber() { d.stream.UseNumber = true }

// DisallowUnknownFields makes it an error for a key to match no field of a struct.
func (d *Decoder) DisallowUnknownFields() { d.stream.RejectUnknown = true }

// Decode reads the next value into what v points to. At the end of the stream it returns [io.EOF].
func (d *Decoder) Decode(v any) error { return d.stream.Decode(v) }

// Token returns the next bracket, brace, key or scalar. It checks and skips commas and colons.
func (d *Decoder) Token() (Token, error) { return d.stream.Token() }

// More reports whether the open array or object has another element.
func (d *Decoder) More() bool { return d.stream.More() }

// InputOffset returns the position in the stream between the last token and the next.
func (d *Decoder) InputOffset() int64 { return d.stream.InputOffset() }

// Buffered returns a copy of what has been read from the stream but not yet decoded.
func (d *Decoder) Buffered() io.Reader { return d.stream.Buffered() }

//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	"io"

	"github.com/briskgo/brisk/internal/stream"
)

// UnmarshalRead is [Unmarshal] for all that in holds. It gathers the input before it
// decodes, but stops at bad syntax. A stream of over 64 MiB goes to encoding/json/v2,
// which does not hold it whole, unless out has brisk tags.
func UnmarshalRead(in io.Reader, out any, opts ...Options) (err error) {
	return stream.UnmarshalRead(in, out, opts)
}

// UnmarshalDecode is [Unmarshal] for the next value of in. opts come on top of in's own.
//
// It is fastest within a streaming method that brisk has called, with no opts. Elsewhere
// it reads an array or object whole before it decodes it, so in stands after such a value
// even if that does not fit out. Scalars and short values go to encoding/json/v2.
func UnmarshalDecode(in *jsontext.Decoder, out any, opts ...Options) (err error) {
	return stream.UnmarshalDecode(in, out, opts)
}

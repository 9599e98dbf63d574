package decode

import (
	"bytes"
	"encoding/base64"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

func (d *Decoder) base64(pl *plan, p *[]byte, i int) int {
	at := d.Offset(i)
	if cap(*p) == 0 && d.At(d.NextSpecialByte(i+1)) == 0 { // it outlasts the window
		if decoded, n := longBase64(d.Data[at+1:]); n > 0 {
			*p = decoded
			return d.Seek(at + n + len(`""`))
		}
	}
	text, i := d.String(i)
	if i == wire.Failed {
		return i
	}
	var room []byte
	if compat.V2 {
		room = (*p)[:0]
	}
	decoded, err := vector.AppendFromBase64(room, text)
	switch {
	case err != nil && compat.V2:
		d.typeFault(pl.typ, at, d.Offset(i), "string", nil, err)
	case err != nil:
		d.fault(at, asItIs, func() error { return err })
	case decoded == nil:
		*p = []byte{}
	default:
		*p = decoded
	}
	return i
}

// longBase64 is the quick attempt at base64, straight from the input that follows
// the quote. It returns the length of the text, or declines with 0.
func longBase64(input []byte) (decoded []byte, n int) {
	n = max(bytes.IndexByte(input, '"'), 0)
	decoded, err := vector.AppendFromBase64(nil, input[:n])
	if err != nil || base64.StdEncoding.EncodedLen(len(decoded)) != n { // base64 ignores line breaks, but JSON does not
		return nil, 0
	}
	return decoded, n
}

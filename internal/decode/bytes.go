package decode

import (
	"bytes"
	"encoding/base64"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// bytes decodes a slice of bytes, from base64 or from an array of numbers.
func (d *Decoder) bytes(pl *plan, p unsafe.Pointer, i int) int {
	switch c := d.At(i); {
	case c == '"':
		return d.base64(pl, (*[]byte)(p), i)
	case c == '[' && d.V2 && !d.Flags.Has(behavior.FormatBytesWithLegacySemantics):
		return d.mismatch(pl, p, i)
	}
	return d.slice(pl, p, i)
}

func (d *Decoder) base64(pl *plan, target *[]byte, i int) int {
	start := d.Offset(i)
	if cap(*target) == 0 && d.At(d.NextSpecialByte(i+1)) == 0 { // it outlasts the window
		decoded, length := d.tryLongBase64(d.Data[start+1:])
		if length > 0 {
			*target = decoded
			return d.Seek(start + length + len(`""`))
		}
	}
	text, i := d.String(i)
	if i == wire.Failed {
		return i
	}
	var room []byte
	if behavior.Base64ReusesCapacity {
		room = (*target)[:0]
	}
	decoded, err := d.fromBase64(room, text)
	switch {
	case d.V2 && (err != nil || hasLineBreaks(text, decoded)):
		return d.delegateFrom(pl, unsafe.Pointer(target), start)
	case err != nil && behavior.TypeErrorsForAll:
		return d.badValue(pl, start, i, "string", nil, err)
	case err != nil:
		return d.recordError(unfit(pl, start, err), i)
	case decoded == nil:
		decoded = []byte{}
	}
	*target = decoded
	return i
}

// fromBase64 decodes text into room if that has any capacity, and else into new memory.
func (d *Decoder) fromBase64(room, text []byte) ([]byte, error) {
	if d.Arena == nil || cap(room) > 0 {
		return vector.AppendFromBase64(room, text)
	}
	size := base64.StdEncoding.DecodedLen(len(text))
	room = unsafe.Slice((*byte)(d.Arena.Bytes(size)), size)
	decoded, err := vector.AppendFromBase64(room[:0], text)
	return decoded[:len(decoded):len(decoded)], err
}

// tryLongBase64 is the quick attempt at base64, straight from the input that
// follows the quote. It returns the length of the text, or declines with 0.
func (d *Decoder) tryLongBase64(input []byte) (decoded []byte, length int) {
	text := input[:max(bytes.IndexByte(input, '"'), 0)]
	decoded, err := d.fromBase64(nil, text)
	if err != nil || hasLineBreaks(text, decoded) {
		return nil, 0
	}
	return decoded, len(text)
}

// hasLineBreaks reports whether the decoder of base64 has passed over any, which it does silently.
func hasLineBreaks(text, decoded []byte) bool {
	return base64.StdEncoding.EncodedLen(len(decoded)) != len(text)
}

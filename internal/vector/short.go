package vector

import (
	"encoding/binary"

	"github.com/briskgo/brisk/internal/mem"
)

// AppendQuoted is Append between quotes. Up to 16 bytes that need no escape are
// copied as two overlapping pieces, which costs less than a call of the kernel.
func (e *Escaping) AppendQuoted(dst []byte, s string) []byte {
	n, le := len(s), binary.LittleEndian
	if uint(n-1) < 16 && cap(dst)-len(dst) >= 18 {
		in, out := mem.Bytes(s), (*[18]byte)(mem.End(dst))
		var plain bool
		switch {
		case n >= 8:
			first, last := le.Uint64(in), le.Uint64(in[n-8:])
			le.PutUint64(out[1:], first)
			le.PutUint64(out[n-7:], last)
			plain = surelyPlain(first) && surelyPlain(last)
		case n >= 4:
			first, last := le.Uint32(in), le.Uint32(in[n-4:])
			le.PutUint32(out[1:], first)
			le.PutUint32(out[n-3:], last)
			plain = surelyPlain(uint64(first)<<32 | uint64(last))
		default:
			first, middle, last := in[0], in[n/2], in[n-1]
			out[1], out[1+n/2], out[n] = first, middle, last
			plain = surelyPlain('a'*ones>>24<<24 | uint64(first)<<16 | uint64(middle)<<8 | uint64(last))
		}
		if plain {
			out[0], out[n+1] = '"', '"'
			return dst[:len(dst)+n+2]
		}
	}
	return append(e.Append(append(dst, '"'), s), '"')
}

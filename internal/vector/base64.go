package vector

import (
	"encoding/base64"
	"slices"

	"github.com/briskgo/brisk/internal/mem"
)

// The kernels take blocks of this many bytes, or characters. The last block
// overlaps the one before it, so that little is left for the standard library.
const (
	base64Bytes = 24
	base64Chars = 32
)

// AppendBase64 is base64.StdEncoding.AppendEncode. What it appends must not overlap src.
func AppendBase64(dst, src []byte) []byte {
	if hasBase64 && Enabled && len(src) >= base64Bytes {
		dst = slices.Grow(dst, base64.StdEncoding.EncodedLen(len(src)))
		for len(src) >= base64Bytes {
			groups := min(len(src)/3, MaxBytesPerCall/4)
			encodeBase64Kernel(dst[len(dst):len(dst)+4*groups], src[:3*groups])
			dst, src = dst[:len(dst)+4*groups], src[3*groups:]
		}
	}
	return appendShortBase64(dst, src)
}

// appendShortBase64 is AppendBase64 for what is too short for a block of its own.
func appendShortBase64(dst, src []byte) []byte {
	const worthABlock = 6
	if !hasBase64 || !Enabled || len(src) < worthABlock {
		return base64.StdEncoding.AppendEncode(dst, src)
	}
	var block [base64Bytes]byte
	var text [base64Chars]byte
	copy(block[:], src)
	encodeBase64Kernel(text[:], block[:])
	dst = append(dst, text[:(len(src)*8+5)/6]...)
	for range (3 - len(src)%3) % 3 {
		dst = append(dst, '=')
	}
	return dst
}

// AppendFromBase64 is base64.StdEncoding.AppendDecode. What it appends must not
// overlap text. It changes nothing past the result that AppendDecode would not.
func AppendFromBase64(dst, text []byte) ([]byte, error) {
	if !hasBase64 || !Enabled || len(text) < base64Chars {
		return base64.StdEncoding.AppendDecode(dst, text)
	}
	const worthPrefetching = 256
	digits := len(text)
	for digits > 0 && text[digits-1] == '=' {
		digits--
	}
	size := base64.RawStdEncoding.DecodedLen(digits)
	if cap(dst) == 0 && size >= worthPrefetching {
		dst = make([]byte, 0, size) // a tenth quicker than Grow
		PrefetchNext(mem.Start(dst), size)
	}
	dst = slices.Grow(dst, size)
	out, done := dst, 0
	for digits-done >= base64Chars {
		groups := min((digits-done)/4, MaxBytesPerCall/4)
		n := decodeBase64Kernel(out[len(out):len(out)+3*groups], text[done:done+4*groups])
		out, done = out[:len(out)+n/4*3], done+n
		if n < 4*groups {
			break
		}
	}
	if out, err := base64.StdEncoding.AppendDecode(out, text[done:]); err == nil {
		return out, nil
	}
	return base64.StdEncoding.AppendDecode(dst, text) // from the start, for the error's offset
}

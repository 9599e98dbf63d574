package pgjson

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

var errNotUTF8 = errors.New("text is not UTF-8: connect with client_encoding=UTF8")

func appendString(dst, src []byte) ([]byte, error) {
	out := wire.AppendString(dst, mem.String(src), &wire.Plain)
	// It replaces a bad byte with something longer, so most strings need no second look.
	if len(out)-len(dst) != len(src)+len(`""`) && !vector.ValidUTF8(src) {
		return nil, errNotUTF8
	}
	return out, nil
}

// appendKey appends the key of an object's field number i, with its punctuation.
func appendKey(dst []byte, i int, name string) []byte {
	if i > 0 {
		dst = append(dst, ',')
	}
	return append(wire.AppendString(dst, name, &wire.Plain), ':')
}

// appendJSON passes JSON through without its white space, which may hold line breaks.
func appendJSON(dst, src []byte) ([]byte, error) {
	if !vector.ValidUTF8(src) {
		return nil, errNotUTF8
	}
	dst, ok := wire.AppendCompact(dst, src)
	if !ok {
		return nil, errors.New("malformed JSON, or JSON nested more than 10,000 deep")
	}
	return dst, nil
}

// appendChar appends the one-byte type "char".
func appendChar(dst, src []byte) ([]byte, bool) {
	switch {
	case len(src) != 1:
		return nil, false
	case src[0] == 0:
		return dst, true
	case src[0] >= utf8.RuneSelf:
		return strconv.AppendUint(append(dst, `\\`...), uint64(src[0]), 8), true
	}
	return wire.Plain.Append(dst, mem.String(src)), true
}

func appendBytea(dst, src []byte) []byte {
	return hex.AppendEncode(append(dst, `\\x`...), src)
}

// appendByteaText writes hex under either bytea_output. The server does not
// report that setting, so this is the only way to agree with the binary format.
func appendByteaText(dst, src []byte) ([]byte, bool) {
	dst = append(dst, `"\\x`...)
	if digits, isHex := bytes.CutPrefix(src, []byte(`\x`)); isHex {
		for _, c := range digits {
			if !isDigit(c) && (c < 'a' || c > 'f') {
				return nil, false
			}
		}
		return append(append(dst, digits...), '"'), len(digits)%2 == 0
	}
	for len(src) > 0 {
		b, size := src[0], 1
		switch {
		case b != '\\':
		case len(src) >= 2 && src[1] == '\\':
			size = 2
		case len(src) >= 4 && src[1]-'0' < 4 && src[2]-'0' < 8 && src[3]-'0' < 8:
			b, size = (src[1]-'0')<<6|(src[2]-'0')<<3|(src[3]-'0'), 4
		default:
			return nil, false
		}
		dst, src = hex.AppendEncode(dst, []byte{b}), src[size:]
	}
	return append(dst, '"'), true
}

func appendUUID(dst, src []byte) ([]byte, bool) {
	if len(src) != 16 {
		return nil, false
	}
	dst = append(dst, "00000000-0000-0000-0000-000000000000"...)
	out := dst[len(dst)-36:]
	hex.Encode(out, src[:4])
	hex.Encode(out[9:], src[4:6])
	hex.Encode(out[14:], src[6:8])
	hex.Encode(out[19:], src[8:10])
	hex.Encode(out[24:], src[10:])
	return dst, true
}

// appendBits appends a bit string: a count of bits, then the bits, highest first.
func appendBits(dst, src []byte) ([]byte, bool) {
	if len(src) < 4 {
		return nil, false
	}
	count, bits := uint64(binary.BigEndian.Uint32(src)), src[4:]
	if (count+7)/8 != uint64(len(bits)) {
		return nil, false
	}
	for i := range count {
		dst = append(dst, '0'+bits[i/8]>>(7-i%8)&1)
	}
	return dst, true
}

package vector

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
)

// Block is the number of bytes that Mark takes at a time.
const Block = 64

// Mark copies text to dst, and fills the last Block up with at least one zero.
// It sets one bit for each byte of that, least significant first, in two bitmaps.
// In stops it marks what interrupts a string: quotes, backslashes and control
// bytes. In tokens it marks everything but white space. It reports whether text
// is all ASCII.
func Mark(dst, text, stops, tokens []byte) (ascii bool) {
	if hasMarkTail && Enabled {
		return markKernel(text, &stops[0], &tokens[0], &dst[0])
	}
	dst = dst[:len(text)&^(Block-1)+Block]
	copy(dst, text)
	clear(dst[len(text):])
	if Enabled {
		return markKernel(dst, &stops[0], &tokens[0], &dst[0])
	}
	return markGo(dst, stops, tokens)
}

func markGo(text []byte, stops, tokens []byte) (ascii bool) {
	var all uint64
	for i := 0; len(text) >= 8; i, text = i+1, text[8:] {
		w := binary.LittleEndian.Uint64(text)
		all |= w
		control, space := below(w, ' '), equal(w, ' ')
		if control != 0 {
			space |= equal(w, '\n') | equal(w, '\r') | equal(w, '\t')
		}
		stops[i] = gather(control | equal(w, '"') | equal(w, '\\'))
		tokens[i] = ^gather(space)
	}
	return all&highs == 0
}

// gather packs the high bits of w's bytes, its only set bits, into one byte. The
// multiply adds copies of w, shifted by seven bits each, which line them up in the top byte.
func gather(w uint64) byte { return byte(w * 0x0002040810204081 >> 56) }

// ValidUTF8 reports whether text is valid UTF-8.
func ValidUTF8(text []byte) bool {
	if !Enabled {
		return utf8.Valid(text)
	}
	for len(text) > longestCall {
		cut := RuneStart(mem.String(text), longestCall)
		if !validUTF8Kernel(text[:cut]) {
			return false
		}
		text = text[cut:]
	}
	return validUTF8Kernel(text)
}

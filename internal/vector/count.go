package vector

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// CountCharacters counts the bytes of text that start a character. Unlike a count of
// runes it does not mind where the text is cut, and it keeps up with a stream.
func CountCharacters(text []byte) int {
	count := 0
	for hasCount && Enabled && len(text) >= Block {
		n := min(len(text), longestCall) &^ (Block - 1)
		count += countKernel(text[:n])
		text = text[n:]
	}
	for ; len(text) >= 8; text = text[8:] {
		w := binary.LittleEndian.Uint64(text)
		count += 8 - bits.OnesCount64(w&^(w<<1)&highs) // less the bytes that are 10xxxxxx
	}
	for _, c := range text {
		if utf8.RuneStart(c) {
			count++
		}
	}
	return count
}

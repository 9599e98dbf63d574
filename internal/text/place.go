package text

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// A Place is a position in a text, given by what comes before it. The zero Place
// is line 1, column 1.
type Place struct {
	Lines      int
	Characters int // on the same line
}

// After returns the place after text, which starts at p.
func (p Place) After(text []byte) Place {
	newlines := bytes.Count(text, []byte{'\n'})
	if newlines > 0 {
		p = Place{Lines: p.Lines + newlines}
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	p.Characters += len(text) - countContinuations(text)
	return p
}

// countContinuations counts the bytes that start no character. Unlike a count of
// runes it does not mind where the text is cut, and it keeps up with a stream.
func countContinuations(text []byte) int {
	count := 0
	for ; len(text) >= 32; text = text[32:] {
		// The marks of four words are shifted apart, so that one count serves all.
		marks := markContinuations(text) |
			markContinuations(text[8:])>>1 |
			markContinuations(text[16:])>>2 |
			markContinuations(text[24:])>>3
		count += bits.OnesCount64(marks)
	}
	for _, c := range text {
		if !utf8.RuneStart(c) {
			count++
		}
	}
	return count
}

// markContinuations keeps the top bit of those of eight bytes that are 10xxxxxx.
func markContinuations(text []byte) uint64 {
	word := binary.LittleEndian.Uint64(text)
	return word &^ (word << 1) & 0x8080808080808080
}

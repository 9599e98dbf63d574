package wire

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// A Place is a position in a text, given by what comes before it.
type Place struct {
	Lines      int
	Characters int // on the same line
}

// After returns the place after text, which starts at p.
func (p Place) After(text []byte) Place {
	if n := bytes.Count(text, []byte{'\n'}); n > 0 {
		p, text = Place{Lines: p.Lines + n}, text[bytes.LastIndexByte(text, '\n')+1:]
	}
	p.Characters += len(text) - continuations(text)
	return p
}

// continuations counts the bytes that start no character. Unlike a count of
// runes it does not mind where the text is cut, and keeps up with a stream.
func continuations(text []byte) (n int) {
	marks := func(b []byte) uint64 {
		w := binary.LittleEndian.Uint64(b)
		return w &^ (w << 1) & 0x8080808080808080
	}
	for ; len(text) >= 32; text = text[32:] {
		n += bits.OnesCount64(marks(text) | marks(text[8:])>>1 | marks(text[16:])>>2 | marks(text[24:])>>3)
	}
	for _, c := range text {
		if !utf8.RuneStart(c) {
			n++
		}
	}
	return n
}

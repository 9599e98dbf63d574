package jsonptr

import (
	"encoding/binary"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// A Name is what a key is to decode to.
type Name struct {
	Text  string
	Plain bool // Text is known to be ASCII with no quote or backslash
}

// NameOf returns the Name for some text.
func NameOf(text string) Name { return Name{text, usualPrefix(text) == len(text)} }

// Matches reports whether the string that text starts with decodes to n. Most keys
// are told apart without decoding, and the time depends only on the length of n.
func (n Name) Matches(text []byte) bool {
	step, key := n.Text, text[1:]
	if n.Plain {
		if len(step) < len(key) && key[len(step)] == '"' && string(key[:len(step)]) == step {
			return true
		}
		// A common start with a plain name is plain too.
		for len(step) >= 8 && len(key) >= 8 && binary.LittleEndian.Uint64(key) == binary.LittleEndian.Uint64(mem.Bytes(step)) {
			step, key = step[8:], key[8:]
		}
	}

	var seen byte // the OR of the bytes so far
	for i, c := range key {
		seen |= c
		switch {
		case i == len(step):
			return c == '"' && (seen < utf8.RuneSelf || utf8.ValidString(step))
		case c == '\\':
			if seen < utf8.RuneSelf && escapesOtherRune(key[i:], step[i:]) {
				return false
			}
			return decodesTo(text, n.Text)
		case c != step[i] || c == '"':
			// Invalid UTF-8 is decoded as U+FFFD, so it can still match that.
			return seen >= utf8.RuneSelf && strings.Contains(step, "\uFFFD") && decodesTo(text, n.Text)
		}
	}
	return false
}

// escapesOtherRune reports whether key starts with a \uXXXX for another character than
// step does. That spares decoding each key where an encoder has escaped all but ASCII.
func escapesOtherRune(key []byte, step string) bool {
	if len(key) < len(`\u0000`) || key[1] != 'u' {
		return false
	}
	unit, err := strconv.ParseUint(mem.String(key[2:6]), 16, 16)
	want, _ := utf8.DecodeRuneInString(step)
	return err == nil && !utf16.IsSurrogate(rune(unit)) && rune(unit) != want
}

func decodesTo(text []byte, step string) bool {
	longest := len(`\u0000`)*len(step) + len(`""`)
	s := wire.BorrowForStrings(text[:min(len(text), longest)])
	defer s.Return()
	key, next := s.String(0)
	return next != wire.Failed && string(key) == step
}

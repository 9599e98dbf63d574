package jsonptr

import (
	"strings"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/wire"
)

// KeyIs reports whether the string that text starts with decodes to step. Most
// keys are told apart without decoding, and the time depends only on step's length.
func KeyIs(text []byte, step string) bool {
	var seen byte // the OR of the bytes so far
	for n, c := range text[1:] {
		seen |= c
		switch {
		case n == len(step):
			return c == '"' && (seen < utf8.RuneSelf || utf8.ValidString(step))
		case c == '\\':
			return decodesTo(text, step)
		case c != step[n] || c == '"':
			// Invalid UTF-8 is decoded as U+FFFD, so it can still match that.
			return seen >= utf8.RuneSelf && strings.Contains(step, "\uFFFD") && decodesTo(text, step)
		}
	}
	return false
}

func decodesTo(text []byte, step string) bool {
	longest := len(`\u0000`)*len(step) + len(`""`)
	s := wire.BorrowForStrings(text[:min(len(text), longest)])
	defer s.Return()
	key, next := s.String(0)
	return next != wire.Failed && string(key) == step
}

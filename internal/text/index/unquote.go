package index

import (
	"bytes"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// Unquote decodes a valid JSON string as Unmarshal does. If shared is
// true, there was nothing to replace, and the result is a view of quoted.
func Unquote(quoted []byte) (text string, shared bool) {
	inner := quoted[1 : len(quoted)-1]
	if isPlain(inner) {
		return mem.String(inner), true
	}
	return decodeString(quoted), false
}

// decodeString returns what a valid JSON string decodes to, in new memory.
func decodeString(quoted []byte) string {
	s := wire.BorrowForStrings(quoted)
	decoded, _ := s.String(0)
	text := string(decoded)
	s.Return()
	return text
}

// isPlain reports whether text is valid UTF-8 without escapes.
func isPlain(text []byte) bool {
	const shortest = 16 // a call of the kernel does not pay for less
	switch {
	case bytes.IndexByte(text, '\\') >= 0:
		return false
	case len(text) < shortest:
		return utf8.Valid(text)
	}
	return vector.ValidUTF8(text)
}

package wire

import (
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/tables"
	"github.com/briskgo/brisk/internal/vector"
)

// String reads the string whose quote is at i. The text is good until the next
// call that returns a cursor, and 32 bytes can be read from anywhere in it.
// With CheckUTF8, each invalid byte becomes U+FFFD.
func (s *Scanner) String(i int) (text []byte, next int) {
	if end := s.Stop(i + 1); s.At(end) == '"' {
		return s.Text(i+1, end), end + 1
	}
	return s.Unescape(i + 1)
}

// Unescape is String for a cursor just after the quote, without the quick attempt.
func (s *Scanner) Unescape(i int) (text []byte, next int) {
	text = s.scratch[:0]
	for i != Failed {
		// An invalid byte grows the most, to three.
		text = pool.Grow(text, 3*(s.n-i)+vector.Block)
		var n int
		n, i = s.unescapeWindow(mem.End(text), i)
		if text = text[:len(text)+n]; s.At(i) == '"' {
			s.scratch = text
			return text, i + 1
		}
		i = s.mend(i)
	}
	s.scratch = text
	return nil, Failed
}

// unescapeWindow writes text to out up to the closing quote, or to what is
// wrong or cut off by the window. It returns the length written and that cursor.
func (s *Scanner) unescapeWindow(out unsafe.Pointer, i int) (n, stop int) {
	for {
		stop = s.Stop(i)
		for done := 0; done < stop-i; done += 32 {
			mem.Copy32(unsafe.Add(out, n+done), s.Addr(i+done))
		}
		n, i = n+stop-i, stop
		if c := s.At(i); c != '\\' {
			if c < utf8.RuneSelf || s.cut(i) {
				return n, i
			}
			n, i, s.Replaced = n+putRune(out, n, utf8.RuneError), i+1, true
			continue
		}
		if c := escapes[s.At(i+1)]; c != 0 {
			*(*byte)(unsafe.Add(out, n)) = c
			n, i = n+1, i+2
			continue
		}
		for r := s.unit(i); r >= 0; r = s.unit(i) {
			if utf16.IsSurrogate(r) {
				if s.cut(i + 6) {
					return n, i
				}
				if r = utf16.DecodeRune(r, s.unit(i+6)); r != utf8.RuneError {
					i += 6
				} else {
					s.Replaced = true
				}
				n, i = n+utf8.EncodeRune((*[utf8.UTFMax]byte)(unsafe.Add(out, n))[:], r), i+6
				continue
			}
			n, i = n+putRune(out, n, r), i+6
		}
		if i == stop {
			return n, i
		}
	}
}

// putRune writes r, which is below U+10000, at out+n and returns its length.
func putRune(out unsafe.Pointer, n int, r rune) int {
	w, size := uint64(r), 1
	if r >= 0x800 {
		w, size = 0x8080e0|w>>12|w<<2&0x3f00|w<<16&0x3f0000, 3
	} else if r >= 0x80 {
		w, size = 0x80c0|w>>6|w<<8&0x3f00, 2
	}
	mem.Store64(out, n, w)
	return size
}

// unit returns the UTF-16 code unit of a \uXXXX at i, or a negative number.
func (s *Scanner) unit(i int) rune {
	e := (*[6]byte)(s.Addr(i))
	if string(e[:2]) != `\u` {
		return -1
	}
	return rune(tables.Hex[e[2]])<<12 | rune(tables.Hex[e[3]])<<8 | rune(tables.Hex[e[4]])<<4 | rune(tables.Hex[e[5]])
}

// cut reports whether the window ends at i, or within an escape or a character
// that starts there and is right so far.
func (s *Scanner) cut(i int) bool {
	rest := s.window[i:s.n]
	if len(rest) > 0 && rest[0] >= utf8.RuneSelf {
		return !utf8.FullRune(rest)
	}
	for k, c := range rest {
		if k == 0 && c != '\\' || k == 1 && c != 'u' || k > 1 && tables.Hex[c] < 0 || k == 5 {
			return false
		}
	}
	return true
}

// mend slides the window if it is to blame for the stop at i, and else fails.
func (s *Scanner) mend(i int) int {
	if s.cut(i) || s.unit(i) >= 0 { // the second is half of a surrogate pair
		if i, ok := s.slide(i); ok {
			return i
		}
	}
	return Failed
}

// escapes maps the letter after a backslash to its meaning.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Unquote returns the text of src, and reports whether src is just one JSON string.
func Unquote(src []byte) (string, bool) {
	if len(src) == 0 || src[0] != '"' {
		return "", false
	}
	s := Borrow(src)
	defer s.Return()
	text, end := s.String(0)
	return string(text), end != Failed && s.Left(end) == 0
}

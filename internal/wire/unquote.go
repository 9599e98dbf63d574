package wire

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/tables"
	"github.com/briskgo/brisk/internal/vector"
)

// unitLength is that of the escape for one UTF-16 code unit.
const unitLength = len(`\u0000`)

// escapes maps the letter after a backslash to its meaning.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// String reads the string whose quote is at i. The text is good until the next
// call that returns a cursor, and 32 bytes can be read from anywhere in it.
// With CheckUTF8, each invalid byte becomes U+FFFD.
func (s *Scanner) String(i int) (text []byte, next int) {
	end := s.NextSpecialByte(i + 1)
	if s.At(end) == '"' {
		return s.Text(i+1, end), end + 1
	}
	return s.Unescape(i + 1)
}

// Unescape is String for a cursor just after the quote, without the quick attempt.
func (s *Scanner) Unescape(i int) (text []byte, next int) {
	text = s.scratch[:0]
	for i != Failed {
		// An invalid byte grows the most, to three.
		room := 3*(s.n-i) + vector.Block
		if len(text) > keptScratch && room > cap(text)-len(text) {
			// The string goes on at least to the next quote. Doubling all the way there
			// would leave a buffer of every size in the pool.
			room += max(bytes.IndexByte(s.Data[s.Offset(i):], '"'), 0) + 3*windowSize
		}
		text = pool.Grow(text, room)
		var n int
		n, i = s.unescapeWindow(mem.End(text), i)
		text = text[:len(text)+n]
		if s.At(i) == '"' {
			s.scratch = text
			return text, i + 1
		}
		s.scratch = nil // so that Park leaves text alone
		if s.Source != nil && cap(text) > 4*len(text) {
			// The wait for more may be long, so hold only what is needed.
			roomy := text
			text = append(pool.Get(len(text)), text...)
			pool.Put(roomy)
		}
		i = s.refill(i)
	}
	s.scratch = text
	return nil, Failed
}

// unescapeWindow writes text to out up to the closing quote, or to what is
// wrong or cut off by the window. It returns the length written and that cursor.
func (s *Scanner) unescapeWindow(out unsafe.Pointer, i int) (n, stop int) {
	for {
		stop = s.NextSpecialByte(i)
		for done := 0; done < stop-i; done += 32 {
			mem.Copy32(unsafe.Add(out, n+done), s.Addr(i+done))
		}
		n += stop - i
		i = stop

		if c := s.At(i); c != '\\' {
			if c < utf8.RuneSelf || s.RejectInvalidUTF8 || s.isCut(i) {
				return n, i
			}
			n += putRune(out, n, utf8.RuneError)
			i++
			continue
		}
		if c := escapes[s.At(i+1)]; c != 0 {
			*(*byte)(unsafe.Add(out, n)) = c
			n++
			i += 2
			continue
		}
		for r := s.codeUnit(i); r >= 0; r = s.codeUnit(i) {
			if !utf16.IsSurrogate(r) {
				n += putRune(out, n, r)
				i += unitLength
				continue
			}
			r = utf16.DecodeRune(r, s.codeUnit(i+unitLength))
			if r != utf8.RuneError {
				i += unitLength
			} else if s.RejectInvalidUTF8 || s.isCut(i+unitLength) {
				return n, i
			}
			n += utf8.EncodeRune((*[utf8.UTFMax]byte)(unsafe.Add(out, n))[:], r)
			i += unitLength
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

// codeUnit returns the UTF-16 code unit of a \uXXXX at i, or a negative number.
func (s *Scanner) codeUnit(i int) rune {
	e := (*[unitLength]byte)(s.Addr(i))
	if string(e[:2]) != `\u` {
		return -1
	}
	return rune(tables.Hex[e[2]])<<12 | rune(tables.Hex[e[3]])<<8 | rune(tables.Hex[e[4]])<<4 | rune(tables.Hex[e[5]])
}

// isCut reports whether the window ends at i, or within an escape or a character
// that starts there and is right so far.
func (s *Scanner) isCut(i int) bool {
	rest := s.Text(i, s.n)
	if len(rest) > 0 && rest[0] >= utf8.RuneSelf {
		return !utf8.FullRune(rest)
	}
	for k, c := range rest {
		if k == 0 && c != '\\' || k == 1 && c != 'u' || k > 1 && tables.Hex[c] < 0 || k == unitLength-1 {
			return false
		}
	}
	return true
}

// refill is for a string that could not be read past i. It slides the window on
// if that is to blame, and else fails.
func (s *Scanner) refill(i int) int {
	surrogate := s.codeUnit(i) >= 0 // no other whole escape stops a string
	kind := failure.ExpectedStringText
	switch {
	case surrogate && s.isCut(i+unitLength), s.isCut(i):
		var moved bool
		i, moved = s.slide(i)
		if moved {
			return i
		}
	case surrogate, s.At(i) >= utf8.RuneSelf:
		kind = failure.InvalidUTF8
	}
	return s.Fail(kind, i)
}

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

// StringStart returns the offset of the quote that opens the string in which an
// offset of data lies. Any other quote before it in that string follows a backslash.
func StringStart(data []byte, offset int) int {
	for {
		offset = bytes.LastIndexByte(data[:offset], '"')
		if offset <= 0 || data[offset-1] != '\\' {
			return max(offset, 0)
		}
	}
}

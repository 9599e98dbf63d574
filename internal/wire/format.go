package wire

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// AppendCompact appends src without white space, or reports false and appends
// nothing if it is not JSON. Strings stay as they are if e is nil, and else are
// escaped as encoding/json escapes the output of MarshalJSON.
func AppendCompact(dst, src []byte, e *Escaping) ([]byte, bool) {
	if plainScalar(src) {
		return append(dst, src...), true
	}
	s := Borrow(src)
	ok := s.AtEnd(s.Skip(s.Space(0)))
	if ok {
		start := len(dst)
		dst = s.compact(dst, s.Seek(0))
		if e == &HTML || e != nil && compat.V2 {
			if at := start + unsafeInHTML(dst[start:]); at < len(dst) {
				s.scratch = append(s.scratch[:0], dst[at:]...)
				dst = AppendHTMLSafe(dst[:at], s.scratch, e == &HTML)
			}
		}
	}
	s.Return()
	return dst, ok
}

// plainScalar reports whether src is a number, or a short string of ASCII that
// needs no escapes, as the output of most MarshalJSON methods is.
func plainScalar(src []byte) bool {
	n := len(src)
	if n < 2 || src[0] != '"' {
		return IsNumber(src)
	}
	return n <= 64 && src[n-1] == '"' && vector.Plain(mem.String(src[1:n-1]))
}

// compact appends the valid JSON from i on without its white space.
func (s *Scanner) compact(dst []byte, i int) []byte {
	dst = slices.Grow(dst, s.Left(i)+vector.Block)
	for from := s.Offset(i); ; {
		// Outside strings, only a quote or the end is a stop and no space.
		marks := (mem.Load64(unsafe.Pointer(&s.stops), i>>3) | ^mem.Load64(unsafe.Pointer(&s.tokens), i>>3)) >> (i & 7)
		if marks == 0 {
			i += reach
			continue
		}
		if i += bits.TrailingZeros64(marks); s.At(i) == '"' {
			i = s.stringEnd(i)
			continue
		}
		dst = s.appendRun(dst, from, i)
		if i = s.Space(s.Hop(i)); s.Left(i) == 0 {
			return dst
		}
		from = s.Offset(i)
	}
}

// stringEnd returns the cursor after the valid string at i.
func (s *Scanner) stringEnd(i int) int {
	if i = s.Stop(i + 1); s.At(i) == '"' {
		return i + 1
	}
	return s.skipString(i)
}

// appendRun appends Data from an offset up to cursor i. dst has room for that and 32 more.
func (s *Scanner) appendRun(dst []byte, from, i int) []byte {
	if n := s.Offset(i) - from; n <= 32 && n <= i {
		mem.Copy32(mem.End(dst), s.Addr(i-n))
		return dst[:len(dst)+n]
	}
	return append(dst, s.Data[from:s.Offset(i)]...)
}

// AppendIndent appends src with each element on a line of its own, as if it
// stood within level arrays, and without white space before or after. It
// reports false and appends nothing if src is not JSON.
func AppendIndent(dst, src []byte, prefix, indent string, level int) ([]byte, bool) {
	s := Borrow(src)
	ok := s.AtEnd(s.Skip(s.Space(0)))
	if ok {
		s.margin.Reset(prefix, indent)
		dst = s.indent(dst, s.Seek(0), &s.margin, level)
	}
	s.Return()
	return dst, ok
}

func (s *Scanner) indent(dst []byte, i int, m *vector.Margin, level int) []byte {
	for {
		if s.At(i) <= ' ' {
			i = s.Space(s.Hop(i))
		}
		switch c := s.At(i); c {
		case 0:
			return dst
		case ',':
			dst, i = m.Append(append(dst, c), level), i+1
		case ':':
			dst, i = append(dst, ':', ' '), i+1
		case '[', '{':
			if i = s.Space(i + 1); s.At(i) == c+2 {
				dst, i = append(dst, c, c+2), i+1
			} else {
				level++
				dst = m.Append(append(dst, c), level)
			}
		case ']', '}':
			level--
			dst, i = append(m.Append(dst, level), c), i+1
		default:
			from := s.Offset(i)
			if c == '"' {
				i = s.stringEnd(i)
			} else {
				i = s.Skip(i)
			}
			dst = s.appendRun(slices.Grow(dst, 32), from, i)
		}
	}
}

// unsafeInHTML returns the index of the first byte that AppendHTMLSafe might
// have to escape, or len(src).
func unsafeInHTML(src []byte) int {
	i := 0
	for ; i+8 <= len(src); i += 8 {
		w := mem.Load64(mem.Start(src), i)
		a, b, c := w^'&'*ones, (w|2*ones)^'>'*ones, w^0xe2*ones
		if ((a-ones)&^a|(b-ones)&^b|(c-ones)&^c)&(0x80*ones) != 0 {
			break
		}
	}
	for i < len(src) && src[i] != '&' && src[i]|2 != '>' && src[i] != 0xe2 {
		i++
	}
	return i
}

// AppendHTMLSafe appends src with U+2028 and U+2029 escaped and, if tags is
// set, the characters <, > and &.
func AppendHTMLSafe(dst, src []byte, tags bool) []byte {
	for {
		n := unsafeInHTML(src)
		dst, src = append(dst, src[:n]...), src[n:]
		switch {
		case len(src) == 0:
			return dst
		case src[0] != 0xe2 && tags:
			dst, src = vector.AppendUnicode(dst, rune(src[0])), src[1:]
		case src[0] == 0xe2 && len(src) > 2 && src[1] == 0x80 && src[2]|1 == 0xa9:
			dst, src = vector.AppendUnicode(dst, 0x2028|rune(src[2]&1)), src[3:]
		default:
			dst, src = append(dst, src[0]), src[1:]
		}
	}
}

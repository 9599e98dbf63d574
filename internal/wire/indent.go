package wire

import (
	"slices"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// stringEnd returns the cursor after the valid string at i.
func (s *Scanner) stringEnd(i int) int {
	i = s.NextSpecialByte(i + 1)
	if s.At(i) == '"' {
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
	ok := s.Valid()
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
			i = s.SkipSpace(s.SkipSpaceInWindow(i))
		}
		switch c := s.At(i); c {
		case 0:
			return dst
		case ',':
			dst = m.Append(append(dst, c), level)
			i++
		case ':':
			dst = append(dst, ':', ' ')
			i++
		case '[', '{':
			closer := c + 2 // in ASCII, for both
			i = s.SkipSpace(i + 1)
			if s.At(i) == closer {
				dst = append(dst, c, closer)
				i++
			} else {
				level++
				dst = m.Append(append(dst, c), level)
			}
		case ']', '}':
			level--
			dst = append(m.Append(dst, level), c)
			i++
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

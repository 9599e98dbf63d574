package wire

import (
	"bytes"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/vector"
)

// Valid reports whether src is one JSON value.
func Valid(src []byte) bool {
	if outlinePays(src) {
		return validByOutline(src, compat.MaxDepth)
	}
	s := Borrow(src)
	ok := s.AtEnd(s.Skip(s.Space(0)))
	s.Return()
	return ok
}

// Valid reports whether Data, which is all the input, is one JSON value. It may move the window.
func (s *Scanner) Valid() bool {
	if outlinePays(s.Data) && validByOutline(s.Data, s.Depth) {
		return true
	}
	return s.AtEnd(s.Skip(s.Space(s.Seek(0))))
}

// TooDeep reports whether the first thing wrong with src, within level arrays or objects, is its depth.
func TooDeep(src []byte, level int) bool {
	s := Borrow(src)
	defer s.Return()
	s.Depth -= level
	s.Skip(0)
	return s.TooDeep != 0
}

func outlinePays(src []byte) bool { return len(src) >= minOutline && vector.CanOutline() }

func validByOutline(src []byte, depth int) bool {
	_, end, ok := Find(src, "", depth)
	return ok && len(bytes.TrimLeft(src[end:], " \t\r\n")) == 0
}

// Skip checks the value at i and returns the cursor after it.
func (s *Scanner) Skip(i int) int {
	var closer byte      // of the innermost open array or object
	var closers [64]byte // of those around it
	open, limit := 0, min(s.Depth, len(closers))

value:
	switch c := s.At(i); {
	case c == '"':
		if i = s.Stop(i + 1); s.At(i) == '"' {
			i++
		} else {
			i = s.skipString(i)
		}
	case c <= '9':
		if c <= ' ' {
			if i = s.Space(s.Hop(i)); s.At(i) <= ' ' {
				return Failed
			}
			goto value
		}
		digits := i
		if c == '-' {
			digits++
		}
		end := s.digitsEnd(digits)
		plain := end == digits+1 || end > digits && s.At(digits) != '0'
		if s.At(end) == '.' {
			digits = end + 1
			end = s.digitsEnd(digits)
			plain = plain && end > digits
		}
		if plain && !continuesNumber[s.At(end)] {
			i = end
		} else {
			_, i = s.Number(i)
		}
	case c|0x20 == '{': // or [
		if open >= limit {
			i = s.skipDeeper(i, open)
			break
		}
		closers[open&(len(closers)-1)] = closer
		open, closer = open+1, c+2
		if i++; s.At(i) <= ' ' {
			i = s.Space(s.Hop(i))
		}
		if s.At(i) == closer {
			goto closed
		}
		if c == '{' {
			goto key
		}
		goto value
	case uint32(s.Word(i)) == Null || uint32(s.Word(i)) == True:
		i += 4
	case s.Word(i)<<24 == False<<24:
		i += 5
	default:
		i = s.Keyword(i)
	}

after:
	if closer == 0 {
		return i
	}
	if s.At(i) != ',' {
		if s.At(i) <= ' ' {
			i = s.Space(s.Hop(i))
		}
		if s.At(i) == closer {
			goto closed
		}
		if s.At(i) != ',' {
			return Failed
		}
	}
	if i++; closer == ']' {
		goto value
	}

key:
	if s.At(i) != '"' {
		if i = s.Space(s.Hop(i)); s.At(i) != '"' {
			return Failed
		}
	}
	if i = s.Stop(i + 1); uint16(s.Word(i)) != '"'|':'<<8 {
		i = s.Colon(s.skipString(i))
	} else if i += 2; s.At(i) == ' ' {
		i++
	}
	goto value

closed:
	i, open = i+1, open-1
	closer = closers[open&(len(closers)-1)]
	goto after
}

// skipDeeper skips an array or object within as many as one call of Skip may have open.
func (s *Scanner) skipDeeper(i, open int) int {
	if open >= s.Depth {
		s.TooDeep = s.Offset(i + 1)
		return Failed
	}
	s.Depth -= open
	i = s.Skip(i)
	s.Depth += open
	return i
}

// skipString checks the rest of a string and returns the cursor after its quote.
func (s *Scanner) skipString(i int) int {
	for {
		i = s.Stop(i)
		switch c := s.At(i); {
		case c == '"':
			return i + 1
		case c == '\\' && escapes[s.At(i+1)] != 0:
			i += 2
		case c == '\\' && s.unit(i) >= 0:
			for i += 6; s.unit(i) >= 0; {
				i += 6
			}
		case c >= utf8.RuneSelf && !s.cut(i):
			i++
		default:
			if i = s.mend(i); i == Failed {
				return Failed
			}
		}
	}
}

// Raw checks the value at i and returns its text, which is part of Data.
func (s *Scanner) Raw(i int) (text []byte, next int) {
	start := s.Offset(i)
	if i = s.Skip(i); i == Failed {
		return nil, Failed
	}
	end := s.Offset(i)
	return s.Data[start:end:end], i
}

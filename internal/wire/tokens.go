package wire

import "github.com/briskgo/brisk/internal/failure"

// The keywords as Word returns them. uint32(w) keeps the four bytes of null or
// true, and w<<24 the five of false.
const (
	Null  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	True  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	False = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
)

// Keyword reads true, false or null.
func (s *Scanner) Keyword(i int) int {
	switch w := s.Word(i); {
	case uint32(w) == Null || uint32(w) == True:
		return i + len("null")
	case w<<24 == False<<24:
		return i + len("false")
	case byte(w) == 't':
		return s.Literal(i, "true")
	case byte(w) == 'f':
		return s.Literal(i, "false")
	}
	return s.Literal(i, "null")
}

// Literal reads the given bytes.
func (s *Scanner) Literal(i int, word string) int {
	for string(s.Text(i, i+len(word))) != word {
		// The window may end within the word.
		cut := i < s.n && s.n-i < len(word) && string(s.Text(i, s.n)) == word[:s.n-i]
		moved := false
		if cut {
			i, moved = s.slide(i)
		}
		if !moved {
			return s.Fail(failure.ExpectedValue, i)
		}
	}
	return i + len(word)
}

// TryColon is the quick attempt at Colon. It declines by returning cursor 0.
func (s *Scanner) TryColon(i int) int {
	w := s.Word(i)
	switch {
	case byte(w) == ':' && byte(w>>8) > ' ':
		return i + 1
	case uint16(w) == ':'|' '<<8 && byte(w>>16) > ' ':
		return i + 2
	}
	return 0
}

// Colon reads what lies between a key and its value.
func (s *Scanner) Colon(i int) int {
	i = s.SkipSpace(i)
	if s.At(i) != ':' {
		return s.Fail(failure.ExpectedColon, i)
	}
	i++
	if s.At(i) == ' ' {
		i++
	}
	return s.SkipSpace(i)
}

// TryOpen is the quick attempt at Open. It reports whether an element or member
// follows at i+1, and only then counts the level.
func (s *Scanner) TryOpen(i int, closer byte) bool {
	c := s.At(i + 1)
	if c <= ' ' || c == closer || s.Depth == 0 {
		return false
	}
	s.Depth--
	return true
}

// Open reads the bracket or brace at i and the space after it. If closer
// follows at once it reads that too, and reports false.
func (s *Scanner) Open(i int, closer byte) (next int, more bool) {
	if s.Depth == 0 {
		return s.Fail(failure.TooDeep, i), false
	}
	i++
	if s.At(i) <= ' ' {
		i = s.SkipSpace(s.SkipSpaceInWindow(i))
	}
	if s.At(i) == closer {
		return i + 1, false
	}
	s.Depth--
	return i, true
}

// TryComma is the quick attempt at Next. It declines by returning cursor 0.
func (s *Scanner) TryComma(i int) int {
	w := s.Word(i)
	if byte(w) == ',' && byte(w>>8) > ' ' {
		return i + 1
	}
	return 0
}

// Next reads what follows an element or member: a comma and the space after
// it, or else closer, for which it reports false.
func (s *Scanner) Next(i int, closer byte) (next int, more bool) {
	if s.At(i) <= ' ' {
		i = s.SkipSpace(s.SkipSpaceInWindow(i))
	}
	if s.At(i) == ',' {
		i++
		if s.At(i) <= ' ' {
			i = s.SkipSpace(s.SkipSpaceInWindow(i))
		}
		return i, true
	}
	s.Depth++
	if s.At(i) != closer {
		return s.failBefore(closer, i), false
	}
	return i + 1, false
}

// failBefore fails at i, where a comma or closer should be.
func (s *Scanner) failBefore(closer byte, i int) int {
	if closer == ']' {
		return s.Fail(failure.ExpectedCommaOrBracket, i)
	}
	return s.Fail(failure.ExpectedCommaOrBrace, i)
}

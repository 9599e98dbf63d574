package wire

// Keyword reads true, false or null.
func (s *Scanner) Keyword(i int) int {
	switch w := s.Word(i); {
	case uint32(w) == Null || uint32(w) == True:
		return i + 4
	case w<<24 == False<<24:
		return i + 5
	case byte(w) == 't':
		return s.Literal(i, "true")
	case byte(w) == 'f':
		return s.Literal(i, "false")
	}
	return s.Literal(i, "null")
}

// Literal reads the given bytes.
func (s *Scanner) Literal(i int, word string) int {
	for string(s.window[i:i+len(word)]) != word {
		ok := i < s.n && s.n-i < len(word) && string(s.window[i:s.n]) == word[:s.n-i]
		if ok {
			i, ok = s.slide(i)
		}
		if !ok {
			return Failed
		}
	}
	return i + len(word)
}

// The keywords as Word returns them.
const (
	Null  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	True  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	False = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
)

// AfterColon is the quick attempt at Colon. It declines by returning cursor 0.
func (s *Scanner) AfterColon(i int) int {
	w := s.Word(i)
	switch {
	case byte(w) == ':' && byte(w>>8) > ' ':
		return i + 1
	case uint16(w) == ':'|' '<<8 && byte(w>>16) > ' ':
		return i + 2
	}
	return 0
}

// AfterComma is the quick attempt at Next. It declines by returning cursor 0.
func (s *Scanner) AfterComma(i int) int {
	if w := s.Word(i); byte(w) == ',' && byte(w>>8) > ' ' {
		return i + 1
	}
	return 0
}

// Colon reads what lies between a key and its value.
func (s *Scanner) Colon(i int) int {
	if i = s.Space(i); s.At(i) != ':' {
		return Failed
	}
	if i++; s.At(i) == ' ' {
		i++
	}
	return s.Space(i)
}

// Open reads the bracket or brace at i and the space after it. If closer
// follows at once it reads that too, and reports false.
func (s *Scanner) Open(i int, closer byte) (next int, more bool) {
	if s.Depth == 0 {
		s.TooDeep = s.Offset(i + 1)
		return Failed, false
	}
	if i++; s.At(i) <= ' ' {
		i = s.Space(s.Hop(i))
	}
	if s.At(i) == closer {
		return i + 1, false
	}
	s.Depth--
	return i, true
}

// OpensOnto is the quick attempt at Open. It reports whether an element or
// member follows at i+1, and only then counts the level.
func (s *Scanner) OpensOnto(i int, closer byte) bool {
	if c := s.At(i + 1); c <= ' ' || c == closer || s.Depth == 0 {
		return false
	}
	s.Depth--
	return true
}

// Next reads what follows an element or member: a comma and the space after
// it, or else closer, for which it reports false.
func (s *Scanner) Next(i int, closer byte) (next int, more bool) {
	if s.At(i) <= ' ' {
		i = s.Space(s.Hop(i))
	}
	if s.At(i) == ',' {
		if i++; s.At(i) <= ' ' {
			i = s.Space(s.Hop(i))
		}
		return i, true
	}
	if s.Depth++; s.At(i) != closer {
		return Failed, false
	}
	return i + 1, false
}

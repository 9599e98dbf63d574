package wire

import "unicode/utf8"

// firstWindow is how much a look-up loads before it knows that it needs more.
const firstWindow = 255

// Find returns where the value at a valid pointer starts and ends in data. It
// checks the input up to there, and lets it nest so deep. If there is no such
// value, end is 0, and ok tells whether what it read was well formed.
func Find(data []byte, pointer string, depth int) (start, end int, ok bool) {
	s := Borrow(data[:min(len(data), firstWindow)])
	if s.CheckUTF8 = !isASCII(pointer); s.CheckUTF8 { // a key is matched as it would be decoded
		s.load(0)
	}
	s.Data, s.Depth = data, depth
	i, found := s.Space(0), true
	for found && pointer != "" {
		var step string
		step, pointer = CutStep(pointer)
		i, found = s.enter(i, step)
	}
	if found {
		start = s.Offset(i)
		if i = s.Skip(i); i != Failed {
			end = s.Offset(i)
		}
	}
	s.CheckUTF8 = false
	s.Return()
	return start, end, i != Failed
}

func isASCII(s string) bool {
	var all byte
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

// enter returns the cursor of a member or element of the value at i. If there
// is none it reads the whole value, and reports false.
func (s *Scanner) enter(i int, step string) (next int, found bool) {
	var more bool
	switch s.At(i) {
	case '{':
		for i, more = s.Open(i, '}'); more; i, more = s.Next(s.Skip(i), '}') {
			if s.At(i) != '"' {
				return Failed, false
			}
			var key []byte
			key, i = s.String(i)
			found = string(key) == step
			if i = s.Colon(i); found {
				return i, i != Failed
			}
		}
	case '[':
		n := Index(step)
		for i, more = s.Open(i, ']'); more; i, more = s.Next(s.Skip(i), ']') {
			if n--; n == -1 {
				return i, true
			}
		}
	default:
		i = s.Skip(i)
	}
	return i, false
}

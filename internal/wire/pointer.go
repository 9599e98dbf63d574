package wire

import (
	"strconv"
	"strings"
)

// Path returns the keys and indexes that lead to the value or key at an offset
// in data, which is valid JSON up to there. Past a syntax error, or between
// values, it leads as far as it can.
func Path(data []byte, offset int) (path []string) {
	s := Borrow(nil)
	s.CheckUTF8 = true
	s.Reset(data)
	defer func() {
		s.CheckUTF8 = false
		s.Return()
	}()

	// One pass keeps the place in every open array and object.
	type level struct {
		object, keyed bool
		index         int
		key           string
	}
	var open []level
	for i := s.SkipSpace(0); i != Failed && s.Offset(i) <= offset && s.Left(i) > 0; i = s.SkipSpace(i) {
		top, c := len(open)-1, s.At(i)
		switch {
		case c == '"' && top >= 0 && open[top].object && !open[top].keyed:
			var key []byte
			key, i = s.String(i)
			open[top].key, open[top].keyed = string(key), i != Failed
		case s.Offset(i) == offset:
			i = Failed
		case c == '{' || c == '[':
			open, i = append(open, level{object: c == '{'}), i+1
		case top >= 0 && (c == '}' || c == ']'):
			open, i = open[:top], i+1
		case top >= 0 && c == ',':
			open[top].index, open[top].keyed, i = open[top].index+1, false, i+1
		case c == ':':
			i++
		default:
			i = s.Skip(i)
		}
	}
	for _, l := range open {
		if !l.object {
			path = append(path, strconv.Itoa(l.index))
		} else if l.keyed {
			path = append(path, l.key)
		}
	}
	return path
}

// Pointer spells a path as a JSON Pointer, by RFC 6901.
func Pointer(path []string) string {
	var b strings.Builder
	for _, step := range path {
		b.WriteByte('/')
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(step, "~", "~0"), "/", "~1"))
	}
	return b.String()
}

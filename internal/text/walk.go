package text

import (
	"iter"

	"github.com/briskgo/brisk/internal/wire"
)

// PathAt returns the path to the value or key at an offset in data, which is
// valid JSON up to there. Between values, or past a syntax error, the path leads
// as far as it can.
func PathAt(data []byte, offset int) Path {
	var position Tracker
	walk(data, offset, &position, nil)
	return position.Path()
}

// PointerAt is [PathAt] as a JSON Pointer.
func PointerAt(data []byte, offset int) string {
	return PathAt(data, offset).Pointer()
}

// A Span is where a token lies in a document.
type Span struct{ Start, End int }

// Values yields the first token of each value in data, in the order of the text
// and up to the first malformed token. That is all of a string, number or
// keyword, and the opening bracket of an array or object. With it comes the
// position of the value, which is good for that turn of the loop.
func Values(data []byte) iter.Seq2[Span, *Tracker] {
	return func(yield func(Span, *Tracker) bool) {
		walk(data, len(data), new(Tracker), yield)
	}
}

// walk moves position over the tokens of data that start before the offset stop,
// and over a key that starts there. Unless visit is nil, it is called for each
// value, and can end the walk by returning false.
func walk(data []byte, stop int, position *Tracker, visit func(Span, *Tracker) bool) {
	s := wire.BorrowForStrings(data) // so that keys read as they are decoded
	defer s.Return()

	for i := s.SkipSpace(0); i != wire.Failed && s.Left(i) > 0; i = s.SkipSpace(i) {
		start, c := s.Offset(i), s.At(i)
		switch {
		case start > stop:
			return
		case c == '"' && position.WantsKey():
			var key []byte
			key, i = s.String(i)
			if i != wire.Failed {
				position.SetKey(key)
			}
		case start == stop:
			return
		case c == ':':
			i++
		case c == ',' && position.Depth() > 0:
			position.Next()
			i++
		case (c == ']' || c == '}') && position.Depth() > 0:
			position.Close()
			i++
		case c == '[' || c == '{':
			if visit != nil && !visit(Span{start, start + 1}, position) {
				return
			}
			position.Open(c)
			i++
		default:
			i = s.Skip(i)
			if visit != nil && i != wire.Failed && !visit(Span{start, s.Offset(i)}, position) {
				return
			}
		}
	}
}

package wire

import (
	"sync"

	"github.com/briskgo/brisk/internal/vector"
)

// minOutline is the size of input from which an Outline is quicker than a Scanner.
const minOutline = 128

var outlines = sync.Pool{New: func() any { return new(vector.Outline) }}

// Valid reports whether src is one JSON value.
func Valid(src []byte) bool {
	if outlineAccepts(src) {
		return true
	}
	s := Borrow(src)
	ok := s.AtEnd(s.Skip(s.SkipSpace(0)))
	s.Return()
	return ok
}

// Valid reports whether Data, which is all the input, is one JSON value. It may move the window.
func (s *Scanner) Valid() bool {
	strict := s.RejectDuplicates || s.RejectInvalidUTF8
	if !strict && s.Depth >= vector.OutlineDepth && outlineAccepts(s.Data) {
		return true
	}
	return s.AtEnd(s.Skip(s.SkipSpace(s.Seek(0))))
}

// outlineAccepts is the quick attempt at Valid.
func outlineAccepts(src []byte) bool {
	if len(src) < minOutline || !vector.CanOutline() {
		return false
	}
	o := outlines.Get().(*vector.Outline)
	ok := o.Accepts(src)
	outlines.Put(o)
	return ok
}

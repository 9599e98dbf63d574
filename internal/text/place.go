package text

import (
	"bytes"

	"github.com/briskgo/brisk/internal/vector"
)

// A Place is a position in a text, given by what comes before it. The zero Place
// is line 1, column 1.
type Place struct {
	Lines      int
	Characters int // on the same line
}

// After returns the place after text, which starts at p.
func (p Place) After(text []byte) Place {
	newlines := bytes.Count(text, []byte{'\n'})
	if newlines > 0 {
		p = Place{Lines: p.Lines + newlines}
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	p.Characters += vector.CountCharacters(text)
	return p
}

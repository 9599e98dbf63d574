package encode

import (
	"encoding/json"
	"errors"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/text"
)

// A placed error is one to which V2 adds its place in the compact output.
type placed struct {
	error
	at int // the length of the output before the value at fault
}

// errUnfitKey stands for a key that does not become a string, until that has been placed.
var errUnfitKey = errors.New("json: unfit map key")

// word adds its place in the output b to an error that needs one.
func (e *Encoder) word(err error, b []byte) error {
	p, ok := err.(*placed) //nolint:errorlint // never wrapped
	if !ok {
		return err
	}
	before := e.compact(b[:p.at])
	if p.error == errUnfitKey { //nolint:errorlint // as above
		return compat.UnfitKey(text.PointerAt(append(before, '0'), len(before)), len(before))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](p.error); ok && compat.V2 {
		syntax.Offset += int64(len(before))
	}
	return p.error
}

// compact returns the start of an output as it would be without indentation.
// The prefix and the indent can be any text, so it goes by their lengths.
func (e *Encoder) compact(b []byte) (out []byte) {
	if e.style&Indented == 0 {
		return b
	}
	prefix, indent := e.Margin.Parts()
	level, inString := 0, false
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case inString && c == '\\':
			out, i = append(out, c), i+1
		case inString || c == '"':
			inString = inString != (c == '"')
		case c == '[' || c == '{':
			level++
		case c == ']' || c == '}':
			level--
		case c == ' ':
			continue
		case c == '\n':
			indents := level
			if last := out[len(out)-1]; last != ',' && last|0x20 != '{' { // a closer follows
				indents--
			}
			i += len(prefix) + indents*len(indent)
			continue
		}
		out = append(out, b[i])
	}
	return out
}

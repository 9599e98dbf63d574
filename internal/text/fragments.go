package text

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/briskgo/brisk/internal/wire"
)

var errFragment = errors.New("json: a line is only a part of a value")

// A FragmentFilter recognises the inner lines of an indented value that stands
// among JSON Lines. Some of those are valid JSON, as the last element of an array
// is, and would pass for records.
//
// Give it every line, in order. The zero FragmentFilter is ready for use.
type FragmentFilter struct {
	opener   lineStart // the line that starts the value; zero outside one
	rejected lineStart // the last line that could not be decoded

	// afterElement says that the last line was a value and a comma, and not indented.
	afterElement bool
}

type lineStart struct{ number, indent int }

// Rejected notes a line that could not be decoded.
//
// A value starts on a line that ends in an opener. It also does on any bad line if the
// next is indented further and ends in a comma, as when elements are lined up.
func (f *FragmentFilter) Rejected(line *Line) {
	text := bytes.TrimRight(line.Text, whiteSpace)
	this, before := lineStart{line.Number, indentation(line.Text)}, f.rejected
	f.rejected = this
	if f.InValue() || len(text) == 0 {
		return
	}
	switch last := text[len(text)-1]; {
	case last == '{' || last == '[':
		f.opener = this
	case last == ',' && this.number == before.number+1 && this.indent > before.indent:
		f.opener = before
	}
}

// InValue reports whether the next line may be part of a value from an earlier one.
func (f *FragmentFilter) InValue() bool { return f.opener.number != 0 }

// Check refuses a line that is part of a value from an earlier line.
func (f *FragmentFilter) Check(line *Line) *Refusal {
	if !f.InValue() || line.Refusal != nil {
		return nil
	}
	// An array may also have one element on each line, with no indent.
	indented, afterElement := indentation(line.Text) > f.opener.indent, f.afterElement
	f.afterElement = !indented && isElement(line.Text)
	if !indented && !afterElement && !f.afterElement {
		f.opener = lineStart{}
		return nil
	}
	message := fmt.Sprintf("expected one value on each line, but this is part of one that starts on line %d", f.opener.number)
	return &Refusal{Line: line.Number, Message: message, Cause: errFragment}
}

// isElement reports whether a line is a value and a comma.
func isElement(line []byte) bool {
	value, hasComma := bytes.CutSuffix(bytes.TrimRight(line, whiteSpace), []byte(","))
	return hasComma && wire.Valid(value)
}

func indentation(text []byte) int { return len(text) - len(bytes.TrimLeft(text, whiteSpace)) }

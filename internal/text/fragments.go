package text

import (
	"bytes"
	"errors"
	"fmt"
)

var errFragment = errors.New("json: a line is only a part of a value")

// A FragmentFilter recognises the inner lines of an indented value that stands
// among JSON Lines. Some of those are valid JSON, as the last element of an array
// is, and would pass for records.
//
// Give it every line, in order. The zero FragmentFilter is ready for use.
type FragmentFilter struct {
	opener int // the number of the line that starts the value, or 0 outside one
	indent int // of that line
}

// Rejected notes a line that could not be decoded.
func (f *FragmentFilter) Rejected(line *Line) {
	text := bytes.TrimRight(line.Text, whiteSpace)
	opensValue := bytes.HasSuffix(text, []byte("{")) || bytes.HasSuffix(text, []byte("["))
	if f.opener == 0 && opensValue {
		f.opener, f.indent = line.Number, indentation(line.Text)
	}
}

// InValue reports whether the next line may be part of a value from an earlier one.
func (f *FragmentFilter) InValue() bool { return f.opener != 0 }

// Check refuses a line that is part of a value from an earlier line.
func (f *FragmentFilter) Check(line *Line) *Refusal {
	if !f.InValue() || line.Refusal != nil {
		return nil
	}
	if indentation(line.Text) <= f.indent {
		f.opener = 0
		return nil
	}
	message := fmt.Sprintf("expected one value on each line, but this is part of one that starts on line %d", f.opener)
	return &Refusal{Line: line.Number, Message: message, Cause: errFragment}
}

func indentation(text []byte) int { return len(text) - len(bytes.TrimLeft(text, whiteSpace)) }

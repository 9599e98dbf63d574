package json

import (
	"errors"
	"fmt"

	"github.com/briskgo/brisk/internal/explain"
	"github.com/briskgo/brisk/internal/text"
)

// An Explanation says what is wrong with some JSON and where, in words fit for
// whoever sent it. It is an error that wraps the one it explains.
type Explanation struct {
	// Pointer is the JSON Pointer (RFC 6901) of the value at fault, or of the
	// one that is missing. It is empty for the document as a whole.
	Pointer string `json:"pointer"`
	// Line and Column count from 1, Column in characters. Both are 0 if the
	// error has no place in the input.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Message names no Go type.
	Message string `json:"message"`

	err    error
	record string // see Record
}

// Error returns the place and the message, as in
//
//	line 3, column 12, at "/items/0/count": expected an integer, found a string
func (e *Explanation) Error() string {
	switch {
	case e.Line == 0:
		return e.Message
	case e.Pointer == "":
		return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	}
	return fmt.Sprintf("line %d, column %d, at %q: %s", e.Line, e.Column, e.Pointer, e.Message)
}

// Unwrap returns the error that e explains.
func (e *Explanation) Unwrap() error { return e.err }

// Explain explains err, which came from decoding data into v. It returns nil
// only if err is nil.
//
// So that decoding need not keep track of places, Explain decodes well-formed data
// again, into a new value of v's type, and so calls its UnmarshalJSON methods again.
// The text of their errors becomes the Message. It does not change v.
//
// An error that data is not to blame for, such as a failed read, gets a
// Message that gives nothing away, and no place. One that is an Explanation
// already, as those of [Lines], [Elements] and [GetAs] are, is returned as it is.
func Explain(err error, data []byte, v any) *Explanation { return standard.Explain(err, data, v) }

// Explain is the package's [Explain] for an error that came from c.
func (c *Codec) Explain(err error, data []byte, v any) *Explanation {
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*Explanation](err); ok {
		// Unless it comes from a method within v, and speaks of a part of data.
		if found := explain.Whole(&c.decoder, err, data, v); found.Offset != explain.Nowhere {
			return explanation(err, found, data, text.Place{})
		}
		return own
	}
	return explanation(err, explain.Replay(&c.decoder, err, data, v), data, text.Place{})
}

// explainPart explains an error at an offset in the value that ends data, which lies at start and pointer.
func explainPart(err error, data []byte, pointer string, start, at int) error {
	found := explain.Describe(err, data[start:], at).From(start)
	found.Pointer = pointer + found.Pointer
	return explanation(err, found, data, text.Place{})
}

// explanation presents what was found in data, which starts at origin.
func explanation(err error, f explain.Finding, data []byte, origin text.Place) *Explanation {
	e := &Explanation{Pointer: f.Pointer, Message: f.Message, err: err}
	if f.Offset != explain.Nowhere {
		at := origin.After(data[:f.Offset])
		e.Line, e.Column = at.Lines+1, at.Characters+1
	}
	return e
}

package json

import (
	"errors"
	"fmt"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/explain"
	"github.com/briskgo/brisk/internal/failure"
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
	record string       // see Record
	next   *Explanation // see All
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

// All returns e and, if the error is about more than one place, an Explanation
// for each of the others. Only that for missing fields can be.
func (e *Explanation) All() []*Explanation {
	var all []*Explanation
	for ; e != nil; e = e.next {
		all = append(all, e)
	}
	return all
}

// Explain explains err, which came from decoding data into v, by this package,
// its v2 or encoding/json. It returns nil only if err is nil. It decodes
// nothing, and calls none of v's methods.
//
// The text of an error from an UnmarshalJSON method becomes the Message. Such an
// error has no room for its place, so the places of a program's last 4,096
// decoding errors are kept for Explain. Call it soon after the failure.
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
	if call, ok := v.(*decode.Call); ok && call.Failure != nil {
		return explainPart(err, call.Failure, data, "", 0)
	}
	record, start, found := explain.Search(err, data)
	if own, ok := errors.AsType[*Explanation](err); ok && (!found || record.Kind != failure.MethodFailed) {
		return own // and not from a method within v, which spoke of a part of data
	}
	maxBytes, maxDepth := c.decoder.MaxBytes, c.decoder.MaxDepth
	switch {
	case found:
	case errors.Is(err, ErrTooLarge) && maxBytes != 0 && len(data) > maxBytes:
		record, start, found = failure.Record{Kind: failure.TooLarge, Offset: maxBytes, Limit: maxBytes}, 0, true
	case errors.Is(err, failure.ErrTooDeep) && maxDepth != 0:
		record, start, found = explain.SearchTooDeep(data, maxDepth)
	}
	if !found {
		return explainPart(err, nil, data, "", 0)
	}
	record.Offset -= start
	return explainPart(err, &record, data, "", start)
}

// explainPart explains err by its record, unless that is nil. The record is about
// the value that data has at an offset and a pointer, and counts from there.
func explainPart(err error, record *failure.Record, data []byte, pointer string, start int) *Explanation {
	if record == nil {
		return &Explanation{Message: explain.Unplaced, err: err}
	}
	var first *Explanation
	var place text.Place
	last, counted := &first, 0
	for _, found := range explain.Describe(*record, data[start:]) { // in the order of the input
		place = place.After(data[counted : start+found.Offset])
		counted = start + found.Offset
		*last = &Explanation{Pointer: pointer + found.Pointer, Line: place.Lines + 1, Column: place.Characters + 1, Message: found.Message, err: err}
		last = &(*last).next
	}
	return first
}

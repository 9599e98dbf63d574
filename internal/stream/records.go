package stream

import (
	"cmp"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/explain"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
)

// Options are the settings that only Lines, Elements and Members have.
type Options struct {
	AllowInvalidUTF8 bool
	ReuseRecords     bool // a record is good only until the next
	Workers          int  // how many goroutines decode lines; below 2, the caller's does
}

// A Config is all that Lines, Elements and Members go by.
type Config struct {
	Options
	Engine *decode.Engine
	// Report makes the error that is yielded for a Problem.
	Report func(Problem) error
}

// A Problem is an error that the input is to blame for, with its place there.
type Problem struct {
	Err     error
	Message string // for whoever made the input
	Pointer string
	Place   text.Place
	Record  []byte   // the line or value, if all of it was read; good only during Report
	Next    *Problem // another place that Err is about, as with several missing fields
}

// described returns the Problem for the engine's error in a record, which lies at a
// pointer and starts at a place. The offset of failed counts from its start.
func described(err error, failed failure.Record, record []byte, pointer string, place text.Place) Problem {
	findings := explain.Describe(failed, record)
	problems := make([]Problem, len(findings))
	counted := 0
	for n, found := range findings { // in the order of the input
		place = place.After(record[counted:found.Offset])
		counted = found.Offset
		problems[n] = Problem{Err: err, Message: found.Message, Pointer: pointer + found.Pointer, Place: place}
		if n > 0 {
			problems[n-1].Next = &problems[n]
		}
	}
	problems[0].Record = record
	return problems[0]
}

// refused returns the Problem for a refusal of a record.
func refused(r *text.Refusal, record []byte) Problem {
	place := text.Place{Lines: r.Line - 1}.After(record[:r.Offset])
	return Problem{Err: r.Cause, Message: r.Message, Place: place, Record: record}
}

func (c *Config) recordLimit() int { return cmp.Or(c.Engine.MaxBytes, text.RecordLimit) }

// begin returns an engine for the records of one call.
func (c *Config) begin() *decode.Decoder {
	e := c.Engine.Begin()
	e.ExpectRecords()
	e.ReusesInput = true
	return e
}

// A target is the variable that each record is decoded into, before it is copied out.
type target[T any] struct {
	value  *T
	pinned bool // a user's method sees its address, so that it serves only once
}

// next returns a zero T.
func (t *target[T]) next(engine *decode.Engine) *T {
	switch {
	case t.value == nil:
		t.value = new(T)
		t.pinned = engine.Pins(t.value)
	case t.pinned:
		t.value = new(T)
	default:
		var zero T
		*t.value = zero
	}
	return t.value
}

package stream

import (
	"errors"
	"fmt"
	"io"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/text"
)

// Lines decodes each line of r that is not blank, and yields the record or its error.
// It reports whether it has got to the end of the input.
func Lines[T any](c Config, r io.Reader, yield func(T, error) bool) bool {
	if c.Workers > 1 {
		return parallelLines(c, r, yield)
	}
	lines := text.NewLineReader(r, c.lineOptions())
	defer lines.Close()

	var target target[T]
	var fragments text.FragmentFilter
	for {
		chunk, err := lines.NextChunk()
		if err != nil {
			return yieldEnd(c.endOfLines(err, lines), yield)
		}

		// The engine goes back to its pool while the reader waits.
		e := c.begin()
		memory := c.takeMemory()
		e.Arena = memory.arena
		for line := chunk.Next(); line != nil; line = chunk.Next() {
			value := target.next(c.Engine)
			err := c.decodeLine(e, chunk, line, value)
			if err != nil || fragments.InValue() {
				err = c.filter(&fragments, line, err)
			}
			if !yieldRecord(value, err, yield) {
				e.End()
				return false
			}
			memory.endTurn(e, len(line.Text))
		}
		memory.release()
		e.End()
	}
}

func (c *Config) lineOptions() text.LineOptions {
	return text.LineOptions{Limit: c.recordLimit(), AllowInvalidUTF8: true} // decodeRecord checks that
}

// yieldRecord yields a value, or else the zero T and an error.
func yieldRecord[T any](value *T, err error, yield func(T, error) bool) bool {
	if err != nil {
		var zero T
		return yield(zero, err)
	}
	return yield(*value, nil)
}

// yieldEnd yields the error that ends a sequence. It reports true if there is none.
func yieldEnd[T any](err error, yield func(T, error) bool) bool {
	if err != nil {
		yieldRecord(nil, err, yield)
	}
	return err == nil
}

// decodeLine decodes the current line of a chunk into v.
func (c *Config) decodeLine(e *decode.Decoder, chunk *text.Chunk, line *text.Line, v any) error {
	if line.Refusal != nil {
		return c.Report(refused(line.Refusal, line.Text))
	}
	return c.decodeRecord(e, chunk.Scan(&e.Scanner), line.Text, line.Number, v)
}

// decodeRecord decodes record, which e has at cursor i and which starts on the given line, into v.
func (c *Config) decodeRecord(e *decode.Decoder, i int, record []byte, line int, v any) error {
	if !e.KnowsUTF8(0, len(record)) && !c.AllowInvalidUTF8 {
		if refusal := text.CheckUTF8(record, line); refusal != nil {
			return c.Report(refused(refusal, record))
		}
	}
	if _, err := e.Value(v, e.SkipSpace(i), 0, true); err != nil {
		return c.reject(e, err, record, line)
	}
	return nil
}

// reject returns what to yield for e's error in a record, which starts on the given line.
func (c *Config) reject(e *decode.Decoder, err error, record []byte, line int) error {
	if err == decode.ErrMalformed { //nolint:errorlint // never wrapped
		err = e.SyntaxError()
	}
	return c.Report(described(err, e.Record(), record, "", text.Place{Lines: line - 1}))
}

// filter returns the error for a line, given the one from decoding it. A line that
// is only a part of an indented value gets one, even if it is JSON.
func (c *Config) filter(fragments *text.FragmentFilter, line *text.Line, err error) error {
	if refusal := fragments.Check(line); refusal != nil {
		return c.Report(refused(refusal, line.Text))
	}
	if err != nil {
		fragments.Rejected(line)
	}
	return err
}

// endOfLines returns what to yield for the error that has ended the lines, or nil.
func (c *Config) endOfLines(err error, lines *text.LineReader) error {
	if err == io.EOF { //nolint:errorlint // a Reader ends with io.EOF itself
		return nil
	}
	if refusal, ok := errors.AsType[*text.Refusal](err); ok {
		return c.Report(refused(refusal, nil))
	}
	return fmt.Errorf("json: reading line %d: %w", lines.Count()+1, err)
}

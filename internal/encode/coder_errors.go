//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
)

var (
	errNotOneValue  = errors.New("must read or write exactly one value")
	errDeclinedLate = errors.New("unsupported calls must not read or write any tokens")
)

// methodFailed deals with a method that has returned an error, or has not
// written one value.
func (c *coder) methodFailed(s *site, err error) (_ []byte, declined bool) {
	offset := c.enc.OutputOffset()
	untouched := offset == c.firstOffset && c.tail == nil
	switch {
	case err == nil:
		err = errNotOneValue
	case errors.Is(err, errors.ErrUnsupported) && untouched:
		return c.out, true
	case errors.Is(err, errors.ErrUnsupported):
		err = errDeclinedLate
	}

	f := s.failed(err)
	f.stream.shift = c.growth - c.firstOffset - int64(c.lineBreaks)
	f.stream.fromCoder = isFromCoder(err, offset, untouched)
	f.stream.overran = c.enc.StackDepth() == 0 && c.valuesOfMethod() > 1
	f.stream.reached = c.reached()
	f.stream.reached.offset += f.stream.shift

	tail := c.tail
	c.drain()
	c.ready = false
	f.output = append(append(f.output, c.out[c.start:]...), tail...)
	return c.owner.fail(c.out[:c.start], f), false
}

// isFromCoder reports whether err was made by a coder that now stands at offset,
// going by its position. Otherwise the method has it from some other call.
//
//nolint:errorlint // an error that is wrapped has had its text fixed
func isFromCoder(err error, offset int64, untouched bool) bool {
	switch err := err.(type) {
	case *jsontext.SyntacticError:
		return err.ByteOffset >= offset
	case *json.MarshalerError:
		return isFromCoder(err.Err, offset, untouched)
	case *json.SyntaxError:
		return err.Offset > offset
	case *jsonv2.SemanticError:
		if untouched {
			return err.ByteOffset == offset && err.JSONPointer == ""
		}
		return err.ByteOffset >= offset
	}
	return false
}

// reached returns the position that json/v2 gives to an error in the middle of a method's value.
func (c *coder) reached() position {
	if c.tail != nil {
		return c.failedAt
	}
	depth := c.enc.StackDepth()
	kind, length := c.enc.StackIndex(depth)
	at := position{c.nextOffset(), c.enc.StackPointer()}
	afterKey := kind == '{' && length%2 == 1
	switch {
	case depth == 0 && c.valuesOfMethod() > 0 && c.owner.level > 0:
		at.offset++ // the comma that would come next
		if e := c.owner; e.isMultiline() {
			at.offset += int64(e.Margin.Width(e.level))
		}
	case depth > 0 && length > 0 && !afterKey:
		at.pointer = at.pointer.Parent()
	}
	return at
}

// drain has enc pass on an unfinished value. It flushes only complete ones, so
// the value is completed, and what that adds is dropped.
func (c *coder) drain() {
	c.limit, c.direct = c.enc.OutputOffset(), false
	for depth := c.enc.StackDepth(); depth > 0; depth = c.enc.StackDepth() {
		closer := jsontext.EndArray
		switch kind, length := c.enc.StackIndex(depth); {
		case kind == '{' && length%2 == 1:
			closer = jsontext.Null
		case kind == '{':
			closer = jsontext.EndObject
		}
		if c.enc.WriteToken(closer) != nil {
			return
		}
	}
}

package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/failure"
)

// An expectation is what may come next in a Stream. Each that waits for a
// delimiter is followed by the one that holds after it.
type expectation uint8

const (
	topValue expectation = iota
	arrayStart
	arrayComma
	arrayValue
	objectStart
	objectComma
	objectKey
	objectColon
	objectValue
)

func (e expectation) value() bool { return e <= arrayStart || e == arrayValue || e == objectValue }
func (e expectation) key() bool   { return e == objectStart || e == objectKey }

func (e expectation) delimiter() byte {
	switch e {
	case arrayComma, objectComma:
		return ','
	case objectColon:
		return ':'
	}
	return 0
}

func (e expectation) closedBy(c byte) bool {
	return c == ']' && (e == arrayStart || e == arrayComma) || c == '}' && (e == objectStart || e == objectComma)
}

// after returns what holds once the expected key or value has come.
func (e expectation) after() expectation {
	switch {
	case e == topValue:
		return e
	case e <= arrayValue:
		return arrayComma
	case e.key():
		return objectColon
	}
	return objectComma
}

// advance skips white space and, if asked to, the expected delimiter. Only
// before V2 do they count as consumed at once.
func (s *Stream) advance(i int, delimiter bool) (int, expectation) {
	d, expect := s.d, s.expect
	i = d.SkipSpace(i)
	if c := d.At(i); delimiter && c != 0 && c == expect.delimiter() {
		if expect++; !compat.V2 {
			s.consume(d.Offset(i+1), expect)
		}
		i = d.SkipSpace(i + 1)
	}
	return i, expect
}

// Token returns the next token.
func (s *Stream) Token() (json.Token, error) {
	if compat.V2 && s.err != nil {
		return nil, s.err
	}
	if token := s.quickToken(); token != nil {
		return token, nil
	}
	d, i := s.begin()
	i, expect := s.advance(i, true)
	if !compat.V2 && d.Left(i) > 0 {
		s.pos = d.Offset(i)
	}
	token, err := s.token(i, expect)
	s.end(false)
	return token, err
}

// quickToken is the quick attempt at Token: a plain string or a number, within
// an array or object and within the window. It declines by returning nil.
func (s *Stream) quickToken() (token json.Token) {
	d := s.d
	if d == nil || len(s.open) == 0 || s.busy || s.err != nil || d.MaxBytes != 0 {
		return nil
	}
	i, expect := d.SkipSpaceInWindow(d.Seek(s.pos)), s.expect
	if c := expect.delimiter(); c != 0 {
		if d.At(i) != c {
			return nil
		}
		i, expect = d.SkipSpaceInWindow(i+1), expect+1
	}
	if d.At(i) == '"' {
		end := d.NextSpecialByte(i + 1)
		if d.At(end) != '"' || d.At(end+1) == 0 {
			return nil
		}
		token, i = BoxString(d.Text(i+1, end)), end+1
	} else if expect.key() || !startsNumber(d.At(i)) || s.UseNumber || d.UseNumber || d.UseInt64 {
		return nil
	} else if f, end := d.TryFloat(i); end != 0 {
		token, i = f, end
	} else {
		return nil
	}
	s.consume(d.Offset(i), expect.after())
	return token
}

func (s *Stream) token(i int, expect expectation) (json.Token, error) {
	d, c := s.d, s.d.At(i)
	switch {
	case (c == '[' || c == '{') && expect.value():
		if s.depth() == d.DepthLimit() {
			d.Fail(failure.TooDeep, i)
			_, err := d.malformed(0, 0, false)
			return nil, s.failure(err, tokenCall)
		}
		if s.open, expect = append(s.open, c), arrayStart; c == '{' {
			expect = objectStart
		}
		s.consume(d.Offset(i+1), expect)
		return delim(c), nil
	case expect.closedBy(c):
		if s.open, expect = s.open[:len(s.open)-1], topValue; len(s.open) > 0 {
			if expect = arrayComma; s.open[len(s.open)-1] == '{' {
				expect = objectComma
			}
		}
		s.consume(d.Offset(i+1), expect)
		return delim(c), nil
	case d.Left(i) == 0 || c == ']' || c == '}' || c == ',' || c == ':' || !expect.value() && (!expect.key() || c != '"'):
		return nil, s.failure(ErrMalformed, tokenCall)
	case s.err != nil:
		return nil, s.err
	}

	s.limitFrom(i)
	token, end, err := d.Scalar(i)
	if end == 0 {
		err := s.failure(ErrMalformed, tokenCall)
		if !compat.V2 {
			s.err = err
		}
		return nil, err
	}
	s.consume(end, expect.after())
	if errors.Is(err, ErrInvalidUTF8) {
		return nil, fmt.Errorf("%w before offset %d", ErrInvalidUTF8, s.offset())
	}
	if outOfRange, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		outOfRange.Offset = s.offset()
	}
	return token, err
}

// delim spares the allocation of boxing a variable.
func delim(c byte) json.Token {
	switch c {
	case '[':
		return json.Delim('[')
	case ']':
		return json.Delim(']')
	case '{':
		return json.Delim('{')
	}
	return json.Delim('}')
}

// More reports whether the open array or object has another element.
func (s *Stream) More() bool {
	_, i := s.begin()
	more := s.more(i)
	s.end(!more && len(s.open) == 1 && len(s.unread()) <= len(s.rest))
	return more
}

func (s *Stream) more(i int) bool {
	d := s.d
	i, expect := s.advance(i, compat.V2)
	c := d.At(i)
	closes := c == ']' || c == '}'
	if !compat.V2 {
		if d.Left(i) > 0 {
			s.pos = d.Offset(i)
		}
		return d.Left(i) > 0 && !closes
	}

	s.peeked = true
	if closes && expect != arrayValue && expect != objectKey && expect != objectColon ||
		expect.delimiter() == 0 && (startsNumber(c) || strings.IndexByte(`"[{tfn`, c) >= 0) {
		return !closes
	}
	if s.err == nil {
		s.err = s.failure(ErrMalformed, moreCall)
	}
	return s.err != io.EOF //nolint:errorlint // only the bare error ends a stream
}

package stream

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/failure"
)

// Token returns the next token.
func (d *Decoder) Token() (json.Token, error) {
	if behavior.DecodeErrorsEndStream && d.err != nil {
		return nil, d.err
	}
	if token := d.tryToken(); token != nil {
		return token, nil
	}
	d.begin()
	_, i := d.cursor()
	i, expect := d.advance(i, true)
	d.consumeSpace(i)
	token, err := d.token(i, expect)
	d.end(false)
	return token, err
}

// consumeSpace counts the white space before a token at i as read, if peeking does that.
func (d *Decoder) consumeSpace(i int) {
	e := d.session.engine
	if behavior.PeekingConsumes && e.Left(i) > 0 {
		d.pos = e.Offset(i)
	}
}

// tryToken is the quick attempt at Token: a plain string or a number, within an
// array or object and within the window. It declines by returning nil.
func (d *Decoder) tryToken() json.Token {
	if d.session == nil || d.expect == topValue || d.busy || d.err != nil || d.engine.MaxBytes != 0 {
		return nil
	}
	e, expect := d.session.engine, d.expect
	i := e.SkipSpaceInWindow(e.Seek(d.pos))
	if delimiter := expect.delimiter(); delimiter != 0 {
		if e.At(i) != delimiter {
			return nil
		}
		i = e.SkipSpaceInWindow(i + 1)
		expect = expect.afterDelimiter()
	}

	if e.At(i) == '"' {
		quote := e.NextSpecialByte(i + 1)
		if e.At(quote) != '"' || e.At(quote+1) == 0 {
			return nil
		}
		d.consume(e.Offset(quote+1), expect.afterToken())
		return decode.BoxString(e.Text(i+1, quote))
	}
	if expect.takesKey() || !startsNumber(e.At(i)) || d.UseNumber || e.UseNumber || e.UseInt64 {
		return nil
	}
	number, end := e.TryFloat(i)
	if end == 0 {
		return nil
	}
	d.consume(e.Offset(end), expect.afterToken())
	return number
}

func startsNumber(c byte) bool { return c == '-' || '0' <= c && c <= '9' }

// token reads the token at i.
func (d *Decoder) token(i int, expect expectation) (json.Token, error) {
	e := d.session.engine
	switch c := e.At(i); {
	case (c == '[' || c == '{') && expect.takesValue():
		if d.depth() == e.DepthLimit() {
			return nil, d.toStdError(tooDeep(e.MaxDepth), tokenCall)
		}
		d.position.Open(c)
		d.consume(e.Offset(i+1), afterOpening(c))
		return boxDelim(c), nil
	case expect.takesCloser(c):
		d.position.Close()
		d.consume(e.Offset(i+1), afterValueIn(d.position.Innermost()))
		return boxDelim(c), nil
	case e.Left(i) == 0 || isCloser(c) || c == ',' || c == ':':
	case expect.takesValue() || expect.takesKey() && c == '"':
		return d.scalar(i, expect)
	}
	return nil, d.toStdError(decode.ErrMalformed, tokenCall)
}

// tooDeep returns the error for nesting beyond the option MaxDepth. Without the
// option, the limit is encoding/json's, and so is the error.
func tooDeep(maxDepth int) error {
	if maxDepth == 0 {
		return decode.ErrMalformed
	}
	return fmt.Errorf("%w of %d", failure.ErrTooDeep, maxDepth)
}

// scalar reads the string, number or keyword at i.
func (d *Decoder) scalar(i int, expect expectation) (json.Token, error) {
	if d.err != nil {
		return nil, d.err
	}
	d.beginValue(i, expect)
	token, end, err := d.session.engine.Scalar(i)
	if end == 0 {
		err = d.toStdError(decode.ErrMalformed, tokenCall)
		if !behavior.DecodeErrorsEndStream {
			d.err = err
		}
		return nil, err
	}
	d.consume(end, d.afterValue)
	if err == nil {
		return token, nil
	}

	outOfRange, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return nil, fmt.Errorf("%w before offset %d", failure.ErrInvalidUTF8, d.offset())
	case behavior.TokenClampsNumbers && d.session.Data[d.valueStart] == '-':
		return -math.MaxFloat64, nil
	case behavior.TokenClampsNumbers:
		return math.MaxFloat64, nil
	}
	outOfRange.Offset = d.offset()
	return nil, err
}

// boxDelim returns c as a Delim. Constants, unlike c, take no allocation.
func boxDelim(c byte) json.Token {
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
func (d *Decoder) More() bool {
	d.begin()
	e, i := d.cursor()
	i, expect := d.advance(i, behavior.MoreChecksSyntax)
	d.consumeSpace(i)
	more := e.Left(i) > 0 && !isCloser(e.At(i))
	if behavior.MoreChecksSyntax {
		more = d.checkMore(e.At(i), expect)
	}
	// Many a loop over a top-level array never reads its closing bracket.
	d.end(!more && d.position.Depth() == 1 && len(d.unread()) <= len(d.tail))
	return more
}

// checkMore is More for a next token that starts with c. If that cannot be, it
// reports true, so that the caller's next call gives the error.
func (d *Decoder) checkMore(c byte, expect expectation) bool {
	d.hasPeeked = true
	mayClose := expect != arrayValue && expect != objectKey && expect != objectColon
	if isCloser(c) && mayClose {
		return false
	}
	startsValue := startsNumber(c) || strings.IndexByte(`"[{tfn`, c) >= 0
	if startsValue && expect.delimiter() == 0 {
		return true
	}
	if d.err == nil {
		d.err = d.toStdError(decode.ErrMalformed, moreCall)
	}
	return d.err != io.EOF //nolint:errorlint // only the bare error ends a stream
}

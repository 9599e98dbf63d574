package stream

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
)

// A call is a method of a Decoder.
type call uint8

const (
	decodeCall call = iota
	tokenCall
	moreCall
)

// toStdError replaces decode.ErrMalformed by the error that encoding/json's Decoder gives.
func (d *Decoder) toStdError(err error, c call) error {
	s := d.session
	switch {
	case err != decode.ErrMalformed: //nolint:errorlint // never wrapped
		return err
	case s.HitLimit():
		return text.TooLarge(d.engine.MaxBytes)
	case d.isAtEnd():
		return io.EOF
	case c == decodeCall && d.failedWithinValue():
		return s.valueError()
	}
	return d.replay(c)
}

// failedWithinValue reports whether the engine's record is all that it takes to word
// the error, which then does not depend on what came before the value.
func (d *Decoder) failedWithinValue() bool {
	s := d.session
	record := &s.engine.Failure
	switch {
	case record.Kind == failure.None || record.Offset <= d.valueStart:
		return false
	case s.Err != nil:
		return !behavior.ReadErrorsBecomeSyntaxErrors || s.AtEOF()
	case d.position.Depth() > 0 && record.Offset < len(s.Data) && isCloser(s.Data[record.Offset]):
		return false // the words for a stray closer go by what Token has opened
	}
	return !cutsStrayCharacter(s.Data, record.Offset) // the error quotes it whole
}

// valueError words the engine's failure.
func (s *session) valueError() error {
	switch {
	case s.AtEOF():
		return io.ErrUnexpectedEOF
	case s.Err != nil:
		return s.Err
	}
	return shiftSyntaxError(s.engine.SyntaxError(), s.Dropped)
}

// abandonedError is toStdError for a call whose session was abandoned.
func abandonedError(s *session, err error) error {
	if err != decode.ErrMalformed { //nolint:errorlint // never wrapped
		return err
	}
	return s.valueError()
}

func shiftSyntaxError(err error, by int64) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		syntax.Offset += by
	}
	return err
}

// replay words a failure at the next token. It leads a Decoder of encoding/json to
// the same state by the shortest way, and has it make the same call on the same input.
func (d *Decoder) replay(c call) error {
	s, lead := d.session, d.lead()
	std := json.NewDecoder(io.MultiReader(bytes.NewReader(lead), &rereader{s, d.pos}))
	lastToken := int64(len(bytes.TrimRight(lead, ",:")))
	for std.InputOffset() < lastToken {
		if _, err := std.Token(); err != nil {
			return err
		}
	}

	var err error
	switch c {
	case tokenCall:
		_, err = std.Token()
		if behavior.OffsetPassesDelimiterAtEOF && err == io.EOF && d.position.Depth() > 0 {
			d.hasHitEOF = true
		}
	case moreCall:
		std.More() // keeps its error for the next call
		fallthrough
	case decodeCall:
		err = std.Decode(new(json.RawMessage))
	}

	switch {
	case d.engine.MaxBytes != 0 && (err == nil || s.HitLimit()):
		return text.TooLarge(d.engine.MaxBytes)
	case errors.Is(s.Err, err):
		return err // the reader's own
	}
	return shiftSyntaxError(err, s.Dropped+int64(d.pos-len(lead)))
}

// lead returns the shortest JSON after which the same may come as in d.
func (d *Decoder) lead() []byte {
	var lead []byte
	for depth := range d.position.Depth() {
		if depth > 0 && d.position.Bracket(depth-1) == '{' {
			lead = append(lead, `"":`...)
		}
		lead = append(lead, d.position.Bracket(depth))
	}
	innermost := [...]string{
		arrayComma:  `[]`,
		arrayValue:  `[],`,
		objectComma: `"":[]`,
		objectKey:   `"":[],`,
		objectColon: `""`,
		objectValue: `"":`,
	}
	return append(lead, innermost[d.expect]...)
}

// A rereader reads a session's input from an offset on, and leaves it in the session.
type rereader struct {
	session *session
	offset  int
}

func (r *rereader) Read(p []byte) (int, error) {
	s := r.session
	if r.offset == len(s.Data) && !s.engine.ReadMore() {
		return 0, s.Err
	}
	n := copy(p, s.Data[r.offset:])
	r.offset += n
	return n, nil
}

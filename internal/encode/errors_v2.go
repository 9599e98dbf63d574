//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/text"
)

// A position is where a value starts in the output.
type position struct {
	offset  int64
	pointer jsontext.Pointer
}

// positionAfter returns the position of the value or key that would follow before.
func positionAfter(before []byte) position {
	return position{int64(len(before)), jsontext.Pointer(text.PointerAt(before, len(before)))}
}

// concludeV2 returns what json/v2's Marshal returns for f, which came after the
// text before: the tokens up to there, and the error.
func (e *Encoder) concludeV2(before []byte, f *fault) ([]byte, error) {
	at := positionAfter(before)
	at.offset += e.sink.dropped
	err := f.toV2Error(at)
	if len(f.output) > 0 {
		return append(before[:len(before):len(before)], f.output...), err
	}
	tokens := bytes.TrimRight(before, " \t\n")
	inList := len(tokens) > 0 && !bytes.HasSuffix(tokens, []byte(":"))
	afterComma := bytes.HasSuffix(tokens, []byte(","))
	tokens = bytes.TrimRight(tokens, ",:")

	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case isSyntax && inList && f.raw.afterValue:
		syntax.JSONPointer = syntax.JSONPointer.Parent() // it is no part of the element
	case isSyntax && inList && f.raw.isCloser: // it stands where the list's own would
		syntax.ByteOffset -= int64(len(before) - len(tokens))
		if afterComma && e.isMultiline() {
			syntax.ByteOffset += int64(e.Margin.Width(f.level - 1))
		}
	}
	return tokens, err
}

// A rawFault says what about invalid raw JSON moves the position of its error.
type rawFault struct {
	afterValue bool // what is at fault follows a complete value
	isCloser   bool // it starts with a closing bracket or brace
}

var (
	errCycle   = errors.New("encountered a cycle")
	errTooDeep = errors.New("exceeded max depth")
)

// toV2Error returns json/v2's error for f. As in toStdError, what is private to
// the standard package comes from a stand-in.
func (f *fault) toV2Error(at position) error {
	switch f.Kind {
	case failure.NonFinite:
		return at.semanticError(f.Type, fmt.Errorf("unsupported value: %v", f.value.Float()))
	case failure.Cycle:
		return at.semanticError(f.Type, errCycle)
	case failure.TooDeep:
		return at.syntacticError(errTooDeep)
	case failure.InvalidUTF8:
		_, err := jsontext.AppendQuote(nil, "\xff")
		return at.wrapFor(f.Type, at.syntacticError(errors.Unwrap(err)))
	case failure.DuplicateKey:
		key := position{at.offset, at.pointer.AppendToken(f.Name)}
		return at.wrapFor(f.Type, key.syntacticError(jsontext.ErrDuplicateName))
	case failure.TimeOutOfRange:
		_, err := jsonv2.Marshal(f.value.Interface())
		return at.semanticError(f.Type, errors.Unwrap(err))
	case failure.InvalidNumber:
		_, err := jsonv2.Marshal(f.numberStandIn())
		return at.semanticError(f.Type, errors.Unwrap(err))
	case failure.MarshalerFailed:
		return f.marshalerErrorV2(at)
	case failure.Reported:
		return at.relocate(f.Cause)
	}
	return at.semanticError(f.Type, f.Cause)
}

func (at position) semanticError(t reflect.Type, cause error) *jsonv2.SemanticError {
	_, model := jsonv2.Marshal(complex(0, 0)) // it has the private verb
	err := model.(*jsonv2.SemanticError)      //nolint:errorlint // never wrapped
	err.ByteOffset, err.JSONPointer, err.GoType, err.Err = at.offset, at.pointer, t, cause
	if cause == io.EOF { //nolint:errorlint // as the standard package compares it
		err.Err = io.ErrUnexpectedEOF
	}
	return err
}

func (at position) syntacticError(cause error) error {
	return &jsontext.SyntacticError{ByteOffset: at.offset, JSONPointer: at.pointer, Err: cause}
}

// wrapFor blames err on the method of t that made the text, unless t is nil.
func (at position) wrapFor(t reflect.Type, err error) error {
	if t == nil {
		return err
	}
	return at.semanticError(t, err)
}

// relocate returns a copy of err, whose position counts from the value at at,
// with its position in the whole output.
//
//nolint:errorlint // an error that is wrapped has had its text fixed
func (at position) relocate(err error) error {
	switch err := err.(type) {
	case *jsontext.SyntacticError:
		moved := *err
		moved.ByteOffset += at.offset
		moved.JSONPointer = at.pointer + err.JSONPointer
		return &moved
	case *jsonv2.SemanticError:
		moved := *err
		moved.ByteOffset += at.offset
		moved.JSONPointer = at.pointer + err.JSONPointer
		if cause, ok := err.Err.(*jsontext.SyntacticError); ok && isAboutValue(cause, err) {
			moved.Err = at.relocate(cause)
		}
		return &moved
	case *json.MarshalerError:
		moved := *err
		moved.Err = at.relocate(err.Err)
		return &moved
	case *json.SyntaxError:
		moved := *err
		moved.Offset += at.offset
		return &moved
	}
	return err
}

// isAboutValue reports whether cause lies within the value that err is about, or right
// after it in its array. A cause that lies elsewhere is about some other text.
func isAboutValue(cause *jsontext.SyntacticError, err *jsonv2.SemanticError) bool {
	isLater := cause.ByteOffset >= err.ByteOffset
	if err.JSONPointer.Contains(cause.JSONPointer) {
		return isLater || err.JSONPointer != ""
	}
	return isLater && cause.JSONPointer != "" && cause.JSONPointer == err.JSONPointer.Parent()
}

//nolint:errorlint // the standard package looks at the outermost error only
func (f *fault) marshalerErrorV2(at position) error {
	s := f.site
	if s.method == method.Streaming {
		return f.streamErrorV2(at)
	}
	if errors.Is(f.Cause, errors.ErrUnsupported) {
		return at.semanticError(f.Type, errors.New(s.describe()+" may not return errors.ErrUnsupported"))
	}
	inner, isSemantic := f.Cause.(*jsonv2.SemanticError)
	switch {
	case !isSemantic:
		return at.semanticError(f.Type, f.Cause)
	case s.method != method.JSON:
		return inner
	}
	// It is taken to come from a call of Marshal within the method.
	moved := *inner
	moved.ByteOffset += at.offset
	moved.JSONPointer = at.pointer + inner.JSONPointer
	return &moved
}

func (s *site) describe() string {
	switch {
	case s.isFunc:
		return "marshal function of type func(T) ([]byte, error)"
	case s.method == method.AppendText:
		return "AppendText method"
	case s.method == method.Text:
		return "MarshalText method"
	}
	return "MarshalJSON method"
}

// A streamFault says where a streaming method's coder stood when the method failed.
type streamFault struct {
	// shift turns an offset of the coder's into one that counts from the method's value.
	shift int64
	// fromCoder says that the cause has a position of the coder's.
	fromCoder bool
	// reached is how far the method had got within its value.
	reached position
	// overran says that it has written more than one value.
	overran bool
}

// A failingStream stands in for a user's type.
type failingStream struct{ err error }

func (f failingStream) MarshalJSONTo(*jsontext.Encoder) error { return f.err }

func (f *fault) streamStandIn(before []byte) any { return f.streamStandInAt(positionAfter(before)) }

func (f *fault) streamStandInAt(at position) failingStream {
	if !f.stream.fromCoder {
		return failingStream{f.Cause}
	}
	at.offset += f.stream.shift
	return failingStream{at.relocate(f.Cause)}
}

// streamErrorV2 fills in what the error of a streaming method does not say itself.
func (f *fault) streamErrorV2(at position) error {
	_, err := jsonv2.Marshal(f.streamStandInAt(at))
	semantic, ok := err.(*jsonv2.SemanticError) //nolint:errorlint // never wrapped
	if !ok {
		return err // the writer's
	}
	if semantic.GoType == reflect.TypeFor[failingStream]() {
		semantic.GoType = f.Type
	}
	pointer := at.pointer + f.stream.reached.pointer
	if f.stream.overran {
		pointer = at.pointer.Parent()
	}
	semantic.ByteOffset = cmp.Or(semantic.ByteOffset, at.offset+f.stream.reached.offset)
	semantic.JSONPointer = cmp.Or(semantic.JSONPointer, pointer)
	return semantic
}

// keyIsNoStringError returns encoding/json's error for a key that would follow before.
func keyIsNoStringError(before []byte) error {
	at := positionAfter(before)
	at.offset++ // that package counts the byte at fault
	return &json.UnsupportedValueError{Str: at.syntacticError(jsontext.ErrNonStringName).Error()}
}

// writeError returns json/v2's error for a failed write.
func writeError(err error) error {
	return jsontext.NewEncoder(failingWriter{err}).WriteToken(jsontext.Null)
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

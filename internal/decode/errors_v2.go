//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// json/v2's errors have private parts, such as a SemanticError's verb and many
// of the causes. So each starts as one that the standard package has made for a
// few bytes that fail in the same way, and is then given its real place.

// semanticError renders the first error as json/v2 gives it.
func (d *Decoder) semanticError() error {
	r := &d.first
	switch r.Kind {
	case failure.FromStandard:
		return d.movedErrorV2(r.Cause)
	case failure.MethodFailed:
		return d.methodErrorV2()
	}
	if r.Kind.OfText() {
		return r.Cause
	}

	err := modelError(r, d.Data)
	err.GoType = r.Type
	err.ByteOffset = int64(r.Offset)
	err.JSONPointer = jsontext.Pointer(d.pathTo(r.Offset).Pointer())
	if r.Kind == failure.WrongLength {
		err.ByteOffset = int64(r.End - len("]"))
	}
	return err
}

// modelError returns an error of the standard package that is like the one for r, but for its place and type.
func modelError(r *failure.Record, data []byte) *jsonv2.SemanticError {
	var err error
	switch {
	case r.Kind == failure.WrongLength && r.Limit > r.Type.Len():
		err = jsonv2.Unmarshal([]byte(`[0]`), new([0]int))
	case r.Kind == failure.WrongLength:
		err = jsonv2.Unmarshal([]byte(`[]`), new([1]int))
	case r.Kind == failure.AmbiguousField:
		err = jsonv2.Unmarshal([]byte(`{"ab":0}`), new(struct{ AB, Ab int }), jsonv2.MatchCaseInsensitiveNames(true))
	default:
		err = jsonv2.Unmarshal([]byte(`{"":0}`), new(struct{}), jsonv2.RejectUnknownMembers(true))
	}
	model, _ := errors.AsType[*jsonv2.SemanticError](err)
	if r.Kind == failure.Mismatch {
		model.Err, model.JSONKind = r.Cause, 0
		if r.End != 0 {
			model.JSONKind = jsontext.Value(data[r.Offset:]).Kind()
		}
	}
	return model
}

// methodErrorV2 returns what json/v2 makes of the error from a user's method.
func (d *Decoder) methodErrorV2() error {
	r := &d.first
	standIn := failingAs(r.Method, r.Cause)
	err := jsonv2.Unmarshal(d.Data[r.Offset:r.End], standIn, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if r.Method == method.Text && failure.Same(err, r.Cause) {
		return err
	}
	blameType(err, standIn, r.Type)
	return d.movedErrorV2(err)
}

// movedErrorV2 returns err, whose place counts from the value at the first error's
// offset, with its place in the document. It makes the record say the same.
func (d *Decoder) movedErrorV2(err error) error {
	r := &d.first
	offset, pointer := int64(r.Offset), jsontext.Pointer(d.pathTo(r.Offset).Pointer())
	switch inner := err.(type) { //nolint:errorlint // json/v2 does not unwrap either
	case *jsonv2.SemanticError:
		moved := *inner
		moved.ByteOffset += offset
		moved.JSONPointer = pointer + inner.JSONPointer
		if r.Method != method.None && failure.Same(inner.Err, r.Cause) || r.Method == method.Streaming && inner.JSONKind == 0 {
			r.Kind, r.Cause = failure.MethodFailed, inner.Err
		} else if r.Kind == failure.FromStandard || r.Method != method.None {
			r.Kind, r.Type = failure.Mismatch, inner.GoType
			r.Offset = min(max(int(moved.ByteOffset), r.Offset), len(d.Data))
		}
		return &moved
	case *jsontext.SyntacticError:
		moved := *inner
		moved.ByteOffset += offset
		moved.JSONPointer = pointer + inner.JSONPointer
		if r.Kind == failure.FromStandard && d.coder.stoppedAtWrongCloser(1) {
			moved.JSONPointer = pointer.Parent()
		}
		// Only the Scanner can say what is wrong as data.
		d.ClearFailure()
		if d.Skip(d.Seek(r.Offset)) == wire.Failed {
			*r = d.Failure
		}
		return &moved
	}
	return err
}

//go:build go1.27 && goexperiment.jsonv2

package explain

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// searchV2 places the errors of json/v2 that have no note, such as those of a
// call that was left to the standard package. Their offsets count from the start of data.
func searchV2(err error, data []byte) (r failure.Record, start int, ok bool) {
	if semantic, isSemantic := errors.AsType[*jsonv2.SemanticError](err); isSemantic {
		r = semanticRecord(semantic)
	} else if syntactic, isSyntactic := errors.AsType[*jsontext.SyntacticError](err); isSyntactic {
		r = syntacticRecord(syntactic, data)
	}
	if r.Kind == failure.None || r.Offset < 0 || r.Offset > len(data) {
		return r, 0, false
	}
	eachValue(data, func(from, to int) bool {
		if from <= r.Offset {
			start = from
		}
		return r.Offset < to || r.Kind == failure.ExpectedEnd
	})
	return r, start, true
}

// semanticRecord returns the record for err, which is zero if the input is not to blame.
func semanticRecord(err *jsonv2.SemanticError) failure.Record {
	r := failure.Record{Offset: int(err.ByteOffset), Type: err.GoType, Cause: err.Err}
	if err.GoType != nil {
		r.Method = layout.Unmarshals(err.GoType)
	}
	switch {
	case errors.Is(err.Err, jsonv2.ErrUnknownName):
		r.Kind, r.Name = failure.UnknownField, err.JSONPointer.LastToken()
	case r.Method != method.None && err.Err != nil:
		r.Kind = failure.MethodFailed
	case err.JSONKind != 0:
		r.Kind = failure.Mismatch
		// Only inside a string is a number of the wrong kind, or a string parsed as one.
		r.Quoted = isNumeric(expected(r.Type, false)) && (err.JSONKind == '0' && err.Err == nil || err.JSONKind == '"' && err.Err != nil)
	}
	return r
}

// syntacticRecord returns the record for err, which is zero if data has no such failure.
func syntacticRecord(err *jsontext.SyntacticError, data []byte) failure.Record {
	offset := int(err.ByteOffset)
	if errors.Is(err.Err, jsontext.ErrDuplicateName) {
		return failure.Record{Kind: failure.DuplicateKey, Offset: offset, Name: err.JSONPointer.LastToken()}
	}
	s := wire.Borrow(data)
	defer s.Return()
	if !s.AtEnd(s.Skip(s.SkipSpace(0))) && s.Failure.Offset == offset {
		return s.Failure
	}
	s.ClearFailure()
	if r, _, ok := firstFailure(s, s.SkipSpace(s.Seek(0))); ok {
		return r
	}
	if offset >= 0 && offset < len(data) && (data[offset] == '\\' || data[offset] >= utf8.RuneSelf) {
		return failure.Record{Kind: failure.InvalidUTF8, Offset: offset}
	}
	return failure.Record{}
}

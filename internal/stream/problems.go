package stream

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"github.com/briskgo/brisk/internal/explain"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
)

// report returns the error for a Problem at an offset in Data.
func (s *selection) report(p Problem, offset int) error {
	path, place := s.Locate(offset)
	p.Pointer, p.Place = path.Pointer(), place
	return s.config.Report(p)
}

// explainRecord explains the engine's error for the current record, which ends at an offset.
func (s *selection) explainRecord(err error, end int) error {
	record := s.Data[s.Start:end]
	failed := s.engine.Record()
	failed.Offset -= s.Start
	found := explain.Describe(failed, record)[0]
	path, start := s.Locate(s.Start)
	return s.config.Report(Problem{
		Err:     err,
		Message: found.Message,
		Pointer: path.Pointer() + found.Pointer,
		Place:   start.After(record[:max(found.Offset, 0)]),
		Record:  record,
	})
}

// invalidUTF8 returns the error for the current record, which ends at an offset and is not UTF-8.
func (s *selection) invalidUTF8(end int) error {
	refusal := text.CheckUTF8(s.Data[s.RecordStart:end], 0)
	problem := Problem{Err: refusal.Cause, Message: refusal.Message, Record: s.Data[s.Start:end]}
	return s.report(problem, s.RecordStart+refusal.Offset)
}

// repeatedKey returns the error for the current member, whose key has come before.
func (s *selection) repeatedKey(record []byte) error {
	err := fmt.Errorf("%w %q", failure.ErrDuplicateKey, s.Position.Key())
	message := explain.Message(failure.Record{Kind: failure.DuplicateKey, Name: string(s.Position.Key())}, nil)
	return s.report(Problem{Err: err, Message: message, Record: record}, s.Start)
}

// explainEnd returns what to yield for the result of the Selector's run, or nil.
func (s *selection) explainEnd(err error, pointer string, whole reflect.Type) error {
	switch err { //nolint:errorlint // never wrapped
	case text.ErrStopped:
		return nil
	case text.ErrRepeatedKey:
		return s.repeatedKey(nil)
	case text.ErrWrongKind:
		return s.wrongKind(whole)
	case text.ErrUnreadable:
		return s.unreadable(pointer)
	}
	return err
}

// wrongKind returns the error for the value at the pointer, which is not for the type whole.
func (s *selection) wrongKind(whole reflect.Type) error {
	kinds := map[byte]string{'"': "string", '[': "array", '{': "object", 't': "bool", 'f': "bool"}
	kind, ok := kinds[s.Data[s.Start]]
	if !ok {
		kind = "number"
	}
	err := &json.UnmarshalTypeError{Value: kind, Type: whole, Offset: s.Dropped + int64(s.Start) + 1}
	message := explain.Message(failure.Record{Kind: failure.Mismatch, Type: whole}, s.Data[s.Start:s.Start+1])
	return s.report(Problem{Err: err, Message: message}, s.Start)
}

// unreadable says why the document could not be read to its end.
func (s *selection) unreadable(pointer string) error {
	record := s.engine.Failure
	passedLimit := record.Kind == failure.None || s.PastLimit(record.Offset+1) && !s.AtEOF() || s.AtEOF() && s.PastLimit(len(s.Data))
	switch {
	case s.Broken() && !s.HitLimit():
		return fmt.Errorf("json: reading the value at %q: %w", pointer, s.Err)
	case s.HitLimit() || passedLimit:
		refusal := text.RefuseSize(0, s.Allowed)
		return s.report(Problem{Err: refusal.Cause, Message: refusal.Message}, s.Start)
	case record.Kind == failure.TooDeep:
		err := tooDeep(s.engine.DepthLimit())
		record.Limit = s.engine.DepthLimit()
		return s.report(Problem{Err: err, Message: explain.Message(record, nil)}, record.Offset)
	case record.Kind == failure.InvalidUTF8:
		err := failure.ErrInvalidUTF8
		return s.report(Problem{Err: err, Message: explain.Message(record, nil)}, record.Offset)
	}

	excerpt, shift := record.Excerpt(s.Data)
	err := shiftSyntaxError(record.SyntaxError(s.Data), s.Dropped)
	if s.AtEOF() {
		err = io.ErrUnexpectedEOF
	}
	record.Offset -= shift
	found := explain.Describe(record, excerpt)[0]
	if format := s.otherFormat(record.Offset + shift); format != "" {
		return s.config.Report(Problem{Err: err, Message: format})
	}
	return s.report(Problem{Err: err, Message: found.Message}, found.Offset+shift)
}

// otherFormat says what the input is, if a failure at an offset shows that it is not JSON at all.
func (s *selection) otherFormat(offset int) string {
	if s.Dropped > 0 || offset > 1 {
		return ""
	}
	const longestSignature = 10
	for len(s.Data) < longestSignature && s.Fill() == nil {
		continue
	}
	return text.OtherFormat(s.Data)
}

package stream

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"unicode/utf8"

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
	path, start := s.Locate(s.Start)
	return s.config.Report(described(err, failed, record, path.Pointer(), start))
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
	switch {
	case errors.Is(err, text.ErrStopped):
		return nil
	case errors.Is(err, text.ErrRepeatedKey):
		return s.repeatedKey(nil)
	case errors.Is(err, text.ErrWrongKind):
		return s.wrongKind(whole)
	case errors.Is(err, text.ErrUnreadable):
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
	switch {
	case s.Broken() && !s.HitLimit():
		return fmt.Errorf("json: reading the value at %q: %w", pointer, s.Err)
	case s.failedAtLimit():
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
	return s.syntaxError(record)
}

// failedAtLimit reports whether the value was too long before anything else was wrong with it.
func (s *selection) failedAtLimit() bool {
	switch {
	case s.HitLimit() || s.engine.Failure.Kind == failure.None: // the Feed has refused it
		return true
	case s.AtEOF():
		return s.PastLimit(len(s.Data))
	}
	return s.PastLimit(s.engine.Failure.Offset + 1)
}

// syntaxError returns the error for a record of bad syntax.
func (s *selection) syntaxError(record failure.Record) error {
	// The message quotes a stray character or names a stray word, which a read may have cut.
	s.readOn(func() bool {
		return cutsStrayCharacter(s.Data, record.Offset) || explain.CutsKnownWord(s.Data[record.Offset:])
	})

	excerpt, shift := record.Excerpt(s.Data)
	if !s.startsDocument(shift) { // then its first bytes are no sign of another format
		excerpt, shift = append([]byte("  "), excerpt...), shift-len("  ")
	}
	err := shiftSyntaxError(record.SyntaxError(s.Data), s.Dropped)
	if s.AtEOF() {
		err = io.ErrUnexpectedEOF
	}
	record.Offset -= shift
	found := explain.Describe(record, excerpt)[0]
	if format := s.otherFormat(record.Offset + shift); format != "" {
		return s.config.Report(Problem{Err: err, Message: format})
	}
	problem := Problem{Err: err, Message: found.Message}
	if s.startsDocument(found.Offset + shift) { // no pointer, though the Selector may have passed a bracket
		return s.config.Report(problem)
	}
	return s.report(problem, found.Offset+shift)
}

// startsDocument reports whether at most a byte-order mark comes before an offset in Data.
func (s *selection) startsDocument(offset int) bool {
	return s.Dropped == 0 && (offset == 0 || offset > 0 && string(s.Data[:offset]) == text.ByteOrderMark)
}

// otherFormat says what the input is, if a failure at an offset shows that it is not JSON at all.
func (s *selection) otherFormat(offset int) string {
	if s.Dropped > 0 || offset > 1 {
		return ""
	}
	const longestSignature = 10
	s.readOn(func() bool { return len(s.Data) < longestSignature })
	return text.OtherFormat(s.Data)
}

// readOn reads for as long as more is needed, and the input has it.
func (s *selection) readOn(needed func() bool) {
	for needed() {
		if s.Fill() != nil {
			return
		}
	}
}

// cutsStrayCharacter reports whether data ends within a character that may be the one
// at fault in the token at an offset.
func cutsStrayCharacter(data []byte, offset int) bool {
	if len(data)-offset > len("false")+utf8.UTFMax {
		return false
	}
	for start := len(data) - 1; start >= max(len(data)-utf8.UTFMax, 0); start-- {
		if utf8.RuneStart(data[start]) {
			return !utf8.FullRune(data[start:])
		}
	}
	return false
}

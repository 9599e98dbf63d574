package decode

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

// An errorState holds the errors of one top-level value, but for malformed text,
// which is the Scanner's Failure.
type errorState struct {
	errorCount int
	first      failure.Record
	missing    []failure.Missing // if first is about one of them
	aborted    bool              // an error has ended decoding
	origin     int               // the offset in Data that those in errors count from
	passedOn   bool              // first is a streaming method's error as it stands
	readWhole  bool              // json/v2 would have met the Failure in ReadValue, and not in ReadToken
}

func (d *Decoder) forgetErrors() {
	if d.errorCount != 0 || d.readWhole {
		d.errorState = errorState{}
	}
}

// recordError notes an error, of which only the first counts. It returns the
// cursor to go on with: next, unless the error ends decoding.
func (d *Decoder) recordError(r failure.Record, next int) int {
	if next == wire.Failed { // malformed text comes first
		return next
	}
	if d.V2 {
		return d.abort(r)
	}
	d.errorCount++
	if d.errorCount == 1 {
		d.first = r
	}
	return next
}

// recordFatal is recordError for the errors that behavior.SomeErrorsAbort is about.
func (d *Decoder) recordFatal(r failure.Record, next int) int {
	if behavior.SomeErrorsAbort && next != wire.Failed {
		return d.abort(r)
	}
	return d.recordError(r, next)
}

// abort notes an error that ends decoding, and that takes the place of earlier ones.
func (d *Decoder) abort(r failure.Record) int {
	d.first, d.errorCount, d.aborted = r, 1, true
	return wire.Failed
}

// mismatch deals with a value of a kind that pl does not take.
func (d *Decoder) mismatch(pl *plan, p unsafe.Pointer, i int) int {
	switch {
	case d.At(i) == 'n':
		return d.null(pl, p, i)
	case d.V2:
		return d.delegate(pl, p, i)
	}
	return d.refuse(pl.typ, pl.quoted, i, nil)
}

// refuse reads past the value at i, which does not fit type t.
func (d *Decoder) refuse(t reflect.Type, quoted bool, i int, cause error) int {
	r := failure.Record{Kind: failure.Mismatch, Offset: d.Offset(i), Type: t, Name: kindName(d.At(i)), Quoted: quoted, Cause: cause}
	i = d.Skip(i)
	r.End = d.Offset(i)
	return d.recordError(r, i)
}

// refuseUnread is refuse for the errors that are placed before the value.
func (d *Decoder) refuseUnread(t reflect.Type, i int, cause error) int {
	r := failure.Record{Kind: failure.Mismatch, Offset: d.Offset(i), Type: t, Name: kindName(d.At(i)), Cause: cause}
	return d.Skip(d.recordError(r, i))
}

// badValue notes that the value from offset start up to cursor i has the right
// kind for pl, and still does not fit. The error describes it by kind and text.
func (d *Decoder) badValue(pl *plan, start, i int, kind string, text []byte, cause error) int {
	r := failure.Record{Kind: failure.Mismatch, Offset: start, End: d.Offset(i), Type: pl.typ, Quoted: pl.quoted, Cause: cause}
	if d.errorCount == 0 {
		r.Name = kind + string(text)
	}
	return d.recordError(r, i)
}

// unfit returns the record for a value at an offset that does not fit pl, for
// which encoding/json has an error of its own.
func unfit(pl *plan, start int, err error) failure.Record {
	return failure.Record{Kind: failure.Unfit, Offset: start, Type: pl.typ, Quoted: pl.quoted, Cause: err}
}

// kindName names a value by its first byte, as an UnmarshalTypeError does.
func kindName(first byte) string {
	switch first {
	case '"':
		return "string"
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "bool"
	case 'n':
		return "null"
	}
	return "number"
}

// Record returns the record of the error that Value or Scalar has last given. Its offsets are in Data.
func (d *Decoder) Record() failure.Record {
	if d.Failure.Kind != failure.None {
		return d.Failure
	}
	return d.first
}

// SyntaxError returns the standard error for ErrMalformed.
func (d *Decoder) SyntaxError() error {
	if !d.V2 {
		return d.Scanner.SyntaxError()
	}
	err := d.syntacticError()
	d.remember(err, d.Failure, len(d.Data))
	return err
}

// malformed returns the results of Value after a Failure, or a refusal by the Feed.
func (d *Decoder) malformed(depth int, whole bool) (end int, err error) {
	failed := d.Failure
	switch {
	case d.V2:
		return 0, ErrMalformed
	case failed.Kind == failure.TooDeep && d.MaxDepth != 0:
		d.Failure.Limit = d.MaxDepth
		err = fmt.Errorf("%w of %d", failure.ErrTooDeep, d.MaxDepth)
		d.remember(err, d.Failure, len(d.Data))
		return 0, err
	case failed.Kind == failure.DuplicateKey:
		err = fmt.Errorf("%w %q", failure.ErrDuplicateKey, failed.Name)
	case failed.Kind == failure.InvalidUTF8:
		err = failure.ErrInvalidUTF8
	default:
		return 0, ErrMalformed
	}

	// The value may well be JSON, and then a stream goes on behind it.
	d.ClearFailure()
	d.Scanner.RejectDuplicates, d.Scanner.RejectInvalidUTF8 = false, false
	d.Depth = depth
	end = d.ending(d.Skip(d.Seek(d.start)), whole)
	if end == 0 {
		return d.malformed(depth, whole)
	}
	d.Failure = failed
	err = fmt.Errorf("%w at %q", err, d.pathTo(failed.Offset).Pointer())
	d.remember(err, failed, end)
	return end, err
}

// pathTo returns the path to the value or key at an offset. It takes a pass over
// the input, so that nothing has to keep track of paths otherwise.
func (d *Decoder) pathTo(offset int) text.Path {
	return text.PathAt(d.Data[d.start:], offset-d.start)
}

// report turns the first error of the top-level value, whose plan is root and
// which ends at an offset, into the error for the caller.
func (d *Decoder) report(root *plan, end int) (err error) {
	r := &d.first
	switch {
	case r.Kind == failure.MissingField:
		err = d.missingError()
	case r.Kind == failure.BadTag:
		err = d.tagError()
	case d.V2:
		err = d.semanticError()
	default:
		err = d.classicError(root)
	}

	// A method's own error is what its explanation should quote.
	noted := err
	for inner := err; inner != nil && r.Kind == failure.MethodFailed; inner = errors.Unwrap(inner) {
		if failure.Same(inner, r.Cause) {
			noted = inner
			break
		}
	}
	r.Cause = noted
	d.remember(noted, *r, end)
	return err
}

// remember keeps the record of an error for Explain.
func (d *Decoder) remember(err error, r failure.Record, end int) {
	if d.SharesBlock { // the errors of records are explained at once
		return
	}
	r.Offset -= d.start
	failure.Remember(err, r, d.Data[d.start:end])
}

// maxMissing is the most required fields that one error names.
const maxMissing = 100

// recordMissing notes that the object at an offset, which ends at cursor i, lacks a required field.
func (d *Decoder) recordMissing(name string, offset, i int) {
	if i == wire.Failed {
		return
	}
	d.errorCount++
	if d.errorCount == 1 {
		d.first = failure.Record{Kind: failure.MissingField, Offset: offset, Name: name}
	}
	if d.first.Kind == failure.MissingField && len(d.missing) < maxMissing {
		d.missing = append(d.missing, failure.Missing{Name: name, Offset: offset - d.start})
	}
}

// missingError finds the pointers of all the objects that lack a field, in one pass.
func (d *Decoder) missingError() error {
	fields := d.missing
	slices.SortStableFunc(fields, func(a, b failure.Missing) int { return a.Offset - b.Offset })
	const longestPointers = 64 << 10 // keys can be of any length
	placed, length := 0, 0
	for span, position := range text.Values(d.Data[d.start:]) {
		for ; placed < len(fields) && fields[placed].Offset == span.Start && length < longestPointers; placed++ {
			fields[placed].Pointer = position.Path().Pointer()
			length += len(fields[placed].Pointer)
		}
		if placed == len(fields) || length >= longestPointers {
			break
		}
	}
	return &failure.MissingError{Fields: fields[:placed]}
}

// tagError adds the pointer of a union's tag to the error about it.
func (d *Decoder) tagError() error {
	path := d.pathTo(d.first.Offset)
	if cause, ok := errors.AsType[*failure.TagError](d.first.Cause); ok && cause.Missing {
		path = append(path, cause.Key)
	}
	return fmt.Errorf("%w, at %q", d.first.Cause, path.Pointer())
}

func trimEnd(data []byte) []byte { return bytes.TrimRight(data, " \t\r\n") }

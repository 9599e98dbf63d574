package decode

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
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

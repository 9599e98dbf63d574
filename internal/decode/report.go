package decode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
)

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
// Bad syntax gives ErrMalformed. What only an option forbids has an error of its own.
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
	end = d.endOffset(d.Skip(d.Seek(d.start)), whole)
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

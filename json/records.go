package json

import (
	"io"
	"iter"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// MaxRecordSize is how many bytes [Lines] allows a line and [Elements] an
// element: 64 MiB. The option [MaxBytes] sets another limit.
const MaxRecordSize = decode.RecordLimit

// Lines reads JSON Lines: one value on each line, decoded into a new T.
// Byte-order marks, CRLF, blank lines and a missing last newline change nothing.
// The memory that it needs depends on the longest line, and not on their number.
//
// A bad line, or one longer than [MaxRecordSize], yields the zero T and an
// [*Explanation] that names the line, and the loop may go on to the next. An
// error from r ends the sequence.
//
// Lines reads ahead, so a loop that stops early leaves r at no particular place.
func Lines[T any](r io.Reader) iter.Seq2[T, error] { return For[T](&standard).Lines(r) }

// Elements reads the array at a JSON Pointer (RFC 6901) in the document that r
// holds, and decodes each element into a new T. The pointer "" is the document
// itself. Null counts as an empty array, and a byte-order mark changes nothing.
// The memory that it needs depends on the largest element, and not on the document.
//
// An element that does not fit T yields the zero T and an [*Explanation], and
// the loop may go on to the next. Any other error ends the sequence: bad syntax,
// an element longer than [MaxRecordSize], an [ErrNotFound], or an error from r.
//
// After the array, Elements reads r to its end and checks the rest of the
// document, so that a cut or damaged one does not pass for whole.
func Elements[T any](r io.Reader, pointer string) iter.Seq2[T, error] {
	return For[T](&standard).Elements(r, pointer)
}

// Lines is the package's [Lines] with the Codec's options.
func (t Typed[T]) Lines(r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		target, next := t.consumer(yield)
		t.codec().decoder.Lines(r, target, next)
	}
}

// Elements is the package's [Elements] with the Codec's options.
func (t Typed[T]) Elements(r io.Reader, pointer string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := jsonptr.Check(pointer); err != nil {
			yield(*new(T), err)
			return
		}
		target, next := t.consumer(yield)
		t.codec().decoder.Elements(r, pointer, target, next)
	}
}

// consumer returns the first target for records, and the function that yields each.
func (t Typed[T]) consumer(yield func(T, error) bool) (*T, decode.Consumer) {
	target := new(T)
	pinned := t.codec().decoder.Pins(target)
	return target, func(p *decode.Problem) any {
		var zero T
		if p == nil && !yield(*target, nil) || p != nil && !yield(zero, explainProblem(p)) {
			return nil
		}
		if pinned {
			target = new(T)
		} else {
			*target = zero
		}
		return target
	}
}

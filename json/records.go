package json

import (
	"errors"
	"io"
	"iter"
	"runtime"

	"github.com/briskgo/brisk/internal/stream"
	"github.com/briskgo/brisk/internal/text"
)

// MaxRecordSize is how many bytes [Lines] allows a line, and [Elements] and
// [Members] a value: 64 MiB. The option [MaxBytes] sets another limit.
const MaxRecordSize = text.RecordLimit

// Lines reads JSON Lines: one value on each line, decoded into a new T.
// Byte-order marks, CRLF, blank lines and a missing last newline change nothing.
// The memory that it needs depends on the longest line, and not on their number.
//
// A line that is bad JSON, does not fit T, is not UTF-8 or is longer than
// [MaxRecordSize] yields the zero T and an [*Explanation] that names the line and
// has its bytes. The loop may go on to the next. The sequence ends after an error
// from r, or after one that says that the input is of another format altogether,
// such as gzip, UTF-16 or one indented document.
//
// Lines reads ahead, so a loop that ends before the input does, by a break, a panic or
// an error, cannot be taken up again: a second loop over the sequence yields an error.
func Lines[T any](r io.Reader) iter.Seq2[T, error] { return Typed[T]{}.Lines(r) }

// Elements reads the array at a JSON Pointer (RFC 6901) in the document that r
// holds, and decodes each element into a new T. The pointer "" is the document
// itself. Null counts as an empty array, and a byte-order mark changes nothing.
// The memory that it needs depends on the largest element, and not on the document.
//
// An element that does not fit T or is not UTF-8 yields the zero T and an
// [*Explanation], and the loop may go on to the next. Any other error ends the
// sequence: bad syntax, an element longer than [MaxRecordSize], an [ErrNotFound],
// an [ErrDuplicateKey] for a key in the pointer, or an error from r.
//
// After the array, Elements reads r to its end and checks the rest of the
// document, so that a cut or damaged one does not pass for whole.
func Elements[T any](r io.Reader, pointer string) iter.Seq2[T, error] {
	return Typed[T]{}.Elements(r, pointer)
}

// A Member is a key of an object and its value.
type Member[T any] struct {
	Key   string
	Value T
}

// Members is [Elements] for the object at a pointer. It yields the members in the
// order of the document. With the error for a value that does not fit T, the
// Member still has its Key.
//
// A key that the object has twice is yielded twice. With [DisallowDuplicateKeys]
// the second is an error, for which Members has to remember all keys.
func Members[T any](r io.Reader, pointer string) iter.Seq2[Member[T], error] {
	return Typed[T]{}.Members(r, pointer)
}

// Lines is the package's [Lines] with the Codec's options.
func (t Typed[T]) Lines(r io.Reader) iter.Seq2[T, error] {
	var loops loopGuard
	return func(yield func(T, error) bool) {
		if mayStart(&loops, yield) {
			loops.unfinished = !stream.Lines(t.codec().streamConfig(), r, yield)
		}
	}
}

// Elements is the package's [Elements] with the Codec's options.
func (t Typed[T]) Elements(r io.Reader, pointer string) iter.Seq2[T, error] {
	var loops loopGuard
	return func(yield func(T, error) bool) {
		if mayStart(&loops, yield) {
			loops.unfinished = !stream.Elements(t.codec().streamConfig(), r, pointer, yield)
		}
	}
}

// Members is the package's [Members] with the Codec's options.
func (t Typed[T]) Members(r io.Reader, pointer string) iter.Seq2[Member[T], error] {
	var loops loopGuard
	return func(yield func(Member[T], error) bool) {
		if mayStart(&loops, yield) {
			loops.unfinished = !stream.Members(t.codec().streamConfig(), r, pointer, func(key string, value T, err error) bool {
				return yield(Member[T]{key, value}, err)
			})
		}
	}
}

// A loopGuard knows whether the last loop over a sequence got to the end of the input.
// One that broke off, failed or panicked did not.
type loopGuard struct{ unfinished bool }

var errResumed = errors.New("json: an earlier loop over this sequence stopped early, and what it had read ahead is gone")

// mayStart refuses a loop after an unfinished one. It would start in the middle of a
// record, and miss all that were read ahead.
func mayStart[T any](loops *loopGuard, yield func(T, error) bool) bool {
	if loops.unfinished {
		var zero T
		yield(zero, errResumed)
		return false
	}
	loops.unfinished = true
	return true
}

func (c *Codec) streamConfig() stream.Config {
	return stream.Config{Options: c.records, Engine: &c.decoder, Report: explainProblem}
}

func explainProblem(p stream.Problem) error { return explanationOf(p) }

func explanationOf(p stream.Problem) *Explanation {
	e := &Explanation{
		Pointer: p.Pointer,
		Line:    p.Place.Lines + 1,
		Column:  p.Place.Characters + 1,
		Message: p.Message,
		err:     p.Err,
		record:  string(p.Record),
	}
	if p.Next != nil {
		e.next = explanationOf(*p.Next)
	}
	return e
}

// Record returns the bytes of the line, element or member's value that [Lines],
// [Elements] or [Members] has rejected, as for a dead-letter file. A line comes
// without its line end. The result is nil for a record over the size limit, which
// is not read into memory, and for an error that is not about one record.
func (e *Explanation) Record() []byte {
	if e.record == "" {
		return nil
	}
	return []byte(e.record)
}

// AllowInvalidUTF8 has [Lines], [Elements] and [Members] accept a record that is not
// UTF-8, as Unmarshal does: each invalid byte in a string becomes U+FFFD. It also
// undoes [DisallowInvalidUTF8].
func AllowInvalidUTF8() Option {
	return Option{func(c *Codec) {
		c.records.AllowInvalidUTF8 = true
		c.decoder.RejectInvalidUTF8 = false
	}}
}

// ReuseRecords makes each record of [Lines], [Elements] and [Members] good for only one
// turn of the loop. Later records overwrite its strings, slices, maps and what it
// points to, so copy what has to live longer. The record at which a loop stops early
// stays good, and so do errors and a Member's Key.
//
// The records come from an [Arena], which saves nearly all allocation.
func ReuseRecords() Option { return Option{func(c *Codec) { c.records.ReuseRecords = true }} }

// Parallel has [Lines] decode on n goroutines. If n is not positive, it uses
// runtime.GOMAXPROCS of them. The records and errors are the same, and come in the
// same order, on the goroutine of the loop.
//
// The reader is then called from other goroutines, one at a time, and methods such as
// UnmarshalJSON from several at once. When a loop stops early, Lines waits for them,
// but not for a Read that stays blocked: close the reader to end that.
func Parallel(n int) Option {
	return Option{func(c *Codec) {
		c.records.Workers = n
		if n <= 0 {
			c.records.Workers = runtime.GOMAXPROCS(0)
		}
	}}
}

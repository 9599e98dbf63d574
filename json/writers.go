package json

import (
	"fmt"
	"io"
	"iter"

	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/text"
)

// WriteLines writes each value on a line of its own, as it would be written in
// a slice. After an error in a value, w has had all the lines before it.
//
// The lines reach w in batches of about 32 KiB. Where each has to leave at
// once, as in a live feed, use an [Encoder].
func WriteLines[T any](w io.Writer, values iter.Seq[T]) error {
	return Typed[T]{}.WriteLines(w, values)
}

// WriteElements writes the values as one array and then a newline, in batches
// as [WriteLines] does. After an error the array stays open, so that no reader
// takes it for whole.
func WriteElements[T any](w io.Writer, values iter.Seq[T]) error {
	return Typed[T]{}.WriteElements(w, values)
}

// CopyLines is [WriteLines] for values from a source that can fail, such as
// [Elements]. It stops at the source's first error, and returns that.
func CopyLines[T any](w io.Writer, values iter.Seq2[T, error]) error {
	return Typed[T]{}.CopyLines(w, values)
}

// CopyElements is [WriteElements] for values from a source that can fail, such
// as [Lines]. It stops at the source's first error, and returns that.
func CopyElements[T any](w io.Writer, values iter.Seq2[T, error]) error {
	return Typed[T]{}.CopyElements(w, values)
}

// WriteLines is the package's [WriteLines] with the Codec's options.
func (t Typed[T]) WriteLines(w io.Writer, values iter.Seq[T]) error {
	out := t.newWriter(w, text.Lines)
	values(out.add)
	return out.finish()
}

// WriteElements is the package's [WriteElements] with the Codec's options.
func (t Typed[T]) WriteElements(w io.Writer, values iter.Seq[T]) error {
	out := t.newWriter(w, text.Array)
	values(out.add)
	return out.finish()
}

// CopyLines is the package's [CopyLines] with the Codec's options.
func (t Typed[T]) CopyLines(w io.Writer, values iter.Seq2[T, error]) error {
	out := t.newWriter(w, text.Lines)
	values(out.addUnlessFailed)
	return out.finish()
}

// CopyElements is the package's [CopyElements] with the Codec's options.
func (t Typed[T]) CopyElements(w io.Writer, values iter.Seq2[T, error]) error {
	out := t.newWriter(w, text.Array)
	values(out.addUnlessFailed)
	return out.finish()
}

const (
	// batchSize is how much is gathered for one write.
	batchSize = 32 << 10
	// firstBatchSize is the room that a batch starts with. A short or slow sequence needs no more.
	firstBatchSize = 4 << 10
)

// A sequenceWriter encodes values into batches, and writes those.
type sequenceWriter[T any] struct {
	codec  *Codec
	w      io.Writer
	framer text.Framer
	batch  []byte // pooled
	err    error  // the first
	value  T      // one variable for all, since taking its address allocates it
}

func (t Typed[T]) newWriter(w io.Writer, framing text.Framing) *sequenceWriter[T] {
	return &sequenceWriter[T]{codec: t.codec(), w: w, framer: text.Framer{Framing: framing}, batch: pool.Get(firstBatchSize)}
}

// add appends a value to the batch, and reports whether more may follow.
func (s *sequenceWriter[T]) add(value T) bool {
	if s.err != nil {
		return false
	}
	s.value = value
	before := len(s.batch)
	encoder := s.codec.encoder.Begin(s.codec.style)
	batch, err := encoder.AppendPooled(s.framer.BeginValue(s.batch), &s.value)
	encoder.End()
	if err != nil {
		s.batch = batch[:before]
		s.err = fmt.Errorf("json: writing the value at index %d: %w", s.framer.Count(), err)
		return false
	}
	s.batch = s.framer.EndValue(batch)
	if len(s.batch) >= batchSize {
		s.flush()
	}
	return s.err == nil
}

// addUnlessFailed is add for a source that can fail.
func (s *sequenceWriter[T]) addUnlessFailed(value T, err error) bool {
	if s.err == nil {
		s.err = err
	}
	return s.add(value)
}

func (s *sequenceWriter[T]) flush() {
	n, err := s.w.Write(s.batch)
	if err == nil && n < len(s.batch) {
		err = io.ErrShortWrite
	}
	if s.err == nil {
		s.err = err
	}
	s.batch = s.batch[:0]
}

// finish writes what is left, and returns the first error.
func (s *sequenceWriter[T]) finish() error {
	if s.err == nil && s.framer.Framing == text.Array {
		s.batch = append(s.framer.Close(s.batch), '\n')
	}
	if len(s.batch) > 0 {
		s.flush()
	}
	pool.Put(s.batch)
	s.batch = nil
	return s.err
}

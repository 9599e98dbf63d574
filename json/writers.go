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
	return For[T](&standard).WriteLines(w, values)
}

// WriteElements writes the values as one array and then a newline, in batches
// as [WriteLines] does. After an error the array stays open, so that no reader
// takes it for whole.
func WriteElements[T any](w io.Writer, values iter.Seq[T]) error {
	return For[T](&standard).WriteElements(w, values)
}

// CopyLines is [WriteLines] for values from a source that can fail, such as
// [Elements]. It stops at the source's first error, and returns that.
func CopyLines[T any](w io.Writer, values iter.Seq2[T, error]) error {
	return For[T](&standard).CopyLines(w, values)
}

// CopyElements is [WriteElements] for values from a source that can fail, such
// as [Lines]. It stops at the source's first error, and returns that.
func CopyElements[T any](w io.Writer, values iter.Seq2[T, error]) error {
	return For[T](&standard).CopyElements(w, values)
}

// WriteLines is the package's [WriteLines] with the Codec's options.
func (t Typed[T]) WriteLines(w io.Writer, values iter.Seq[T]) error {
	return t.CopyLines(w, infallible(values))
}

// WriteElements is the package's [WriteElements] with the Codec's options.
func (t Typed[T]) WriteElements(w io.Writer, values iter.Seq[T]) error {
	return t.CopyElements(w, infallible(values))
}

// CopyLines is the package's [CopyLines] with the Codec's options.
func (t Typed[T]) CopyLines(w io.Writer, values iter.Seq2[T, error]) error {
	return t.write(w, values, text.Lines)
}

// CopyElements is the package's [CopyElements] with the Codec's options.
func (t Typed[T]) CopyElements(w io.Writer, values iter.Seq2[T, error]) error {
	return t.write(w, values, text.Array)
}

func infallible[T any](values iter.Seq[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		values(func(v T) bool { return yield(v, nil) })
	}
}

// batchSize is how much is gathered for one write.
const batchSize = 32 << 10

func (t Typed[T]) write(w io.Writer, values iter.Seq2[T, error], framing text.Framing) (err error) {
	codec := t.codec()
	framer := text.Framer{Framing: framing}
	batch := pool.Get(2 * batchSize)
	defer func() { pool.Put(batch) }()
	var value T // one variable for all, since taking its address allocates it
	for value, err = range values {
		if err != nil {
			break
		}
		var longer []byte
		longer, err = codec.Append(framer.BeginValue(batch), &value)
		if err != nil {
			err = fmt.Errorf("json: writing the value at index %d: %w", framer.Count(), err)
			break
		}
		batch = framer.EndValue(longer)
		if len(batch) >= batchSize {
			if _, err := w.Write(batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	if err == nil && framing == text.Array {
		batch = append(framer.Close(batch), '\n')
	}
	if len(batch) > 0 {
		if _, failed := w.Write(batch); err == nil {
			err = failed
		}
	}
	return err
}

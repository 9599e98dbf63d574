//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"bytes"
	"io"
)

// A sink is the writer of a call of MarshalWrite.
//
// Most output is written at the end. But a streaming method can
// make a value of any length out of nothing, such as the rows of a query. Once
// that is long, it is spilled to the sink as it comes. The text around it stays
// in the output, with a 0 in its place, since the place of a later error is read from there.
type sink struct {
	w        io.Writer
	err      error // of the write that failed
	sent     int   // how much of the output has been written
	dropped  int64 // how much longer the spilled values before the running method's were than their zeros
	spilled  int64 // how much of that method's value w has had
	spilling bool  // the running method's value has begun to go out
}

// sinkSize is how much of a method's value is held back.
const sinkSize = 16 << 10

// EncodeTo writes the JSON for v to w and ends the call, as json/v2's MarshalWrite does.
func (e *Encoder) EncodeTo(w io.Writer, v any) error {
	if e.style&Indented == 0 { // else each value is laid out when it is complete
		e.streams, e.sink.w = true, w
	}
	out, err := e.Encode(v)
	switch {
	case err != nil:
		e.End()
		return err
	case e.sink.err != nil:
		err = e.sink.err
		e.End()
	case e.sink.sent == len(out):
		e.End()
	default:
		err = e.EndAndWrite(inPieces(w, len(out)), out[e.sink.sent:])
	}
	if err != nil {
		return writeError(err)
	}
	return nil
}

// A piecewiseWriter splits a long write into pieces that double up to a bound.
// Users of json/v2 can rely on that for a deadline on each write.
type piecewiseWriter struct{ w io.Writer }

const firstPiece, largestPiece = 64 << 10, 1 << 20

// inPieces returns the writer for n bytes to w.
func inPieces(w io.Writer, n int) io.Writer {
	if _, inMemory := w.(*bytes.Buffer); inMemory || n <= firstPiece {
		return w
	}
	return piecewiseWriter{w}
}

func (p piecewiseWriter) Write(b []byte) (written int, err error) {
	for size := firstPiece; written < len(b) && err == nil; size = min(2*size, largestPiece) {
		end := min(written+size, len(b))
		_, err = p.w.Write(b[written:end])
		written = end
	}
	return written, err
}

// spill writes the output so far, and forgets the part that the running method has made.
func (c *coder) spill() error {
	s := &c.owner.sink
	if s.err == nil && s.sent < len(c.out) {
		_, s.err = s.w.Write(c.out[s.sent:])
	}
	s.spilled += int64(len(c.out) - c.start)
	s.sent, s.spilling = c.start, true
	c.out, c.direct = c.out[:c.start], false
	return s.err
}

// endSpill writes the rest of a value that has been spilled, and returns the output.
func (c *coder) endSpill() []byte {
	_ = c.spill() // EncodeTo reports it
	s := &c.owner.sink
	s.sent++
	s.dropped += s.spilled - 1
	s.spilled, s.spilling = 0, false
	return append(c.out, '0')
}

package edit

import (
	"bytes"
	"slices"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/text/index"
	"github.com/briskgo/brisk/internal/wire"
)

// An output gathers a result as pieces of other texts, so that its size is
// known before any memory is taken for it, and each byte is copied once.
type output struct {
	pieces [][]byte
	length int
	levels int // the deepest nesting of the containers in it
}

func (o *output) add(piece []byte) {
	if len(piece) > 0 {
		o.pieces = append(o.pieces, piece)
		o.length += len(piece)
	}
}

func (o *output) clearPieces() {
	clear(o.pieces)
	o.pieces, o.length, o.levels = o.pieces[:0], 0, 0
}

var comma, colon = []byte(","), []byte(":")

// Append appends the edited document to dst, whose spare capacity may
// hold the input. After an error it returns dst as it was.
func (e *Editor) Append(dst []byte) ([]byte, error) {
	e.add(e.prefix)
	e.add(e.doc.Text[:e.doc.Start(index.Root)])
	if err := e.write(&e.root, 0); err != nil {
		return dst, err
	}
	e.add(e.doc.Text[e.doc.End(index.Root):])

	mayBeTooDeep := e.levels+e.deepest > e.maxDepth
	if dst != nil && !mayBeTooDeep && !mem.Overlap(dst[len(dst):cap(dst)], e.doc.Text) {
		dst = slices.Grow(dst, e.length)
		for _, piece := range e.pieces {
			dst = append(dst, piece...)
		}
		return dst, nil
	}
	result := bytes.Join(e.pieces, nil)
	if mayBeTooDeep && wire.TooDeep(result[len(e.prefix):], failure.MaxDepth-e.maxDepth) {
		return dst, e.tooDeep()
	}
	if dst == nil {
		return result, nil
	}
	return append(dst, result...), nil
}

// write adds the pieces of v, which lies within so many containers.
func (e *Editor) write(v *value, level int) error {
	if v.opened == nil {
		e.add(v.text())
		return nil
	}
	if level == e.maxDepth {
		return e.tooDeep()
	}
	e.levels = max(e.levels, level+1)

	c := v.opened
	w := containerWriter{c: c, out: &e.output, from: c.source.Start(c.opener), next: c.opener + 1}
	for _, chunk := range c.slots.chunks {
		for _, s := range chunk {
			switch {
			case s == removed:
			case s < touched:
				w.keep(s)
			default:
				m := e.member(s)
				w.beginValue(m)
				if err := e.write(&m.value, level+1); err != nil {
					return err
				}
			}
		}
	}
	w.close()
	return nil
}

// A containerWriter adds the pieces of one container.
//
// A member of the source brings along the comma and white space before it, unless
// it comes first now. What follows the opener and what precedes the closer always
// stay. So deleting b from `[ a, b,  c ]` leaves `[ a,  c ]`.
type containerWriter struct {
	c   *container
	out *output

	// The source from offset from, up to the boundary of member next, is still to be added.
	from int
	next index.Token

	started bool // a member has been written
}

// boundary returns the offset at which what belongs to a member, or to the closer, starts.
func (w *containerWriter) boundary(t index.Token) int {
	source, closer := w.c.source, w.c.source.Closer(w.c.opener)
	start := source.Start(t)
	switch t {
	case closer:
		return source.SpaceBefore(start)
	case w.c.opener + 1:
		return start
	}
	return source.SpaceBefore(source.SpaceBefore(start) - len(","))
}

// flush adds the source up to an offset.
func (w *containerWriter) flush(to int) {
	w.out.add(w.c.source.Text[w.from:to])
	w.from = to
}

// keep goes on with a member of the source. While none is left out, that only makes a piece longer.
func (w *containerWriter) keep(member index.Token) {
	if member != w.next || member == w.c.opener+1 && w.started {
		w.resumeAt(member)
	}
	w.next = w.c.source.Next(w.c.valueToken(member))
	w.started = true
}

func (w *containerWriter) resumeAt(member index.Token) {
	w.flush(w.boundary(w.next))
	switch {
	case !w.started:
		w.from = w.c.source.Start(member)
	case member == w.c.opener+1: // it was the first, and so has no comma
		w.out.add(comma)
	default:
		w.from = w.boundary(member)
	}
}

// beginValue adds all that comes before m's value, and leaves out the value that it had in the source.
func (w *containerWriter) beginValue(m *member) {
	if m.origin != 0 {
		w.keep(m.origin)
		old := w.c.valueToken(m.origin)
		w.flush(w.c.source.Start(old))
		w.from = w.c.source.End(old)
		return
	}
	w.flush(w.boundary(w.next))
	if w.started {
		w.out.add(comma)
	}
	if w.c.object {
		w.out.add(m.key)
		w.out.add(colon)
	}
	w.started = true
}

func (w *containerWriter) close() {
	closer := w.c.source.Closer(w.c.opener)
	if w.next != closer {
		w.flush(w.boundary(w.next))
		w.from = w.boundary(closer)
	}
	w.flush(w.c.source.End(w.c.opener))
}

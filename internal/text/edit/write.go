package edit

import (
	"bytes"
	"cmp"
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
	e.add(e.doc.Text[:e.doc.Start(e.rootToken)])
	e.levels = e.rootLevel
	if err := e.write(&e.root.value, e.rootLevel); err != nil {
		return dst, err
	}
	e.add(e.doc.Text[e.doc.End(e.rootToken):])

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
	c := v.opened
	rest, err := e.writeContainer(c, c.source.Start(c.opener), level)
	e.add(c.source.Text[rest:c.source.End(c.opener)])
	return err
}

// writeContainer adds c's source from an offset at or before its opener on, with the
// changes, up to the last of those. It returns the offset of what is left to add.
func (e *Editor) writeContainer(c *container, from, level int) (rest int, err error) {
	if level == e.maxDepth {
		return from, e.tooDeep()
	}
	e.levels = max(e.levels, level+1)
	w := containerWriter{e: e, c: c, level: level + 1, from: from, next: c.opener + 1}
	if c.object {
		err = w.object()
	} else {
		err = w.array()
	}
	return w.from, err
}

// A containerWriter adds the pieces of one container.
//
// A member of the source brings along the comma and white space before it, unless
// it comes first now. What follows the opener and what precedes the closer always
// stay. So deleting b from `[ a, b,  c ]` leaves `[ a,  c ]`.
type containerWriter struct {
	e     *Editor
	c     *container
	level int // how many containers its members lie within

	// The source from offset from, up to the boundary of member next, is still to be added.
	from int
	next index.Token

	started bool // a member has been written
}

func (w *containerWriter) array() error {
	source := w.c.source
	for _, chunk := range w.c.slots.chunks {
		for _, s := range chunk {
			if s < touched {
				w.keep(s, source.Next(s))
			} else if err := w.member(w.e.members.all[s-touched]); err != nil {
				return err
			}
		}
	}
	w.close()
	return nil
}

// object writes the members of the source, with their changes, and then those that were added.
func (w *containerWriter) object() error {
	source, closer := w.c.source, w.c.source.Closer(w.c.opener)
	sortKey := func(m *member) index.Token { return cmp.Or(m.origin, closer) }
	if len(w.c.changes) > 1 {
		slices.SortStableFunc(w.c.changes, func(a, b *member) int { return cmp.Compare(sortKey(a), sortKey(b)) })
	}

	pending := w.c.opener + 1 // the first member of the source that has not been dealt with
	for _, m := range w.c.changes {
		w.keep(pending, sortKey(m))
		pending = closer
		if m.origin != 0 {
			pending = source.Next(m.origin + 1)
		}
		if m.removed {
			continue
		}
		if err := w.member(m); err != nil {
			return err
		}
	}
	w.keep(pending, closer)
	w.close()
	return nil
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
	w.e.add(w.c.source.Text[w.from:to])
	w.from = to
}

// keep goes on with the members of the source from first up to end. While none is
// left out, that only makes a piece longer.
func (w *containerWriter) keep(first, end index.Token) {
	if first == end {
		return
	}
	if first != w.next || first == w.c.opener+1 && w.started {
		w.resumeAt(first)
	}
	w.next, w.started = end, true
}

func (w *containerWriter) resumeAt(member index.Token) {
	w.flush(w.boundary(w.next))
	switch {
	case !w.started:
		w.from = w.c.source.Start(member)
	case member == w.c.opener+1: // it was the first, and so has no comma
		w.e.add(comma)
	default:
		w.from = w.boundary(member)
	}
}

// member writes one that has been touched, and leaves out the value that it had in the source.
func (w *containerWriter) member(m *member) (err error) {
	if m.origin == 0 {
		w.beginAdded(m)
		return w.e.write(&m.value, w.level)
	}
	source, old := w.c.source, w.c.valueToken(m.origin)
	w.keep(m.origin, source.Next(old))
	if m.opened != nil && m.source == source && m.token == old {
		// It has only been opened where it is, so the piece runs on into it.
		w.from, err = w.e.writeContainer(m.opened, w.from, w.level)
		return err
	}
	w.flush(source.Start(old))
	w.from = source.End(old)
	return w.e.write(&m.value, w.level)
}

// beginAdded writes what comes before the value of a new member.
func (w *containerWriter) beginAdded(m *member) {
	w.flush(w.boundary(w.next))
	if w.started {
		w.e.add(comma)
	}
	if w.c.object {
		w.e.add(m.key)
		w.e.add(colon)
	}
	w.started = true
}

// close leaves out the members that have been removed from the end.
func (w *containerWriter) close() {
	closer := w.c.source.Closer(w.c.opener)
	if w.next != closer {
		w.flush(w.boundary(w.next))
		w.from = w.boundary(closer)
	}
}

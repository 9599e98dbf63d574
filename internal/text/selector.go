package text

import (
	"errors"
	"io"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text/jsonptr"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// Why [Selector.Run] did not get to the end of the document. The last two are
// about the value at [Selector.Start].
var (
	ErrStopped     = errors.New("the visitor has stopped")
	ErrUnreadable  = errors.New("the Scanner's Failure or the Feed's Err says why")
	ErrWrongKind   = errors.New("the value at the pointer is of another kind")
	ErrRepeatedKey = errors.New("a key in the pointer appears twice in its object")
)

// A Visitor reads the element or member's value at cursor i, and returns the
// offset after it. It returns 0 if the value is malformed, and [Stop] to stop.
type Visitor func(i int) (end int)

// Stop is what a [Visitor] returns to end the run.
const Stop = -1

// A Selector goes through a document of any size, and lets go of the input behind
// it. It hands each element of one array, or each member of one object, to a
// [Visitor], and checks the rest.
type Selector struct {
	Feed
	Position Tracker // of the current value

	// Start is the offset in Data of the current value, and RecordStart that of
	// its key if it has one.
	Start, RecordStart int

	// Allowed is the limit on size that holds at Start.
	Allowed int

	scanner     *wire.Scanner
	bracket     byte // of the array or object that is wanted
	recordLimit int
	visiting    bool // the current value is the Visitor's
	found       bool
	stopped     error

	origin  Place // of Data[counted]
	counted int
}

// Begin prepares a zero or cleared w for the document in r. Its Feed must then become the Source of s.
// What is wanted starts with bracket, and has values of at most recordLimit bytes.
func (w *Selector) Begin(r io.Reader, s *wire.Scanner, bracket byte, recordLimit int) {
	w.Open(r)
	w.scanner, w.bracket, w.recordLimit = s, bracket, recordLimit
}

// Clear makes w ready for another Begin. It keeps only small buffers.
func (w *Selector) Clear() {
	w.Feed.Clear()
	w.Position.Clear()
	*w = Selector{Feed: w.Feed, Position: w.Position}
}

// Run reads the document, in which the array or object lies at a valid pointer.
// Null stands for an empty one. The document may nest to maxDepth.
//
// The error is one of those above, or a [jsonptr.NotFound].
func (w *Selector) Run(pointer string, maxDepth int, visit Visitor) error {
	s := w.scanner
	w.allow(0, RecordLimit)
	w.Refill(nil) // before the Scanner has a window to give up
	i := w.skipByteOrderMark(s.SkipSpace(s.Reset(w.Data)))
	s.Depth = maxDepth

	i = w.value(i, pointer, true, visit)
	switch {
	case w.stopped != nil:
		return w.stopped
	case !s.AtEnd(i) || w.Broken():
		return ErrUnreadable
	case !w.found:
		return jsonptr.NotFound(pointer)
	}
	return nil
}

func (w *Selector) skipByteOrderMark(i int) int {
	s := w.scanner
	if s.Offset(i) != 0 || s.At(i) != ByteOrderMark[0] {
		return i
	}
	i = s.Literal(i, ByteOrderMark)
	if i != wire.Failed {
		w.counted = len(ByteOrderMark) // it takes no column
	}
	return s.SkipSpace(i)
}

// value reads the value at i. If onPath is set, what is wanted lies at pointer within it.
func (w *Selector) value(i int, pointer string, onPath bool, visit Visitor) int {
	if i == wire.Failed {
		return i
	}
	s, c := w.scanner, w.scanner.At(i)
	w.allow(s.Offset(i), RecordLimit)
	arrived := onPath && pointer == ""
	w.found = w.found || arrived

	switch {
	case arrived && c == w.bracket:
		return w.records(i, visit)
	case arrived && c != 'n':
		if c != '[' && c != '{' && s.Skip(i) == wire.Failed {
			return wire.Failed
		}
		return w.stop(ErrWrongKind)
	case c == '[' || c == '{':
		return w.container(i, pointer, onPath, visit)
	}
	return w.passed(s.Skip(i))
}

// container reads an array or object that is not the one that is wanted.
func (w *Selector) container(i int, pointer string, onPath bool, visit Visitor) int {
	step, pointerWithin := jsonptr.Cut(pointer)
	wantedIndex, met := jsonptr.Index(step), false
	i, closer, more := w.open(i)
	for index := 0; more; index++ {
		matches := index == wantedIndex
		if closer == '}' {
			i = w.key(i)
			matches = i != wire.Failed && string(w.Position.Key()) == step
		}
		matches = matches && onPath
		if matches && met {
			// Unmarshal would take this one, but the first has been handed out.
			w.Start = w.scanner.Offset(i)
			return w.stop(ErrRepeatedKey)
		}
		met = met || matches
		i, more = w.next(w.value(i, pointerWithin, matches, visit), closer)
	}
	return w.close(i)
}

// records hands the values of the array or object at i to the Visitor.
func (w *Selector) records(i int, visit Visitor) int {
	s := w.scanner
	i, closer, more := w.open(i)
	for depth := s.Depth; more; {
		w.RecordStart = s.Offset(i)
		if closer == '}' {
			i = w.key(i)
		}
		if i == wire.Failed {
			return i
		}

		w.allow(s.Offset(i), w.recordLimit)
		w.visiting = true
		end := visit(i)
		switch end {
		case 0:
			return wire.Failed
		case Stop:
			return w.stop(ErrStopped)
		}
		w.visiting = false
		s.Depth = depth
		i = w.passed(s.Seek(end))
		if next := s.TryComma(i); next != 0 {
			i = next
			w.Position.Next()
			continue
		}
		i, more = w.next(i, closer)
	}
	return w.close(i)
}

// open reads the bracket or brace at i, and reports whether a value follows.
func (w *Selector) open(i int) (next int, closer byte, more bool) {
	bracket := w.scanner.At(i)
	closer = bracket + 2 // as ] is for [ and } for {
	next, more = w.scanner.Open(w.passed(i), closer)
	if next != wire.Failed {
		w.Position.Open(bracket)
	}
	return next, closer, more
}

// key reads a key and its colon.
func (w *Selector) key(i int) int {
	s := w.scanner
	if s.At(i) != '"' {
		return s.Fail(failure.ExpectedKey, i)
	}
	key, i := s.String(i)
	if i != wire.Failed {
		w.Position.SetKey(key)
	}
	return s.Colon(i)
}

// next reads a comma, or else closer, for which it reports false.
func (w *Selector) next(i int, closer byte) (next int, more bool) {
	next, more = w.scanner.Next(i, closer)
	if more {
		w.Position.Next()
	}
	return next, more
}

// close leaves an array or object, unless a failure has yet to be placed in it.
func (w *Selector) close(i int) int {
	if i != wire.Failed {
		w.Position.Close()
	}
	return w.passed(i)
}

// passed notes that the input before i is no longer needed, and returns i. It is
// never called between a comma and a value, since an error may point at the comma.
func (w *Selector) passed(i int) int {
	if i == wire.Failed {
		return i
	}
	offset := w.scanner.Offset(i)
	if w.WorthDiscarding(offset) {
		w.countTo(offset)
		w.DiscardScanned(w.scanner, offset)
		w.counted, offset = 0, 0
	}
	w.allow(offset, RecordLimit)
	return i
}

func (w *Selector) allow(offset, size int) {
	w.Start, w.Allowed = offset, size
	w.Allow(offset, size)
}

func (w *Selector) stop(reason error) int {
	w.stopped = reason
	return wire.Failed
}

// countTo moves the origin up to an offset, so that no text is counted twice.
func (w *Selector) countTo(offset int) {
	w.origin = w.origin.After(w.Data[w.counted:offset])
	w.counted = offset
}

// Locate returns the path and the place of an offset in Data, which is not before
// the end of the last value that was passed.
func (w *Selector) Locate(offset int) (Path, Place) {
	path := w.Position.Path()
	if w.visiting && offset > w.Start {
		path = append(path, PathAt(w.Data[w.Start:], offset-w.Start)...)
	}
	w.countTo(max(offset, w.counted))
	return path, w.origin
}

// IsUTF8 reports whether the current record, which ends at an offset, is valid UTF-8.
func (w *Selector) IsUTF8(end int) bool {
	return w.scanner.KnowsUTF8(w.RecordStart, end) || vector.ValidUTF8(w.Data[w.RecordStart:end])
}

// Package edit changes JSON text and keeps every other byte as it is.
//
// [Begin] checks and indexes a document. [Editor.Set], [Editor.Delete],
// [Editor.Patch] and [Editor.Merge] then note changes, each on top of those before,
// and [Editor.Append] writes the result once. The text itself is never changed.
//
// A change opens the arrays and objects on its way: each becomes a container, which
// notes what has been replaced, added and removed in it. All else stays closed, and
// is later copied as it is, in pieces that are as long as they can be.
package edit

import (
	"errors"

	"github.com/briskgo/brisk/internal/text/index"
	"github.com/briskgo/brisk/internal/text/jsonptr"
	"github.com/briskgo/brisk/internal/wire"
)

// An Editor holds a document and the changes to it. After an error, only End may be called.
type Editor struct {
	// Scratch is room for the text of new values. Callers may append to it, and pass that part to Set.
	Scratch []byte

	maxDepth int
	escaping *wire.Escaping // for new keys

	prefix []byte
	doc    *index.Index

	// All changes lie within root. That is the whole document, unless Narrow has moved it.
	root       member
	rootToken  index.Token // in doc
	rootLevel  int         // how many arrays and objects lie around it
	rootLength int         // of its pointer

	empty index.Index // of {}, once that has been needed

	size      int // of the document and of all that has been brought in
	allowance int // how many more bytes a patch may copy or compare
	deepest   int // no closed value nests deeper than this

	indexes    recycler[index.Index]
	containers recycler[container]
	members    recycler[member]
	output
}

// A recycler hands out values, and after a reset the same ones again, with the memory that they hold.
type recycler[T any] struct {
	all  []*T
	used int
}

func (r *recycler[T]) next() *T {
	if r.used == len(r.all) {
		r.all = append(r.all, new(T))
	}
	r.used++
	return r.all[r.used-1]
}

// takeBack returns the values in use from the nth on, which next may then hand out again.
func (r *recycler[T]) takeBack(n int) []*T {
	taken := r.all[n:r.used]
	r.used = n
	return taken
}

// trim keeps at most n values, none of which is in use.
func (r *recycler[T]) trim(n int) {
	if len(r.all) > n {
		clear(r.all[n:])
		r.all = r.all[:n]
	}
}

var editors index.Pool[Editor]

// ErrMalformed says that a document or patch cannot be indexed. Decoding it tells why.
var ErrMalformed = errors.New("json: malformed input")

// Begin starts to edit data, which must not change until End. The result will start with
// prefix, which is for a byte-order mark. extra is about how much text the changes will
// bring. Neither that, nor data, nor the result may nest deeper than maxDepth.
func Begin(prefix, data []byte, extra, maxDepth int, escaping *wire.Escaping) (*Editor, error) {
	e := editors.Get(len(data) + extra)
	e.prefix, e.size = prefix, len(data)+extra
	e.maxDepth, e.escaping = maxDepth, escaping
	var err error
	e.doc, err = e.index(data)
	if err != nil {
		e.End()
		return nil, err
	}
	e.root.source, e.root.token = e.doc, index.Root
	e.rootToken, e.rootLevel, e.rootLength = index.Root, 0, 0
	return e, nil
}

// Narrow spares opening the arrays and objects on the way to a pointer. It comes before
// any change, and promises that each will be at that pointer or within its value, and
// that none will delete the value itself.
func (e *Editor) Narrow(pointer string) {
	for e.rootLength < len(pointer) {
		step, rest, _ := jsonptr.CutName(pointer[e.rootLength:])
		if !step.Plain {
			break
		}
		token, count := e.doc.Step(e.rootToken, step)
		if count != 1 { // the change will meet that again
			break
		}
		e.rootToken, e.rootLength = token, len(pointer)-len(rest)
		e.rootLevel++
	}
	e.root.token = e.rootToken
}

// index checks and indexes a text.
func (e *Editor) index(data []byte) (*index.Index, error) {
	x := e.indexes.next()
	if !x.Build(data, e.maxDepth) {
		return nil, ErrMalformed
	}
	e.deepest = max(e.deepest, x.Depth)
	return x, nil
}

// What an idle Editor keeps. Each index and container can hold on to memory for a whole document.
const (
	keptScratch    = 64 << 10
	keptIndexes    = 4
	keptContainers = 64
)

// End gives e up. It lets go of all the caller's text.
func (e *Editor) End() {
	for _, x := range e.indexes.takeBack(0) {
		x.Text = nil
	}
	for _, m := range e.members.takeBack(0) {
		*m = member{}
	}
	e.closeContainers(0)
	e.indexes.trim(keptIndexes)
	e.containers.trim(keptContainers)
	e.clearPieces()
	e.Scratch = e.Scratch[:0]
	if cap(e.Scratch) > keptScratch {
		e.Scratch = nil
	}
	e.prefix, e.root, e.deepest = nil, member{}, 0
	editors.Put(e, e.size)
}

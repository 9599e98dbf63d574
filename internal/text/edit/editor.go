// Package edit changes JSON text and keeps every other byte as it is.
//
// [Begin] checks and indexes a document. [Editor.Set], [Editor.Delete],
// [Editor.Patch] and [Editor.Merge] then note changes, each on top of those before,
// and [Editor.Append] writes the result once. The text itself is never changed.
//
// A change opens the arrays and objects on its way: each becomes a [container], a
// list of slots that name members of the text or stand for new ones. All else
// stays closed, and is later copied as it is, in pieces that are as long as they can be.
package edit

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/failure"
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
	root   value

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
	e.root = value{source: e.doc, token: index.Root}
	return e, nil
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
	e.prefix, e.root, e.deepest = nil, value{}, 0
	editors.Put(e, e.size)
}

// Set puts raw, which is one valid value, at a pointer: in place of what is there, as a
// new member, or for the step "-" at the end of an array. With ifPresent it only replaces.
func (e *Editor) Set(pointer string, raw []byte, ifPresent bool) error {
	p, err := e.locate(pointer)
	switch {
	case err != nil:
		return err
	case p.exists():
		*e.valueAt(p) = e.rawValue(raw)
	case ifPresent:
	case p.inObject() || p.inArray() && p.step == "-":
		return e.insert(p, e.rawValue(raw))
	default:
		return p.notFound()
	}
	return nil
}

// Delete removes the member or element at a pointer. With ifPresent there need be none.
func (e *Editor) Delete(pointer string, ifPresent bool) error {
	p, err := e.locate(pointer)
	if err != nil || ifPresent && !p.exists() {
		return err
	}
	return e.remove(p)
}

// checkPointer also refuses invalid UTF-8, which as a new key would be
// written as U+FFFD, and so could repeat a key unnoticed.
func checkPointer(pointer string) error {
	if !utf8.ValidString(pointer) {
		return fmt.Errorf("%w %q: it is not UTF-8", jsonptr.ErrBadPointer, pointer)
	}
	return jsonptr.Check(pointer)
}

// A place is where a pointer leads, whether or not a value is there.
type place struct {
	pointer string
	parent  *container // nil for the whole document, or if the way ends earlier
	step    string     // the last of pointer
	slot    int        // in parent, or missing
}

func (p *place) exists() bool   { return p.slot != missing }
func (p *place) inObject() bool { return p.parent != nil && p.parent.object }
func (p *place) inArray() bool  { return p.parent != nil && !p.parent.object }

// notFound copies the pointer, which may be a view of a patch.
func (p *place) notFound() error { return jsonptr.NotFound(strings.Clone(p.pointer)) }

// locate follows a pointer, and opens the arrays and objects on its way.
func (e *Editor) locate(pointer string) (place, error) {
	p := place{pointer: pointer}
	if err := checkPointer(pointer); err != nil {
		return p, err
	}
	for rest := pointer; rest != ""; {
		if !p.exists() {
			return place{pointer: pointer, slot: missing}, nil
		}
		parent, err := e.open(e.valueAt(p))
		if parent == nil {
			return place{pointer: pointer, slot: missing}, err
		}
		p.parent = parent
		p.step, rest = jsonptr.Cut(rest)
		p.slot = e.search(parent, p.step)
		if p.slot == repeated {
			return p, duplicateKey(p.step, pointer[:len(pointer)-len(rest)])
		}
	}
	return p, nil
}

func duplicateKey(name, pointer string) error {
	return fmt.Errorf("%w %q at %q", failure.ErrDuplicateKey, name, pointer)
}

// valueAt returns the value at a place that exists, for reading or changing.
func (e *Editor) valueAt(p place) *value {
	if p.parent == nil {
		return &e.root
	}
	return e.touch(p.parent, p.slot)
}

// insert adds v as a member that its object lacks, or as an element that moves later ones up.
func (e *Editor) insert(p place, v value) error {
	switch {
	case p.inObject():
		start := len(e.Scratch)
		e.Scratch = wire.AppendString(e.Scratch, p.step, e.escaping)
		*e.addMember(p.parent, p.step, e.Scratch[start:]) = v
	case p.inArray() && p.exists():
		*e.addElement(p.parent, p.slot) = v
	case p.inArray() && (p.step == "-" || jsonptr.Index(p.step) == p.parent.count):
		*e.addElement(p.parent, p.parent.count) = v
	default:
		return p.notFound()
	}
	return nil
}

func (e *Editor) remove(p place) error {
	switch {
	case !p.exists():
		return p.notFound()
	case p.parent == nil:
		return fmt.Errorf(`%w "": the whole document cannot be deleted`, jsonptr.ErrBadPointer)
	}
	p.parent.remove(p.slot, p.step)
	return nil
}

package edit

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/text/index"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// The errors of a JSON Patch. They come wrapped.
var (
	ErrBadPatch   = errors.New("json: invalid patch")
	ErrTestFailed = errors.New("json: test failed")
)

// Each copy can double a document, so a kilobyte of them could fill any memory.
// All that a patch copies, and the text that it compares, may add up to copyFactor
// times the size of the document and the patch, and copyBase bytes.
const (
	copyFactor = 8
	copyBase   = 1 << 20
)

// Patch applies a JSON Patch (RFC 6902), which must not change until End.
func (e *Editor) Patch(patch []byte) error {
	x, err := e.index(patch)
	if err != nil {
		return err
	}
	if x.FirstByte(index.Root) != '[' {
		return fmt.Errorf("%w: it must be an array of operations", ErrBadPatch)
	}
	e.allowance = int(min(copyFactor*(int64(len(e.doc.Text))+int64(len(patch)))+copyBase, math.MaxInt))

	for n, t, end := 0, index.Root+1, x.Closer(index.Root); t < end; n, t = n+1, x.Next(t) {
		var op operation
		if err := op.read(x, t); err != nil {
			return fmt.Errorf("%w: operation %d: %w", ErrBadPatch, n, err)
		}
		if err := e.apply(&op); err != nil {
			return fmt.Errorf("%w, in operation %d of the patch", err, n)
		}
	}
	return nil
}

// An operation is one element of a patch. Its strings may be views of that.
type operation struct {
	name, path, from string
	value            value
}

// read takes an operation from the token t, and checks it by section 4.
func (op *operation) read(x *index.Index, t index.Token) (err error) {
	if x.FirstByte(t) != '{' {
		return errors.New("it must be an object")
	}
	var name, path, from, val index.Token // or 0 where the member is absent
	for key, member := range x.Keys(t) {
		var found *index.Token
		switch member {
		case "op":
			found = &name
		case "path":
			found = &path
		case "from":
			found = &from
		case "value":
			found = &val
		default:
			continue // members that are not defined must be ignored
		}
		if *found != 0 {
			return fmt.Errorf("%w %q", failure.ErrDuplicateKey, member)
		}
		*found = key + 1
	}

	op.name, err = readString(x, name, "op")
	if err != nil {
		return err
	}
	op.path, err = readPointer(x, path, "path")
	if err != nil {
		return err
	}
	switch op.name {
	case "add", "replace", "test":
		op.value = value{source: x, token: val}
		if val == 0 {
			return errors.New(`"value" is missing`)
		}
	case "copy", "move":
		op.from, err = readPointer(x, from, "from")
		if err == nil && op.name == "move" && isWithin(op.path, op.from) {
			return fmt.Errorf("%q cannot be moved into itself", op.from)
		}
	case "remove":
	default:
		return fmt.Errorf("there is no op %q", op.name)
	}
	return err
}

func readString(x *index.Index, t index.Token, member string) (string, error) {
	if t == 0 || x.FirstByte(t) != '"' {
		return "", fmt.Errorf("%q must be a string", member)
	}
	s, _ := index.Unquote(x.Raw(t))
	return s, nil
}

func readPointer(x *index.Index, t index.Token, member string) (string, error) {
	pointer, err := readString(x, t, member)
	if err != nil {
		return "", err
	}
	return pointer, jsonptr.Check(pointer)
}

// isWithin reports whether outer is a proper prefix of inner. A step has only one spelling.
func isWithin(inner, outer string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && strings.HasPrefix(rest, "/")
}

func (e *Editor) apply(op *operation) error {
	switch op.name {
	case "add":
		return e.addAt(op.path, op.value)
	case "remove":
		return e.Delete(op.path, false)
	case "replace":
		p, err := e.locateExisting(op.path)
		if err == nil {
			*e.touch(&p) = op.value
		}
		return err
	case "move":
		return e.move(op.from, op.path)
	case "copy":
		return e.copy(op.from, op.path)
	}
	return e.test(op.path, op.value)
}

func (e *Editor) locateExisting(pointer string) (p place, err error) {
	err = e.locate(&p, pointer)
	if err == nil && !p.exists() {
		err = notFound(pointer)
	}
	return p, err
}

// addAt is the operation add: it replaces the whole document or a member, but inserts an element.
func (e *Editor) addAt(pointer string, v value) error {
	var p place
	if err := e.locate(&p, pointer); err != nil {
		return err
	}
	switch {
	case p.inArray() && p.step == "-":
		*e.addElement(p.parent, p.parent.count) = v
	case p.inArray() && p.position >= 0 && p.position <= p.parent.count:
		*e.addElement(p.parent, p.position) = v
	case p.exists():
		*e.touch(&p) = v
	case p.inObject():
		*e.addMember(p.parent, p.step, e.quote(p.step)) = v
	default:
		return notFound(pointer)
	}
	return nil
}

// move never has the whole document as from, unless that stays where it is: all else lies within it.
func (e *Editor) move(from, to string) error {
	p, err := e.locateExisting(from)
	if err != nil || from == to {
		return err
	}
	v := p.peek()
	e.remove(&p)
	return e.addAt(to, v)
}

// copy shares the text of a closed value. An opened one is first written out and
// so closed again, since later changes must reach only one of the two.
func (e *Editor) copy(from, to string) error {
	p, err := e.locateExisting(from)
	if err != nil {
		return err
	}
	v := e.touch(&p)
	if err := e.write(v, 0); err != nil {
		return err
	}
	if err := e.charge(e.length); err != nil {
		return err
	}
	e.size += e.length
	if v.opened != nil {
		*v = e.rawValue(bytes.Join(e.pieces, nil))
	}
	e.clearPieces()
	return e.addAt(to, *v)
}

// charge takes n bytes from the patch's allowance.
func (e *Editor) charge(n int) error {
	e.allowance -= n
	if e.allowance < 0 {
		return fmt.Errorf("json: %w: a patch may copy and test %d times the size of its input, and 1 MiB", limit.ErrTooLarge, copyFactor)
	}
	return nil
}

func (e *Editor) test(pointer string, want value) error {
	var p place
	if err := e.locate(&p, pointer); err != nil {
		return err
	}
	if !p.exists() {
		return fmt.Errorf("%w: %w", ErrTestFailed, notFound(pointer))
	}
	same, err := e.equal(p.peek(), want)
	if err == nil && !same {
		return fmt.Errorf("%w: another value is at %q", ErrTestFailed, pointer)
	}
	return err
}

package edit

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text/jsonptr"
	"github.com/briskgo/brisk/internal/wire"
)

// Set puts raw, which is one valid value, at a pointer: in place of what is there, as a
// new member, or for the step "-" at the end of an array. With ifPresent it only replaces.
func (e *Editor) Set(pointer string, raw []byte, ifPresent bool) error {
	var p place
	if err := e.locate(&p, pointer); err != nil {
		return err
	}
	switch {
	case p.exists():
		*e.touch(&p) = e.rawValue(raw)
	case ifPresent:
	case p.inObject():
		*e.addMember(p.parent, p.step, e.quote(p.step)) = e.rawValue(raw)
	case p.inArray() && p.step == "-":
		*e.addElement(p.parent, p.parent.count) = e.rawValue(raw)
	default:
		return notFound(pointer)
	}
	return nil
}

// Delete removes the member or element at a pointer. With ifPresent there need be none.
func (e *Editor) Delete(pointer string, ifPresent bool) error {
	if pointer == "" {
		return fmt.Errorf(`%w "": the whole document cannot be deleted`, jsonptr.ErrBadPointer)
	}
	var p place
	if err := e.locate(&p, pointer); err != nil {
		return err
	}
	switch {
	case p.exists():
		e.remove(&p)
	case !ifPresent:
		return notFound(pointer)
	}
	return nil
}

// quote returns the key for a name.
func (e *Editor) quote(name string) []byte {
	start := len(e.Scratch)
	e.Scratch = wire.AppendString(e.Scratch, name, e.escaping)
	return e.Scratch[start:]
}

// locate sets p to where a pointer leads, and opens the arrays and objects on the way.
func (e *Editor) locate(p *place, pointer string) error {
	*p = place{member: &e.root}
	checked := false // a pointer of plain steps needs no other check
	for rest := pointer[e.rootLength:]; rest != ""; {
		var step jsonptr.Name
		step, rest, _ = jsonptr.CutName(rest)
		if !step.Plain && !checked {
			if err := checkPointer(pointer); err != nil {
				return err
			}
			checked = true
		}

		var parent *container
		if p.exists() {
			var err error
			parent, err = e.open(e.touch(p))
			if err != nil {
				return err
			}
		}
		switch {
		case parent == nil:
			*p = place{}
			return checkPointer(pointer)
		case parent.object:
			parent.findMember(p, step)
		default:
			p.step = step.Text
			e.findElement(p, parent, jsonptr.Index(step.Text))
		}
		if p.repeated {
			return cmp.Or(checkPointer(pointer), duplicateKey(step.Text, pointer[:len(pointer)-len(rest)]))
		}
	}
	return nil
}

// checkPointer also refuses invalid UTF-8, which as a new key would be
// written as U+FFFD, and so could repeat a key unnoticed.
func checkPointer(pointer string) error {
	if !utf8.ValidString(pointer) {
		return fmt.Errorf("%w %q: it is not UTF-8", jsonptr.ErrBadPointer, pointer)
	}
	return jsonptr.Check(pointer)
}

// notFound copies the pointer, which may be a view of a patch.
func notFound(pointer string) error { return jsonptr.NotFound(strings.Clone(pointer)) }

func duplicateKey(name, pointer string) error {
	return fmt.Errorf("%w %q at %q", failure.ErrDuplicateKey, name, pointer)
}

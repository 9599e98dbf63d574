package edit

import (
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/text/index"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// Merge applies a JSON Merge Patch, which must not change until End.
func (e *Editor) Merge(patch []byte) error {
	x, err := e.index(patch)
	if err != nil {
		return err
	}
	return e.merge(&e.root.value, value{source: x, token: index.Root})
}

var emptyObject = []byte("{}")

// merge is the function MergePatch in section 2 of RFC 7396.
func (e *Editor) merge(target *value, patch value) error {
	if patch.firstByte() != '{' {
		*target = patch
		return nil
	}
	if target.firstByte() != '{' {
		*target = e.newObject()
	}
	object, err := e.open(target)
	if err != nil {
		return err
	}
	changes, err := e.open(&patch)
	if err != nil {
		return err
	}

	for key, name := range patch.source.Keys(patch.token) {
		p := findInBoth(object, changes, name)
		if p.repeated {
			return duplicateKey(name, text.PointerAt(patch.source.Text, patch.source.Start(key)))
		}

		change := value{source: patch.source, token: key + 1}
		isNull := change.firstByte() == 'n'
		switch {
		case isNull && p.exists():
			e.remove(&p)
		case isNull:
		case p.exists():
			err = e.merge(e.touch(&p), change)
		default:
			added := e.addMember(object, name, patch.source.Raw(key))
			*added = e.newObject()
			err = e.merge(added, change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findInBoth returns the place in object of a name that other has. It counts as repeated if either repeats it.
func findInBoth(object, other *container, text string) (p place) {
	name := jsonptr.NameOf(text)
	other.findMember(&p, name)
	if !p.repeated {
		object.findMember(&p, name)
	}
	return p
}

// newObject returns an empty object. All share one index.
func (e *Editor) newObject() value {
	if e.empty.Text == nil {
		e.empty.Build(emptyObject, 1)
	}
	return value{source: &e.empty, token: index.Root}
}

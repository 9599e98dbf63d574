package edit

import (
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/text/index"
)

// Merge applies a JSON Merge Patch, which must not change until End.
func (e *Editor) Merge(patch []byte) error {
	x, err := e.index(patch)
	if err != nil {
		return err
	}
	return e.merge(&e.root, value{source: x, token: index.Root})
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

	for _, key := range changes.slots.first() {
		quoted := patch.source.Raw(key)
		name, _ := index.Unquote(quoted)
		n := e.search(object, name)
		if n == repeated || changes.count > 1 && e.search(changes, name) == repeated {
			return duplicateKey(name, text.PointerAt(patch.source.Text, patch.source.Start(key)))
		}

		change := value{source: patch.source, token: key + 1}
		isNull := change.firstByte() == 'n'
		switch {
		case isNull && n == missing:
		case isNull:
			object.remove(n, name)
		case n == missing:
			added := e.addMember(object, name, quoted)
			*added = e.newObject()
			err = e.merge(added, change)
		default:
			err = e.merge(e.touch(object, n), change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newObject returns an empty object. All share one index.
func (e *Editor) newObject() value {
	if e.empty.Text == nil {
		e.empty.Build(emptyObject, 1)
	}
	return value{source: &e.empty, token: index.Root}
}

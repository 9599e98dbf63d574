package edit

import (
	"fmt"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text/index"
)

// A value is a part of the result, in one of three forms.
type value struct {
	raw []byte // text that has not been indexed

	source *index.Index // or a token in the document, a patch, or raw text that has been
	token  index.Token

	opened *container // or, in place of both, what has become of an array or object
}

// rawValue returns the value for valid text, and notes how deeply that may nest.
func (e *Editor) rawValue(raw []byte) value {
	if raw[0] != '[' && raw[0] != '{' {
		return value{raw: raw}
	}
	// Its length bounds its depth. Where that says too little, an index knows.
	depth := len(raw) / 2
	if depth > e.maxDepth/2 {
		if x, err := e.index(raw); err == nil {
			e.size += len(raw)
			return value{source: x, token: index.Root}
		}
	}
	e.deepest = max(e.deepest, depth)
	return value{raw: raw}
}

// firstByte tells v's kind.
func (v *value) firstByte() byte {
	if v.source == nil {
		return v.raw[0]
	}
	return v.source.FirstByte(v.token)
}

// text returns the text of a value that is not opened.
func (v *value) text() []byte {
	if v.source == nil {
		return v.raw
	}
	return v.source.Raw(v.token)
}

// A container is an opened array or object: its text, and the changes to that.
// Here, elements count as members without keys.
type container struct {
	source *index.Index
	opener index.Token
	object bool
	count  int // of its members; for an object, less those of the source until length has been called

	arrayState
	objectState
}

// A member is one that has been opened, replaced, added or, from an object, removed.
type member struct {
	value
	origin index.Token // its first token in the container's source; 0 if it was added

	// These are for a member of an object.
	name    string
	key     []byte // name as JSON, if it was added
	removed bool
}

// A place is where a step leads in a container, whether or not a member is there.
type place struct {
	parent *container // nil for the whole document, or if a pointer's way ends earlier
	step   string

	origin   index.Token // the member's first token, if it is as the source has it
	member   *member     // or else what has become of it
	position int         // in an array, the index that step spells, or -1
	repeated bool        // the object has the key more than once
}

func (p *place) exists() bool   { return p.origin != 0 || p.member != nil }
func (p *place) inObject() bool { return p.parent != nil && p.parent.object }
func (p *place) inArray() bool  { return p.parent != nil && !p.parent.object }

// peek returns the value at a place that exists, for reading only.
func (p *place) peek() value {
	if p.member != nil {
		return p.member.value
	}
	return value{source: p.parent.source, token: p.parent.valueToken(p.origin)}
}

// touch returns the value at a place that exists, for reading or changing.
func (e *Editor) touch(p *place) *value {
	if p.member == nil {
		m, s := e.newMember()
		m.origin = p.origin
		m.source, m.token = p.parent.source, p.parent.valueToken(p.origin)
		if p.parent.object {
			p.parent.note(m, p.step)
		} else {
			*p.parent.slots.at(p.position) = s
		}
		p.member = m
	}
	return &p.member.value
}

// valueToken returns the token of the value of a member in c's source.
func (c *container) valueToken(member index.Token) index.Token {
	if c.object {
		return member + 1
	}
	return member
}

// open returns v as a container, or nil if it is no array or object.
func (e *Editor) open(v *value) (*container, error) {
	if v.opened != nil {
		return v.opened, nil
	}
	first := v.firstByte()
	if first != '[' && first != '{' {
		return nil, nil
	}
	if v.source == nil {
		x, err := e.index(v.raw)
		if err != nil { // raw text is well formed
			return nil, e.tooDeep()
		}
		e.size += len(v.raw)
		*v = value{source: x, token: index.Root}
	}

	c := e.containers.next()
	c.source, c.opener, c.object = v.source, v.token, first == '{'
	c.count = 0
	if !c.object {
		c.slots.reset(v.source.AppendElements(c.slots.memory(), v.token))
		c.count = len(c.slots.chunks[0])
	}
	v.opened = c
	return c, nil
}

func (e *Editor) tooDeep() error {
	return fmt.Errorf("%w of %d", failure.ErrTooDeep, e.maxDepth)
}

// closeContainers takes back the containers from the nth on.
func (e *Editor) closeContainers(n int) {
	for _, c := range e.containers.takeBack(n) {
		c.changes = c.changes[:0]
		c.searches, c.counted = 0, false
		c.byName = nil
	}
}

// newMember returns a blank member, and the slot that would stand for it in an array.
func (e *Editor) newMember() (*member, slot) {
	s := touched + slot(e.members.used)
	return e.members.next(), s
}

// length returns how many members c has.
func (c *container) length() int {
	if c.object && !c.counted {
		c.count += c.source.Len(c.opener)
		c.counted = true
	}
	return c.count
}

// remove takes out the member at a place that exists within a container.
func (e *Editor) remove(p *place) {
	p.parent.count--
	if p.inArray() {
		p.parent.slots.delete(p.position)
		return
	}
	e.touch(p)
	p.member.removed = true
}

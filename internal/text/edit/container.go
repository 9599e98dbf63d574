package edit

import (
	"fmt"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text/index"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// A value is a part of the result, in one of three forms.
type value struct {
	raw []byte // text that has not been indexed

	source *index.Index // or a token in the document, a patch, or raw text that has been
	token  index.Token

	opened *container // or, in place of both, what has become of an array or object
}

func (e *Editor) rawValue(raw []byte) value {
	if raw[0] == '[' || raw[0] == '{' {
		e.deepest = max(e.deepest, len(raw)/2)
	}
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

// A container is an opened array or object. Here, elements count as members without keys.
type container struct {
	source *index.Index
	opener index.Token
	object bool

	slots slotList
	count int // of the slots that are not removed

	// An object that is large and often searched gets a table of its slots.
	searches int
	byName   map[string]int
}

// A slot is the first token of a member that is as its source has it. Or it is touched
// plus the number of a member in Editor.members. In an object it can also be removed,
// which leaves the other slots where byName has them.
type slot = uint32

const (
	touched slot = 1 << 31
	removed slot = 0 // no member starts with the first token
)

// A member is one that has been opened, replaced or added.
type member struct {
	value
	origin index.Token // its first token in the container's source; 0 if it was added

	// These are for one that was added to an object.
	name string
	key  []byte // name as JSON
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
	c.slots.reset(v.source.AppendMembers(c.slots.memory(), v.token))
	c.count = len(c.slots.first())
	v.opened = c
	return c, nil
}

func (e *Editor) tooDeep() error {
	return fmt.Errorf("%w of %d", failure.ErrTooDeep, e.maxDepth)
}

// closeContainers takes back the containers from the nth on.
func (e *Editor) closeContainers(n int) {
	for _, c := range e.containers.takeBack(n) {
		c.searches, c.byName = 0, nil
	}
}

// member returns the member that a touched slot stands for.
func (e *Editor) member(s slot) *member { return e.members.all[s-touched] }

// newMember returns a member and the slot that stands for it.
func (e *Editor) newMember() (*member, slot) {
	s := touched + slot(e.members.used)
	return e.members.next(), s
}

// peek returns the value in slot n of c, for reading only.
func (e *Editor) peek(c *container, n int) value {
	s := *c.slots.at(n)
	if s >= touched {
		return e.member(s).value
	}
	return value{source: c.source, token: c.valueToken(s)}
}

// touch returns the value in slot n of c, for reading or changing.
func (e *Editor) touch(c *container, n int) *value {
	s := c.slots.at(n)
	if *s >= touched {
		return &e.member(*s).value
	}
	m, standIn := e.newMember()
	m.origin = *s
	m.source, m.token = c.source, c.valueToken(*s)
	*s = standIn
	return &m.value
}

// addMember appends a member to an object, and returns its value for the caller to set.
func (e *Editor) addMember(c *container, name string, key []byte) *value {
	m, s := e.newMember()
	m.name, m.key = name, key
	n := c.slots.appendToFirst(s)
	if c.byName != nil {
		c.byName[name] = n
	}
	c.count++
	return &m.value
}

// addElement inserts an element into an array, and returns its value for the caller to set.
func (e *Editor) addElement(c *container, n int) *value {
	m, s := e.newMember()
	c.slots.insert(n, s)
	c.count++
	return &m.value
}

// remove takes out slot n, which in an object has the given name.
func (c *container) remove(n int, name string) {
	c.count--
	if !c.object {
		c.slots.delete(n)
		return
	}
	*c.slots.at(n) = removed
	delete(c.byName, name)
}

// The results of search that are no slot numbers.
const (
	missing  = -1
	repeated = -2 // the object has the key more than once
)

// Putting a key into a map costs as much as a few dozen comparisons. So
// only an object with this many slots gets a table, after this many searches.
const tableFrom = 32

// search returns the number of the slot that a pointer's step names in c.
func (e *Editor) search(c *container, step string) int {
	if !c.object {
		n := jsonptr.Index(step)
		if n < 0 || n >= c.count {
			return missing
		}
		return n
	}
	c.searches++
	if c.searches <= tableFrom || len(c.slots.first()) <= tableFrom {
		return e.scan(c, step)
	}
	if c.byName == nil {
		e.makeTable(c)
	}
	if n, ok := c.byName[step]; ok {
		return n
	}
	return missing
}

// scan is search for an object without a table.
func (e *Editor) scan(c *container, name string) int {
	found, filter, source := missing, index.FilterFor(name), c.source
	for n, key := range c.slots.first() {
		if key >= touched {
			m := e.member(key)
			key = m.origin
			if key == 0 && m.name == name {
				return n // it was added because there was no other
			}
		}
		if key == removed {
			continue
		}
		text := source.TextFrom(key)
		if filter.Passes(text) && jsonptr.KeyIs(text, name) {
			if found != missing {
				return repeated
			}
			found = n
		}
	}
	return found
}

func (e *Editor) makeTable(c *container) {
	c.byName = make(map[string]int, c.count)
	for n, s := range c.slots.first() {
		if s == removed {
			continue
		}
		name := e.nameOf(c, s)
		if _, seen := c.byName[name]; seen {
			n = repeated
		}
		c.byName[name] = n
	}
}

// nameOf returns the decoded key of a slot in an object. It may be a view of the caller's text.
func (e *Editor) nameOf(c *container, s slot) string {
	if s >= touched {
		m := e.member(s)
		if m.origin == 0 {
			return m.name
		}
		s = m.origin
	}
	name, _ := index.Unquote(c.source.Raw(s))
	return name
}

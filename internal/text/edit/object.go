package edit

import (
	"github.com/briskgo/brisk/internal/text/index"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// An objectState is what a container has for an object.
type objectState struct {
	changes []*member // in the order in which they were made
	counted bool      // see container.length

	// An object that is large and often searched gets a table.
	searches int
	byName   map[string]tableEntry
}

// A tableEntry holds those fields of a place that a search finds.
type tableEntry struct {
	member   *member
	origin   index.Token
	repeated bool
}

// Putting a key into a map costs as much as a few dozen comparisons. So only an
// object with more than this many tokens or changes gets a table, after this many searches.
const tableFrom = 32

// findMember sets p to the place of a name in the object c.
func (c *container) findMember(p *place, name jsonptr.Name) {
	c.searches++
	if c.byName == nil && c.searches > tableFrom && int(c.source.Closer(c.opener)-c.opener)+len(c.changes) > tableFrom {
		c.makeTable()
	}
	var found tableEntry
	if c.byName != nil {
		found = c.byName[name.Text]
	} else {
		found = c.scan(name)
	}
	if found.member != nil && found.member.removed {
		found.member = nil
	}
	p.parent, p.step = c, name.Text
	p.member, p.origin, p.repeated = found.member, found.origin, found.repeated
}

func (c *container) scan(name jsonptr.Name) tableEntry {
	for n := len(c.changes) - 1; n >= 0; n-- {
		if m := c.changes[n]; m.name == name.Text {
			return tableEntry{member: m}
		}
	}
	key, count := c.source.Key(c.opener, name)
	return tableEntry{origin: key, repeated: count > 1}
}

func (c *container) makeTable() {
	c.byName = make(map[string]tableEntry, c.length())
	for key, name := range c.source.Keys(c.opener) {
		_, seen := c.byName[name]
		c.byName[name] = tableEntry{origin: key, repeated: seen}
	}
	for _, m := range c.changes {
		c.byName[m.name] = tableEntry{member: m}
	}
}

// note makes m the object's member of a name.
func (c *container) note(m *member, name string) {
	m.name = name
	c.changes = append(c.changes, m)
	if c.byName != nil {
		c.byName[name] = tableEntry{member: m}
	}
}

// addMember appends a member that the object c lacks, and returns its value for the caller to set.
func (e *Editor) addMember(c *container, name string, key []byte) *value {
	m, _ := e.newMember()
	m.key = key
	c.note(m, name)
	c.count++
	return &m.value
}

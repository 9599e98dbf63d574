package edit

import (
	"slices"

	"github.com/briskgo/brisk/internal/text/index"
)

// An arrayState is what a container has for an array.
type arrayState struct {
	slots slotList // one for each element
}

// A slot is the token of an element that is as the source has it.
// Or it is touched plus the number of a member in Editor.members.
type slot = index.Token

const touched slot = 1 << 31

// findElement sets p to the place of an index in the array c. That may be -1, for none.
func (e *Editor) findElement(p *place, c *container, position int) {
	p.parent, p.position = c, position
	p.origin, p.member = 0, nil
	if position < 0 || position >= c.count {
		return
	}
	if s := *c.slots.at(position); s < touched {
		p.origin = s
	} else {
		p.member = e.members.all[s-touched]
	}
}

// addElement inserts an element into the array c, and returns its value for the caller to set.
func (e *Editor) addElement(c *container, position int) *value {
	m, s := e.newMember()
	c.slots.insert(position, s)
	c.count++
	return &m.value
}

// A slotList is a list in chunks, so that a long patch for a long array does not
// move all of that for each operation. It has one chunk until insert or delete splits it.
type slotList struct{ chunks [][]slot }

// memory returns an empty slice with the room that an earlier use of l has left.
func (l *slotList) memory() []slot {
	if len(l.chunks) == 0 {
		return nil
	}
	return l.chunks[0][:0]
}

func (l *slotList) reset(slots []slot) {
	if len(l.chunks) != 1 {
		l.chunks = make([][]slot, 1)
	}
	l.chunks[0] = slots
}

// find returns where slot n is, or for the list's length, where the last chunk ends.
func (l *slotList) find(n int) (chunk, offset int) {
	for chunk < len(l.chunks)-1 && n >= len(l.chunks[chunk]) {
		n -= len(l.chunks[chunk])
		chunk++
	}
	return chunk, n
}

func (l *slotList) at(n int) *slot {
	chunk, offset := l.find(n)
	return &l.chunks[chunk][offset]
}

func (l *slotList) insert(n int, s slot) {
	chunk, offset := l.findAndSplit(n)
	l.chunks[chunk] = slices.Insert(l.chunks[chunk], offset, s)
}

func (l *slotList) delete(n int) {
	chunk, offset := l.findAndSplit(n)
	l.chunks[chunk] = slices.Delete(l.chunks[chunk], offset, offset+1)
}

// findAndSplit is find, after halving the chunk for as long as moving its slots costs
// more than passing over the chunks. Both then grow with the root of the list's length.
func (l *slotList) findAndSplit(n int) (chunk, offset int) {
	const shortChunk, slotsPerStep = 1024, 16
	for {
		chunk, offset = l.find(n)
		slots := l.chunks[chunk]
		if len(slots) <= shortChunk+slotsPerStep*len(l.chunks) {
			return chunk, offset
		}
		half := len(slots) / 2
		l.chunks = slices.Replace(l.chunks, chunk, chunk+1, slots[:half:half], slots[half:])
	}
}

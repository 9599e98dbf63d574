//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	"bytes"

	"github.com/briskgo/brisk/internal/mem"
)

// A mirror is a copy of the input, for coders to read in its place.
//
// A jsontext.Decoder cannot be moved but by reading, and to have it check a value
// takes longer than to decode that. But it is quick over white space. So a value
// that has been decoded is blanked out in the mirror while the coder passes it:
//
//	input   [{"id":7},{"id":8}]
//	mirror  [{      },{"id":8}]
//
// All the inputs that one mirror serves end where its original does.
type mirror struct {
	outermost *coder // its input includes those of the coders within
	original  []byte
	copied    []byte
	checked   int // bytes that coders have read again since the last copy
}

// copyAdvantage is about how many times quicker a byte is copied than checked by a coder.
const copyAdvantage = 32

// of returns the copy of text if m has one, and else text.
func (m *mirror) of(text []byte) []byte {
	if m == nil || !mem.IsSuffix(text, m.original) {
		return text
	}
	return m.copied[len(m.copied)-len(text):]
}

// pass moves the coder over the array or object of a size that rest starts with, which is well formed.
func (c *coder) pass(rest []byte, size int) error {
	m := c.mirror
	if !mem.IsSuffix(c.dec.UnreadBuffer(), m.copied) && !c.moveToMirror(size) {
		return c.dec.SkipValue()
	}
	contents := m.of(rest)[1 : size-1]
	blank(contents)
	_, err := c.dec.ReadToken()
	if err == nil {
		_, err = c.dec.ReadToken()
	}
	copy(contents, rest[1:])
	return err
}

// moveToMirror has the coder go on in the mirror, for a value of a size. It reports
// false as long as there have been too few callbacks to pay for the copy.
func (c *coder) moveToMirror(size int) bool {
	m := c.mirror
	if !mem.IsSuffix(c.text, m.original) {
		m.checked += size
		if m.checked < len(m.outermost.text)/copyAdvantage {
			return false
		}
		// The copy is new memory, since a method may keep what it reads.
		m.original, m.copied, m.checked = m.outermost.text, bytes.Clone(m.outermost.text), 0
	}

	offset := c.dec.InputOffset()
	dec := c.owner.openCoder(c.plan, c.text)
	for err := error(nil); err == nil && dec.InputOffset() < offset; {
		_, err = dec.ReadToken() // all this has been read once
	}
	return true
}

// blank fills text with spaces.
func blank(text []byte) {
	const spaces = "                                "
	if len(text) < len(spaces) {
		copy(text, spaces)
		return
	}
	start, last := mem.Start(mem.Bytes(spaces)), len(text)-len(spaces)
	for at := 0; at < last; at += len(spaces) {
		mem.Copy32(mem.Start(text[at:]), start)
	}
	mem.Copy32(mem.Start(text[last:]), start)
}

package vector

import (
	"slices"

	"github.com/briskgo/brisk/internal/mem"
)

// A Margin is what starts the lines of indented JSON.
type Margin struct {
	text   []byte // a line break, the prefix and many indents, with Slack to spare
	prefix int    // the length of the first two
	indent string
}

// Reset sets the prefix and the indent.
func (m *Margin) Reset(prefix, indent string) {
	if m.prefix == 1+len(prefix) && m.indent == indent && string(m.text[1:m.prefix]) == prefix {
		return
	}
	text := append(m.text[:0], '\n')
	text = append(text, prefix...)
	*m = Margin{slices.Grow(text, Slack), len(text), indent}
}

// Parts returns the prefix and the indent, which are good until Reset.
func (m *Margin) Parts() (prefix, indent string) { return mem.String(m.text[1:m.prefix]), m.indent }

// Width returns how many bytes start a line at the given level, with the line break.
func (m *Margin) Width(level int) int { return m.prefix + level*len(m.indent) }

// Extend makes the text long enough for a line at the given level, and returns its Width.
func (m *Margin) Extend(level int) int {
	n := m.Width(level)
	for len(m.text) < n {
		m.text = slices.Grow(append(m.text, m.indent...), Slack)
	}
	return n
}

// Append starts a line at the given level.
func (m *Margin) Append(dst []byte, level int) []byte {
	n := m.Extend(level)
	if n <= 32 && cap(dst)-len(dst) >= 32 {
		mem.Copy32(mem.End(dst), mem.Start(m.text))
		return dst[:len(dst)+n]
	}
	return append(dst, m.text[:n]...)
}

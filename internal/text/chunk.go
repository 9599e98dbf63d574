package text

import (
	"bytes"

	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A Line is a line of JSON Lines that is not blank.
type Line struct {
	Number int    // from 1; blank lines count
	Text   []byte // without its line end or a byte-order mark; nil if it is too long

	// Refusal is set if the line is too long or is not UTF-8. The next may be fine.
	Refusal *Refusal
}

// A Chunk is a run of whole lines in one buffer.
type Chunk struct {
	data       []byte
	next       int  // where in data the line after line starts
	line       Line // the one that Next has returned last
	start      int  // where in data line.Text starts
	limit      int
	checkLines bool // some line is not UTF-8, and has to be refused
	batch      wire.Batch
}

func (c *Chunk) reset(data []byte, options LineOptions) {
	c.data, c.limit = data, options.Limit
	c.checkLines = !options.AllowInvalidUTF8 && !vector.ValidUTF8(data)
}

// Size returns the number of bytes in c.
func (c *Chunk) Size() int { return len(c.data) }

// Next returns the next line that is not blank, or nil at the end of c. The next
// call overwrites the Line, but not its Text.
func (c *Chunk) Next() *Line {
	for c.next < len(c.data) {
		text, start, next := lineAt(c.data, c.next)
		c.start, c.next = start, next
		c.line.Number++
		c.line.Text, c.line.Refusal = text, nil
		switch {
		case len(text) > c.limit:
			c.line.Text = nil
			c.line.Refusal = RefuseSize(c.line.Number, c.limit)
		case isBlank(text):
			continue
		case c.checkLines:
			c.line.Refusal = CheckUTF8(text, c.line.Number)
		}
		return &c.line
	}
	return nil
}

// Scan has s read the line that Next has returned, and returns the cursor of its
// first byte. Short lines share one load of the window, so s must read nothing
// else between the lines of a chunk.
func (c *Chunk) Scan(s *wire.Scanner) int {
	return c.batch.Reset(s, c.data, c.start, c.start+len(c.line.Text))
}

// Release gives back the buffer of a chunk from [LineReader.Detach].
func (c *Chunk) Release() {
	pool.Put(c.data)
	*c = Chunk{}
}

// lastNumber returns the number of the last line of c.
func (c *Chunk) lastNumber() int {
	unread := c.data[c.next:]
	if len(unread) == 0 {
		return c.line.Number
	}
	// The last byte ends a line, whether or not it is a newline.
	return c.line.Number + bytes.Count(unread[:len(unread)-1], []byte{'\n'}) + 1
}

// lineAt returns the text of the line at an offset in data, where that text
// starts, and where the next line does.
func lineAt(data []byte, offset int) (text []byte, start, next int) {
	end, next := len(data), len(data)
	if newline := bytes.IndexByte(data[offset:], '\n'); newline >= 0 {
		end, next = offset+newline, offset+newline+1
	}
	// Files that were joined with cat have a mark at the start of each.
	const markSize = len(ByteOrderMark)
	if end-offset >= markSize && string(data[offset:offset+markSize]) == ByteOrderMark {
		offset += markSize
	}
	if end > offset && data[end-1] == '\r' {
		end--
	}
	return data[offset:end:end], offset, next
}

// whiteSpace holds the bytes that JSON allows between tokens.
const whiteSpace = " \t\r\n"

func isBlank(text []byte) bool {
	return len(text) == 0 || text[0] <= ' ' && len(bytes.TrimLeft(text, whiteSpace)) == 0
}

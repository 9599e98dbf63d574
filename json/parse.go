package json

import (
	"bytes"
	"fmt"

	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/text/index"
)

// A tree is a parsed document.
type tree struct {
	index.Document
	codec      *Codec
	sharesText bool // strings and raw text that Nodes return may be views of the document

	// generation counts the documents that an arena has had in this memory.
	// So a Node that was kept too long is missing, and never shows another's text.
	generation uint32
}

// parsers holds the memory that Parse works in, before it knows how much it needs.
var parsers index.Pool[index.Document]

// Parse checks that data is one JSON value, and returns that as a [Node]. It
// copies data and indexes it in one pass, and makes no Go value for what it holds.
//
// A byte-order mark changes nothing. Malformed data gives the error that
// [Unmarshal] does, and more than 1 GiB an [ErrTooLarge].
func Parse(data []byte) (Node, error) { return standard.Parse(data) }

// Parse is the package's [Parse] with c's options. With [ZeroCopy] it still
// copies data, but the strings and raw text of its Nodes are parts of that copy.
func (c *Codec) Parse(data []byte) (Node, error) {
	doc := parsers.Get(len(data))
	defer parsers.Put(doc, len(data))
	if err := c.parseInto(doc, data); err != nil {
		return Node{}, err
	}
	t := &tree{codec: c, sharesText: c.decoder.ZeroCopy}
	doc.CopyTo(&t.Document)
	return Node{tree: t}, nil
}

func (c *Codec) parseInto(doc *index.Document, data []byte) error {
	data = withoutByteOrderMark(data)
	if err := c.checkOptions(data); err != nil {
		return err
	}
	if !doc.Parse(data, c.decoder.DepthLimit()) {
		return c.whyNotIndexed(data)
	}
	return nil
}

func withoutByteOrderMark(data []byte) []byte {
	return bytes.TrimPrefix(data, []byte(text.ByteOrderMark))
}

// whyNotIndexed returns the error for data that an index has refused.
func (c *Codec) whyNotIndexed(data []byte) error {
	if len(data) > index.MaxSize {
		return fmt.Errorf("json: %w of %d bytes", ErrTooLarge, index.MaxSize)
	}
	return c.check(data)
}

// checkOptions applies those of c's options that a search or an index does not.
func (c *Codec) checkOptions(data []byte) error {
	d := &c.decoder
	if d.RejectDuplicates || d.RejectInvalidUTF8 || d.MaxBytes != 0 && len(data) > d.MaxBytes {
		return c.check(data)
	}
	return nil
}

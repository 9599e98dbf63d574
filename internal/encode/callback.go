//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"bytes"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"strconv"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/stdv2"
)

// callbacks is the part of a coder that serves calls of MarshalEncode from within a method.
//
// Such a value is made by the engine. Given to the jsontext.Encoder, it would be
// checked again, which takes longer than making it. So that gets a placeholder,
// and the value takes its place when the text is passed on.
type callbacks struct {
	pieces   []piece
	text     []byte   // of the pieces, one after another
	next     int      // the first piece that has not been passed on
	growth   int64    // how much longer the method's pieces are than their placeholders
	tail     []byte   // what a failed call has written, with its delimiter; nil if none has failed
	failedAt position // where that call stopped, as the coder counts

	// reference has the call's options. A method can change those of the coder for a while.
	reference    jsontext.Encoder
	hasReference bool
}

// A piece is a value that waits for its placeholder to be flushed.
type piece struct {
	offset     int64 // of the placeholder, as the coder counts
	start, end int   // in callbacks.text
}

const placeholder = "true"

func (c *coder) forgetCallbacks() {
	c.dropPieces()
	c.tail, c.hasReference = nil, false
}

func (c *coder) dropPieces() {
	c.pieces, c.text, c.next = c.pieces[:0], c.text[:0], 0
	if cap(c.text) > maxOwnSize {
		c.text = nil
	}
}

// splice passes on the flushed text p up to its last placeholder, and returns the rest.
func (c *coder) splice(p []byte) []byte {
	offset := c.offset
	for ; c.next < len(c.pieces); c.next++ {
		piece := c.pieces[c.next]
		n := int(piece.offset - offset)
		if n >= len(p) {
			return p
		}
		c.out = c.owner.reserveForMethod(c.out, n+piece.end-piece.start)
		c.out = append(c.out, p[:n]...)
		c.out = append(c.out, c.text[piece.start:piece.end]...)
		p = p[n+len(placeholder):]
		offset += int64(n + len(placeholder))
	}
	c.dropPieces()
	return p
}

// Callback serves a call of json/v2's MarshalEncode, if enc was given to a
// method by this engine and the call has the same options. Otherwise it does
// nothing, and reports false.
func Callback(enc *jsontext.Encoder, v any, opts []jsonv2.Options) (served bool, err error) {
	if len(opts) > 1 || len(opts) == 1 && mem.TypeOf(opts[0]) != mem.TypeOf(enc.Options()) {
		return false, nil
	}
	c := coderOf(enc)
	if c == nil || c.owner == nil || len(opts) == 1 && opts[0] != enc.Options() {
		return false, nil
	}
	outer, depth := c.owner, enc.StackDepth()
	kind, length := enc.StackIndex(depth)
	wantsKey := kind == '{' && length%2 == 0
	if wantsKey || !c.hasCallsOptions() {
		return false, nil
	}

	var e *Encoder
	if outer.isMultiline() {
		e = outer.engine.Begin(outer.style)
		prefix, indent := outer.Margin.Parts()
		e.Margin.Reset(prefix, indent)
	} else {
		e = outer.engine.forCallbacks().Begin(outer.style &^ Indented)
	}
	if len(outer.options) > 0 {
		e.streams, e.options, e.funcs = true, append(e.options, outer.options...), outer.funcs
	}
	e.level, e.runs, e.visiting = outer.level+depth, outer.runs+1, outer.visiting
	out, err := e.encodeWithin(v)
	e.level, e.runs, e.visiting = 0, 0, nil
	if err != nil {
		err = c.callbackFailed(out, err)
	} else {
		err = c.writePiece(out)
	}
	e.End()
	return true, err
}

// forCallbacks returns g without its Config. That has no standard equivalent, so
// UnmarshalDecode goes without it, and could not read what was written by it.
func (g *Engine) forCallbacks() *Engine {
	if g.Config.IsStandard() {
		return g
	}
	if g.plain.Load() == nil {
		g.plain.CompareAndSwap(nil, &Engine{Options: g.Options})
	}
	return g.plain.Load()
}

// encodeWithin is Encode for a value that lies within others.
func (e *Encoder) encodeWithin(v any) ([]byte, error) {
	if !e.checkLevel() {
		return e.conclude(e.own)
	}
	return e.Encode(v)
}

// hasCallsOptions reports whether the coder's options are as the call set them.
func (c *coder) hasCallsOptions() bool {
	if !c.hasReference {
		c.owner.resetEncoder(&c.reference, false)
		c.hasReference = true
	}
	return stdv2.Equal(c.enc.Options(), c.reference.Options())
}

// writePiece makes value the coder's next.
func (c *coder) writePiece(value []byte) error {
	if len(value) <= len(placeholder) { // omitempty must see these as they are
		return c.enc.WriteValue(value)
	}
	if c.owner.sink.w != nil && len(c.text) > 2*sinkSize { // placeholders are too short to bring on a flush
		return c.enc.WriteValue(value)
	}
	offset, count, size := c.nextOffset(), len(c.pieces), len(c.text)
	c.pieces = append(c.pieces, piece{offset, size, size + len(value)})
	c.text, c.direct = append(c.text, value...), false
	err := c.enc.WriteToken(jsontext.True)
	if c.enc.OutputOffset() <= offset { // it was refused
		c.pieces, c.text = c.pieces[:count], c.text[:size]
		return err
	}
	c.growth += int64(len(value) - len(placeholder))
	return err
}

// callbackFailed returns err with the position that the coder would have given it.
func (c *coder) callbackFailed(partial []byte, err error) error {
	at := position{c.nextOffset(), nextPointer(&c.enc)}

	c.tail, c.ready = []byte{}, false
	if len(partial) > 0 {
		c.tail = c.appendDelimiter(c.tail)
	}
	c.tail = append(c.tail, partial...)

	err = at.relocate(err)
	c.failedAt = at
	switch err := err.(type) { //nolint:errorlint // never wrapped
	case *jsontext.SyntacticError:
		c.failedAt = position{err.ByteOffset, err.JSONPointer}
	case *jsonv2.SemanticError:
		c.failedAt = position{err.ByteOffset, err.JSONPointer}
	}
	if !bytes.HasSuffix(partial, []byte(`"`)) && c.failedAt.pointer != at.pointer {
		c.failedAt.pointer = c.failedAt.pointer.Parent() // no key leads to the value
	}
	return err
}

// nextPointer returns the pointer of the value that enc is about to write.
func nextPointer(enc *jsontext.Encoder) jsontext.Pointer {
	pointer := enc.StackPointer()
	kind, length := enc.StackIndex(enc.StackDepth())
	if kind != '[' {
		return pointer
	}
	if length > 0 {
		pointer = pointer.Parent()
	}
	return pointer.AppendToken(strconv.FormatInt(length, 10))
}

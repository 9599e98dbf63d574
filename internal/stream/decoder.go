package stream

import (
	"bytes"
	"io"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/text"
)

// A Decoder reads the values and tokens of a reader as encoding/json's does.
//
// Each call runs between begin and end, which see to the [session].
type Decoder struct {
	UseNumber, RejectUnknown bool // on top of the Engine's options

	engine   *decode.Engine
	position text.Tracker // the arrays and objects that Token has opened
	expect   expectation
	err      error // that later calls repeat

	// While there is a session, it has the input, of which pos bytes are consumed.
	session *session
	pos     int

	// Otherwise the unread input is in input.Data or, if it is only a line end or
	// so, in tail. A Decoder that is dropped then takes no pooled memory with it.
	input    text.Input
	tail     [9]byte
	tailSize uint8

	hasBegun   bool // there has been a call
	hasDecoded bool // there has been one of Decode

	// These move InputOffset over white space, and then over a delimiter.
	hasPeeked, hasHitEOF bool

	// These are for a call that does not return. See abandon.
	busy       bool
	checkFirst bool
	afterValue expectation
	valueStart int
}

// NewDecoder returns a Decoder that reads from r.
func NewDecoder(engine *decode.Engine, r io.Reader) Decoder {
	input := text.NewInput(r)
	input.Patient = true
	return Decoder{engine: engine, input: input}
}

// Decode reads the next value into v.
func (d *Decoder) Decode(v any) error {
	if d.err != nil {
		return d.err
	}
	d.begin()
	if d.isAtEnd() {
		d.err = io.EOF
		d.end(true)
		return d.err
	}
	e, i := d.cursor()
	session := d.session
	i, expect := d.advance(i, behavior.DecodeReadsKeys || d.expect != objectComma)
	d.beginValue(i, expect)

	allowed := expect.takesValue() || behavior.DecodeReadsKeys && expect.takesKey() && e.At(i) == '"'
	end, err := 0, decode.ErrMalformed
	if allowed && e.Left(i) > 0 {
		end, err = e.Value(v, i, d.depth(), false)
	}
	if d.session != session { // a method has called d
		return abandonedError(session, err)
	}

	if end != 0 {
		d.consume(end, d.afterValue)
	} else {
		err = d.toStdError(err, decodeCall)
		if allowed || behavior.DecodeErrorsEndStream {
			d.err = err
		}
	}
	d.end(!d.hasDecoded || end == 0)
	d.hasDecoded = true
	return err
}

// isAtEnd reports whether the input has ended between two top-level values.
func (d *Decoder) isAtEnd() bool {
	return d.session.AtEOF() && d.expect == topValue && isBlank(d.unread())
}

// advance skips white space and, if asked to, the delimiter that is expected. It
// returns the cursor after that, and what may come there.
func (d *Decoder) advance(i int, overDelimiter bool) (int, expectation) {
	e, expect := d.session.engine, d.expect
	i = e.SkipSpace(i)
	delimiter := expect.delimiter()
	if !overDelimiter || delimiter == 0 || e.At(i) != delimiter {
		return i, expect
	}
	expect = expect.afterDelimiter()
	if behavior.PeekingConsumes {
		d.consume(e.Offset(i+1), expect)
	}
	return e.SkipSpace(i + 1), expect
}

// beginValue notes that a value starts at i, and applies the size limit to it.
func (d *Decoder) beginValue(i int, expect expectation) {
	d.valueStart = d.session.engine.Offset(i)
	d.afterValue = expect.afterToken()
	if d.engine.MaxBytes != 0 {
		d.session.Allow(d.valueStart, d.engine.MaxBytes)
	}
}

// consume counts the input up to an offset as read.
func (d *Decoder) consume(end int, expect expectation) {
	d.pos, d.expect = end, expect
	d.hasPeeked, d.hasHitEOF = false, false
}

// depth returns how many open arrays and objects count against the limit.
func (d *Decoder) depth() int {
	if behavior.OpenTokensCountAsDepth || d.engine.MaxDepth != 0 {
		return d.position.Depth()
	}
	return 0
}

// Buffered returns a copy of the input that has been read but not consumed.
func (d *Decoder) Buffered() io.Reader {
	d.settle()
	return bytes.NewReader(bytes.Clone(d.unread()))
}

// InputOffset returns the offset between the last token and the next.
func (d *Decoder) InputOffset() int64 {
	d.settle()
	return d.offset()
}

// settle is for the calls that only look. They too count a value as read once a
// method has been given a part of it.
func (d *Decoder) settle() {
	if d.busy && !d.session.reading {
		d.abandon()
	}
}

func (d *Decoder) offset() int64 {
	offset := d.input.Dropped
	if d.session != nil {
		offset = d.session.Dropped + int64(d.pos)
	}
	if !d.hasPeeked && !d.hasHitEOF {
		return offset
	}
	unread := d.unread()
	next := trimSpace(unread)
	if len(next) == 0 {
		return offset
	}
	offset += int64(len(unread) - len(next))
	if d.hasHitEOF && (next[0] == ',' || next[0] == ':') {
		offset++
	}
	return offset
}

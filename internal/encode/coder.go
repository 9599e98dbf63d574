//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"math"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/stdv2"
)

// streaming is the part of an Encoder that serves MarshalJSONTo and json/v2's functions.
type streaming struct {
	streams bool // some of what follows is in use
	// options are those of a call through json/v2, as its methods are to see them.
	options []jsonv2.Options
	funcs   []Func
	coder   *coder
	sink    sink
}

func (e *Encoder) endStreaming() {
	clear(e.options)
	e.streams, e.options, e.funcs, e.sink = false, e.options[:0], nil, sink{}
	if c := e.coder; c != nil {
		c.owner, c.out, c.ready = nil, nil, false
	}
}

// A coder is the jsontext.Encoder that streaming methods write to. It sees the
// values of all the methods of one call as a stream of top-level values, and
// passes each on to the output as soon as it is complete.
type coder struct {
	enc   jsontext.Encoder // first, so that its address is the coder's
	owner *Encoder         // nil between calls
	ready bool             // enc has the call's options, and stands between two values

	out         []byte // the output, while a method runs
	start       int    // where the method's value starts in it
	offset      int64  // how much enc has passed on
	firstOffset int64  // that, before the method
	limit       int64  // what lies past this offset is dropped
	lineBreaks  int    // that it has written after the values of the method
	values      int64  // top-level values that it had before the method
	// direct says that what enc passes on goes to the output as it is, and needs no more work.
	direct bool

	callbacks
}

// coders knows which jsontext.Encoders are those of a coder.
var coders mem.WeakMap[jsontext.Encoder, struct{}]

// coderOf returns the coder that enc belongs to, or nil.
func coderOf(enc *jsontext.Encoder) *coder {
	if _, ours := coders.Get(enc); ours {
		return (*coder)(unsafe.Pointer(enc))
	}
	return nil
}

// prepareCoder readies e's coder for a method, whose field may have the "string" tag option.
func (e *Encoder) prepareCoder(quoted bool) *coder {
	c := e.coder
	if c == nil {
		c = new(coder)
		coders.Put(&c.enc, struct{}{})
		e.coder = c
	}
	e.streams = true
	c.owner, c.offset, c.limit = e, 0, math.MaxInt64
	c.values = 0
	c.ready = !quoted && !e.isMultiline() // the tag and the margin hold for one value only
	c.forgetCallbacks()
	e.resetEncoder(&c.enc, quoted)
	return c
}

// resetEncoder has enc write to e's coder, with the options of e's call.
func (e *Encoder) resetEncoder(enc *jsontext.Encoder, quoted bool) {
	var room [8]jsonv2.Options
	options := e.appendOptions(room[:0])
	if quoted {
		options = append(options, stdv2.HiddenOptions().StringTag)
	}
	enc.Reset(e.coder, append(options, stdv2.HiddenOptions().OutsideMethod)...)
}

// Write takes what enc flushes.
func (c *coder) Write(p []byte) (int, error) {
	// Most often that is all of a short value, with the line break that ends it.
	const short = 32
	n, out := len(p), c.out
	if n > 0 && n <= short && p[n-1] == '\n' && cap(p) >= short && cap(out)-len(out) > short && c.direct {
		mem.Copy32(mem.End(out), mem.Start(p))
		c.out = c.out[:len(out)+n-1]
		c.offset += int64(n)
		c.lineBreaks++
		return n, nil
	}
	return n, c.write(p)
}

func (c *coder) write(p []byte) error {
	if c.owner == nil {
		return errors.New("the encoder was used after its method had returned")
	}
	end := c.offset + int64(len(p))
	if len(p) > 0 && p[len(p)-1] == '\n' { // it follows a top-level value
		p = p[:len(p)-1]
		c.lineBreaks++
	}
	if int64(len(p)) > c.limit-c.offset {
		p = p[:max(c.limit-c.offset, 0)]
	}
	if len(c.pieces) > 0 {
		p = c.splice(p)
	}
	c.offset = end
	c.out = append(c.owner.reserve(c.out, len(p)), p...)
	if c.owner.sink.w != nil && len(c.out)-c.start > sinkSize {
		return c.spill()
	}
	return nil
}

// streamingConversion returns the function for a value that has MarshalJSONTo.
func (s *site) streamingConversion() encodeFunc {
	model := mem.Join(s.pointer, nil).(jsonv2.MarshalerTo)
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		c := e.beginMethod(b, s)
		err := mem.WithPointer(model, s.address(p)).MarshalJSONTo(&c.enc)
		if err == nil && c.wroteOneValue() && c.direct && len(c.out)-c.start <= shallowSize {
			c.values++
			return c.out
		}
		b, declined := c.endMethod(s, err)
		if declined {
			return e.run(b, e.follow(&s.next), p, 1)
		}
		return b
	}
}

// shallowSize is the length up to which a value cannot be too deep while the Encoder is shallow.
const shallowSize = 2 * (failure.MaxDepth - suspiciousLevel)

// appendStreamedNil calls MarshalJSONTo on the nil pointer that an interface holds.
func (e *Encoder) appendStreamedNil(b []byte, s *site, receiver any) []byte {
	c := e.beginMethod(b, s)
	b, declined := c.endMethod(s, receiver.(jsonv2.MarshalerTo).MarshalJSONTo(&c.enc))
	return appendNullOr(b, "", declined)
}

// beginMethod returns the coder for a method whose value is to follow b.
func (e *Encoder) beginMethod(b []byte, s *site) *coder {
	c := e.coder
	if c == nil || !c.ready || s.quoted {
		c = e.prepareCoder(s.quoted)
	}
	c.out, c.start, c.firstOffset = b, len(b), c.offset
	c.lineBreaks, c.growth = 0, 0
	c.direct = e.style&Indented == 0 && e.level < suspiciousLevel
	return c
}

// valuesOfMethod returns how many top-level values the running method has begun.
func (c *coder) valuesOfMethod() int64 {
	_, values := c.enc.StackIndex(0)
	return values - c.values
}

// wroteOneValue reports whether the method has kept its contract. One that has
// reset its encoder may have written the value elsewhere.
func (c *coder) wroteOneValue() bool {
	return c.enc.StackDepth() == 0 && c.valuesOfMethod() == 1 && c.offset > c.firstOffset
}

// endMethod returns the output after a method that has returned err, unless that has declined.
func (c *coder) endMethod(s *site, err error) (_ []byte, declined bool) {
	e := c.owner
	if err != nil || !c.wroteOneValue() {
		return c.methodFailed(s, err)
	}
	c.values++
	if e.sink.spilling {
		return c.endSpill(), false
	}
	e.noteDepth(c.out[c.start:])
	if e.isMultiline() {
		return c.out, false
	}
	return e.indentFrom(c.out, c.start), false
}

// nextOffset returns the offset of enc's next token.
func (c *coder) nextOffset() int64 {
	return c.enc.OutputOffset() + int64(len(c.appendDelimiter(c.owner.scratch())))
}

// appendDelimiter appends what enc will write before its next key or value.
func (c *coder) appendDelimiter(b []byte) []byte {
	e, depth := c.owner, c.enc.StackDepth()
	kind, length := c.enc.StackIndex(depth)
	afterKey := kind == '{' && length%2 == 1
	switch {
	case depth == 0:
		return b
	case afterKey && e.isMultiline():
		return append(b, ": "...)
	case afterKey:
		return append(b, ':')
	case length > 0:
		b = append(b, ',')
	}
	if e.isMultiline() {
		b = e.Margin.Append(b, e.level+depth)
	}
	return b
}

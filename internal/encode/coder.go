//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"io"
	"math"
	"reflect"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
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

	out    []byte // the output, while a method runs
	start  int    // where the method's value starts in it
	offset int64  // how much enc has passed on
	limit  int64  // what lies past this offset is dropped
	values int    // top-level values that the method has completed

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
	c.ready = !quoted // the tag holds for one value only
	c.forgetCallbacks()
	e.resetEncoder(&c.enc, quoted)
	return c
}

// resetEncoder has enc write to e's coder, with the options of e's call.
func (e *Encoder) resetEncoder(enc *jsontext.Encoder, quoted bool) {
	var room [8]jsonv2.Options
	options := e.appendOptions(room[:0])
	if quoted {
		options = append(options, hidden().stringTag)
	}
	enc.Reset(e.coder, append(options, hidden().outsideMethod)...)
}

// hiddenOptions are options that have no public name. The standard package sets
// them in an encoder, from which they are copied.
type hiddenOptions struct {
	stringTag     jsonv2.Options // the value is a field with the "string" tag option
	outsideMethod jsonv2.Options
	structType    mem.Type // of what a joined set of options points to
}

var hiddenOnce struct {
	sync.Once
	hiddenOptions
}

func hidden() *hiddenOptions {
	hiddenOnce.Do(hiddenOnce.find)
	return &hiddenOnce.hiddenOptions
}

func (h *hiddenOptions) find() {
	enc := jsontext.NewEncoder(io.Discard)
	var field struct {
		Spy optionSpy `json:",string"`
	}
	_ = jsonv2.MarshalEncode(enc, &field)
	h.stringTag = field.Spy.seen

	// Options that were taken within a method forbid Reset. This one undoes that.
	_ = jsonv2.MarshalEncode(enc, new(optionSpy))
	h.outsideMethod = jsonv2.JoinOptions(enc.Options())
	h.structType = mem.TypeOf(reflect.ValueOf(h.outsideMethod).Elem().Interface())
}

type optionSpy struct{ seen jsonv2.Options }

func (spy *optionSpy) MarshalJSONTo(enc *jsontext.Encoder) error {
	spy.seen = jsonv2.JoinOptions(enc.Options())
	return enc.WriteToken(jsontext.Null)
}

// Write takes what enc flushes.
func (c *coder) Write(p []byte) (int, error) {
	if c.owner == nil {
		return 0, errors.New("the encoder was used after its method had returned")
	}
	n := len(p)
	if n > 0 && p[n-1] == '\n' { // it ends a top-level value
		p = p[:n-1]
		c.values++
	}
	if int64(len(p)) > c.limit-c.offset {
		p = p[:max(c.limit-c.offset, 0)]
	}
	if len(c.pieces) > 0 {
		p = c.splice(p)
	}
	c.offset += int64(n)
	c.out = append(c.owner.reserve(c.out, len(p)), p...)
	if c.owner.sink.w != nil && len(c.out)-c.start > sinkSize {
		return n, c.spill()
	}
	return n, nil
}

func (s *site) encodeByMarshalJSONTo(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	b, declined := e.appendStreamed(b, s, s.at(p))
	if declined {
		return e.run(b, e.follow(&s.next), p, 1)
	}
	return b
}

// appendStreamed writes the value that receiver's MarshalJSONTo makes, unless that declines.
func (e *Encoder) appendStreamed(b []byte, s *site, receiver any) (_ []byte, declined bool) {
	c := e.coder
	if c == nil || !c.ready || s.quoted {
		c = e.prepareCoder(s.quoted)
	}
	start, firstOffset := len(b), c.offset
	c.out, c.start, c.values, c.growth = b, start, 0, 0

	err := receiver.(jsonv2.MarshalerTo).MarshalJSONTo(&c.enc)
	if err != nil || c.values != 1 || c.enc.StackDepth() != 0 {
		return c.methodFailed(s, err, firstOffset)
	}
	if e.sink.spilling {
		return c.endSpill(), false
	}
	b = c.out
	e.noteDepth(b[start:])
	return e.indentFrom(b, start), false
}

var (
	errNotOneValue  = errors.New("must read or write exactly one value")
	errDeclinedLate = errors.New("unsupported calls must not read or write any tokens")
)

// methodFailed deals with a method that has returned an error, or has not
// written one value. firstOffset is where the coder stood before it.
func (c *coder) methodFailed(s *site, err error, firstOffset int64) (_ []byte, declined bool) {
	offset := c.enc.OutputOffset()
	untouched := offset == firstOffset && c.tail == nil
	switch {
	case err == nil:
		err = errNotOneValue
	case errors.Is(err, errors.ErrUnsupported) && untouched:
		return c.out, true
	case errors.Is(err, errors.ErrUnsupported):
		err = errDeclinedLate
	}

	f := s.failed(err)
	f.stream.shift = c.growth - firstOffset - int64(c.values) // less the line breaks
	f.stream.fromCoder = isFromCoder(err, offset, untouched)
	f.stream.overran = c.values > 1
	f.stream.reached = c.reached()
	f.stream.reached.offset += f.stream.shift

	tail := c.tail
	c.drain()
	c.ready = false
	f.output = append(append(f.output, c.out[c.start:]...), tail...)
	return c.owner.fail(c.out[:c.start], f), false
}

// isFromCoder reports whether err was made by a coder that now stands at offset,
// going by its position. Otherwise the method has it from some other call.
//
//nolint:errorlint // an error that is wrapped has had its text fixed
func isFromCoder(err error, offset int64, untouched bool) bool {
	switch err := err.(type) {
	case *jsontext.SyntacticError:
		return err.ByteOffset >= offset
	case *json.MarshalerError:
		return isFromCoder(err.Err, offset, untouched)
	case *json.SyntaxError:
		return err.Offset > offset
	case *jsonv2.SemanticError:
		if untouched {
			return err.ByteOffset == offset && err.JSONPointer == ""
		}
		return err.ByteOffset >= offset
	}
	return false
}

// reached returns the position that json/v2 gives to an error in the middle of a method's value.
func (c *coder) reached() position {
	depth := c.enc.StackDepth()
	kind, length := c.enc.StackIndex(depth)
	at := position{c.nextOffset(), c.enc.StackPointer()}
	afterKey := kind == '{' && length%2 == 1
	switch {
	case depth == 0 && c.values > 0 && c.owner.level > 0:
		at.offset++ // the comma that would come next
	case depth > 0 && length > 0 && !afterKey:
		at.pointer = at.pointer.Parent()
	}
	return at
}

// nextOffset returns the offset of enc's next value, if there is no white space.
func (c *coder) nextOffset() int64 {
	depth := c.enc.StackDepth()
	if _, length := c.enc.StackIndex(depth); depth > 0 && length > 0 {
		return c.enc.OutputOffset() + 1 // after a comma or colon
	}
	return c.enc.OutputOffset()
}

// drain has enc pass on an unfinished value. It flushes only complete ones, so
// the value is completed, and what that adds is dropped.
func (c *coder) drain() {
	c.limit = c.enc.OutputOffset()
	for depth := c.enc.StackDepth(); depth > 0; depth = c.enc.StackDepth() {
		closer := jsontext.EndArray
		switch kind, length := c.enc.StackIndex(depth); {
		case kind == '{' && length%2 == 1:
			closer = jsontext.Null
		case kind == '{':
			closer = jsontext.EndObject
		}
		if c.enc.WriteToken(closer) != nil {
			return
		}
	}
}

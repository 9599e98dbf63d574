//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/stdv2"
)

// A callback is a call of UnmarshalDecode by a streaming method, on the coder that
// the engine has given it. The engine knows all of that coder's input, so a second
// Decoder can read the value where it lies. The coder then only has to be moved past it.

// maxNestedCallbacks is how many callbacks are served within each other. Each passes
// over its whole value, so deeper ones are left to the standard package.
const maxNestedCallbacks = 12

// minCallbackInput is the least input for which a second Decoder pays. For a lone
// value of 40 bytes it takes 460 ns, and the standard package 370.
const minCallbackInput = 64

// callbacks is the part of a coder that serves them.
type callbacks struct {
	inner     *Decoder         // decodes their values; nil before the first, and during one
	reference jsontext.Decoder // has the options that the coder starts with, once there is an inner
	level     int              // how many callbacks the coder's Decoder runs within

	mirror    *mirror // ownMirror at level 0, which the levels within share; nil before the first callback
	ownMirror mirror
}

// Callback serves a call of json/v2's UnmarshalDecode if it is a callback for an array
// or object, with the coder's own options. Otherwise it reports false, and in has not moved.
func Callback(in *jsontext.Decoder, v any, opts []jsonv2.Options) (served bool, err error) {
	if len(opts) > 1 || len(opts) == 1 && opts[0] != in.Options() {
		return false, nil
	}
	c := coderOf(in)
	if c == nil || !c.isWithMethod() || c.level == maxNestedCallbacks {
		return false, nil
	}
	if c.inner == nil && !c.beginCallbacks(v) {
		return false, nil
	}
	rest := c.nextValue()
	if rest == nil || !c.inner.engine.takes(v, rest[0]) || !stdv2.Equal(in.Options(), c.reference.Options()) {
		return false, nil
	}

	inner := c.inner
	c.inner = nil // if a method panics, it is not used again
	end, err := inner.Value(v, inner.SkipSpace(inner.MoveTo(rest)), in.StackDepth(), false)
	c.inner = inner
	switch {
	case err == nil:
		return true, c.pass(rest, end)
	case end == 0 && !inner.V2: // the text is malformed, and v is as it was
		return false, nil
	}
	return true, c.callbackFailed(v, rest, end, err)
}

// isWithMethod reports whether the coder was started for a streaming method, with the call's plain options.
func (c *coder) isWithMethod() bool {
	return c.plan != nil && c.plan.method == method.Streaming && !c.plan.quoted
}

// beginCallbacks makes the inner Decoder, unless that would not pay, or the engine
// cannot decode v with the coder's options.
func (c *coder) beginCallbacks(v any) bool {
	if len(c.text) < minCallbackInput {
		return false
	}
	options := c.options
	if !c.owner.V2 {
		options = []jsonv2.Options{c.classic.of(&c.owner.Options)}
	}
	engine := ForCall(v, options)
	if engine == nil {
		return false
	}
	if c.mirror == nil {
		c.mirror = &c.ownMirror
		c.mirror.outermost = c
	}
	c.reference.Reset(&c.input, options...)
	c.inner = engine.BeginV2(options)
	c.inner.SharesBlock = true
	c.inner.coder.level, c.inner.coder.mirror = c.level+1, c.mirror
	return true
}

// endCallbacks gives up the memory that callbacks have taken, unless the
// Decoder is itself an inner one, which is about to be used again.
func (c *coder) endCallbacks() {
	if c.mirror != nil && c.level == 0 {
		c.releaseCallbacks()
	}
}

func (c *coder) releaseCallbacks() {
	if c.inner != nil {
		c.inner.End()
	}
	c.reference = jsontext.Decoder{}
	c.inner, c.level, c.mirror, c.ownMirror = nil, 0, nil, mirror{}
}

// nextValue returns the coder's input from its next value on, if that is an array or object.
func (c *coder) nextValue() []byte {
	opener := byte(c.dec.PeekKind())
	if opener != '{' && opener != '[' || WantsKey(&c.dec) {
		return nil
	}
	unread := c.dec.UnreadBuffer()
	if !mem.IsSuffix(unread, c.text) && !mem.IsSuffix(unread, c.mirror.copied) { // the method has reset the coder
		return nil
	}
	for unread[0] != opener { // a comma, a colon or white space
		unread = unread[1:]
	}
	return c.text[len(c.text)-len(unread):]
}

// WantsKey reports whether a key comes next in dec, or the end of an object.
func WantsKey(dec *jsontext.Decoder) bool {
	around, length := dec.StackIndex(dec.StackDepth())
	return around == '{' && length%2 == 0
}

// takes reports whether v is a target that e fills from a value with the given opener.
// One with a method is not, since only that knows how the coder would have been read.
func (e *Engine) takes(v any, opener byte) bool {
	pl := e.planFor(v)
	if _, p := mem.Split(v); pl == nil || p == nil {
		return false
	}
	if pl.kind == reflect.Pointer && pl.elem != nil {
		pl = pl.elem
	}
	switch pl.kind {
	case reflect.Struct, reflect.Map:
		return pl.method == method.None && opener == '{'
	case reflect.Slice, reflect.Array:
		return pl.method == method.None && opener == '['
	}
	return pl.kind == reflect.Interface
}

// callbackFailed returns the inner Decoder's error for the value that rest starts
// with, as the coder would have placed it, and leaves the coder where it would have stopped.
func (c *coder) callbackFailed(v any, rest []byte, end int, err error) error {
	inner, start := c.inner, int64(len(c.text)-len(rest))
	record := inner.Record()
	stop := max(record.End, record.Offset+1)
	switch {
	case end != 0: // encoding/json's rules go on after an error
		stop = end
	case inner.Failure.Kind != failure.None:
		stop = len(rest)
	case mem.IsSuffix(inner.coder.text, rest): // the error may have come from that coder
		stop = max(stop, len(rest)-len(inner.coder.text)+int(inner.coder.dec.InputOffset()))
	}

	depth := c.dec.StackDepth()
	_, readErr := c.dec.ReadToken()
	pointer := c.dec.StackPointer()
	for readErr == nil && c.dec.StackDepth() > depth && c.dec.InputOffset() < start+int64(stop) {
		_, readErr = c.dec.ReadToken()
	}
	err = inner.PlaceInStream(err, v, start, pointer)
	if _, malformed := err.(*jsontext.SyntacticError); malformed && c.stoppedAtWrongCloser(depth+1) { //nolint:errorlint // json/v2 does not unwrap either
		return readErr
	}
	return err
}

// PlaceInStream returns the error that Value has given for the target v, with its place
// moved from Data to the stream that has Data at an offset and a pointer.
func (d *Decoder) PlaceInStream(err error, v any, offset int64, pointer jsontext.Pointer) error {
	if err == ErrMalformed { //nolint:errorlint // never wrapped
		err = d.SyntaxError()
	}
	record := d.Record()
	switch inner := err.(type) { //nolint:errorlint // only the outermost error has a place
	case *jsonv2.SemanticError:
		moved := *inner
		moved.ByteOffset += offset
		moved.JSONPointer = pointer + inner.JSONPointer
		return &moved
	case *jsontext.SyntacticError:
		moved := *inner
		moved.ByteOffset += offset
		moved.JSONPointer = pointer + inner.JSONPointer
		return &moved
	case *json.UnmarshalTypeError:
		fromCoder := record.Method == method.Streaming || record.Method == method.None
		if record.Kind != failure.Mismatch && (!fromCoder || inner.Offset == 0) { // a method's own error stays as it is
			return err
		}
		moved := *inner
		moved.Offset += offset
		if pointer == "" {
			return &moved
		}
		moved.Field = strings.ReplaceAll(string(pointer[1:]), "/", ".")
		if record.Offset > 0 { // within the value
			moved.Field += "." + inner.Field
		} else {
			moved.Struct = reflect.TypeOf(v).Elem().Name()
		}
		return &moved
	}
	return err
}

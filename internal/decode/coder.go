//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	"bytes"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// A coder is the jsontext.Decoder on which streaming methods and the standard
// package read values for a Decoder. It starts at the value and has the rest of
// the input, so the value needs no scanning beforehand.
type coder struct {
	dec   jsontext.Decoder // first, so that its address is the coder's
	input bytes.Buffer     // jsontext reads one of these in place
	owner *Decoder         // set at the first use

	// What dec was last started on. The plan is nil if that was not in this call.
	text []byte
	plan *plan

	options []jsonv2.Options // of the call, by json/v2's rules
	classic classicOptions
	callbacks
}

// coders knows which jsontext.Decoders are those of a coder.
var coders mem.WeakMap[jsontext.Decoder, struct{}]

// coderOf returns the coder that dec belongs to, or nil.
func coderOf(dec *jsontext.Decoder) *coder {
	if _, ours := coders.Get(dec); ours {
		return (*coder)(unsafe.Pointer(dec))
	}
	return nil
}

// release lets go of the input and of the call's options.
func (c *coder) release() {
	if c.plan != nil || c.mirror != nil || len(c.options) > 0 {
		c.releaseUsed()
	}
}

func (c *coder) releaseUsed() {
	if c.mirror != nil {
		c.releaseCallbacks()
	}
	if c.plan != nil {
		c.text, c.plan = nil, nil
		c.input = bytes.Buffer{}
		c.dec.Reset(&c.input)
	}
	if len(c.options) > 0 {
		clear(c.options)
		c.options = c.options[:0]
	}
}

// coderInput returns the input for the coder from the value at i on, or nil after a failure.
func (d *Decoder) coderInput(pl *plan, p unsafe.Pointer, i int) []byte {
	if !startsValue(d.At(i)) {
		d.failAtValue(pl, p, i)
		return nil
	}
	start := d.Offset(i)
	if !d.ReusesInput && d.MaxDepth == 0 {
		return d.Data[start:]
	}
	// The value must be copied or have its depth checked, so its end is needed.
	raw, i := d.Raw(i)
	switch {
	case i != wire.Failed:
		return d.lend(raw, i)
	case !d.V2:
		return nil
	}
	d.ClearFailure() // json/v2 may well find another error first
	return bytes.Clone(d.Data[start:])
}

// openCoder starts the coder on input, for a value of pl.
func (d *Decoder) openCoder(pl *plan, input []byte) *jsontext.Decoder {
	c := &d.coder
	if c.owner == nil {
		c.owner = d
		coders.Put(&c.dec, struct{}{})
	}
	c.text, c.plan = input, pl
	c.input = *bytes.NewBuffer(c.mirror.of(input))
	switch {
	case pl.quoted:
		c.dec.Reset(&c.input, d.quotedOptions(pl))
	case d.V2:
		c.dec.Reset(&c.input, c.options...)
	default:
		c.dec.Reset(&c.input, c.classic.of(&d.Options))
	}
	return &c.dec
}

// afterCoder returns the cursor after a value that the coder has read, between two offsets.
func (d *Decoder) afterCoder(start, end int) int {
	// The coder does not count the levels around its value. A level takes two
	// bytes, so only a long value can be too deep.
	if end-start > 2*d.Depth {
		return d.Skip(d.Seek(start))
	}
	return d.Seek(end)
}

// delegate leaves the value at i to the standard package.
func (d *Decoder) delegate(pl *plan, p unsafe.Pointer, i int) int {
	start := d.Offset(i)
	input := d.coderInput(pl, p, i)
	if input == nil {
		return wire.Failed
	}
	dec := d.openCoder(pl, input)
	err := jsonv2.UnmarshalDecode(dec, reflect.NewAt(pl.typ, p).Interface())
	_, malformed := err.(*jsontext.SyntacticError) //nolint:errorlint // json/v2 does not unwrap either
	if malformed && pl.isReadWhole() {
		i = d.Skip(d.Seek(start)) // for the Scanner's record of the failure
		if i == wire.Failed {
			return d.failInValue(pl, p, start)
		}
	}
	if err != nil {
		return d.abort(failure.Record{Kind: failure.FromStandard, Offset: start, Type: pl.typ, Quoted: pl.quoted, Cause: err})
	}
	return d.afterCoder(start, start+int(dec.InputOffset()))
}

// stoppedAtWrongCloser reports whether a bracket follows a member of the object that
// the coder is in, at a depth. json/v2 blames that on the value around the object.
func (c *coder) stoppedAtWrongCloser(depth int) bool {
	if c.plan == nil || c.dec.StackDepth() != depth || !WantsKey(&c.dec) {
		return false
	}
	_, length := c.dec.StackIndex(depth)
	return length > 0 && c.dec.PeekKind() == ']'
}

// isReadWhole reports whether json/v2 reads a whole value before it does anything with it for pl.
func (pl *plan) isReadWhole() bool {
	isBytes := (pl.kind == reflect.Slice || pl.kind == reflect.Array) && pl.typ.Elem() == reflect.TypeFor[byte]()
	return pl.fallback == nil && (layout.Scalar(pl.kind) || pl.method != method.None || isBytes)
}

// delegateFrom is delegate for the value at an offset, which the engine has tried and given up on.
func (d *Decoder) delegateFrom(pl *plan, p unsafe.Pointer, start int) int {
	if d.Failure.Kind != failure.None && d.Failure.Offset < start { // it was given the cursor Failed
		return d.delegate(pl, p, wire.Failed)
	}
	if d.Failure.Kind != failure.None {
		d.ClearFailure()
	}
	return d.delegate(pl, p, d.Seek(start))
}

//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

func (pl *plan) callStreaming(p unsafe.Pointer, dec *jsontext.Decoder) error {
	return mem.Join(pl.pointer, p).(jsonv2.UnmarshalerFrom).UnmarshalJSONFrom(dec)
}

// hasRead reports whether dec is at a depth, and has read count values there.
func hasRead(dec *jsontext.Decoder, depth, count int) bool {
	if dec.StackDepth() != depth {
		return false
	}
	_, read := dec.StackIndex(depth)
	return read == int64(count)
}

// streamer decodes a type that has UnmarshalJSONFrom.
func (d *Decoder) streamer(pl *plan, p unsafe.Pointer, i int) int {
	start := d.Offset(i)
	input := d.coderInput(pl, p, i)
	if input == nil {
		return wire.Failed
	}
	dec := d.openCoder(pl, input)
	err := pl.callStreaming(p, dec)
	if err == nil && hasRead(dec, 0, 1) {
		return d.afterCoder(start, start+int(dec.InputOffset()))
	}
	return d.streamerFailed(pl, p, streamedCall{input: input, origin: start, start: start, index: -1}, err)
}

// streamers decodes a slice of such a type. One coder reads the whole array,
// which spares starting it for each element.
func (d *Decoder) streamers(pl *plan, p unsafe.Pointer, i int) int {
	list, elem := (*mem.List)(p), pl.elem
	if d.At(i) != '[' || cap(*list) > 0 || d.ReusesInput || d.MaxDepth != 0 || elem.size == 0 {
		return d.slice(pl, p, i)
	}
	origin := d.Offset(i)
	i, more := d.Open(i, ']')
	if !more {
		return emptyList(list, i)
	}
	if !startsValue(d.At(i)) {
		return d.extend(elem, list, origin, i)
	}

	input := d.Data[origin:]
	dec := d.openCoder(elem, input)
	_, _ = dec.ReadToken() // the bracket, which has been seen
	for n := 0; ; n++ {
		if n == cap(*list) {
			elem.slice.Resize(list, &d.spare, max(2*n, 2))
		}
		*list = (*list)[:n+1]
		start := d.Offset(i)
		err := elem.callStreaming(list.At(n, elem.size), dec)
		inStep := err == nil && hasRead(dec, 1, n+1)
		if inStep {
			i = d.afterCoder(start, origin+int(dec.InputOffset()))
		} else {
			i = d.streamerFailed(elem, list.At(n, elem.size), streamedCall{input, origin, start, n}, err)
		}

		if after := d.TryComma(i); after != 0 {
			i = after
		} else {
			i, more = d.nextElement(i)
		}
		if !more {
			return i
		}
		if !inStep || !startsValue(d.At(i)) {
			return d.extend(elem, list, origin, i)
		}
	}
}

// A streamedCall says where a streaming method was called.
type streamedCall struct {
	input  []byte // the coder's
	origin int    // the offset of that input
	start  int    // the offset of the method's value
	index  int    // of the value in the array that the input starts with, or -1 if it starts with the value
}

// streamerFailed deals with a streaming method that has returned err, or has not read just one value.
func (d *Decoder) streamerFailed(pl *plan, p unsafe.Pointer, call streamedCall, err error) int {
	depth := int(mem.Bit(call.index >= 0))
	if errors.Is(err, errors.ErrUnsupported) && hasRead(&d.coder.dec, depth, max(call.index, 0)) {
		return pl.fallback.decode(d, pl.fallback, p, d.Seek(call.start))
	}

	next := d.Skip(d.Seek(call.start))
	if next == wire.Failed && !d.V2 {
		return next
	}
	if !d.V2 && d.errorCount > 0 {
		return d.recordError(failure.Record{}, next) // only the first error is worded
	}
	state := d.coder.dec
	syntactic, ok := err.(*jsontext.SyntacticError) //nolint:errorlint // json/v2 does not unwrap either
	if ok && syntactic != nil && next != wire.Failed && call.index < 0 && call.origin+int(syntactic.ByteOffset) >= d.Offset(next) {
		// It has read on past its value, which the coder could not follow.
		state, err = *d.openCoder(pl, call.input), nil
	}

	r := failure.Record{Kind: failure.FromStandard, Offset: call.origin, Type: pl.typ, Method: method.Streaming}
	r.Cause = d.wordAsStandard(pl, call, &state, err)
	d.passedOn = failure.Same(r.Cause, err)
	if d.V2 {
		d.ClearFailure()
		return d.abort(r)
	}
	return d.recordError(r, next)
}

// wordAsStandard returns what the standard package makes of a streaming method's
// err. That depends on private parts of the coder, so it calls a stand-in at the
// same place, which puts the coder in the state that the method left it in.
func (d *Decoder) wordAsStandard(pl *plan, call streamedCall, state *jsontext.Decoder, err error) error {
	if semantic, ok := err.(*jsonv2.SemanticError); ok && semantic != nil { //nolint:errorlint // json/v2 does not unwrap either
		err = new(*semantic) // its place is filled in, and it may be a variable of the user's
	}
	d.coder.dec = jsontext.Decoder{} // state has its buffers
	dec := d.openCoder(pl, call.input)
	if call.index >= 0 {
		_, _ = dec.ReadToken() // all this has been read once
		for range call.index {
			_ = dec.SkipValue()
		}
	}
	standIn := &failedStreamer{state, err}
	err = jsonv2.UnmarshalDecode(dec, standIn)
	blameType(err, standIn, pl.typ)
	return err
}

type failedStreamer struct {
	state *jsontext.Decoder
	err   error
}

func (f *failedStreamer) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*dec = *f.state
	return f.err
}

// blameType puts t in the place of a stand-in's type in an error.
func blameType(err error, standIn any, t reflect.Type) {
	wrong := reflect.TypeOf(standIn).Elem()
	switch err := err.(type) { //nolint:errorlint // it is the outermost that names the stand-in
	case *jsonv2.SemanticError:
		if err != nil && err.GoType == wrong {
			err.GoType = t
		}
	case *json.UnmarshalTypeError:
		if err != nil && err.Type == wrong {
			err.Type = t
		}
	}
}

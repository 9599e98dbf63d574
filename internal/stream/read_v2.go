//go:build go1.27 && goexperiment.jsonv2

package stream

import (
	"bytes"
	jsonv2 "encoding/json/v2"
	"io"
	"strings"
	"sync"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

// maxUnchecked is how much of a stream is gathered before anything has checked its syntax.
const maxUnchecked = 256 << 10

// A document is the input of UnmarshalRead.
type document struct {
	text.Feed
	call decode.Call
}

var documents = sync.Pool{New: func() any { return new(document) }}

// UnmarshalRead is json/v2's. It gathers the input, and decodes that as Unmarshal does.
//
// If the input proves malformed or huge on the way, or the reader fails, the standard
// package starts over on it. Nothing has been decoded by then, so the error and what is
// left in v are its own, and it needs no memory for the rest.
func UnmarshalRead(r io.Reader, v any, opts []jsonv2.Options) error {
	engine := decode.ForCall(v, opts)
	if r == nil || engine == nil {
		return jsonv2.UnmarshalRead(r, v, opts...)
	}

	d := documents.Get().(*document)
	d.Open(r)
	d.Patient, d.Gradual = true, true
	inMemory := isInMemory(r)
	if !inMemory && !layout.HasBriskTags(v) { // the standard package would ignore those
		d.Allow(0, text.RecordLimit)
	}
	var err error
	if d.gather(inMemory) {
		d.call = decode.Call{Target: v, ReusesInput: true}
		err = engine.UnmarshalV2(d.Data, &d.call, nil, opts)
		d.call = decode.Call{}
	} else {
		rest := r
		if d.Pending() != nil {
			rest = failingReader{d.Pending()}
		}
		err = jsonv2.UnmarshalRead(io.MultiReader(bytes.NewReader(d.Data), rest), v, opts...)
	}
	d.Clear()
	documents.Put(d)
	return err
}

func isInMemory(r io.Reader) bool {
	switch r.(type) {
	case *bytes.Reader, *bytes.Buffer, *strings.Reader:
		return true
	}
	return false
}

// gather reads on, and reports whether it has got to the end of the input.
func (d *document) gather(inMemory bool) bool {
	d.Refill(nil)
	for d.Err == nil && (inMemory || !d.MayBlock() && len(d.Data) < maxUnchecked) {
		d.Refill(nil)
	}
	if d.Err == nil {
		// A sender may wait for the answer to bad input, or never end it.
		s := wire.Borrow(d.Data)
		s.Source = &d.Feed
		s.AtEnd(s.Skip(s.SkipSpace(0)))
		s.Source = nil
		s.Return()
	}
	return d.AtEOF()
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

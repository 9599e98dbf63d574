//go:build go1.27 && goexperiment.jsonv2

package stream

import (
	"bytes"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"io"
	"reflect"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/layout"
)

// UnmarshalDecode is json/v2's. Unless in is the engine's own, only the standard package
// can move it on. So that reads the value whole, and the engine then decodes its bytes.
func UnmarshalDecode(in *jsontext.Decoder, v any, opts []jsonv2.Options) error {
	if in == nil {
		return jsonv2.UnmarshalDecode(in, v, opts...)
	}
	if served, err := decode.Callback(in, v, opts); served {
		return err
	}
	if !readsWhole(in, v) {
		return jsonv2.UnmarshalDecode(in, v, opts...)
	}
	var room [4]jsonv2.Options
	joined := append(append(room[:0], in.Options()), opts...)
	engine := decode.ForCall(v, joined)
	if engine == nil {
		return jsonv2.UnmarshalDecode(in, v, opts...)
	}

	value, err := in.ReadValue()
	if err != nil {
		return decodeBadValue(in, v, opts, err)
	}
	e := engine.BeginV2(joined)
	e.ReusesInput = true
	_, err = e.Value(v, e.Reset(value), 0, true)
	if err != nil {
		err = e.PlaceInStream(err, v, in.InputOffset()-int64(len(value)), in.StackPointer())
	}
	e.End()
	return err
}

// shortValue is the size below which the standard package's one pass is the quicker:
// it takes 270 ns for 40 bytes against 360, and 2,900 for 600 bytes against 1,900.
const shortValue = 96

// readsWhole reports whether the engine should decode in's next value into v. It takes
// arrays and objects where two passes are quicker than the standard package's one.
// A streaming method may call UnmarshalDecode in turn, and each level of those would
// scan the value once more.
func readsWhole(in *jsontext.Decoder, v any) bool {
	r := reachOf(v)
	if r == nil || r.ownMethod {
		return false
	}
	opener := byte(in.PeekKind())
	switch {
	case opener != '{' && opener != '[':
		return false
	case layout.HasBriskTags(v): // the standard package would ignore them
	case r.streaming || seemsShort(in.UnreadBuffer(), opener):
		return false
	case r.interfaces && !pointsToZero(v):
		return false
	}
	return !decode.WantsKey(in) // there it is an error
}

// seemsShort reports whether the array or object that comes next seems to end within
// shortValue bytes. A wrong guess only costs time.
func seemsShort(ahead []byte, opener byte) bool {
	ahead = ahead[:min(len(ahead), shortValue)]
	for end, closers := 0, 1; ; closers++ {
		n := bytes.IndexByte(ahead[end:], opener+2) // as ] is for [ and } for {
		if n < 0 {
			return false
		}
		end += n + 1
		if bytes.Count(ahead[:end], []byte{opener}) <= closers {
			return true
		}
	}
}

func pointsToZero(v any) bool {
	target := reflect.ValueOf(v)
	return !target.IsNil() && target.Elem().IsZero()
}

// decodeBadValue leaves a value that could not be read to the standard package, which
// keeps what comes before the error, and may meet another first. in has not moved.
func decodeBadValue(in *jsontext.Decoder, v any, opts []jsonv2.Options, readErr error) error {
	err := jsonv2.UnmarshalDecode(in, v, opts...)
	_, isSyntax := errors.AsType[*jsontext.SyntacticError](readErr)
	if !isSyntax && errors.Is(err, io.ErrUnexpectedEOF) {
		return readErr // the reader has not repeated its error
	}
	return err
}

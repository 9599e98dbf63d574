//go:build go1.27 && goexperiment.jsonv2

package stream

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// UnmarshalDecode is json/v2's. Only the standard package can move a jsontext.Decoder
// on, so that reads the value whole, and the engine then decodes its bytes.
func UnmarshalDecode(in *jsontext.Decoder, v any, opts []jsonv2.Options) error {
	if in == nil || !paysToReadWhole(v) || !atLongValue(in) {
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
	if err == decode.ErrMalformed { //nolint:errorlint // never wrapped
		err = e.SyntaxError()
	}
	if err != nil {
		err = placeInStream(err, e.Record(), v, in.InputOffset()-int64(len(value)), in.StackPointer())
	}
	e.End()
	return err
}

// shortValue is the size below which the standard package's one pass is the quicker:
// it takes 270 ns for 40 bytes against 360, and 2,900 for 600 bytes against 1,900.
const shortValue = 96

// atLongValue reports whether an array or object comes next, and does not seem to end
// within shortValue bytes. A wrong guess only costs time.
func atLongValue(in *jsontext.Decoder) bool {
	opener := byte(in.PeekKind())
	if opener != '{' && opener != '[' {
		return false
	}
	closer := opener + 2
	ahead := in.UnreadBuffer()
	ahead = ahead[:min(len(ahead), shortValue)]
	ahead = ahead[:bytes.LastIndexByte(ahead, closer)+1]
	if len(ahead) > 0 && bytes.Count(ahead, []byte{closer}) >= bytes.Count(ahead, []byte{opener}) {
		return false
	}
	// In the place of a key it is an error.
	around, length := in.StackIndex(in.StackDepth())
	return around != '{' || length%2 == 1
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

// placeInStream moves the place in an error from a value to the stream that has the
// value at an offset and a pointer. The error has the given record, and v is its target.
func placeInStream(err error, record failure.Record, v any, offset int64, pointer jsontext.Pointer) error {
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
		if record.Kind != failure.Mismatch { // a method's own error stays as it is
			return err
		}
		moved := *inner
		moved.Offset += offset
		if pointer != "" {
			moved.Struct = reflect.TypeOf(v).Elem().Name()
			moved.Field = strings.ReplaceAll(string(pointer[1:]), "/", ".")
		}
		if pointer != "" && record.Offset > 0 { // within the value
			moved.Field += "." + inner.Field
		}
		return &moved
	}
	return err
}

// A reach says which users' methods decoding into a type can come to call.
type reach struct {
	ownMethod  bool // the type decodes itself
	streaming  bool // some type within it has UnmarshalJSONFrom
	interfaces bool // it has interfaces, which may hold such a type
}

var (
	reaches   layout.Cache[reach]
	reachesMu sync.Mutex // held for Put
)

// paysToReadWhole reports whether v is a target that is decoded sooner in two passes
// than by the standard package in one. A streaming method may call UnmarshalDecode in
// turn, and each level of those would scan the value once more.
func paysToReadWhole(v any) bool {
	r := reaches.Get(mem.TypeOf(v))
	if r == nil {
		t := reflect.TypeOf(v)
		if t == nil || t.Kind() != reflect.Pointer {
			return false
		}
		r = &reach{ownMethod: layout.Unmarshals(t.Elem()) != method.None}
		r.add(t.Elem(), map[reflect.Type]bool{})
		reachesMu.Lock()
		reaches.Put(mem.TypeOf(v), r)
		reachesMu.Unlock()
	}
	if r.ownMethod || r.streaming {
		return false
	}
	target := reflect.ValueOf(v)
	return !r.interfaces || !target.IsNil() && target.Elem().IsZero()
}

// add notes what t and the types within it reach.
func (r *reach) add(t reflect.Type, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	switch kind := layout.Unmarshals(t); {
	case layout.IsOptional(t): // the engine does not call its method
		r.add(t.Field(0).Type, seen)
	case kind == method.Streaming:
		r.streaming = true
	case kind != method.None:
	case t.Kind() == reflect.Interface:
		r.interfaces = true
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				r.add(field.Type, seen)
			}
		}
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Array, t.Kind() == reflect.Map:
		r.add(t.Elem(), seen)
	}
}

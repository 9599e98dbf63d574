//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"bytes"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"reflect"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/bridge"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/method"
	brisk "github.com/briskgo/brisk/json"
)

// Unmarshal decodes in, which is one JSON value, into what out points to.
// Nothing in the result points into in.
func Unmarshal(in []byte, out any, opts ...Options) (err error) { return unmarshal(nil, in, out, opts) }

// UnmarshalInArena is [Unmarshal] into the memory of an arena. The result is good
// until that is reset or released: see [brisk.Arena]. Only opts count, and not
// the options of a Codec that made the arena.
func UnmarshalInArena(a *brisk.Arena, in []byte, out any, opts ...Options) error {
	return unmarshal(bridge.MemoryOf(a), in, out, opts)
}

func unmarshal(memory *arena.Arena, in []byte, out any, opts []Options) error {
	if engine := decode.ForCall(out, opts); engine != nil {
		return engine.UnmarshalV2(in, out, memory, opts)
	}
	if call, ok := out.(*decode.Call); ok {
		in, out = bytes.Clone(in), call.Target
	}
	return jsonv2.Unmarshal(in, out, opts...)
}

// JoinUnmarshalers makes one list of many. The first function that takes a value has it.
func JoinUnmarshalers(us ...*Unmarshalers) *Unmarshalers {
	joined := jsonv2.JoinUnmarshalers(us...)
	decode.NoteJoined(joined, us)
	return joined
}

// UnmarshalFunc has values read by fn, which is given their text. T is a pointer
// to their type, or an interface that such pointers implement.
func UnmarshalFunc[T any](fn func([]byte, T) error) *Unmarshalers {
	u := jsonv2.UnmarshalFunc(fn)
	decode.NoteFunc(u, reflect.TypeFor[T](), method.JSON)
	return u
}

// UnmarshalFromFunc is like [UnmarshalFunc], but fn reads the value from a Decoder.
// It may return [errors.ErrUnsupported], having read nothing, to leave the value to the next.
//
// Such a function may ask for its place in the document, so a call that has one
// goes whole to encoding/json/v2, unless its target has brisk tags.
func UnmarshalFromFunc[T any](fn func(*jsontext.Decoder, T) error) *Unmarshalers {
	u := jsonv2.UnmarshalFromFunc(fn)
	decode.NoteFunc(u, reflect.TypeFor[T](), method.Streaming)
	return u
}

package gensupport

import (
	"bytes"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/layout"
)

// Methods says that T has generated MarshalJSON and UnmarshalJSON methods, so
// that the engine goes by its fields and does not call them.
func Methods[T any]() Type { return Type{reflect.TypeFor[T](), layout.Generated{Methods: true}} }

// Marshal is the body of a generated MarshalJSON. The list is that of its file.
func Marshal[T any](v *T, list func() []Type) ([]byte, error) {
	in, err := enginesFor(reflect.TypeFor[T](), list)
	if err != nil {
		return nil, err
	}
	e := in.encoder.Begin(0)
	out, err := e.Encode(v)
	out = bytes.Clone(out)
	e.End()
	return out, err
}

// Unmarshal is the body of a generated UnmarshalJSON.
func Unmarshal[T any](data []byte, v *T, list func() []Type) error {
	in, err := enginesFor(reflect.TypeFor[T](), list)
	if err == nil {
		_, err = in.decoder.Unmarshal(data, v)
	}
	return err
}

// engines serve generated methods. A plan that was made before its type was
// registered would call the method again without end, so Register drops them.
type engines struct {
	encoder encode.Engine
	decoder decode.Engine
	sound   sync.Map // the types whose methods they pass over
}

var forMethods atomic.Pointer[engines]

func enginesFor(t reflect.Type, list func() []Type) (*engines, error) {
	for {
		in := forMethods.Load()
		if in == nil {
			forMethods.CompareAndSwap(nil, new(engines))
			continue
		}
		if _, ok := in.sound.Load(t); ok {
			return in, nil
		}
		switch {
		case !registered(t).Methods: // a variable's initializer runs before init
			Register(list)
		case hidesMethods(t, nil):
			return nil, fmt.Errorf(`json: the generated methods of %v hide others that it has gained: run "brisk gen" again`, t)
		case forMethods.Load() == in:
			in.sound.Store(t, nil)
		}
	}
}

// hidesMethods reports whether t would convert itself even without generated
// methods. The generator gives none to such a type, so its output is stale.
func hidesMethods(t reflect.Type, outer []reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if slices.Contains(outer, t) {
		return false
	}
	embeds, pointer := false, reflect.PointerTo(t)
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); f.Anonymous {
			if embeds = true; hidesMethods(f.Type, append(outer, t)) {
				return true
			}
		}
	}
	return layout.MarshalsText(pointer) != compat.NoMethod || layout.Implements[encoding.TextUnmarshaler](pointer) ||
		compat.StreamsOut(pointer) || compat.StreamsIn(pointer) ||
		!embeds && !registered(t).Methods && layout.Converts(t)
}

package gensupport

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/json"
)

// Marshal is the body of a generated MarshalJSON. The list is that of its file.
func Marshal[T any](v *T, list func() []Type) ([]byte, error) {
	codec, err := codecFor(reflect.TypeFor[T](), list)
	if err != nil {
		return nil, err
	}
	return codec.Marshal(v)
}

// Unmarshal is the body of a generated UnmarshalJSON.
func Unmarshal[T any](data []byte, v *T, list func() []Type) error {
	codec, err := codecFor(reflect.TypeFor[T](), list)
	if err != nil {
		return err
	}
	return codec.Unmarshal(data, v)
}

// A methodCodec serves generated methods. A plan that was made before its type
// was registered would call the method again without end, so Register drops the
// codec with all its plans.
type methodCodec struct {
	json.Codec
	checked sync.Map // the types whose methods it is known to pass over
}

var current atomic.Pointer[methodCodec]

// codecFor returns a Codec that goes by the fields of t, which is in list.
func codecFor(t reflect.Type, list func() []Type) (*json.Codec, error) {
	for {
		codec := current.Load()
		if codec == nil {
			current.CompareAndSwap(nil, new(methodCodec))
			continue
		}
		if _, ok := codec.checked.Load(t); ok {
			return &codec.Codec, nil
		}
		switch {
		case !registered(t).Forwards: // a variable's initializer runs before init
			Register(list)
		case hidesMethods(t, nil):
			return nil, fmt.Errorf(`json: the generated methods of %v hide others that it has gained: run "brisk gen" again`, t)
		case current.Load() == codec:
			codec.checked.Store(t, nil)
		}
	}
}

// hidesMethods reports whether t would convert itself even without generated
// methods. The generator gives none to such a type, so its output is stale.
// The types in outer embed t.
func hidesMethods(t reflect.Type, outer []reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if slices.Contains(outer, t) {
		return false
	}
	embeds := false
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Anonymous && hidesMethods(field.Type, append(outer, t)) {
				return true
			}
			embeds = embeds || field.Anonymous
		}
	}
	if hasOtherMethods(reflect.PointerTo(t)) {
		return true
	}
	// In a struct that embeds, MarshalJSON and UnmarshalJSON may be promoted generated ones.
	return !embeds && !registered(t).Forwards && layout.Converts(t)
}

// hasOtherMethods reports whether t has a marshaling method of a kind that is never generated.
func hasOtherMethods(t reflect.Type) bool {
	return layout.MarshalsText(t) != method.None || layout.Implements[encoding.TextUnmarshaler](t) || layout.Streams(t)
}

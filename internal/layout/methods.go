package layout

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/method"
)

// A Zeroer says for itself whether omitzero leaves it out.
type Zeroer interface{ IsZero() bool }

// Implements reports whether t has the methods of the interface I.
func Implements[I any](t reflect.Type) bool { return t.Implements(reflect.TypeFor[I]()) }

// mayHaveMethods spares the making of a pointer type for types that cannot have any.
// Generated methods only lead back to the engine, with encoding/json's rules, so
// they count only under those of json/v2.
func (c *Config) mayHaveMethods(t reflect.Type) bool {
	named := t.PkgPath() != "" && t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface
	return (named || t.Kind() == reflect.Struct) && (c.V2 || !forwardsToEngine(t))
}

// Marshals returns the method by which a value of t encodes itself, if any.
// Only one that is addressable has the methods of *t.
func (c *Config) Marshals(t reflect.Type, addressable bool) method.Kind {
	if t.Kind() != reflect.Interface && !c.mayHaveMethods(t) {
		return method.None
	}
	if addressable && t.Kind() != reflect.Interface {
		t = reflect.PointerTo(t)
	}
	if streamsOut(t) {
		return method.Streaming
	}
	return MarshalsWhole(t)
}

// MarshalsWhole returns the method in t's own method set that comes after MarshalJSONTo, if any.
func MarshalsWhole(t reflect.Type) method.Kind {
	if Implements[json.Marshaler](t) {
		return method.JSON
	}
	return MarshalsText(t)
}

// MarshalsText returns the method in t's own method set by which it becomes text, if any.
func MarshalsText(t reflect.Type) method.Kind {
	switch {
	case behavior.HasV2 && Implements[encoding.TextAppender](t):
		return method.AppendText
	case Implements[encoding.TextMarshaler](t):
		return method.Text
	}
	return method.None
}

// Unmarshals returns the method by which a value of t decodes itself, if any.
func (c *Config) Unmarshals(t reflect.Type) method.Kind {
	switch {
	case !c.mayHaveMethods(t):
		return method.None
	case streamsIn(reflect.PointerTo(t)):
		return method.Streaming
	}
	return UnmarshalsWhole(t)
}

// UnmarshalsWhole returns the method of *t that comes after UnmarshalJSONFrom, if any.
func UnmarshalsWhole(t reflect.Type) method.Kind {
	switch pointer := reflect.PointerTo(t); {
	case Implements[json.Unmarshaler](pointer):
		return method.JSON
	case Implements[encoding.TextUnmarshaler](pointer):
		return method.Text
	}
	return method.None
}

// Streams reports whether t's own method set has a streaming method.
func Streams(t reflect.Type) bool { return streamsOut(t) || streamsIn(t) }

func (c *Config) converts(t reflect.Type) bool {
	return c.Marshals(t, true) != method.None || c.Unmarshals(t) != method.None
}

// Marshals is [Config.Marshals] by encoding/json's rules.
func Marshals(t reflect.Type, addressable bool) method.Kind {
	return new(Config).Marshals(t, addressable)
}

// Unmarshals is [Config.Unmarshals] by encoding/json's rules.
func Unmarshals(t reflect.Type) method.Kind { return new(Config).Unmarshals(t) }

// Converts reports whether t or *t has any method for marshaling or unmarshaling.
func Converts(t reflect.Type) bool { return new(Config).converts(t) }

// The states of a json.Optional, which is a struct of a value and one of these.
const (
	Absent uint8 = iota
	Null
	Set
)

// IsOptional reports whether t is an instance of json.Optional.
func IsOptional(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == "github.com/briskgo/brisk/json" && strings.HasPrefix(t.Name(), "Optional[")
}

// Content returns the type behind any pointers and Optionals, whose JSON is null or that type's.
func Content(t reflect.Type) reflect.Type {
	for {
		switch {
		case t.Kind() == reflect.Pointer && t.Elem() != t:
			t = t.Elem()
		case IsOptional(t):
			t = t.Field(0).Type
		default:
			return t
		}
	}
}

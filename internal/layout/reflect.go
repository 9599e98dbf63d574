package layout

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/compat"
)

// A Zeroer says for itself whether omitzero leaves it out.
type Zeroer interface{ IsZero() bool }

// Implements reports whether t has the methods of the interface I.
func Implements[I any](t reflect.Type) bool { return t.Implements(reflect.TypeFor[I]()) }

// mayHaveMethods spares the making of a pointer type for types that cannot have any.
// Generated methods do not count, since they only lead back to the engine.
func mayHaveMethods(t reflect.Type) bool {
	named := t.PkgPath() != "" && t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface
	return (named || t.Kind() == reflect.Struct) && !forwardsToEngine(t)
}

// Marshals returns the method by which a value of t encodes itself, if any.
// Only one that is addressable has the methods of *t.
func Marshals(t reflect.Type, addressable bool) compat.Method {
	if t.Kind() != reflect.Interface && !mayHaveMethods(t) {
		return compat.NoMethod
	}
	if addressable && t.Kind() != reflect.Interface {
		t = reflect.PointerTo(t)
	}
	switch {
	case compat.StreamsOut(t):
		return compat.Streaming
	case Implements[json.Marshaler](t):
		return compat.JSON
	}
	return MarshalsText(t)
}

// MarshalsText returns the method in t's own method set by which it becomes text, if any.
func MarshalsText(t reflect.Type) compat.Method {
	switch {
	case compat.V2 && Implements[encoding.TextAppender](t):
		return compat.AppendText
	case Implements[encoding.TextMarshaler](t):
		return compat.Text
	}
	return compat.NoMethod
}

// Unmarshals returns the method by which a value of t decodes itself, if any.
func Unmarshals(t reflect.Type) compat.Method {
	if !mayHaveMethods(t) {
		return compat.NoMethod
	}
	switch t = reflect.PointerTo(t); {
	case compat.StreamsIn(t):
		return compat.Streaming
	case Implements[json.Unmarshaler](t):
		return compat.JSON
	case Implements[encoding.TextUnmarshaler](t):
		return compat.Text
	}
	return compat.NoMethod
}

// Converts reports whether t or *t has any method for marshaling or unmarshaling.
func Converts(t reflect.Type) bool {
	return Marshals(t, true) != compat.NoMethod || Unmarshals(t) != compat.NoMethod
}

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

// A Hop is one embedded pointer on the way to a field.
type Hop struct {
	Offset   uintptr      // from the struct, or from the target of the hop before
	Target   reflect.Type // what it points to
	Exported bool
}

// Locate returns the embedded pointers on the way to the field at index in the
// struct type t, and the field's offset after the last of them.
func Locate(t reflect.Type, index []int) (hops []Hop, offset uintptr) {
	for n, i := range index {
		f := t.Field(i)
		t, offset = f.Type, offset+f.Offset
		if t.Kind() == reflect.Pointer && n < len(index)-1 {
			t = t.Elem()
			hops, offset = append(hops, Hop{offset, t, f.IsExported()}), 0
		}
	}
	return hops, offset
}

// reflection is the System of types at run time.
type reflection struct{}

func (reflection) Kind(t reflect.Type) reflect.Kind { return t.Kind() }
func (reflection) Named(t reflect.Type) bool        { return t.Name() != "" }
func (reflection) Elem(t reflect.Type) reflect.Type { return t.Elem() }

func (reflection) Fields(t reflect.Type) []Declared[reflect.Type] {
	fields := make([]Declared[reflect.Type], t.NumField())
	for i := range fields {
		f := t.Field(i)
		fields[i] = Declared[reflect.Type]{f.Name, f.Type, f.Tag, f.IsExported(), f.Anonymous}
	}
	return fields
}

func (reflection) Converts(t reflect.Type) bool { return Converts(t) }

func (reflection) HasIsZero(t reflect.Type) bool { return Implements[Zeroer](reflect.PointerTo(t)) }

func (r reflection) Collects(t reflect.Type) bool {
	return t == reflect.TypeFor[json.RawMessage]() ||
		t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && !r.Converts(t.Key())
}

package gen

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A system answers questions about the types of source code. It hands out one
// value for identical types, so that they can be compared with == and be keys.
type system struct {
	canonical typeutil.Map
	methods   typeutil.MethodSetCache
}

func (s *system) unique(t types.Type) types.Type {
	t = types.Unalias(t)
	if known, ok := s.canonical.At(t).(types.Type); ok {
		return known
	}
	s.canonical.Set(t, t)
	return t
}

// Kind returns the kind of a composite type, and else reflect.Invalid.
func (*system) Kind(t types.Type) reflect.Kind {
	switch t.Underlying().(type) {
	case *types.Struct:
		return reflect.Struct
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Map:
		return reflect.Map
	}
	return reflect.Invalid
}

// Elem also serves slices, arrays and maps.
func (s *system) Elem(t types.Type) types.Type {
	return s.unique(t.Underlying().(interface{ Elem() types.Type }).Elem())
}

// A field is one of a struct type.
type field struct {
	Name               string
	Type               types.Type
	Tag                string // its json tag
	Exported, Embedded bool
}

// reachable reports whether JSON can get at the field, or at fields within it.
func (f field) reachable() bool { return (f.Exported || f.Embedded) && f.Tag != "-" }

func (s *system) Fields(t types.Type) []field {
	st := t.Underlying().(*types.Struct)
	fields := make([]field, st.NumFields())
	for i := range fields {
		f := st.Field(i)
		tag := reflect.StructTag(st.Tag(i)).Get("json")
		fields[i] = field{Name: f.Name(), Type: s.unique(f.Type()), Tag: tag, Exported: f.Exported(), Embedded: f.Embedded()}
	}
	return fields
}

// Methods count by their names alone. A type that has one with another
// signature is at worst left out.
var (
	marshalers   = []string{"MarshalJSON", "MarshalJSONTo", "MarshalText", "AppendText"}
	unmarshalers = []string{"UnmarshalJSON", "UnmarshalJSONFrom", "UnmarshalText"}
)

// method returns the first of the named methods that t itself has, or nil.
func (s *system) method(t types.Type, names ...string) types.Object {
	set := s.methods.MethodSet(t)
	for _, name := range names {
		if found := set.Lookup(nil, name); found != nil {
			return found.Obj()
		}
	}
	return nil
}

// has reports whether t or *t has any of the named methods.
func (s *system) has(t types.Type, names ...string) bool {
	return s.method(t, names...) != nil || s.method(s.unique(types.NewPointer(t)), names...) != nil
}

// Converts reports whether t has any method for marshaling or unmarshaling.
func (s *system) Converts(t types.Type) bool {
	return s.Kind(t) != reflect.Pointer && (s.has(t, marshalers...) || s.has(t, unmarshalers...))
}

// is reports whether t has one of the given names, with the path of its package.
func is(t types.Type, names ...string) bool {
	named, ok := t.(*types.Named)
	return ok && named.Obj().Pkg() != nil && slices.Contains(names, named.Obj().Pkg().Path()+"."+named.Obj().Name())
}

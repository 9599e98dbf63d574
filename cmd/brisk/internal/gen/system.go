package gen

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/briskgo/brisk/gensupport"
	"github.com/briskgo/brisk/internal/layout"
)

// A system describes the types of source code to the field resolver. That
// compares types with ==, so the system hands out one value for identical types.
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

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Uintptr: reflect.Uintptr, types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

func (*system) Kind(t types.Type) reflect.Kind {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return basicKinds[t.Kind()]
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
	case *types.Interface:
		return reflect.Interface
	case *types.Chan:
		return reflect.Chan
	}
	return reflect.Func
}

func (*system) Named(t types.Type) bool {
	_, ok := t.(*types.Named)
	return ok
}

// Elem also serves slices, arrays and maps.
func (s *system) Elem(t types.Type) types.Type {
	return s.unique(t.Underlying().(interface{ Elem() types.Type }).Elem())
}

func (s *system) Fields(t types.Type) []layout.Declared[types.Type] {
	st := t.Underlying().(*types.Struct)
	fields := make([]layout.Declared[types.Type], st.NumFields())
	for i := range fields {
		f := st.Field(i)
		fields[i] = layout.Declared[types.Type]{
			Name: f.Name(), Type: s.unique(f.Type()), Tag: reflect.StructTag(st.Tag(i)), Exported: f.Exported(), Embedded: f.Embedded(),
		}
	}
	return fields
}

// Methods count by their names alone. One with another signature costs some
// speed at worst, since the engine checks all that generated code supposes.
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

func (s *system) Converts(t types.Type) bool {
	return s.Kind(t) != reflect.Pointer && (s.has(t, marshalers...) || s.has(t, unmarshalers...))
}

func (s *system) HasIsZero(t types.Type) bool { return s.has(t, "IsZero") }

func (s *system) Collects(t types.Type) bool {
	if m, ok := t.Underlying().(*types.Map); ok {
		return s.Kind(m.Key()) == reflect.String && !s.Converts(s.unique(m.Key()))
	}
	return is(t, "encoding/json.RawMessage", "encoding/json/jsontext.Value")
}

// is reports whether t has one of the given names, with the path of its package.
func is(t types.Type, names ...string) bool {
	named, ok := t.(*types.Named)
	return ok && named.Obj().Pkg() != nil && slices.Contains(names, named.Obj().Pkg().Path()+"."+named.Obj().Name())
}

// resolve returns the fields of the struct t, and whether generated code can serve it.
// It cannot if the Go versions disagree about them.
func (s *system) resolve(t types.Type) (fields []layout.Field[types.Type], ok bool) {
	older, newer := layout.Resolve[types.Type](s, t, false, nil), layout.Resolve[types.Type](s, t, true, nil)
	ok = older.Refusal+newer.Refusal == "" && len(newer.Fields) > 0 &&
		!slices.ContainsFunc(newer.Fields, func(f layout.Field[types.Type]) bool { return f.Required }) &&
		slices.EqualFunc(older.Fields, newer.Fields, func(a, b layout.Field[types.Type]) bool {
			return a.Name == b.Name && slices.Equal(a.Index, b.Index)
		})
	return newer.Fields, ok
}

// member returns what generated code may suppose about a field of the struct t.
func (s *system) member(t types.Type, f layout.Field[types.Type]) member {
	m, kind := member{Name: f.Name}, s.Kind(f.Type)
	for _, i := range f.Index[:len(f.Index)-1] {
		if t = t.Underlying().(*types.Struct).Field(i).Type(); s.Kind(t) == reflect.Pointer {
			return m
		}
	}
	simple := layout.Scalar(kind) || kind == reflect.Slice || kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Interface
	asksMethod := f.OmitZero && s.HasIsZero(f.Type)
	m.Omittable = simple && (f.OmitEmpty || f.OmitZero && !asksMethod)
	if f.Quoted || !f.Exported || f.Format != "" || asksMethod || f.OmitEmpty && f.OmitZero ||
		s.Converts(f.Type) || is(f.Type, "encoding/json.Number", "time.Duration") {
		return m
	}
	switch kind {
	case reflect.String:
		m.Shape = gensupport.String
	case reflect.Int, reflect.Int64:
		m.Shape = gensupport.Int
	case reflect.Bool:
		m.Shape = gensupport.Bool
	case reflect.Slice:
		m.Shape = gensupport.Slice
	case reflect.Pointer, reflect.Map, reflect.Interface:
		m.Shape = gensupport.Nilable
	}
	return m
}

package harness

import (
	"cmp"
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A Shape is what the decoded documents show about the fields of their type.
type Shape struct {
	Fields []Field // by name
}

// A Field is a place in the type that has its own methods, or is a map or an
// interface.
type Field struct {
	Name   string // such as "Order.Price"; empty for the document itself
	Type   string
	Values int // how often it was seen, not counting nil

	Methods bool     // it decodes or encodes itself
	Keys    []string // of a map: those seen, up to MaxKeys+1
	Entries int      // of a map: in all its values together
	Held    []string // of an interface: the types seen in it
}

// MaxKeys is the most distinct keys that a map can have and still pass for a struct.
const MaxKeys = 64

// maxDepth stops the walk in values that an UnmarshalJSON method has made cyclic.
const maxDepth = 100

type inspector struct {
	fields map[[2]string]*Field
	seen   map[pointer]bool
}

type pointer struct {
	typ     reflect.Type
	address uintptr
}

func inspect(values []any) (s Shape) {
	in := inspector{map[[2]string]*Field{}, map[pointer]bool{}}
	for _, v := range values {
		in.walk(reflect.ValueOf(v).Elem(), "", 0)
	}
	for _, key := range slices.SortedFunc(maps.Keys(in.fields), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		s.Fields = append(s.Fields, *in.fields[key])
	}
	return s
}

func (in inspector) field(name string, t reflect.Type) *Field {
	key := [2]string{name, strings.ReplaceAll(t.String(), "interface {}", "any")}
	if in.fields[key] == nil {
		in.fields[key] = &Field{Name: name, Type: key[1]}
	}
	in.fields[key].Values++
	return in.fields[key]
}

func (in inspector) walk(v reflect.Value, name string, depth int) {
	if depth++; depth > maxDepth || !v.IsValid() {
		return
	}
	if hasMethods(v.Type()) {
		in.field(name, v.Type()).Methods = true
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if p := (pointer{v.Type(), v.Pointer()}); !in.seen[p] {
			in.seen[p] = true
			in.walk(v.Elem(), name, depth)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && !isScalar(v.Type().Elem()); i++ {
			in.walk(v.Index(i), name, depth)
		}
	case reflect.Struct:
		for f, value := range v.Fields() {
			if (f.IsExported() || f.Anonymous) && f.Tag.Get("json") != "-" {
				in.walk(value, cmp.Or(v.Type().Name(), name)+"."+f.Name, depth)
			}
		}
	case reflect.Interface:
		if !v.IsNil() {
			f := in.field(name, v.Type())
			f.Held = addOnce(f.Held, strings.ReplaceAll(v.Elem().Type().String(), "interface {}", "any"))
		}
	case reflect.Map:
		if v.Len() > 0 && v.Type().Key().Kind() == reflect.String {
			in.field(name, v.Type()).addKeys(v)
		}
		// What a map[string]any holds is part of the advice on the map.
		for iter := v.MapRange(); v.Type().Elem().Kind() != reflect.Interface && iter.Next(); {
			in.walk(iter.Value(), name, depth)
		}
	}
}

func (f *Field) addKeys(m reflect.Value) {
	f.Entries += m.Len()
	for iter := m.MapRange(); len(f.Keys) <= MaxKeys && iter.Next(); {
		f.Keys = addOnce(f.Keys, iter.Key().String())
	}
}

func addOnce(sorted []string, s string) []string {
	if i, found := slices.BinarySearch(sorted, s); !found {
		return slices.Insert(sorted, i, s)
	}
	return sorted
}

var methodSets = []reflect.Type{
	reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.Unmarshaler](),
	reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler](),
}

func hasMethods(t reflect.Type) bool {
	return slices.ContainsFunc(methodSets, reflect.PointerTo(t).Implements)
}

func isScalar(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 && !hasMethods(t) }

package layout

import (
	"reflect"
	"slices"
	"strings"
)

// A Union says which concrete types an interface type stands for. Each is an
// object, in which the member named Key, its tag, tells the type.
type Union struct {
	Key   string
	Cases []UnionCase // in the order of their tags
	// Fallback, unless nil, takes objects whose tag is missing or unknown. It is written with no tag added.
	Fallback reflect.Type
}

// A UnionCase is one type of a Union: a struct, a map or a type with methods, or a pointer to one.
type UnionCase struct {
	Tag  string
	Type reflect.Type
}

// A UnionTag is the member that tells the type of a value in a Union.
type UnionTag struct {
	Key, Value string
	Written    bool // false for the fallback, which gets no tag added
}

// TagFor returns the tag for t, and reports whether t is of the union. A type that is
// listed also stands for a pointer to it, and the other way round, unless that is listed itself.
func (u *Union) TagFor(t reflect.Type) (tag UnionTag, ok bool) {
	other := reflect.PointerTo(t)
	if t.Kind() == reflect.Pointer {
		other = t.Elem()
	}
	for _, candidate := range []reflect.Type{t, other} {
		for _, c := range u.Cases {
			if c.Type == candidate {
				return UnionTag{Key: u.Key, Value: c.Tag, Written: true}, true
			}
		}
		if candidate == u.Fallback {
			return UnionTag{Key: u.Key}, true
		}
	}
	return UnionTag{}, false
}

// TagFor returns the tag for a value of type t that has lost its union's interface type,
// as the argument of Marshal has. That is the zero tag unless t is a named type, or a
// pointer to one, and all the unions that list it agree.
func (c *Config) TagFor(t reflect.Type) (tag UnionTag) {
	named := t.PkgPath() != "" || t.Kind() == reflect.Pointer && t.Elem().PkgPath() != ""
	if !named {
		return UnionTag{}
	}
	for _, union := range c.Unions {
		found, _ := union.TagFor(t)
		if found.Key == "" {
			continue
		}
		if tag.Key != "" && tag != found {
			return UnionTag{}
		}
		tag = found
	}
	return tag
}

// NameTagField makes a string field such as Type the one for a union's key "type", as
// encoding/json would match them. It leaves alone a name that a json tag has given.
func (s *Struct) NameTagField(key string) {
	if slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Name == key }) {
		return
	}
	for n := range s.Fields {
		f := &s.Fields[n]
		if !f.Tagged && f.Type.Kind() == reflect.String && strings.EqualFold(f.Name, key) {
			f.Name = key
			return
		}
	}
}

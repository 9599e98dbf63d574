package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A receiver is a type that gets MarshalJSON and UnmarshalJSON.
type receiver struct {
	name      string
	byPointer bool // MarshalJSON too
}

// chooseMethods gives methods to the roots that can have them, or refuses them
// all if a struct that embeds one would then come out differently.
func (u *unit) chooseMethods(roots []*types.TypeName) error {
	chosen := map[types.Type]bool{}
	for _, obj := range roots {
		t, asked := obj.Type(), u.markOf(obj) == wanted
		if reason := u.unfitForMethods(obj, asked); reason != "" {
			if asked {
				u.notes = append(u.notes, fmt.Sprintf("%s.%s gets no methods: %s", u.Name, obj.Name(), reason))
			}
			continue
		}
		chosen[t] = true
		p := u.part(conditionAt(u.Package, obj.Pos()))
		p.methods = append(p.methods, receiver{obj.Name(), u.needsAddress(t)})
	}

	var errs []error
	structs := u.structs()
	for _, pos := range slices.Sorted(maps.Keys(structs)) {
		if inner := u.spoiler(structs[pos], chosen); inner != nil {
			outer := "the struct"
			if named, ok := structs[pos].(*types.Named); ok {
				outer = named.Obj().Name()
			}
			errs = append(errs, fmt.Errorf("--methods refuses %s: %s at %s embeds it, and the promoted methods would change its JSON; "+
				"leave %[1]s out with //brisk:skip or --type", u.short(inner), outer, u.Fset.Position(pos)))
		}
	}
	return errors.Join(errs...)
}

// unfitForMethods says why a type cannot have methods, or returns "". Only a
// struct gets them without being asked for.
func (u *unit) unfitForMethods(obj *types.TypeName, asked bool) string {
	t := obj.Type()
	named, _ := t.(*types.Named)
	switch kind := u.sys.Kind(t); {
	case named == nil || obj.IsAlias():
		return "it is an alias"
	case named.TypeParams().Len() > 0:
		return "it is generic"
	case kind != reflect.Struct && (!asked || kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map):
		return "it is not a struct, slice, array or map"
	case u.sys.Converts(t) || slices.ContainsFunc(u.embedded(t), u.sys.Converts):
		return "it has such methods already, or embeds a type that has"
	}
	for _, name := range []string{"MarshalJSON", "UnmarshalJSON"} {
		if found, _, _ := types.LookupFieldOrMethod(t, true, u.Types, name); found != nil {
			return "it has a field named " + name
		}
	}
	return ""
}

// embedded returns the types that t embeds, at any depth.
func (u *unit) embedded(t types.Type) []types.Type {
	found := []types.Type{t}
	for i := 0; i < len(found); i++ {
		if u.sys.Kind(found[i]) != reflect.Struct {
			continue
		}
		for _, f := range u.sys.Fields(found[i]) {
			inner := u.target(f.Type)
			if f.Embedded && !slices.Contains(found, inner) && len(found) < maxNesting {
				found = append(found, inner)
			}
		}
	}
	return found[1:]
}

func (u *unit) target(t types.Type) types.Type {
	if _, ok := t.(*types.Pointer); ok {
		return u.sys.Elem(t)
	}
	return t
}

// needsAddress reports whether t holds a value that only has a marshaling method
// where t is addressable. A receiver by value would make it so everywhere.
func (u *unit) needsAddress(t types.Type) bool {
	for _, name := range marshalers {
		if u.sys.method(t, name) == nil && u.sys.has(t, name) {
			return true
		}
	}
	switch u.sys.Kind(t) {
	case reflect.Array:
		return u.needsAddress(u.sys.Elem(t))
	case reflect.Struct:
		return slices.ContainsFunc(u.sys.Fields(t), func(f field) bool {
			return (f.Exported || f.Embedded) && u.needsAddress(f.Type)
		})
	}
	return false
}

// structs returns the package's struct types, with those within functions and those without a name.
func (u *unit) structs() map[token.Pos]types.Type {
	found, declared := map[token.Pos]types.Type{}, map[ast.Node]bool{}
	for _, file := range u.Syntax {
		for node := range ast.Preorder(file) {
			var t types.Type
			switch node := node.(type) {
			case *ast.TypeSpec:
				t, declared[node.Type] = u.TypesInfo.TypeOf(node.Name), true
			case *ast.StructType:
				t = u.TypesInfo.TypeOf(node)
			}
			if t != nil && !declared[node] && u.sys.Kind(t) == reflect.Struct {
				found[node.Pos()] = types.Unalias(t)
			}
		}
	}
	return found
}

// spoiler returns a chosen type whose methods would change the JSON of the struct t, or nil.
func (u *unit) spoiler(t types.Type, chosen map[types.Type]bool) types.Type {
	for _, f := range u.sys.Fields(t) {
		// Go 1.27 drops an unexported embedded field that a tag names, once it has methods.
		name, _, _ := strings.Cut(f.Tag, ",")
		inner := u.target(f.Type)
		if f.Embedded && !f.Exported && name != "" && name != "-" && chosen[inner] {
			return inner
		}
	}
	if chosen[t] || declares(t, "MarshalJSON") && declares(t, "UnmarshalJSON") {
		return nil
	}
	for _, inner := range u.embedded(t) {
		if chosen[inner] {
			return inner
		}
	}
	return nil
}

func declares(t types.Type, method string) bool {
	named, ok := t.(*types.Named)
	return ok && slices.ContainsFunc(slices.Collect(named.Methods()), func(f *types.Func) bool { return f.Name() == method })
}

// methods writes the methods of r.
func (w *writer) methods(r receiver) {
	w.line("\n// MarshalJSON implements json.Marshaler.")
	if r.byPointer {
		w.line("func (v *%s) MarshalJSON() ([]byte, error) { return $.Marshal(v, %s) }", r.name, w.list)
	} else {
		w.line("func (v %s) MarshalJSON() ([]byte, error) { return $.Marshal(&v, %s) }", r.name, w.list)
	}
	w.line("\n// UnmarshalJSON implements json.Unmarshaler.")
	w.line("func (v *%s) UnmarshalJSON(data []byte) error { return $.Unmarshal(data, v, %s) }", r.name, w.list)
}

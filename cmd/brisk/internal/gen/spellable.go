package gen

import (
	"go/types"
	"strings"
)

// spellable reports whether the part for c can write out the name of t.
func (u *unit) spellable(t types.Type, c condition) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid && t.Kind() != types.UnsafePointer && u.Types.Scope().Lookup(t.Name()) == nil
	case *types.Map:
		return u.spellable(t.Key(), c) && u.spellable(t.Elem(), c)
	case interface{ Elem() types.Type }:
		return u.spellable(t.Elem(), c)
	case *types.Interface:
		return t.Empty() && t.NumEmbeddeds() == 0
	case *types.Struct:
		for f := range t.Fields() {
			if !f.Exported() && f.Pkg() != u.Types || !u.spellable(f.Type(), c) {
				return false
			}
		}
		return true
	case namedOrAlias:
		for arg := range t.TypeArgs().Types() {
			if !u.spellable(arg, c) {
				return false
			}
		}
		return u.nameable(t.Obj(), c)
	}
	return false
}

type namedOrAlias interface {
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
}

func (u *unit) nameable(obj *types.TypeName, c condition) bool {
	switch pkg := obj.Pkg(); {
	case pkg == nil:
		return u.Types.Scope().Lookup(obj.Name()) == nil
	case obj.Parent() != pkg.Scope() || strings.HasPrefix(obj.Name(), "_Ctype_"):
		return false
	case pkg != u.Types && (!obj.Exported() || !mayImport(u.PkgPath, pkg.Path())):
		return false
	}
	return u.available(obj, c)
}

// available reports whether all builds that meet c have obj.
func (u *unit) available(obj types.Object, c condition) bool {
	pkg := u.known[obj.Pkg().Path()]
	if pkg == nil {
		return false
	}
	at := conditionAt(pkg, obj.Pos())
	return at == condition{} || pkg == u.Package && at == c
}

// mayImport applies the go command's rule for internal packages.
func mayImport(from, path string) bool {
	at := strings.LastIndex("/"+path+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(from+"/", path[:at])
}

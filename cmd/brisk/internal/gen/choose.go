package gen

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A unit is the work on one package.
type unit struct {
	*source
	job   *Job
	sys   system
	marks map[types.Object]mark
	read  map[*packages.Package]bool // whose marks are known
	seen  map[types.Type]bool
	parts map[condition]*part
	notes []string
}

// A part is the content of one generated file.
type part struct {
	condition
	structs []types.Type // that get an allocator
	methods []receiver
}

// A mark is what the comments on a type's declaration ask for.
type mark uint8

const (
	unmarked mark = iota
	wanted
	skipped
)

var markComments = map[string]mark{"easyjson:json": wanted, "easyjson:skip": skipped, "brisk:skip": skipped}

func (u *unit) markOf(obj types.Object) mark {
	if obj.Pkg() == nil {
		return unmarked
	}
	if pkg := u.known[obj.Pkg().Path()]; pkg != nil && !u.read[pkg] {
		u.read[pkg] = true
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE {
					for _, spec := range decl.Specs {
						spec := spec.(*ast.TypeSpec)
						u.marks[pkg.TypesInfo.Defs[spec.Name]] = cmp.Or(markIn(spec.Doc), markIn(decl.Doc))
					}
				}
			}
		}
	}
	return u.marks[obj]
}

func markIn(doc *ast.CommentGroup) (m mark) {
	if doc != nil {
		for _, c := range doc.List {
			for line := range strings.Lines(c.Text) {
				if words := strings.Fields(strings.Trim(line, "/* \t\r\n")); len(words) > 0 {
					m = max(m, markComments[words[0]])
				}
			}
		}
	}
	return m
}

// roots returns the package's types that were asked for.
func (u *unit) roots() []*types.TypeName {
	var all, marked, named []*types.TypeName
	for _, name := range u.Types.Scope().Names() {
		obj, ok := u.Types.Scope().Lookup(name).(*types.TypeName)
		if !ok || strings.HasPrefix(name, "_Ctype_") {
			continue
		}
		if slices.Contains(u.job.Types, name) {
			named = append(named, obj)
			u.markOf(obj)
			u.marks[obj] = wanted
		}
		if m := u.markOf(obj); m == wanted {
			all, marked = append(all, obj), append(marked, obj)
		} else if m != skipped {
			all = append(all, obj)
		}
	}
	switch {
	case len(u.job.Types) > 0:
		return named
	case len(marked) > 0 && !u.job.All:
		return marked
	}
	return all
}

// choose finds the structs among the roots and all that they hold.
func (u *unit) choose(roots []*types.TypeName) error {
	starts := map[condition][]types.Type{}
	for _, obj := range roots {
		c := conditionAt(u.Package, obj.Pos())
		starts[c] = append(starts[c], obj.Type())
	}
	// A generic type has code for each instance that the package spells out.
	for ident, instance := range u.TypesInfo.Instances {
		obj, ok := u.TypesInfo.Uses[ident].(*types.TypeName)
		if ok && (slices.Contains(roots, obj) || obj.Pkg() != u.Types && len(u.job.Types) == 0) {
			c := conditionAt(u.Package, ident.Pos())
			starts[c] = append(starts[c], instance.Type)
		}
	}
	for _, c := range slices.SortedFunc(maps.Keys(starts), func(a, b condition) int { return strings.Compare(a.file, b.file) }) {
		slices.SortFunc(starts[c], func(a, b types.Type) int { return strings.Compare(a.String(), b.String()) })
		for _, t := range starts[c] {
			if err := u.visit(u.sys.unique(t), c, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxNesting ends the descent into generic types that grow without end, which do not compile.
const maxNesting = 1000

// visit adds t and what it holds to the part for c.
func (u *unit) visit(t types.Type, c condition, depth int) error {
	named, _ := t.(*types.Named)
	if u.seen[t] || depth > maxNesting || named != nil && !u.covers(named, c) {
		return nil
	}
	switch u.sys.Kind(t) {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		u.seen[t] = named != nil // only those can hold themselves
		return u.visit(u.sys.Elem(t), c, depth+1)
	case reflect.Struct:
		u.seen[t] = true
	default:
		return nil
	}

	if u.sys.has(t, marshalers...) && u.sys.has(t, unmarshalers...) {
		u.noteEasyJSON(t)
		if !is(t, jsonPath+".Optional") {
			return nil
		}
		return u.visit(u.sys.Fields(t)[0].Type, c, depth+1)
	}
	if u.spellable(t, c) && len(u.sys.Fields(t)) > 0 {
		u.part(c).structs = append(u.part(c).structs, t)
	}
	return u.visitFields(t, c, depth)
}

func (u *unit) visitFields(t types.Type, c condition, depth int) error {
	for _, f := range u.sys.Fields(t) {
		if !f.reachable() {
			continue
		}
		if u.isInvalid(f.Type) {
			return u.invalid(t, f.Name)
		}
		if err := u.visit(f.Type, c, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// covers reports whether a named type, and what it holds, belongs in the part for c.
// The standard library's are left out, so that output does not depend on the Go version.
func (u *unit) covers(t *types.Named, c condition) bool {
	obj := t.Obj()
	if obj.Pkg() == nil || t.TypeParams().Len() > t.TypeArgs().Len() || u.markOf(obj) == skipped {
		return false
	}
	pkg := u.known[obj.Pkg().Path()]
	return pkg != nil && pkg.Module != nil && u.available(obj, c)
}

func (u *unit) part(c condition) *part {
	if u.parts[c] == nil {
		u.parts[c] = &part{condition: c}
	}
	return u.parts[c]
}

// isInvalid reports whether t is, or is a pointer to or a collection of, a type that did not check.
func (u *unit) isInvalid(t types.Type) bool {
	if holder, ok := types.Unalias(t).(interface{ Elem() types.Type }); ok {
		return u.isInvalid(holder.Elem())
	}
	return t.Underlying() == types.Typ[types.Invalid]
}

func (u *unit) invalid(t types.Type, member string) error {
	err := fmt.Errorf("the type of %q in %s is not known", member, u.short(t))
	for _, cause := range u.Errors {
		return fmt.Errorf("%w: %w", err, cause)
	}
	return err
}

func (u *unit) noteEasyJSON(t types.Type) {
	if m := u.sys.method(t, "MarshalJSON"); m != nil && m.Pkg() == u.Types {
		if path := u.Fset.Position(m.Pos()).Filename; strings.HasSuffix(path, "_easyjson.go") {
			note := "the types with methods in " + path + " keep using them: delete that file and run brisk gen again"
			if !slices.Contains(u.notes, note) {
				u.notes = append(u.notes, note)
			}
		}
	}
}

// short names a type in a message.
func (u *unit) short(t types.Type) string { return types.TypeString(t, types.RelativeTo(u.Types)) }

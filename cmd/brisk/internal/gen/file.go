package gen

import (
	"bytes"
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/briskgo/brisk/gensupport"
)

const jsonPath = "github.com/briskgo/brisk/json"

// supportPath comes from an import, so that a module which vendors the command has that package too.
var supportPath = reflect.TypeFor[gensupport.Type]().PkgPath()

// A writer makes one generated file.
type writer struct {
	*unit
	body    bytes.Buffer
	imports map[string]string // names by path
	taken   map[string]bool   // names that the file declares
	suffix  string            // keeps its functions apart from those of the package's other files
	support string            // the name that it gives package gensupport
	list    string            // the name of its function that lists the types
}

// line writes a line, in whose format $ stands for the support package.
func (w *writer) line(format string, args ...any) {
	fmt.Fprintf(&w.body, strings.ReplaceAll(format, "$", w.support)+"\n", args...)
}

// declare returns a name like the given one that is free in the package.
func (w *writer) declare(name string) string {
	free := name
	for n := 2; w.taken[free] || w.Types.Scope().Lookup(free) != nil; n++ {
		free = name + strconv.Itoa(n)
	}
	w.taken[free] = true
	return free
}

// use imports a package. The prefix keeps its name apart from those that files
// for other builds, or for tests, declare.
func (w *writer) use(path, name string) string {
	if w.imports[path] == "" {
		w.imports[path] = w.declare("brisk" + identifier(name))
	}
	return w.imports[path]
}

func (w *writer) spell(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == w.Types {
			return ""
		}
		return w.use(pkg.Path(), pkg.Name())
	})
}

// identifier joins the words of text in camel case.
func identifier(text string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		name.WriteString(string(letters))
	}
	return name.String()
}

// render returns the text of a part's file.
func (u *unit) render(p *part) ([]byte, error) {
	w := &writer{unit: u, imports: map[string]string{}, taken: map[string]bool{}}
	if p.file != "" {
		w.suffix = "_" + identifier(strings.TrimSuffix(p.file, ".go"))
	}
	w.support = w.use(supportPath, "gen")
	w.register(p)
	for _, r := range p.methods {
		w.methods(r)
	}

	var file bytes.Buffer
	fmt.Fprintf(&file, "%s\n\n", header)
	if p.expr != "" {
		fmt.Fprintf(&file, "//go:build %s\n\n", p.expr)
	}
	fmt.Fprintf(&file, "package %s\n\nimport (\n", u.Name)
	for _, path := range slices.Sorted(maps.Keys(w.imports)) {
		fmt.Fprintf(&file, "%s %q\n", w.imports[path], path)
	}
	fmt.Fprintf(&file, ")\n\n%s", &w.body)
	text, err := format.Source(file.Bytes())
	if err != nil {
		return nil, fmt.Errorf("formatting %s of %s: %w", p.output(), u.PkgPath, err)
	}
	return text, nil
}

// register writes the list of types.
func (w *writer) register(p *part) {
	w.list = w.declare("briskTypes" + w.suffix)
	w.line("func init() { $.Register(%s) }\n", w.list)
	w.line("func %s() []$.Type {", w.list)
	w.line("return []$.Type{")
	for _, t := range p.structs {
		w.line(`$.Allocator[%s]( // undefined? Run "brisk gen".`, w.spell(t))
		w.line("func() $.Pointer { return $.Pointer(&%s{}) }),", w.spell(t))
	}
	for _, r := range p.methods {
		w.line("$.Methods[%s](),", r.name)
	}
	w.line("}")
	w.line("}")
}

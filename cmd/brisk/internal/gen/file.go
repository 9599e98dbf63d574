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
	tried   map[string]int    // how many numbered forms of a name are taken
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
	for w.taken[free] || w.Types.Scope().Lookup(free) != nil {
		w.tried[name]++
		free = name + strconv.Itoa(1+w.tried[name])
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

// title returns the part of a function's name that tells its type.
func (w *writer) title(t types.Type) string {
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == w.Types {
			return ""
		}
		return pkg.Name()
	})
	text, _, _ = strings.Cut(text, "{")
	return identifier(text)
}

// render returns the text of a part's file.
func (u *unit) render(p *part) ([]byte, error) {
	w := &writer{unit: u, imports: map[string]string{}, taken: map[string]bool{}, tried: map[string]int{}}
	if p.file != "" {
		w.suffix = "_" + identifier(strings.TrimSuffix(p.file, ".go"))
	}
	w.support = w.use(supportPath, "gen")
	names := w.register(p)
	for _, r := range p.methods {
		w.methods(r)
	}
	for i, s := range p.structs {
		w.decoder(names[i][0], s.members)
		w.encoder(names[i][1], s.members)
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

// register writes the list of types, and returns the names of each struct's decoder and encoder.
func (w *writer) register(p *part) (names [][2]string) {
	w.list = w.declare("briskTypes" + w.suffix)
	w.line("const _ = $.RunBriskGenAgainForFormat1\n")
	w.line("func init() { $.Register(%s) }\n", w.list)
	w.line("// Code for a struct whose fields have changed is passed over. If a type named")
	w.line(`// here is gone, this does not compile: run "brisk gen" again.`)
	w.line("func %s() []$.Type {", w.list)
	w.line("return []$.Type{")
	for _, s := range p.structs {
		title := w.title(s.typ) + w.suffix
		dec, enc := w.declare("briskDecode"+title), w.declare("briskEncode"+title)
		names = append(names, [2]string{dec, enc})
		w.line(`$.Struct[%s]( // undefined? Run "brisk gen".`, w.spell(s.typ))
		w.line("func() $.Pointer { return $.Pointer(&%s{}) },", w.spell(s.typ))
		w.line("%s, %s, []$.Member{", dec, enc)
		for _, m := range s.members {
			omittable := ""
			if m.Omittable {
				omittable = ", Omittable: true"
			}
			w.line("{Name: %q, Shape: $.%s%s},", m.Name, shapeNames[m.Shape], omittable)
		}
		w.line("}),")
	}
	for _, r := range p.methods {
		w.line("$.Methods[%s](),", r.name)
	}
	w.line("}")
	w.line("}")
	return names
}

package toolexec

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
)

var (
	linkname = regexp.MustCompile(`//go:linkname\s+\S+\s+encoding/json[./]`)
	// privateName matches a string that names a field within the standard Decoder or Encoder.
	privateName = regexp.MustCompile(`^"(r|w|d|dec|buf|opts|scanp?|token(State|Stack)|useNumber|disallowUnknownFields|escapeHTML|indent(Prefix|Value))"$`)
)

// reachesPrivateParts reports whether a package, given as the text of its files, depends
// on how encoding/json is built inside. It does if it links to one of its private names,
// or looks into a Decoder or Encoder with unsafe or reflect: the engine's have other fields.
func reachesPrivateParts(sources [][]byte) bool {
	if slices.ContainsFunc(sources, linkname.Match) {
		return true
	}
	// Checking types is slow, and few packages get that far.
	if !slices.ContainsFunc(sources, mayPry) || !slices.ContainsFunc(sources, namesCoder) {
		return false
	}
	fset := token.NewFileSet()
	var files []*ast.File
	var texts [][]byte
	for _, source := range sources {
		if mayPry(source) || namesCoder(source) {
			file, _ := parser.ParseFile(fset, "", source, parser.SkipObjectResolution) // the compiler reports errors
			files, texts = append(files, file), append(texts, source)
		}
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := types.Config{Importer: outlines{}, Error: func(error) {}}
	_, _ = config.Check("p", fset, files, info) // with most imports missing, there are many errors

	for i, file := range files {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isCoder(info.TypeOf(arg)) }) {
				continue
			}
			if opensValue(call, texts[i]) {
				return true
			}
		}
	}
	return false
}

func mayPry(source []byte) bool {
	return contains(source, "unsafe.Pointer(") || reflectsOnFields(source)
}

func reflectsOnFields(source []byte) bool {
	return contains(source, `"reflect"`) && (contains(source, ".Field") || contains(source, ".Unsafe"))
}

func namesCoder(source []byte) bool {
	return contains(source, `"encoding/json"`) && (contains(source, "Decoder") || contains(source, "Encoder"))
}

func contains(source []byte, text string) bool { return bytes.Contains(source, []byte(text)) }

// opensValue reports whether a call, in a file with the given source, leads to the private
// fields of an argument.
func opensValue(call *ast.CallExpr, source []byte) bool {
	switch types.ExprString(call.Fun) {
	case "unsafe.Pointer":
		return true
	case "reflect.ValueOf", "reflect.TypeOf":
		return reflectsOnFields(source)
	}
	// It may be a helper, as in setField(dec, "useNumber", true).
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		literal, ok := arg.(*ast.BasicLit)
		return ok && privateName.MatchString(literal.Value)
	})
}

// isCoder reports whether t is encoding/json's Decoder or Encoder, or a pointer to one.
func isCoder(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "encoding/json"
}

// outlines imports just enough of encoding/json to follow its two types through a package.
type outlines struct{}

const jsonOutline = `package json
type Decoder struct{}
type Encoder struct{}
func NewDecoder(any) *Decoder { return nil }
func NewEncoder(any) *Encoder { return nil }`

func (outlines) Import(path string) (*types.Package, error) {
	switch path {
	case "unsafe":
		return types.Unsafe, nil
	case "encoding/json":
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "", jsonOutline, 0)
		if err != nil {
			return nil, err
		}
		return new(types.Config).Check(path, fset, []*ast.File{file}, nil)
	}
	return nil, errors.ErrUnsupported
}

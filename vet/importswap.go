package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// ImportSwap replaces imports of encoding/json with brisk's json. It is not
// among [Analyzers], since it adds a dependency.
var ImportSwap = define(&analysis.Analyzer{
	Name: "importswap",
	Doc: `replace imports of encoding/json with brisk's json (on request only)

All types are shared between the two packages except Encoder and Decoder. A
file that exchanges one of those with other code is reported and left as it is.`,
}, allFiles, checkImportSwap)

// dropIn lists the names of encoding/json that brisk's json declares too.
var dropIn = strings.Fields(`Compact Decoder Delim Encoder HTMLEscape Indent InvalidUTF8Error
	InvalidUnmarshalError Marshal MarshalIndent Marshaler MarshalerError NewDecoder NewEncoder
	Number RawMessage SyntaxError Token Unmarshal UnmarshalFieldError UnmarshalTypeError
	Unmarshaler UnsupportedTypeError UnsupportedValueError Valid`)

func checkImportSwap(c *checker) {
	if c.isSelf(jsonPath) || strings.HasPrefix(c.pass.Pkg.Path(), modulePath+"/internal/") {
		return // brisk is built on encoding/json
	}
	for file := range c.root.Children() {
		// A file that imports both packages does so on purpose.
		spec, _ := findImport(file, "encoding/json")
		if brisk, _ := findImport(file, jsonPath); spec == nil || brisk != nil || spec.Name != nil && isBlank(spec.Name) {
			continue
		}
		if obstacle := c.swapObstacle(file); obstacle != "" {
			c.reportf(spec.Path, "encoding/json is left in place, because %s; import %s by hand", obstacle, jsonPath)
			continue
		}
		c.report(spec.Path, "encoding/json has a faster drop-in replacement; import "+jsonPath, c.swapEdits(file))
	}
}

func findImport(file inspector.Cursor, path string) (*ast.ImportSpec, *ast.GenDecl) {
	for cur, spec := range nodes[*ast.ImportSpec](file) {
		if importPath(spec) == path {
			return spec, cur.Parent().Node().(*ast.GenDecl)
		}
	}
	return nil, nil
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// swapEdits changes the import, and where no comment is in the way moves it
// out of the standard library's group, as goimports would.
func (c *checker) swapEdits(file inspector.Cursor) []analysis.TextEdit {
	spec, decl := findImport(file, "encoding/json")
	last := decl.Specs[len(decl.Specs)-1].(*ast.ImportSpec)
	lines, text := c.pass.Fset.File(spec.Pos()), strconv.Quote(jsonPath)
	line := lines.PositionFor(spec.Pos(), false).Line
	crowded := slices.ContainsFunc(decl.Specs, func(s ast.Spec) bool { return s != spec && c.line(s.Pos()) == c.line(spec.Pos()) })
	if len(decl.Specs) == 1 || crowded || spec.Doc != nil || spec.Comment != nil || spec.Name != nil ||
		c.line(decl.Lparen) == c.line(spec.Pos()) || c.line(decl.Rparen) == c.line(last.End()) {
		return []analysis.TextEdit{replace(spec.Path, text)}
	}
	text = "\t" + text + "\n"
	if isStandard(importPath(last)) {
		text = "\n" + text
	}
	return []analysis.TextEdit{{Pos: lines.LineStart(line), End: lines.LineStart(line + 1)}, insert(decl.Rparen, text)}
}

// swapObstacle says why the file might not compile, or might behave
// differently, with the other import. It returns "" if nothing is in the way.
func (c *checker) swapObstacle(file inspector.Cursor) string {
	const shared = " shares a json.Encoder or json.Decoder with other files"
	for cur, id := range nodes[*ast.Ident](file) {
		obj := c.info.ObjectOf(id)
		switch {
		case obj == nil || obj.Pkg() == nil:
		case obj.Pkg().Path() == "encoding/json":
			if obj.Parent() == obj.Pkg().Scope() && !slices.Contains(dropIn, obj.Name()) {
				return "brisk has no " + obj.Name()
			}
			if is[*types.TypeName](obj) && mentionsStream(obj.Type()) && isAsserted(cur) {
				return "this file tests for the type json." + obj.Name()
			}
		case c.carriesStream(obj) && c.isShared(obj, file):
			return obj.Name() + shared
		}
	}
	// A literal without keys sets fields that it does not name.
	for _, lit := range nodes[*ast.CompositeLit](c.root) {
		fields, ok := deref(c.typeOf(lit)).Underlying().(*types.Struct)
		if !ok || len(lit.Elts) == 0 || is[*ast.KeyValueExpr](lit.Elts[0]) {
			continue
		}
		for field := range fields.Fields() {
			if within(lit.Pos(), file.Node()) != within(field.Pos(), file.Node()) && c.carriesStream(field) {
				return field.Name() + shared
			}
		}
	}
	return ""
}

// carriesStream reports whether obj, or the type that it defines, has an Encoder or Decoder in its type.
func (c *checker) carriesStream(obj types.Object) bool {
	return mentionsStream(obj.Type()) || is[*types.TypeName](obj) && !is[*types.Struct](obj.Type().Underlying()) && mentionsStream(obj.Type().Underlying())
}

// isAsserted reports whether the name at cur is in a type assertion or a case of a type switch.
func isAsserted(cur inspector.Cursor) bool {
	for outer := range cur.Enclosing() {
		if kind := outer.ParentEdgeKind(); kind == edge.TypeAssertExpr_Type || kind == edge.CaseClause_List {
			return true
		}
	}
	return false
}

// isShared reports whether code outside file can depend on the type of obj.
func (c *checker) isShared(obj types.Object, file inspector.Cursor) bool {
	fn, ok := obj.(*types.Func)
	isMethod := ok && fn.Signature().Recv() != nil // which an interface elsewhere may need
	return isMethod || obj.Exported() || obj.Pkg() != c.pass.Pkg || !within(obj.Pos(), file.Node()) ||
		slices.ContainsFunc(c.uses(obj), func(use inspector.Cursor) bool { return !file.Contains(use) })
}

// mentionsStream reports whether spelling out t takes encoding/json's Encoder or Decoder.
func mentionsStream(t types.Type) bool {
	name := types.TypeString(types.Unalias(t), nil)
	return strings.Contains(name, "encoding/json.Encoder") || strings.Contains(name, "encoding/json.Decoder")
}

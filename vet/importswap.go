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

// ImportSwap replaces imports of encoding/json and its v2 with brisk's. It is not
// among [Analyzers], since it adds a dependency.
var ImportSwap = define(&analysis.Analyzer{
	Name: "importswap",
	Doc: `replace imports of encoding/json and its v2 with brisk's (on request only)

All types are shared with brisk except encoding/json's Encoder and Decoder. A
file that exchanges one of those with other code is reported and left as it is.`,
}, allFiles, checkImportSwap)

// A swap is a package of the standard library and brisk's drop-in for it.
type swap struct {
	from, to string
	names    []string // those of from that to declares too
}

var swaps = []swap{
	{"encoding/json", jsonPath, strings.Fields(`Compact Decoder Delim Encoder HTMLEscape Indent InvalidUTF8Error
		InvalidUnmarshalError Marshal MarshalIndent Marshaler MarshalerError NewDecoder NewEncoder
		Number RawMessage SyntaxError Token Unmarshal UnmarshalFieldError UnmarshalTypeError
		Unmarshaler UnsupportedTypeError UnsupportedValueError Valid

		CallMethodsWithLegacySemantics DefaultOptionsV1 FormatByteArrayAsArray FormatBytesWithLegacySemantics
		FormatDurationAsNano MatchCaseSensitiveDelimiter MergeWithLegacySemantics OmitEmptyWithLegacySemantics
		Options ParseBytesWithLooseRFC4648 ParseTimeWithLooseRFC3339 ReportErrorsWithLegacySemantics
		StringifyWithLegacySemantics UnmarshalArrayFromAnyLength`)},
	{"encoding/json/v2", jsonV2Path, strings.Fields(`DefaultOptionsV2 Deterministic ErrUnknownName FormatNilMapAsNull
		FormatNilSliceAsNull GetOption JoinMarshalers JoinOptions JoinUnmarshalers Marshal MarshalEncode MarshalFunc
		MarshalToFunc MarshalWrite Marshaler MarshalerTo Marshalers MatchCaseInsensitiveNames OmitZeroStructFields
		Options RejectUnknownMembers SemanticError StringifyNumbers Unmarshal UnmarshalDecode UnmarshalFromFunc
		UnmarshalFunc UnmarshalRead Unmarshaler UnmarshalerFrom Unmarshalers WithMarshalers WithUnmarshalers`)},
}

func checkImportSwap(c *checker) {
	if c.isSelf(jsonPath) || c.isSelf(jsonV2Path) || strings.HasPrefix(c.pass.Pkg.Path(), modulePath+"/internal/") {
		return // brisk is built on encoding/json
	}
	for file := range c.root.Children() {
		for _, s := range swaps {
			c.swapImports(file, s)
		}
	}
}

// swapImports swaps all of the file's imports of one package or none, since their
// types may meet.
func (c *checker) swapImports(file inspector.Cursor, s swap) {
	imports := importsOf(file, s.from)
	if len(imports) == 0 || len(importsOf(file, s.to)) > 0 { // a file that has both does so on purpose
		return
	}
	first := imports[0].Node().(*ast.ImportSpec)
	if obstacle := c.swapObstacle(file, s, imports); obstacle != "" {
		c.reportf(first.Path, "%s is left in place, because %s; import %s by hand", s.from, obstacle, s.to)
		return
	}
	var edits []analysis.TextEdit
	for _, cur := range imports {
		edits = append(edits, c.swapEdits(cur, s.to, len(imports) == 1)...)
	}
	c.report(first.Path, s.from+" has a faster drop-in replacement; import "+s.to, edits)
}

// importsOf returns the file's imports of path, but for blank ones.
func importsOf(file inspector.Cursor, path string) (imports []inspector.Cursor) {
	for cur, spec := range nodes[*ast.ImportSpec](file) {
		if importPath(spec) == path && (spec.Name == nil || !isBlank(spec.Name)) {
			imports = append(imports, cur)
		}
	}
	return imports
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// swapEdits changes an import to path. If it may, and no comment is in the way, it
// moves the import out of the standard library's group, as goimports would.
func (c *checker) swapEdits(cur inspector.Cursor, path string, mayMove bool) []analysis.TextEdit {
	spec := cur.Node().(*ast.ImportSpec)
	decl := cur.Parent().Node().(*ast.GenDecl)
	last := decl.Specs[len(decl.Specs)-1].(*ast.ImportSpec)
	lines := c.pass.Fset.File(spec.Pos())
	text := strconv.Quote(path)
	line := lines.PositionFor(spec.Pos(), false).Line
	crowded := slices.ContainsFunc(decl.Specs, func(s ast.Spec) bool { return s != spec && c.line(s.Pos()) == c.line(spec.Pos()) })
	if !mayMove || len(decl.Specs) == 1 || crowded || spec.Doc != nil || spec.Comment != nil || spec.Name != nil ||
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
func (c *checker) swapObstacle(file inspector.Cursor, s swap, imports []inspector.Cursor) string {
	for _, cur := range imports {
		if name := cur.Node().(*ast.ImportSpec).Name; name != nil && name.Name == "." {
			return "a dot import would bring in brisk's further names"
		}
	}
	for _, id := range nodes[*ast.Ident](file) {
		obj := c.info.Uses[id]
		if obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == s.from && obj.Parent() == obj.Pkg().Scope() &&
			!slices.Contains(s.names, obj.Name()) {
			return "brisk has no " + obj.Name()
		}
	}
	if s.to == jsonV2Path { // whose coders are jsontext's in both packages
		return ""
	}
	return c.streamObstacle(file)
}

// streamObstacle says how the file depends on the identity of encoding/json's
// Encoder or Decoder, or returns "".
func (c *checker) streamObstacle(file inspector.Cursor) string {
	const shared = " shares a json.Encoder or json.Decoder with other files"
	for cur, id := range nodes[*ast.Ident](file) {
		obj := c.info.ObjectOf(id)
		switch {
		case obj == nil || obj.Pkg() == nil:
		case obj.Pkg().Path() == "encoding/json":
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

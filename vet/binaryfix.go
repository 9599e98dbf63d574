package vet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/format"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// appendForm rewrites the call binary.Write(w, order, v) at cur as
//
//	w.Write(order.AppendUint32(w.AvailableBuffer(), uint32(v)))
//
// and returns that text and the edits. It returns no edits unless the new form
// compiles and behaves exactly as the old.
func (c *checker) appendForm(cur inspector.Cursor, call *ast.CallExpr) (string, []analysis.TextEdit) {
	w, order, value := ast.Unparen(call.Args[0]), call.Args[1], call.Args[2]
	if addr, ok := w.(*ast.UnaryExpr); ok && addr.Op == token.AND {
		w = addr.X
	}
	if !c.canAppend(call, w, order, value) {
		return "", nil
	}
	bits, unsigned, edits := c.asUnsigned(value)
	if unsigned == "" {
		return "", nil
	}
	if bits == 8 {
		text := fmt.Sprintf("%s.WriteByte(%s)", c.source(w), unsigned)
		return text, []analysis.TextEdit{replace(call, text)}
	}

	// Write returns a count before its error.
	switch stmt := cur.Parent().Node().(type) {
	case *ast.ExprStmt:
	case *ast.AssignStmt:
		if len(stmt.Lhs) != 1 || stmt.Rhs[0] != call {
			return "", nil
		}
		edits = append(edits, insert(stmt.Pos(), "_, "))
	default:
		return "", nil
	}
	text := fmt.Sprintf("%s.Write(%s.AppendUint%d(%[1]s.AvailableBuffer(), %[4]s))", c.source(w), c.source(order), bits, unsigned)
	return text, append(edits, replace(call, text))
}

// canAppend reports whether the operands of a binary.Write allow the Append form.
func (c *checker) canAppend(call *ast.CallExpr, w, order, value ast.Expr) bool {
	file := c.fileAt(call.Pos())
	if v := c.info.FileVersions[file]; v != "" && version.Compare(v, "go1.21") < 0 {
		return false // before AvailableBuffer
	}
	next, _ := slices.BinarySearchFunc(file.Comments, call.Pos(), func(g *ast.CommentGroup, pos token.Pos) int { return int(g.Pos() - pos) })
	if next < len(file.Comments) && within(file.Comments[next].Pos(), call) {
		return false // the comment would be lost
	}
	writer, endian := typeName(c.typeOf(w)), c.variable(order)
	return (writer == "bytes.Buffer" || writer == "bufio.Writer") &&
		endian != nil && endian.Pkg().Path() == "encoding/binary" &&
		// w is now evaluated twice, and its spare room is taken before value
		// is computed, so neither may do anything that could write to it.
		c.variable(w) != nil && c.isPure(w) && c.isPure(value)
}

// isPure reports whether evaluating e runs none of the user's code.
func (c *checker) isPure(e ast.Expr) bool {
	return !contains(e, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return c.waits(n)
		}
		name := c.callee(call)
		return !c.isConversion(call) && !strings.HasPrefix(name, "math.") &&
			name != "len" && name != "cap" && name != "(*bytes.Buffer).Len"
	})
}

// asUnsigned returns the width of the number value, an expression for its bits
// as an unsigned integer, and any edit that this needs among the imports. The
// expression is "" if there is no exact one.
func (c *checker) asUnsigned(value ast.Expr) (bits int64, text string, edits []analysis.TextEdit) {
	t := types.Unalias(c.typeOf(value))
	basic, ok := t.Underlying().(*types.Basic)
	if !ok {
		return 0, "", nil
	}
	bits, text = 8*c.pass.TypesSizes.Sizeof(t), c.source(value)
	unsigned := fmt.Sprint("uint", bits)
	switch known := c.info.Types[value].Value; {
	case t == basic && basic.Info()&types.IsUnsigned != 0:
		return bits, text, nil
	case basic.Info()&types.IsInteger != 0:
		// A negative constant does not convert.
		if (known == nil && !contains(value, c.shiftsConstant) || known != nil && constant.Sign(known) >= 0) &&
			c.lookup(unsigned, value.Pos()) == types.Universe.Lookup(unsigned) {
			return bits, unsigned + "(" + text + ")", nil
		}
	case t == basic && basic.Info()&types.IsFloat != 0:
		// Not for named types: reflection takes those through float64, which alters some NaNs.
		if edits, ok := c.importMath(value.Pos()); ok {
			return bits, fmt.Sprintf("math.Float%dbits(%s)", bits, text), edits
		}
	}
	return 0, "", nil
}

// shiftsConstant reports whether n is like 'a'<<i, where a conversion around it
// may change the type of the constant, and so the result.
func (c *checker) shiftsConstant(n ast.Node) bool {
	shift, ok := n.(*ast.BinaryExpr)
	return ok && (shift.Op == token.SHL || shift.Op == token.SHR) && c.info.Types[shift.X].Value != nil && c.info.Types[shift].Value == nil
}

// importMath returns the edits that make "math" name that package at pos.
func (c *checker) importMath(pos token.Pos) ([]analysis.TextEdit, bool) {
	if obj := c.lookup("math", pos); obj != nil {
		pkg, ok := obj.(*types.PkgName)
		return nil, ok && pkg.Imported().Path() == "math"
	}
	decl := c.fileAt(pos).Decls[0].(*ast.GenDecl) // an import, since the file calls binary.Write
	if decl.Lparen.IsValid() && len(decl.Specs) > 0 {
		return []analysis.TextEdit{insert(decl.Lparen+1, "\n\t\"math\"")}, c.line(decl.Specs[0].Pos()) > c.line(decl.Lparen)
	}
	return []analysis.TextEdit{insert(decl.End(), "\nimport \"math\"")}, true
}

// lookup returns what name means at pos.
func (c *checker) lookup(name string, pos token.Pos) types.Object {
	_, obj := c.info.Scopes[c.fileAt(pos)].Innermost(pos).LookupParent(name, pos)
	return obj
}

// source prints e in full, where types.ExprString would shorten a literal.
func (c *checker) source(e ast.Expr) string {
	var text strings.Builder
	_ = format.Node(&text, c.pass.Fset, e) // a Builder does not fail, and e has been parsed
	return text.String()
}

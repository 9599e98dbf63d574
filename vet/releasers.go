package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// releases is the fact that a function hands some of its operands to a pool.
type releases struct {
	Operands []int // indices of parameters; -1 is the receiver
}

func (*releases) AFact() {}

func (r *releases) String() string { return fmt.Sprint("releases", r.Operands) }

// releasedBy returns the expressions whose memory call hands to a pool.
func (c *checker) releasedBy(call *ast.CallExpr) []ast.Expr {
	fn := typeutil.StaticCallee(c.info, call)
	if fn == nil {
		return nil
	}
	var fact releases
	switch {
	case fn.Name() == "Put" && fn.FullName() == "(*sync.Pool).Put":
		fact.Operands = []int{0}
	case fn.Name() == "Release" && fn.FullName() == "(*"+bufPath+".Buffer).Release":
		fact.Operands = []int{-1}
	default:
		c.pass.ImportObjectFact(fn.Origin(), &fact)
	}
	recv := c.receiver(call)
	if (recv != nil) != (fn.Signature().Recv() != nil) {
		return nil // a method expression, whose arguments are shifted
	}
	var released []ast.Expr
	for _, i := range fact.Operands {
		if i < 0 {
			released = append(released, recv)
		} else if i < len(call.Args) {
			released = append(released, backing(call.Args[i]))
		}
	}
	return released
}

// backing strips &x, x[i:j] and x.(T) down to x.
func backing(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return backing(e.X)
		}
	case *ast.SliceExpr:
		return backing(e.X)
	case *ast.TypeAssertExpr:
		return backing(e.X)
	}
	return ast.Unparen(e)
}

// findReleasers records which functions of the package wrap a release. It
// repeats until it learns nothing more, since wrappers wrap each other.
func (c *checker) findReleasers() {
	for learned := true; learned; {
		learned = false
		for _, decl := range nodes[*ast.FuncDecl](c.root) {
			fn, ok := c.info.Defs[decl.Name].(*types.Func)
			if !ok || decl.Body == nil || c.pass.ImportObjectFact(fn, new(releases)) {
				continue
			}
			if operands := c.releasedOperands(fn, decl.Body); operands != nil {
				c.pass.ExportObjectFact(fn, &releases{operands})
				learned = true
			}
		}
	}
}

func (c *checker) releasedOperands(fn *types.Func, body *ast.BlockStmt) []int {
	var operands []int
	sig := fn.Signature()
	for _, call := range c.certainCalls(body.List) {
		for _, e := range c.releasedBy(call) {
			v := c.variable(e)
			if v == nil || !isReference(v.Type()) || c.isReplaced(v) {
				continue
			}
			if i := slices.Index(slices.Collect(sig.Params().Variables()), v); i >= 0 || v == sig.Recv() {
				operands = append(operands, i)
			}
		}
	}
	return operands
}

// isReplaced reports whether v is ever assigned anything but a slice of itself.
func (c *checker) isReplaced(v *types.Var) bool {
	return slices.ContainsFunc(c.uses(v), func(use inspector.Cursor) bool {
		assign, ok := use.Parent().Node().(*ast.AssignStmt)
		return ok && isAssigned(use) && (len(assign.Rhs) != 1 || c.variable(backing(assign.Rhs[0])) != v)
	})
}

// certainCalls returns the calls among stmts that run whatever happens, apart
// from the tests for nil and for size with which pools turn buffers away. A
// release under any other condition, such as a reference count, is left out.
func (c *checker) certainCalls(stmts []ast.Stmt) []*ast.CallExpr {
	var calls []*ast.CallExpr
	for _, stmt := range stmts {
		switch stmt := stmt.(type) {
		case *ast.ExprStmt:
			if call, ok := stmt.X.(*ast.CallExpr); ok {
				calls = append(calls, call)
			}
		case *ast.DeferStmt:
			calls = append(calls, stmt.Call)
		case *ast.SelectStmt: // a free list in a channel, with the pool as its overflow
			for _, clause := range stmt.Body.List {
				if clause := clause.(*ast.CommClause); clause.Comm == nil && len(stmt.Body.List) == 2 && contains(stmt, isSend) {
					calls = append(calls, c.certainCalls(clause.Body)...)
				}
			}
		case *ast.IfStmt:
			if c.isAdmissionTest(stmt.Cond) && stmt.Else == nil {
				if !contains(stmt.Body, isReturn) {
					calls = append(calls, c.certainCalls(stmt.Body.List)...)
				}
				continue
			}
		}
		if contains(stmt, isReturn) {
			break
		}
	}
	return calls
}

func isReturn(n ast.Node) bool { return is[*ast.ReturnStmt](n) }

func isSend(n ast.Node) bool { return is[*ast.SendStmt](n) }

func (c *checker) isAdmissionTest(cond ast.Expr) bool {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	switch {
	case !ok:
		return false
	case test.Op == token.LAND || test.Op == token.LOR:
		return c.isAdmissionTest(test.X) && c.isAdmissionTest(test.Y)
	case c.info.Types[test.Y].IsNil():
		return is[*ast.Ident](test.X) && typeName(c.typeOf(test.X)) != "" || isSlice(deref(c.typeOf(test.X)))
	}
	return contains(test, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return false
		}
		name := c.callee(call)
		return name == "cap" || name == "len" || strings.HasSuffix(name, ").Cap") || strings.HasSuffix(name, ").Len")
	})
}

// isReference reports whether a copy of a value of type t shares its memory.
func isReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
		return true
	}
	return false
}

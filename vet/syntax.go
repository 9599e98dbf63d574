package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

func within(pos token.Pos, n ast.Node) bool {
	return n.Pos() <= pos && pos < n.End()
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

// typeOf is the type of e, and the invalid type where e has none.
func (c *checker) typeOf(e ast.Expr) types.Type {
	if t := c.info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// deref returns what t points to, or t itself if it is not a pointer.
func deref(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// typeName names the defined type that t is or points to, as "net/http.Request".
func typeName(t types.Type) string {
	named, ok := types.Unalias(deref(t)).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}

func isSlice(t types.Type) bool {
	return is[*types.Slice](t.Underlying())
}

func hasMethod(t types.Type, name string) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return is[*types.Func](obj)
}

func (c *checker) isConversion(call *ast.CallExpr) bool {
	return c.info.Types[call.Fun].IsType()
}

// constInt returns the value of e if it is a whole constant.
func (c *checker) constInt(e ast.Expr) (int64, bool) {
	value := c.info.Types[e].Value
	if value == nil {
		return 0, false
	}
	return constant.Int64Val(constant.ToInt(value))
}

// variable returns the variable or field that e names, or nil.
func (c *checker) variable(e ast.Expr) *types.Var {
	e = ast.Unparen(e)
	if sel, ok := e.(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
		v, _ := c.info.ObjectOf(id).(*types.Var)
		return v
	}
	return nil
}

func isLocal(v *types.Var) bool {
	return v != nil && v.Kind() == types.LocalVar
}

// receiver returns x in the call x.Method(), and nil for other calls.
func (c *checker) receiver(call *ast.CallExpr) ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if s := c.info.Selections[sel]; s != nil && s.Kind() == types.MethodVal {
			return sel.X
		}
	}
	return nil
}

// target returns the variable or field to which the expression at cur, or its
// first result, is assigned. It returns nil if the value goes anywhere else.
func (c *checker) target(cur inspector.Cursor) *types.Var {
	kind, i := cur.ParentEdge()
	switch parent := cur.Parent().Node(); kind {
	case edge.AssignStmt_Rhs:
		return c.variable(parent.(*ast.AssignStmt).Lhs[i])
	case edge.ValueSpec_Values:
		return c.variable(parent.(*ast.ValueSpec).Names[i])
	case edge.KeyValueExpr_Value:
		if v := c.variable(parent.(*ast.KeyValueExpr).Key); v != nil && v.IsField() {
			return v
		}
	}
	return nil
}

// reads returns the mentions of v that do not assign to it, each widened from
// f to x.f where v is a field.
func (c *checker) reads(v *types.Var) []inspector.Cursor {
	var reads []inspector.Cursor
	for _, use := range c.uses(v) {
		if use.ParentEdgeKind() == edge.SelectorExpr_Sel {
			use = use.Parent()
		}
		kind := use.ParentEdgeKind()
		if kind != edge.AssignStmt_Lhs && (kind != edge.KeyValueExpr_Key || !v.IsField()) {
			reads = append(reads, use)
		}
	}
	return reads
}

// soleConsumer returns the only read of the local variable that receives the
// result of the call at cur, provided that it runs at most once for each call.
func (c *checker) soleConsumer(cur inspector.Cursor) (inspector.Cursor, bool) {
	v := c.target(cur)
	if !isLocal(v) {
		return cur, false
	}
	// Neither a test of len(v) nor v = append(v, '\n') needs a copy of its own.
	reads := slices.DeleteFunc(c.reads(v), func(read inspector.Cursor) bool {
		call, i := argumentOf(read)
		return call != nil && (c.callee(call) == "len" && is[*ast.BinaryExpr](read.Parent().Parent().Node()) ||
			c.callee(call) == "append" && i == 0 && c.target(read.Parent()) == v)
	})
	if len(reads) != 1 || reads[0].Node().Pos() < cur.Node().End() {
		return cur, false
	}
	for outer := range reads[0].Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.FuncLit)(nil)) {
		if !outer.Contains(cur) {
			return cur, false
		}
	}
	return reads[0], true
}

// definition returns the call that initialises the local variable e,
// if e is assigned nowhere else. Otherwise it returns e.
func (c *checker) definition(e ast.Expr) ast.Expr {
	v := c.variable(e)
	if !isLocal(v) || len(c.reads(v)) != len(c.uses(v)) {
		return ast.Unparen(e)
	}
	if id, ok := c.root.FindByPos(v.Pos(), v.Pos()+token.Pos(len(v.Name()))); ok {
		for cur, call := range nodes[*ast.CallExpr](id.Parent()) {
			if c.target(cur) == v || cur.Parent() == id.Parent() && is[*types.Tuple](c.typeOf(call)) {
				return call
			}
		}
	}
	return ast.Unparen(e)
}

// argumentOf returns the call that has the expression at cur as an argument,
// and the argument's index. The call is nil if there is none.
func argumentOf(cur inspector.Cursor) (*ast.CallExpr, int) {
	if kind, i := cur.ParentEdge(); kind == edge.CallExpr_Args {
		return cur.Parent().Node().(*ast.CallExpr), i
	}
	return nil, 0
}

// enclosingLoop returns the innermost loop of the same function that can run
// the node at cur more than once.
func enclosingLoop(cur inspector.Cursor) (inspector.Cursor, bool) {
	broken := false // whether a break follows, which the next loop or switch out takes
	for at := range cur.Enclosing() {
		var list []ast.Stmt
		switch n := at.Node().(type) {
		case *ast.FuncLit:
			return cur, false
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			broken = false
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		}
		if len(list) > 0 {
			switch last := list[len(list)-1].(type) {
			case *ast.ReturnStmt:
				return cur, false
			case *ast.BranchStmt:
				broken = broken || last.Tok == token.BREAK
			}
		}
		if kind := at.ParentEdgeKind(); kind == edge.ForStmt_Body || kind == edge.ForStmt_Cond || kind == edge.RangeStmt_Body {
			if !broken {
				return at.Parent(), true
			}
			broken = false
		}
	}
	return cur, false
}

// contains reports whether match holds for n or for any node below it.
func contains(n ast.Node, match func(ast.Node) bool) bool {
	for below := range ast.Preorder(n) {
		if match(below) {
			return true
		}
	}
	return false
}

// waits reports whether n, leaving aside the nodes below it, waits for time to
// pass or for another goroutine.
func (c *checker) waits(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		return is[*types.Chan](c.typeOf(n.X).Underlying())
	case *ast.CallExpr:
		sel, ok := n.Fun.(*ast.SelectorExpr)
		return ok && (sel.Sel.Name == "Sleep" || sel.Sel.Name == "Wait")
	}
	return false
}

// firstArgument returns nil for a call that has none.
func firstArgument(call *ast.CallExpr) ast.Expr {
	if len(call.Args) == 0 {
		return nil
	}
	return call.Args[0]
}

func namesOf(spec *ast.ValueSpec) []ast.Expr {
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
	}
	return names
}

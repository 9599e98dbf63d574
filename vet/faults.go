package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
)

// blame records a fault at n. Of all the faults of one release, the first in
// the source is reported: mending it usually mends the rest.
func (r *release) blame(n ast.Node, format string, args ...any) {
	if r.settled && (r.fault == nil || n.Pos() < r.fault.Pos()) {
		r.fault, r.message = n, fmt.Sprintf(format, args...)
	}
}

// when names the release in a message about p.
func (r *release) when(p place) string {
	if p == r.pooled {
		return fmt.Sprintf("its release on line %d", r.line(r.call.Pos()))
	}
	return fmt.Sprintf("the release of %s on line %d", r.pooled, r.line(r.call.Pos()))
}

// checkUses blames each read, in n, of released memory.
func (r *release) checkUses(s state, n ast.Node) {
	if !r.settled {
		return
	}
	ast.PreorderStack(n, nil, func(n ast.Node, stack []ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && r.releasesAgain(s, call) {
			r.blame(call, "%s is released twice, here and on line %d, so two users may be given it; release it once", r.pooled, r.line(r.call.Pos()))
		}
		e, _ := n.(ast.Expr)
		p, ok := r.placeOf(e)
		if !ok || s[p]&dead == 0 {
			return true
		}
		if len(stack) > 0 && r.isHarmless(e, stack[len(stack)-1]) || is[*ast.Ident](e) && r.info.Uses[e.(*ast.Ident)] == nil {
			return false
		}
		r.blame(e, "%s is used after %s; release after the last use, or copy what you need first", p, r.when(p))
		return false
	})
}

func (r *release) releasesAgain(s state, call *ast.CallExpr) bool {
	if st := s[r.pooled]; r.reusable || st&dead == 0 && (st&doomed == 0 || r.late) {
		return false
	}
	return slices.ContainsFunc(r.releasedBy(call), func(e ast.Expr) bool {
		p, _ := r.placeOf(e)
		return p == r.pooled
	})
}

// isHarmless reports whether parent uses e without touching the memory behind it.
func (r *release) isHarmless(e ast.Expr, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, e) || len(parent.Lhs) == 1 && isBlank(parent.Lhs[0])
	case *ast.BinaryExpr:
		return (parent.Op == token.EQL || parent.Op == token.NEQ) && isReference(r.typeOf(e))
	case *ast.CallExpr:
		name := r.callee(parent)
		return (name == "len" || name == "cap") && isSlice(r.typeOf(e)) || name == "runtime.KeepAlive"
	}
	return false
}

// checkEarlierDefers blames a deferred call that uses the pooled variable and,
// having been deferred before the release, runs after it.
func (r *release) checkEarlierDefers() {
	for at, ok := r.stmt.PrevSibling(); ok; at, ok = at.PrevSibling() {
		switch stmt := at.Node().(type) {
		case *ast.AssignStmt:
			if slices.ContainsFunc(stmt.Lhs, func(lhs ast.Expr) bool { return r.variable(lhs) == r.pooled.base }) {
				return
			}
		case *ast.DeferStmt:
			if p, _ := r.placeOf(r.receiver(stmt.Call)); p == r.pooled && (!r.reusable || !r.startsAfresh(stmt.Call)) {
				r.blame(stmt.Call, "this deferred call uses %s after %s, since deferred calls run last to first; swap the two", p, r.when(p))
			}
		}
	}
}

// noteHandOff records that stmt, a send or a go statement, gives pooled memory
// to another goroutine. A function that waits for anything is taken to wait for that one.
func (r *release) noteHandOff(s state, stmt ast.Stmt) {
	var st status
	switch stmt := stmt.(type) {
	case *ast.SendStmt:
		st = r.view(s, stmt.Value) | r.holds(s, stmt.Value)
		// The control flow shows a select's send on the paths that did not take it too.
		if cur, _ := r.function.FindNode(stmt); cur.ParentEdgeKind() == edge.CommClause_Comm {
			st &= doomed
		}
	case *ast.GoStmt:
		for n := range ast.Preorder(stmt) {
			if id, ok := n.(*ast.Ident); ok {
				st |= s[place{base: r.variable(id)}]
			}
		}
	}
	if st != 0 && !contains(r.function.Node(), r.waits) {
		s[elsewhere] |= st
		r.stores[elsewhere] = stmt
	}
}

// checkReturn blames the pooled memory that leaves the function with ret: in
// its results, or in a place that the caller can see.
func (r *release) checkReturn(s state, ret *ast.ReturnStmt) {
	const returned = "%s is returned, but is not valid after %s; return a copy, or leave the release to the caller"
	for _, result := range ret.Results {
		if r.view(s, result)&doomed != 0 || r.holds(s, result)&(doomed|dead) != 0 {
			p, _ := r.placeOf(result)
			r.blame(result, returned, types.ExprString(result), r.when(p))
		}
	}
	for p, st := range s {
		store := r.stores[p]
		switch {
		case st&(doomed|dead) == 0 || r.closureAssigns(p):
		case p == elsewhere:
			r.blame(store, "another goroutine may read this memory after %s; give it a copy, or wait for it", r.when(p))
		case len(ret.Results) == 0 && p.base.Kind() == types.ResultVar && within(p.base.Pos(), r.function.Node()):
			r.blame(ret, returned, p.base.Name(), r.when(p))
		case p != r.pooled && store != nil && p.outlives(r.function.Node()) && r.keepsBytes(store.(ast.Expr)):
			r.blame(store, "%s keeps pooled memory past %s; store a copy", types.ExprString(store.(ast.Expr)), r.when(p))
		}
	}
}

// keepsBytes reports whether lhs is of a type that holds data. Pointers to
// other pooled objects are often left dangling, and never followed.
func (r *release) keepsBytes(lhs ast.Expr) bool {
	t := r.typeOf(lhs)
	return !is[*types.Pointer](t.Underlying()) || strings.HasSuffix(typeName(t), "Buffer") || typeName(t) == "bytes.Reader"
}

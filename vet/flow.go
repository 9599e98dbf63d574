package vet

import (
	"go/ast"
	"maps"
	"strings"

	"golang.org/x/tools/go/cfg"
)

// walk returns the state after block, given the state before it.
func (r *release) walk(block *cfg.Block, entry state) state {
	s := maps.Clone(entry)
	if loop, ok := block.Stmt.(*ast.RangeStmt); ok && block.Kind == cfg.KindRangeBody {
		r.assign(s, loop.Key, nil, 0)
		r.assign(s, loop.Value, nil, 0)
	}
	for _, n := range block.Nodes {
		if r.testsGuard(n) {
			s.turn(dead|doomed, 0)
		}
		s.leaveScopes(n.Pos())
		if r.reusable && contains(n, r.startsAfresh) {
			s[r.pooled] = s[r.pooled]&^dead | live
		}
		r.checkUses(s, n)
		r.step(s, n)
	}
	return s
}

// startsAfresh reports whether n is a call that has no need of what the
// buf.Buffer held: one that writes to it, or releases it again.
func (r *release) startsAfresh(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	target, _ := r.writeOf(call)
	if name := r.callee(call); target == nil && !strings.HasSuffix(name, ").Bytes") && !strings.HasSuffix(name, ").String") &&
		!strings.HasSuffix(name, ").Len") && !strings.HasSuffix(name, ").WriteTo") {
		target = r.receiver(call)
	}
	p, _ := r.placeOf(backing(target))
	return p == r.pooled
}

// step applies to s the effect of the statement or condition n.
func (r *release) step(s state, n ast.Node) {
	r.forgetFields(s, n)
	if n == r.stmt.Node() {
		s[r.pooled] |= live
		if r.deferred {
			r.checkEarlierDefers()
			s.turn(live, live|doomed)
		} else {
			s.turn(live, dead)
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		r.assignAll(s, n.Lhs, n.Rhs)
	case *ast.ValueSpec:
		r.assignAll(s, namesOf(n), n.Values)
	case *ast.SendStmt, *ast.GoStmt:
		r.noteHandOff(s, n.(ast.Stmt))
	case *ast.ReturnStmt:
		r.checkReturn(s, n)
	}
}

// forgetFields drops x.f when n calls a method of x or hands x to a function,
// either of which may set the field anew.
func (r *release) forgetFields(s state, n ast.Node) {
	for below := range ast.Preorder(n) {
		call, ok := below.(*ast.CallExpr)
		if !ok || call == r.call || r.callee(call) == "append" || r.callee(call) == "len" {
			continue
		}
		for _, operand := range append([]ast.Expr{r.receiver(call)}, call.Args...) {
			if whole, ok := r.placeOf(backing(operand)); ok {
				maps.DeleteFunc(s, func(p place, _ status) bool { return p != whole && p.isPartOf(whole) })
			}
		}
	}
}

// assignAll evaluates every right-hand side before it assigns any, as Go does.
// Of a call's several results, only the first can be a view.
func (r *release) assignAll(s state, lhs, rhs []ast.Expr) {
	values := make([]ast.Expr, len(lhs))
	copy(values, rhs)
	views, holds := make([]status, len(lhs)), make([]status, len(lhs))
	for i, value := range rhs {
		views[i], holds[i] = r.view(s, value), r.holds(s, value)
	}
	for i := range lhs {
		r.assign(s, lhs[i], values[i], views[i])
		if p, ok := r.placeOf(lhs[i]); ok && holds[i] != 0 && !p.isPartOf(r.pooled) {
			s[p.contents()], r.stores[p.contents()] = holds[i], lhs[i]
		}
	}
	// After c := b or b := *p, to release one is to release the other.
	if p, _ := r.placeOf(lhs[0]); p == r.pooled && len(lhs) == 1 {
		if source, ok := r.placeOf(values[0]); ok && isLocal(source.base) && (source.path == "" || source.path == ".*" && isSlice(r.typeOf(values[0]))) {
			s[place{base: source.base}] |= live
		}
	}
}

// assign records that lhs now holds value, whose status is st.
func (r *release) assign(s state, lhs, value ast.Expr, st status) {
	p, ok := r.placeOf(lhs)
	if !ok {
		return
	}
	if p != r.pooled && r.view(s, lhs)&live != 0 && p.isPartOf(r.pooled) {
		r.replaceBacking(s, value, st)
		return
	}
	maps.DeleteFunc(s, func(other place, _ status) bool { return other.isPartOf(p) })
	switch {
	case r.pooled.isPartOf(p) && st&live == 0:
		// The variable moves on to other memory, and the release with it.
		s.turn(live, 0)
		if r.late {
			s.turn(doomed, 0)
		}
		s[r.pooled] = live
	case st != 0 && (p == r.pooled || !p.isPartOf(r.pooled)):
		s[p], r.stores[p] = st, lhs
	}
}

// replaceBacking records that the pooled object now keeps value as its bytes,
// as in *p = b or p.buf = nil.
func (r *release) replaceBacking(s state, value ast.Expr, st status) {
	own := s[r.pooled]
	if st&live == 0 {
		s.turn(live|doomed, 0)
		s[r.pooled] = own
	}
	if p, ok := r.placeOf(backing(value)); ok && isLocal(p.base) && isSlice(r.typeOf(value)) && !p.isPartOf(r.pooled) {
		s[p] |= own
	}
}

package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"
)

// A lifetime follows one arena's memory through one function. In its states, a
// place is live if it points into the arena, and dead if the arena has ended since.
type lifetime struct {
	*checker
	function inspector.Cursor

	arena        place          // the variable whose methods decode and end, if there is one
	loop         *ast.RangeStmt // the loop whose turns do, if there is one
	endsOnReturn bool
	mayReturn    bool   // the results are used before the end
	end          string // names the end, in messages

	// summary is filled in place of a fault, when the function is another's callee.
	summary *keeping

	stores  map[place]ast.Node // what last put the arena's memory in each place
	settled bool               // the states are final, so that faults count
	fault   ast.Node
	message string
}

const copyAdvice = "copy what you keep, as with strings.Clone, or decode without the arena"

func (l *lifetime) follow(first state) {
	l.stores = make(map[place]ast.Node)
	entries := solve(l.graphOf(l.function), first, l.walk)
	l.settled = true
	for block, entry := range entries {
		l.walk(block, entry)
	}
}

// blame records a fault. Only the first in the source is reported: mending it
// usually mends the rest.
func (l *lifetime) blame(n ast.Node, format string, args ...any) {
	if l.settled && (l.fault == nil || n.Pos() < l.fault.Pos()) {
		l.fault = n
		l.message = fmt.Sprintf(format, args...)
	}
}

// walk returns the state after block, given the state before it.
func (l *lifetime) walk(block *cfg.Block, entry state) state {
	s := maps.Clone(entry)
	if loop, ok := block.Stmt.(*ast.RangeStmt); ok {
		l.enterLoopBlock(s, loop, block.Kind)
	}
	for _, n := range block.Nodes {
		s.leaveScopes(n.Pos())
		l.checkUses(s, n)
		l.step(s, n)
	}
	return s
}

func (l *lifetime) enterLoopBlock(s state, loop *ast.RangeStmt, kind cfg.BlockKind) {
	switch {
	case loop == l.loop && kind == cfg.KindRangeLoop:
		s.turn(live, dead)
	case loop == l.loop && kind == cfg.KindRangeDone: // the record at a break stays good
		s.turn(live, 0)
	}
	if kind != cfg.KindRangeBody {
		return
	}
	st := l.statusOf(s, loop.X)
	l.assign(s, loop.Value, st)
	if loop == l.loop {
		st = live
	}
	l.assign(s, loop.Key, st)
}

// step applies to s the effect of the statement or condition n.
func (l *lifetime) step(s state, n ast.Node) {
	if is[*ast.DeferStmt](n) {
		return
	}
	ast.Inspect(n, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			l.call(s, call)
		}
		return !is[*ast.FuncLit](n)
	})
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
			l.assignAll(s, n.Lhs, n.Rhs)
		} else {
			l.assign(s, n.Lhs[0], 0) // += makes a string of its own
		}
	case *ast.IncDecStmt: // which can add a key to a map
		l.assign(s, n.X, 0)
	case *ast.ValueSpec:
		l.assignAll(s, namesOf(n), n.Values)
	case *ast.SendStmt:
		l.handOff(s, n, l.statusOf(s, n.Value))
	case *ast.GoStmt:
		l.handOff(s, n, l.mentioned(s, n))
	case *ast.ReturnStmt:
		l.checkReturn(s, n)
	}
}

// call applies what a call does to its operands.
func (l *lifetime) call(s state, call *ast.CallExpr) {
	if arena, target, ok := l.arenaDecode(call); ok && arena == l.arena {
		l.addTo(s, target, live, target)
		return
	}
	if l.endsArena(call, l.arena) {
		s.turn(live, dead)
		return
	}
	if p, ok := l.placeOf(firstArgument(call)); ok && l.callee(call) == "clear" {
		s.forget(p)
		return
	}
	operands := l.operandsOf(call)
	for i, operand := range operands {
		st := l.statusOf(s, operand)
		if st == 0 {
			continue
		}
		kept := l.keepingOf(call, i)
		if kept.escapes {
			s[elsewhere] |= st
			l.stores[elsewhere] = call
		}
		for _, holder := range kept.holders {
			l.addTo(s, operands[holder], st, call)
		}
	}
}

// addTo records that what holder is or points to has gained memory of status st.
func (l *lifetime) addTo(s state, holder ast.Expr, st status, cause ast.Node) {
	p, ok := l.placeOf(backing(holder))
	if !ok {
		return
	}
	if backing(holder) == ast.Unparen(holder) && isReference(l.typeOf(holder)) {
		p = p.child("*")
	}
	s[p] |= st
	l.stores[p] = cause
}

// assignAll evaluates every right-hand side before it assigns any, as Go does.
func (l *lifetime) assignAll(s state, lhs, rhs []ast.Expr) {
	statuses := make([]status, len(lhs))
	for i := range lhs {
		if len(rhs) > 0 {
			statuses[i] = l.statusOf(s, rhs[min(i, len(rhs)-1)])
		}
	}
	for i := range lhs {
		l.assign(s, lhs[i], statuses[i])
	}
}

// assign records that lhs now holds a value of status st.
func (l *lifetime) assign(s state, lhs ast.Expr, st status) {
	p, ok := l.placeOf(lhs)
	if !ok {
		return
	}
	if !holdsMemory(l.typeOf(lhs)) {
		st = 0
	}
	if index, ok := ast.Unparen(lhs).(*ast.IndexExpr); ok { // the other elements stay, and a map keeps the key
		st |= l.statusOf(s, index.Index)
		p, _ = l.placeOf(index.X)
		p = p.child("[…]")
	} else {
		s.forget(p)
	}
	if st != 0 {
		s[p] |= st
		l.stores[p] = lhs
	}
}

// forget drops p and all its parts.
func (s state) forget(p place) {
	maps.DeleteFunc(s, func(other place, _ status) bool { return other.isPartOf(p) })
}

// handOff records that stmt gives memory of status st to another goroutine. A
// function that waits for anything is taken to wait for that one.
func (l *lifetime) handOff(s state, stmt ast.Stmt, st status) {
	if st != 0 && !contains(l.function.Node(), l.waits) {
		s[elsewhere] |= st
		l.stores[elsewhere] = stmt
	}
}

// checkUses blames each read, in n, of memory whose arena has ended.
func (l *lifetime) checkUses(s state, n ast.Node) {
	if !l.settled {
		return
	}
	ast.PreorderStack(n, nil, func(n ast.Node, stack []ast.Node) bool {
		e, _ := n.(ast.Expr)
		if _, ok := l.placeOf(e); !ok {
			return true
		}
		if id, ok := e.(*ast.Ident); ok && l.info.Uses[id] == nil || len(stack) > 0 && l.readsNoMemory(e, stack[len(stack)-1]) {
			return false
		}
		if l.statusOf(s, e)&dead != 0 {
			l.blame(e, "%s is used after %s; %s", types.ExprString(e), l.end, copyAdvice)
		}
		return l.goesThroughMemory(e)
	})
}

// readsNoMemory reports whether parent uses e without following what it points to.
func (l *lifetime) readsNoMemory(e ast.Expr, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, e) || len(parent.Lhs) == 1 && isBlank(parent.Lhs[0])
	case *ast.BinaryExpr:
		return l.info.Types[parent.Y].IsNil()
	case *ast.SliceExpr:
		return l.emptiesSlice(parent)
	case *ast.CallExpr:
		name := l.callee(parent)
		return name == "cap" || name == "len" || name == "clear" || name == "append" && parent.Args[0] == e
	}
	return false
}

// goesThroughMemory reports whether finding the place e follows a pointer, a slice
// or a map that is itself a part of a value, and so may be the arena's.
func (l *lifetime) goesThroughMemory(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return isReference(l.typeOf(e.X)) && !is[*ast.Ident](e.X) || l.goesThroughMemory(e.X)
	case *ast.IndexExpr, *ast.StarExpr:
		return true
	}
	return false
}

// checkReturn blames the arena's memory that leaves the function with ret: in its
// results, or in a place that others can see.
func (l *lifetime) checkReturn(s state, ret *ast.ReturnStmt) {
	if l.summary != nil {
		l.summarize(s, ret)
		return
	}
	stale := dead
	if l.endsOnReturn {
		stale |= live
	}
	const returned = "%s is returned, but is not valid after %s; %s"
	for _, result := range ret.Results {
		if !l.mayReturn && l.statusOf(s, result)&stale != 0 {
			l.blame(result, returned, types.ExprString(result), l.end, copyAdvice)
		}
	}
	for p, st := range s {
		switch {
		case st&stale == 0:
		case p == elsewhere:
			l.blame(l.stores[p], "this lets a decoded value be read after %s; %s", l.end, copyAdvice)
		case l.isReturned(p, ret):
			if !l.mayReturn {
				l.blame(ret, returned, p.base.Name(), l.end, copyAdvice)
			}
		case l.stores[p] != nil && l.escapes(s, p):
			l.blame(l.stores[p], "%s keeps a decoded value past %s; %s", p, l.end, copyAdvice)
		}
	}
}

// isReturned reports whether p is part of a named result that ret returns.
func (l *lifetime) isReturned(p place, ret *ast.ReturnStmt) bool {
	return len(ret.Results) == 0 && p.base.Kind() == types.ResultVar && within(p.base.Pos(), l.function.Node())
}

// escapes reports whether p outlives the function, and is not in the arena itself.
func (l *lifetime) escapes(s state, p place) bool {
	inArena := s[place{base: p.base}] != 0 && l.stores[place{base: p.base}] == nil // a part of the input
	return p.outlives(l.function.Node()) && !inArena
}

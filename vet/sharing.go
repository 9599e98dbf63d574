package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// statusOf returns the status of the arena's memory that the value of e shares.
func (l *lifetime) statusOf(s state, e ast.Expr) (st status) {
	if e == nil || len(s) == 0 || !holdsMemory(l.typeOf(e)) {
		return 0
	}
	if p, ok := l.placeOf(e); ok {
		return s.around(p)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return l.statusOf(s, e.X)
	case *ast.IndexExpr:
		return l.statusOf(s, e.X)
	case *ast.StarExpr:
		return l.statusOf(s, e.X)
	case *ast.TypeAssertExpr:
		return l.statusOf(s, e.X)
	case *ast.SliceExpr:
		if l.emptiesSlice(e) && !l.isArenaSlice(s, e.X) {
			return 0
		}
		return l.statusOf(s, e.X)
	case *ast.UnaryExpr:
		if p, ok := l.placeOf(e.X); ok && e.Op == token.AND && l.goesThroughMemory(e.X) {
			return s.around(p)
		}
		return l.statusOf(s, e.X)
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				st |= l.statusOf(s, pair.Key)
				element = pair.Value
			}
			st |= l.statusOf(s, element)
		}
	case *ast.FuncLit:
		return l.mentioned(s, e)
	case *ast.CallExpr:
		return l.statusOfResult(s, e)
	}
	return st
}

// around returns the status of p, of what it is a part of, and of its parts.
func (s state) around(p place) (st status) {
	p = p.generalized()
	for other, held := range s {
		other = other.generalized()
		if p.isPartOf(other) || other.isPartOf(p) {
			st |= held
		}
	}
	return st
}

// generalized returns the place that holds all of p's kind: it ends before the
// first index, and drops the step that a selector takes by itself through a pointer.
func (p place) generalized() place {
	path, _, _ := strings.Cut(p.path, ".[")
	return place{p.base, strings.ReplaceAll(path, ".*", "")}
}

// emptiesSlice reports whether e is x[:0].
func (c *checker) emptiesSlice(e *ast.SliceExpr) bool {
	high, ok := c.constInt(e.High)
	return ok && high == 0
}

// isArenaSlice reports whether e is a part of a result, rather than a list of the
// function's own that holds some.
func (l *lifetime) isArenaSlice(s state, e ast.Expr) bool {
	p, _ := l.placeOf(e)
	return s[p] == 0 && s[p.child("[…]")] == 0
}

// mentioned returns the status of all that the code in n refers to.
func (l *lifetime) mentioned(s state, n ast.Node) (st status) {
	ast.Inspect(n, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		_, isPlace := l.placeOf(e)
		call, isCall := n.(*ast.CallExpr)
		isCopy := isCall && (l.isConversion(call) || strings.HasSuffix(l.callee(call), ".Clone"))
		if isPlace || isCopy {
			st |= l.statusOf(s, e)
		}
		return !isPlace && !isCopy
	})
	return st
}

// statusOfResult is statusOf for a call.
func (l *lifetime) statusOfResult(s state, call *ast.CallExpr) (st status) {
	first := firstArgument(call)
	switch name := l.callee(call); {
	case l.isConversion(call):
		if isSlice(l.typeOf(call)) != isSlice(l.typeOf(first)) && !is[*types.Interface](l.typeOf(call).Underlying()) {
			return 0 // between string and []byte, which copies
		}
		return l.statusOf(s, first)
	case name == "append":
		for i, arg := range call.Args {
			if i == 0 || !call.Ellipsis.IsValid() || elementsHoldMemory(l.typeOf(arg)) {
				st |= l.statusOf(s, arg)
			}
		}
		return st
	case name == "slices.Clone" || name == "maps.Clone": // which are shallow
		if !elementsHoldMemory(l.typeOf(first)) {
			return 0
		}
		return l.statusOf(s, first)
	case name == "new" || slices.ContainsFunc(sharingPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return l.statusOf(s, first)
	case strings.HasPrefix(name, "("+jsonPath+".Optional[") && strings.HasSuffix(name, ").Get"):
		return l.statusOf(s, l.receiver(call))
	}
	for i, operand := range l.operandsOf(call) {
		if shared := l.statusOf(s, operand); shared != 0 && l.keepingOf(call, i).returned {
			st |= shared
		}
	}
	return st
}

// sharingPrefixes start the names of the functions whose result may be a part of
// their first argument, or all of it.
var sharingPrefixes = []string{
	"strings.Trim", "strings.Cut", "strings.Split", "strings.Fields", "strings.To", "strings.Replace",
	"bytes.Trim", "bytes.Cut", "bytes.Split", "bytes.Fields", jsonPath + ".Some",
}

// holdsMemory reports whether a value of type t can point into an arena.
func holdsMemory(t types.Type) bool {
	if typeName(t) == "time.Time" && !isReference(t) || types.Identical(t, types.Universe.Lookup("error").Type()) {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString != 0
	case *types.Array:
		return holdsMemory(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsMemory(field.Type()) })
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return holdsMemory(v.Type()) })
	}
	return true
}

func elementsHoldMemory(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return holdsMemory(t.Elem())
	case *types.Map:
		return holdsMemory(t.Key()) || holdsMemory(t.Elem())
	}
	return false
}

// A keeping says what a function does with the memory of one of its operands,
// which are its receiver, if it has one, and its arguments.
type keeping struct {
	returned bool
	escapes  bool  // to a global variable or another goroutine
	holders  []int // the operands that it is stored in
}

func (c *checker) operandsOf(call *ast.CallExpr) []ast.Expr {
	if recv := c.receiver(call); recv != nil {
		return append([]ast.Expr{recv}, call.Args...)
	}
	return call.Args
}

// keepingOf says what call does with one operand. A function of another package is
// taken to keep nothing, unless it is one of the standard library's containers or timers.
func (c *checker) keepingOf(call *ast.CallExpr, operand int) keeping {
	fn := typeutil.StaticCallee(c.info, call)
	if fn == nil {
		return keeping{}
	}
	if recv := c.receiver(call); recv != nil && operand > 0 && isContainerStore(fn) {
		return keeping{holders: []int{0}}
	}
	switch c.callee(call) {
	case "maps.Copy":
		if operand == 1 && elementsHoldMemory(c.typeOf(call.Args[0])) {
			return keeping{holders: []int{0}}
		}
	case "time.AfterFunc", "context.AfterFunc":
		return keeping{escapes: operand == 1}
	}
	decl, ok := c.declarationOf(fn)
	if !ok {
		return keeping{}
	}
	variables := operandVariables(c.signatureOf(decl))
	if len(variables) > len(c.operandsOf(call)) { // f(g()), or nothing for a variadic parameter
		return keeping{}
	}
	v := variables[min(operand, len(variables)-1)]
	if c.keepers[v] == nil {
		if c.keepers == nil {
			c.keepers = make(map[*types.Var]*keeping)
		}
		c.keepers[v] = new(keeping) // which a recursive call finds empty
		callee := &lifetime{checker: c, function: decl, summary: c.keepers[v]}
		callee.follow(state{place{base: v}: live})
	}
	return *c.keepers[v]
}

func isContainerStore(fn *types.Func) bool {
	if fn.Pkg() == nil || !slices.Contains([]string{"sync", "sync/atomic", "container/list"}, fn.Pkg().Path()) {
		return false
	}
	return strings.HasSuffix(fn.Name(), "Store") || strings.HasSuffix(fn.Name(), "Swap") || strings.HasPrefix(fn.Name(), "Push")
}

func operandVariables(sig *types.Signature) []*types.Var {
	variables := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		return append([]*types.Var{sig.Recv()}, variables...)
	}
	return variables
}

// summarize adds to l.summary where the followed operand is when ret returns.
func (l *lifetime) summarize(s state, ret *ast.ReturnStmt) {
	if !l.settled {
		return
	}
	for _, result := range ret.Results {
		l.summary.returned = l.summary.returned || l.statusOf(s, result) != 0
	}
	variables := operandVariables(l.signatureOf(l.function))
	for p := range s {
		holder := slices.Index(variables, p.base)
		switch {
		case l.isReturned(p, ret):
			l.summary.returned = true
		case l.stores[p] == nil || !l.escapes(s, p):
		case holder < 0:
			l.summary.escapes = true
		case !slices.Contains(l.summary.holders, holder):
			l.summary.holders = append(l.summary.holders, holder)
		}
	}
}

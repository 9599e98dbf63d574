package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// MapHint reports a constant map size hint far above what the map will hold.
var MapHint = define(&analysis.Analyzer{
	Name: "maphint",
	Doc: `report a constant map size hint far above what is stored

make allocates and clears room for the whole hint, and range walks all of it.
The check counts the stores to a local map, and the values of its key type. It
reports a hint of 64 or more that is at least eight times that count.`,
}, exceptTests, checkMapHint)

const (
	leastHint  = 64
	hintExcess = 8
	unbounded  = 1 << 30 // a count that is unknown, or too large to matter
)

func checkMapHint(c *checker) {
	for cur, call := range nodes[*ast.CallExpr](c.root) {
		m, ok := c.typeOf(call).Underlying().(*types.Map)
		if !ok || c.callee(call) != "make" || len(call.Args) != 2 {
			continue
		}
		hint, ok := c.constInt(call.Args[1])
		if !ok || hint < leastHint {
			continue
		}
		most, returned := c.countStores(cur)
		if keys := countKeys(m.Key()); keys < most {
			most, returned = keys, false
		}
		// An empty map that is returned is there for the caller to fill.
		if most == unbounded || hint < hintExcess*most || returned && most == 0 {
			continue
		}
		if returned {
			c.reportf(call.Args[1], "this map has room for %d entries and is returned with at most %d; make the hint %[2]d, unless callers fill it", hint, most)
			continue
		}
		message := fmt.Sprintf("this map has room for %d entries and holds at most %d; make the hint %[2]d", hint, most)
		var edits []analysis.TextEdit
		if c.isPure(call.Args[1]) && !contains(call.Args[1], c.namesVariable) {
			edits = append(edits, replace(call.Args[1], fmt.Sprint(most)))
		}
		c.report(call.Args[1], message, edits)
	}
}

// namesVariable reports whether n is a variable, as in the constant len(array).
// To remove its last use would stop the build.
func (c *checker) namesVariable(n ast.Node) bool {
	id, ok := n.(*ast.Ident)
	return ok && c.variable(id) != nil
}

func countKeys(key types.Type) int64 {
	if basic, ok := key.Underlying().(*types.Basic); ok {
		switch basic.Kind() {
		case types.Bool:
			return 2
		case types.Int8, types.Uint8:
			return 256
		}
	}
	return unbounded
}

// countStores bounds the number of entries that the function stores in the map
// made at cur, and reports whether it returns the map.
func (c *checker) countStores(made inspector.Cursor) (most int64, returned bool) {
	m := c.target(made)
	if !isLocal(m) {
		return unbounded, false
	}
	for _, read := range c.reads(m) {
		switch read.ParentEdgeKind() {
		case edge.IndexExpr_X:
			if isAssigned(read.Parent()) {
				most += c.countRuns(read.Parent(), m)
			}
		case edge.ReturnStmt_Results:
			returned = true
		case edge.RangeStmt_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		default:
			if call, _ := argumentOf(read); call == nil || !c.onlyReads(call) {
				return unbounded, false
			}
		}
	}
	return min(most, unbounded), returned
}

// isAssigned reports whether the expression at cur is given a new value.
func isAssigned(cur inspector.Cursor) bool {
	switch cur.ParentEdgeKind() {
	case edge.ParenExpr_X:
		return isAssigned(cur.Parent())
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return true
	}
	return false
}

// onlyReads reports whether call is known to add nothing to a map that it is given.
func (c *checker) onlyReads(call *ast.CallExpr) bool {
	switch name := c.callee(call); name {
	case "len", "delete", "clear", "maps.All", "maps.Keys", "maps.Values":
		return true
	default:
		return strings.HasPrefix(name, "fmt.") || strings.HasPrefix(c.jsonCallee(call), "Marshal") || c.jsonCallee(call) == "Encode"
	}
}

// countRuns bounds the number of keys that the store m[k] can add in the life of m.
func (c *checker) countRuns(store inspector.Cursor, m *types.Var) int64 {
	if c.info.Types[store.Node().(*ast.IndexExpr).Index].Value != nil {
		return 1
	}
	runs := int64(1)
	for outer := range store.Enclosing() {
		switch {
		case is[*ast.FuncDecl](outer.Node()) && contains(outer.Node(), isGoto):
			return unbounded
		case !within(m.Pos(), outer.Node()):
			runs = min(runs*min(c.countRounds(outer), unbounded), unbounded)
		}
	}
	return runs
}

func isGoto(n ast.Node) bool {
	branch, ok := n.(*ast.BranchStmt)
	return ok && branch.Tok == token.GOTO
}

// countRounds bounds how often the node at cur runs what is inside it.
func (c *checker) countRounds(cur inspector.Cursor) int64 {
	switch n := cur.Node().(type) {
	case *ast.FuncLit:
		return unbounded
	case *ast.ForStmt:
		return c.countSteps(cur, n)
	case *ast.RangeStmt:
		if count, ok := c.constInt(n.X); ok {
			return max(count, 0)
		}
		if array, ok := deref(c.typeOf(n.X)).Underlying().(*types.Array); ok {
			return array.Len()
		}
		if list, ok := n.X.(*ast.CompositeLit); ok && !contains(list, func(n ast.Node) bool { return is[*ast.KeyValueExpr](n) }) {
			return int64(len(list.Elts))
		}
		return unbounded
	}
	return 1
}

// countSteps bounds the rounds of a loop "for i := a; i < b; i++" between constants.
func (c *checker) countSteps(cur inspector.Cursor, loop *ast.ForStmt) int64 {
	start, _ := loop.Init.(*ast.AssignStmt)
	cond, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.IncDecStmt)
	if start == nil || cond == nil || step == nil || step.Tok != token.INC || cond.Op != token.LSS && cond.Op != token.LEQ {
		return unbounded
	}
	i := c.variable(start.Lhs[0])
	from, knownFrom := c.constInt(start.Rhs[0])
	to, knownTo := c.constInt(cond.Y)
	if !isLocal(i) || c.variable(cond.X) != i || c.variable(step.X) != i || !knownFrom || !knownTo || from < 0 || to > unbounded {
		return unbounded
	}
	for _, use := range c.uses(i) {
		if cur.Child(loop.Body).Contains(use) && (isAssigned(use) || use.ParentEdgeKind() == edge.UnaryExpr_X) {
			return unbounded
		}
	}
	if cond.Op == token.LEQ {
		to++
	}
	return max(to-from, 0)
}

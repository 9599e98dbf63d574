package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// Released reports pooled memory that is used, returned or kept after its release.
var Released = define(&analysis.Analyzer{
	Name: "released",
	Doc: `report a pooled buffer that is used, returned or stored after its release

After sync.Pool's Put or buf's Release, another goroutine may own the memory.
The check knows functions that wrap those two, in any package, and follows
slices of the buffer, such as the result of Bytes, through each function.`,
	Requires:  []*analysis.Analyzer{ctrlflow.Analyzer},
	FactTypes: []analysis.Fact{new(releases)},
}, allFiles, checkReleased)

// A release is one call that hands one variable's memory to a pool.
type release struct {
	*checker
	call     *ast.CallExpr
	pooled   place
	stmt     inspector.Cursor // the statement that makes the call, or defers it
	function inspector.Cursor // the function that holds stmt
	deferred bool
	late     bool // the call is in a deferred closure, so it reads pooled on return
	// reusable marks a buf.Buffer, which its release leaves empty but sound.
	reusable bool

	// guards are the variables that may record whether the release has happened.
	guards map[*types.Var]bool
	// captures are the places that closures in the function assign to.
	captures []place
	// stores holds the assignment that last put pooled memory in each place.
	stores map[place]ast.Node

	settled bool // whether the states are final, so that faults count
	fault   ast.Node
	message string
}

func checkReleased(c *checker) {
	c.findReleasers()
	if c.isSelf("sync") || c.isSelf(bufPath) {
		return
	}
	reported := make(map[token.Pos]bool)
	for cur, call := range nodes[*ast.CallExpr](c.root) {
		for _, e := range c.releasedBy(call) {
			r := c.newRelease(cur, e)
			if r == nil {
				continue
			}
			r.follow()
			if r.fault != nil && !reported[r.fault.Pos()] {
				reported[r.fault.Pos()] = true
				c.report(r.fault, r.message, nil)
			}
		}
	}
}

// newRelease describes the release of e by the call at cur. It returns nil if
// the function's control flow cannot tell what becomes of e.
func (c *checker) newRelease(cur inspector.Cursor, e ast.Expr) *release {
	pooled, ok := c.placeOf(e)
	if !ok || c.variable(e) == nil || pooled.base.Kind() == types.PackageVar || is[*types.Basic](c.typeOf(e).Underlying()) {
		return nil
	}
	r := &release{checker: c, call: cur.Node().(*ast.CallExpr), pooled: pooled, stores: make(map[place]ast.Node)}
	for r.stmt = cur; !is[ast.Stmt](r.stmt.Node()); r.stmt = r.stmt.Parent() {
		if is[ast.Decl](r.stmt.Node()) {
			return nil
		}
	}
	r.function = enclosingFunction(r.stmt)
	lit := deferredClosure(r.function)
	if lit != nil && !within(pooled.base.Pos(), lit) && slices.Contains(c.certainCalls(lit.Body.List), r.call) {
		r.stmt = r.function.Parent().Parent()
		r.late = true
		r.function = enclosingFunction(r.stmt)
	}
	r.deferred = is[*ast.DeferStmt](r.stmt.Node())
	r.findCaptures()
	if is[*ast.GoStmt](r.stmt.Node()) || r.closureAssigns(pooled) && !r.late {
		return nil
	}
	r.reusable = typeName(c.typeOf(e)) == bufPath+".Buffer" && c.callee(r.call) != "(*sync.Pool).Put"
	r.findGuards()
	return r
}

func enclosingFunction(cur inspector.Cursor) inspector.Cursor {
	for fn := range cur.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return fn
	}
	panic("vet: statement outside any function")
}

// deferredClosure returns the function at cur if it is that of "defer func() {...}()", or else nil.
func deferredClosure(cur inspector.Cursor) *ast.FuncLit {
	lit, ok := cur.Node().(*ast.FuncLit)
	if ok && cur.ParentEdgeKind() == edge.CallExpr_Fun && cur.Parent().ParentEdgeKind() == edge.DeferStmt_Call {
		return lit
	}
	return nil
}

// findCaptures collects the places that closures in the function assign to.
func (r *release) findCaptures() {
	for cur, assign := range nodes[*ast.AssignStmt](r.function) {
		if enclosingFunction(cur) == r.function {
			continue
		}
		for _, lhs := range assign.Lhs {
			if p, ok := r.placeOf(lhs); ok {
				r.captures = append(r.captures, p)
			}
		}
	}
}

// closureAssigns reports whether a closure in the function assigns to p, which
// can happen at points that the function's own control flow does not show.
func (r *release) closureAssigns(p place) bool { return slices.ContainsFunc(r.captures, p.isPartOf) }

// findGuards collects the variables that decide whether a conditional release
// runs, and those that are set beside it. Code that tests one of them later is
// taken to know what it is doing.
func (r *release) findGuards() {
	r.guards = make(map[*types.Var]bool)
	add := func(n ast.Node) {
		for below := range ast.Preorder(n) {
			if id, ok := below.(*ast.Ident); ok && r.variable(id) != nil && r.variable(id) != r.pooled.base {
				r.guards[r.variable(id)] = true
			}
		}
	}
	for at := r.stmt; at != r.function; at = at.Parent() {
		for part := range at.Parent().Children() {
			switch part.ParentEdgeKind() {
			case edge.IfStmt_Cond, edge.SwitchStmt_Tag, edge.CaseClause_List:
				add(part.Node())
			}
			if assign, ok := part.Node().(*ast.AssignStmt); ok && at == r.stmt {
				for _, lhs := range assign.Lhs {
					add(lhs)
				}
			}
		}
	}
}

// testsGuard reports whether n is a condition, outside the block of the
// release, that may tell the paths with the release from those without.
func (r *release) testsGuard(n ast.Node) bool {
	return is[ast.Expr](n) && !within(n.Pos(), r.stmt.Parent().Node()) && contains(n, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && r.guards[r.variable(id)]
	})
}

// follow walks the function until its states settle, and once more to look for faults.
func (r *release) follow() {
	graph := r.graphOf(r.function)
	entries := solve(graph, state{r.pooled: live}, r.walk)
	r.settled = true
	for block, entry := range entries {
		r.walk(block, entry)
	}
}

package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// Outlived reports a decoded value that is used or kept after the end of its arena.
var Outlived = define(&analysis.Analyzer{
	Name: "outlived",
	Doc: `report a decoded value that outlives its arena

After an Arena's Reset or Release, its results' strings, slices, maps and pointers
show other documents' data. The same holds for a Handler's input, with the option
httpjson.Arena, once the reply is sent, and for a reused record after its turn.
The check follows the parts of a result through its function, and into the
functions of the same package that it calls.`,
	Requires: []*analysis.Analyzer{ctrlflow.Analyzer},
}, allFiles, checkOutlived)

const (
	arenaType = jsonPath + ".Arena"

	// The options that have brisk use an arena of its own.
	handlerArenaOption = httpjsonPath + ".Arena"
	recordArenaOption  = jsonPath + ".ReuseRecords"
)

func checkOutlived(c *checker) {
	if c.isSelf(jsonPath) || c.isSelf(jsonV2Path) || c.isSelf(httpjsonPath) {
		return
	}
	type use struct {
		function inspector.Cursor
		arena    place
	}
	checked := make(map[use]bool)
	reported := make(map[ast.Node]bool)
	check := func(l *lifetime, first state) {
		l.follow(first)
		if l.fault != nil && !reported[l.fault] {
			reported[l.fault] = true
			c.report(l.fault, l.message, nil)
		}
	}

	for cur, call := range nodes[*ast.CallExpr](c.root) {
		if arena, _, ok := c.arenaDecode(call); ok && isInFunction(cur) {
			u := use{enclosingFunction(cur), arena}
			if !checked[u] {
				checked[u] = true
				check(c.arenaLifetime(u.function, arena), state{})
			}
		}
		if function, input := c.arenaHandler(call); input != nil {
			l := &lifetime{checker: c, function: function, endsOnReturn: true, mayReturn: true, end: "the end of its request"}
			check(l, state{place{base: input}: live})
		}
	}
	for cur, loop := range nodes[*ast.RangeStmt](c.root) {
		if c.reusesRecords(loop.X) {
			check(&lifetime{checker: c, function: enclosingFunction(cur), loop: loop, end: "its turn of the loop"}, state{})
		}
	}
}

func isInFunction(cur inspector.Cursor) bool {
	for range cur.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return true
	}
	return false
}

// arenaDecode returns the arena and the target, if call decodes with an arena.
func (c *checker) arenaDecode(call *ast.CallExpr) (arena place, target ast.Expr, ok bool) {
	fn := typeutil.StaticCallee(c.info, call)
	recv := c.receiver(call)
	switch {
	case fn == nil || len(call.Args) < 2:
	case fn.Name() == "Unmarshal" && recv != nil && typeName(c.typeOf(recv)) == arenaType:
		arena, ok = c.placeOf(recv)
		return arena, call.Args[1], ok
	case fn.Name() == "UnmarshalInArena" && fn.Pkg().Path() == jsonV2Path && len(call.Args) > 2:
		arena, ok = c.placeOf(call.Args[0])
		return arena, call.Args[2], ok
	}
	return place{}, nil, false
}

// endsArena reports whether call is the Reset or Release of arena.
func (c *checker) endsArena(call *ast.CallExpr, arena place) bool {
	p, ok := c.placeOf(c.receiver(call))
	if !ok || p != arena {
		return false
	}
	name := typeutil.Callee(c.info, call).Name()
	return name == "Reset" || name == "Release"
}

func (c *checker) arenaLifetime(function inspector.Cursor, arena place) *lifetime {
	l := &lifetime{checker: c, function: function, arena: arena, end: fmt.Sprintf("the Reset or Release of %s", arena)}
	for cur, stmt := range nodes[*ast.DeferStmt](function) {
		l.endsOnReturn = l.endsOnReturn || enclosingFunction(cur) == function && contains(stmt, func(n ast.Node) bool {
			call, ok := n.(*ast.CallExpr)
			return ok && c.endsArena(call, arena)
		})
	}
	return l
}

// arenaHandler returns the function and its input, if call makes a Handler with an
// arena from a function of this package.
func (c *checker) arenaHandler(call *ast.CallExpr) (function inspector.Cursor, input *types.Var) {
	if c.callee(call) != httpjsonPath+".Handler" ||
		!slices.ContainsFunc(call.Args[1:], func(option ast.Expr) bool { return c.comesFrom(option, handlerArenaOption) }) {
		return function, nil
	}
	var params *types.Tuple
	switch fn := c.initialValue(call.Args[0]).(type) {
	case *ast.FuncLit:
		function, _ = c.root.FindNode(fn)
		params = c.typeOf(fn).(*types.Signature).Params()
	default:
		declared, ok := c.declarationOf(typeutil.StaticCallee(c.info, &ast.CallExpr{Fun: fn}))
		if !ok {
			return function, nil
		}
		function = declared
		params = c.signatureOf(declared).Params()
	}
	if params.Len() != 2 {
		return function, nil
	}
	return function, params.At(1)
}

// reusesRecords reports whether e is a sequence of records that are good for one turn.
func (c *checker) reusesRecords(e ast.Expr) bool {
	call, ok := c.initialValue(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	fn := typeutil.StaticCallee(c.info, call)
	return fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == jsonPath && c.comesFrom(call, recordArenaOption)
}

// comesFrom reports whether e has a call of the named option in it, or in a value
// that is given to a variable or field that it mentions.
func (c *checker) comesFrom(e ast.Expr, option string) bool {
	seen := make(map[*types.Var]bool)
	var search func(n ast.Node) bool
	search = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			return c.callee(n) == option
		case *ast.Ident:
			v := c.variable(n)
			if v == nil || seen[v] || !carriesOptions(v.Type()) {
				return false
			}
			seen[v] = true
			values := []ast.Expr{c.initialValue(n)}
			if v.IsField() {
				values = c.fieldValues(v)
			}
			return slices.ContainsFunc(values, func(value ast.Expr) bool { return contains(value, search) })
		}
		return false
	}
	return contains(e, search)
}

// fieldValues returns what this package's assignments and literals store in field.
func (c *checker) fieldValues(field *types.Var) (values []ast.Expr) {
	for _, use := range c.uses(field) {
		if is[*ast.SelectorExpr](use.Parent().Node()) {
			use = use.Parent()
		}
		for value := range use.Parent().Children() {
			if c.target(value) == field {
				values = append(values, value.Node().(ast.Expr))
			}
		}
	}
	return values
}

func carriesOptions(t types.Type) bool {
	if list, ok := t.Underlying().(*types.Slice); ok {
		t = list.Elem()
	}
	return slices.Contains([]string{httpjsonPath + ".Option", jsonPath + ".Option", jsonPath + ".Codec", jsonPath + ".Typed"}, typeName(t))
}

// initialValue returns what the variable e was declared with, or else e.
func (c *checker) initialValue(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	v := c.variable(e)
	if v == nil || v.Pkg() != c.pass.Pkg {
		return e
	}
	name, ok := c.root.FindByPos(v.Pos(), v.Pos()+1)
	if !ok {
		return e
	}
	for value := range name.Parent().Children() {
		if c.target(value) == v {
			return value.Node().(ast.Expr)
		}
	}
	return e
}

// declarationOf returns the declaration of fn, if this package has one with a body.
func (c *checker) declarationOf(fn *types.Func) (inspector.Cursor, bool) {
	if fn == nil || fn.Pkg() != c.pass.Pkg {
		return c.root, false
	}
	name, ok := c.root.FindByPos(fn.Pos(), fn.Pos()+1)
	if !ok {
		return c.root, false
	}
	decl, ok := name.Parent().Node().(*ast.FuncDecl)
	return name.Parent(), ok && decl.Body != nil
}

func (c *checker) signatureOf(decl inspector.Cursor) *types.Signature {
	return c.info.Defs[decl.Node().(*ast.FuncDecl).Name].Type().(*types.Signature)
}

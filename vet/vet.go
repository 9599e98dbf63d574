package vet

import (
	"go/ast"
	"go/types"
	"iter"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

const (
	modulePath   = "github.com/briskgo/brisk"
	jsonPath     = modulePath + "/json"
	jsonV2Path   = jsonPath + "/v2"
	bufPath      = modulePath + "/buf"
	httpjsonPath = modulePath + "/httpjson"
)

// Analyzers returns the checks that run by default: all but [ImportSwap].
func Analyzers() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		Released, Outlived, Unflushed, NonPointer,
		ReadAll, MarshalWrite, BinaryLoop, SmallWrites, MapHint,
	}
}

// A scope says which files of a package a check reports on.
type scope int

const (
	allFiles scope = iota
	exceptTests
)

// A checker is one run of one check over one package.
type checker struct {
	pass  *analysis.Pass
	info  *types.Info
	root  inspector.Cursor
	scope scope

	mentions map[types.Object][]inspector.Cursor // built by the first call of uses
	keepers  map[*types.Var]*keeping             // what functions do with each parameter, as far as Outlived has asked
	ignored  map[*ast.File]map[int]bool          // the silenced lines of each file that has a finding
}

// define completes the description of an analyzer with the function that runs it.
func define(a *analysis.Analyzer, s scope, run func(*checker)) *analysis.Analyzer {
	a.URL = "https://github.com/briskgo/brisk/blob/main/docs/vet.md#" + a.Name
	a.Requires = append(a.Requires, inspect.Analyzer)
	a.Run = func(pass *analysis.Pass) (any, error) {
		root := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
		run(&checker{pass: pass, info: pass.TypesInfo, root: root, scope: s, ignored: make(map[*ast.File]map[int]bool)})
		return nil, nil
	}
	return a
}

// nodes visits each node of type N at or below cur.
func nodes[N ast.Node](cur inspector.Cursor) iter.Seq2[inspector.Cursor, N] {
	return func(yield func(inspector.Cursor, N) bool) {
		var kind N
		for at := range cur.Preorder(kind) {
			if !yield(at, at.Node().(N)) {
				return
			}
		}
	}
}

// uses returns each mention of obj in the package, other than its declaration.
func (c *checker) uses(obj types.Object) []inspector.Cursor {
	if c.mentions == nil {
		c.mentions = make(map[types.Object][]inspector.Cursor)
		for cur, id := range nodes[*ast.Ident](c.root) {
			if used := origin(c.info.Uses[id]); used != nil {
				c.mentions[used] = append(c.mentions[used], cur)
			}
		}
	}
	return c.mentions[origin(obj)]
}

// origin maps a field of an instance of a generic type to the declared field.
func origin(obj types.Object) types.Object {
	if v, ok := obj.(*types.Var); ok {
		return v.Origin()
	}
	return obj
}

// callee names what call calls, as "len", "io.ReadAll" or "(*sync.Pool).Put".
// It returns "" for a conversion or a function value.
func (c *checker) callee(call *ast.CallExpr) string {
	switch fn := typeutil.Callee(c.info, call).(type) {
	case *types.Func:
		return fn.FullName()
	case *types.Builtin:
		if fn.Pkg() != nil {
			return "unsafe." + fn.Name()
		}
		return fn.Name()
	}
	return ""
}

// jsonCallee returns the bare name of the function or method of encoding/json,
// or of brisk's json, that call calls, and "" for any other call.
func (c *checker) jsonCallee(call *ast.CallExpr) string {
	fn := typeutil.StaticCallee(c.info, call)
	if fn == nil || fn.Pkg() == nil || fn.Pkg().Path() != "encoding/json" && fn.Pkg().Path() != jsonPath {
		return ""
	}
	return fn.Name()
}

// isSelf reports whether the package under analysis is the one at path, or its
// tests, which misuse its API on purpose.
func (c *checker) isSelf(path string) bool {
	return strings.TrimSuffix(c.pass.Pkg.Path(), "_test") == path
}

// isStandard reports whether an import path is of the standard library's form.
func isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}

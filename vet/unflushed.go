package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// Unflushed reports a bufio.Writer that is written to and never flushed.
var Unflushed = define(&analysis.Analyzer{
	Name: "unflushed",
	Doc: `report a bufio.Writer that is never flushed

The last bytes written to it are lost, without an error. The check follows the
writer through variables, unexported fields and functions of the same package,
and says nothing once the writer reaches code that might flush it.`,
}, allFiles, checkUnflushed)

// plainWriters are the packages known to do nothing with an io.Writer but write
// to it. Others may hand it to bufio.NewWriter, as encoding/csv does, which
// returns the same bufio.Writer; to flush that one flushes both.
var plainWriters = strings.Fields(`archive/tar bytes compress/flate compress/gzip compress/zlib
	encoding/base64 encoding/binary encoding/gob encoding/hex encoding/json encoding/pem fmt
	html/template image/png io log log/slog strings text/tabwriter text/template ` + jsonPath + " " + bufPath)

func checkUnflushed(c *checker) {
	if c.isSelf("bufio") {
		return
	}
	for cur, call := range nodes[*ast.CallExpr](c.root) {
		if name := c.callee(call); name != "bufio.NewWriter" && name != "bufio.NewWriterSize" || c.discards(call.Args[0]) {
			continue
		}
		trail := writerTrail{checker: c, seen: make(map[*types.Var]bool)}
		if trail.mayFlush(cur) || !trail.written {
			continue
		}
		if v := c.target(cur); v != nil {
			c.reportf(call, "%s is never flushed, so the end of its output is lost; call %[1]s.Flush after the last write, and check its error", v.Name())
		} else {
			c.reportf(call, "this bufio.Writer is never flushed, so the end of its output is lost; keep it in a variable and call Flush after the last write")
		}
	}
}

// discards reports whether nobody can miss what is written to w.
func (c *checker) discards(w ast.Expr) bool {
	v := c.variable(w)
	return c.info.Types[w].IsNil() || v != nil && v.Name() == "Discard"
}

// A writerTrail follows one bufio.Writer from where it is made.
type writerTrail struct {
	*checker
	seen    map[*types.Var]bool
	written bool
}

// mayFlush reports whether the use of the writer at cur can lead to a flush.
func (t *writerTrail) mayFlush(cur inspector.Cursor) bool {
	switch cur.ParentEdgeKind() {
	case edge.SelectorExpr_X:
		method := cur.Parent().Node().(*ast.SelectorExpr).Sel.Name
		t.written = t.written || strings.HasPrefix(method, "Write") || method == "ReadFrom"
		return method == "Flush"
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return false
	case edge.CallExpr_Args:
		return t.calleeMayFlush(argumentOf(cur))
	}
	return t.holderMayFlush(t.target(cur))
}

// holderMayFlush reports whether the writer can be flushed by way of v.
func (t *writerTrail) holderMayFlush(v *types.Var) bool {
	if v == nil || v.Pkg() != t.pass.Pkg || v.Embedded() || v.Kind() == types.ResultVar || v.Exported() && !isLocal(v) {
		return true
	}
	if t.seen[v] {
		return false
	}
	t.seen[v] = true
	for _, read := range t.reads(v) {
		if t.mayFlush(read) {
			return true
		}
	}
	return false
}

// calleeMayFlush reports whether call can flush the writer that is its i'th argument.
func (t *writerTrail) calleeMayFlush(call *ast.CallExpr, i int) bool {
	sig, ok := t.typeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || i >= sig.Params().Len() || sig.Variadic() && i == sig.Params().Len()-1 {
		return true
	}
	fn := typeutil.StaticCallee(t.info, call)
	if fn != nil && fn.Pkg() == t.pass.Pkg && fn.Signature().Params().Len() == sig.Params().Len() {
		return t.holderMayFlush(fn.Signature().Params().At(i))
	}
	t.written = true
	return fn == nil || !slices.Contains(plainWriters, fn.Pkg().Path())
}

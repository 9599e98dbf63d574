package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// MarshalWrite reports JSON that is marshalled only to be written.
var MarshalWrite = define(&analysis.Analyzer{
	Name: "marshalwrite",
	Doc: `report Marshal only to Write the bytes

Marshal copies its result to a new slice, which is garbage once Write returns.
json.Append, an Encoder and httpjson.Write do without that slice.`,
}, exceptTests, checkMarshalWrite)

func checkMarshalWrite(c *checker) {
	for cur, call := range nodes[*ast.CallExpr](c.root) {
		if c.jsonCallee(call) != "Marshal" {
			continue
		}
		use, ok := c.soleConsumer(cur)
		if !ok {
			continue
		}
		if w := c.writtenTo(use); w != nil {
			c.reportf(call, "Marshal allocates a slice only to write it to %s; %s", types.ExprString(w), c.writeAdvice(w, use))
		}
	}
}

// writtenTo returns the writer that receives the bytes at cur, as they are, as
// a string or with more appended. It returns nil if they go anywhere else.
func (c *checker) writtenTo(cur inspector.Cursor) ast.Expr {
	call, i := argumentOf(cur)
	if call == nil {
		return nil
	}
	switch name := c.callee(call); {
	case c.isConversion(call), name == "append" && i == 0:
		return c.writtenTo(cur.Parent())
	case name == "io.WriteString", name == "fmt.Fprint", name == "fmt.Fprintln":
		if len(call.Args) == 2 && !isSlice(c.typeOf(call.Args[1])) { // Fprint lists a slice's bytes as numbers
			return call.Args[0]
		}
	case name == "fmt.Fprintf" && i == 2 && len(call.Args) == 3:
		if format := c.info.Types[call.Args[1]].Value; format != nil && strings.TrimSpace(constant.StringVal(format)) == "%s" {
			return call.Args[0]
		}
	case c.isWrite(call):
		return c.receiver(call)
	}
	return nil
}

// isWrite reports whether call is of the method of io.Writer or io.StringWriter.
func (c *checker) isWrite(call *ast.CallExpr) bool {
	if c.receiver(call) == nil || len(call.Args) != 1 {
		return false
	}
	name := ast.Unparen(call.Fun).(*ast.SelectorExpr).Sel.Name
	results, ok := c.typeOf(call).(*types.Tuple)
	return (name == "Write" || name == "WriteString") && ok && results.Len() == 2
}

func (c *checker) writeAdvice(w ast.Expr, use inspector.Cursor) string {
	switch t, name := c.typeOf(w), types.ExprString(w); {
	case hasMethod(t, "WriteHeader") && c.isOnlyWrite(w, use):
		return "use httpjson.Write"
	case hasMethod(t, "AvailableBuffer"):
		return "write the result of brisk's json.Append(" + name + ".AvailableBuffer(), v)"
	default:
		return "use brisk's json.Append on a slice that you reuse, or json.NewEncoder(" + name + ").Encode if a newline may follow"
	}
}

// isOnlyWrite reports whether the function writes nothing to w but the bytes at use.
func (c *checker) isOnlyWrite(w ast.Expr, use inspector.Cursor) bool {
	for cur, call := range nodes[*ast.CallExpr](enclosingFunction(use)) {
		if other, _ := c.writeOf(call); other != nil && c.variable(other) == c.variable(w) && !cur.Contains(use) {
			return false
		}
	}
	return true
}

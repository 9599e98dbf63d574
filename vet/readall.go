package vet

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// ReadAll reports a body or file that io.ReadAll reads only to be decoded.
var ReadAll = define(&analysis.Analyzer{
	Name: "readall",
	Doc: `report io.ReadAll of a body or file only to decode it

io.ReadAll grows a new slice step by step, and all of it is garbage once
Unmarshal returns. buf.ReadAll takes a pooled buffer of the right size.`,
}, exceptTests, checkReadAll)

func checkReadAll(c *checker) {
	for cur, call := range nodes[*ast.CallExpr](c.root) {
		if name := c.callee(call); name != "io.ReadAll" && name != "io/ioutil.ReadAll" {
			continue
		}
		if use, ok := c.soleConsumer(cur); !ok || !c.isDecoded(use) {
			continue
		}
		if advice := c.readAdvice(call.Args[0]); advice != "" {
			c.reportf(call, "io.ReadAll grows a new slice only to decode it; %s", advice)
		}
	}
}

// isDecoded reports whether the bytes at cur go straight to a JSON decoder.
func (c *checker) isDecoded(cur inspector.Cursor) bool {
	call, i := argumentOf(cur)
	if call == nil || i != 0 {
		return false
	}
	if name := c.callee(call); name == "bytes.NewReader" || name == "bytes.NewBuffer" || c.isConversion(call) {
		return c.isDecoded(cur.Parent())
	}
	// Not a Codec's Unmarshal, whose results may point into the bytes.
	return c.jsonCallee(call) == "Unmarshal" && c.receiver(call) == nil || c.jsonCallee(call) == "NewDecoder"
}

// readAdvice says how best to decode r, or returns "" if r is no body or file.
func (c *checker) readAdvice(r ast.Expr) string {
	const pooled = "and Release the buffer after decoding"
	if typeName(c.typeOf(r)) == "os.File" || typeName(c.typeOf(r)) == "io/fs.File" {
		return "use buf.ReadFile, or buf.ReadAll with the file's size as the hint, " + pooled
	}
	switch r := c.definition(r).(type) {
	case *ast.SelectorExpr:
		switch owner := typeName(c.typeOf(r.X)); {
		case r.Sel.Name == "Body" && owner == "net/http.Request":
			return "use httpjson.Read"
		case r.Sel.Name == "Body" && owner == "net/http.Response":
			return "use httpjson.ReadResponse, or buf.ReadAll(" + types.ExprString(r) + ", " + types.ExprString(r.X) + ".ContentLength, limit) " + pooled
		}
	case *ast.CallExpr:
		switch name := c.callee(r); {
		case name == "io.LimitReader" && len(r.Args) == 2, name == "bufio.NewReader":
			return c.readAdvice(r.Args[0])
		case name == "net/http.MaxBytesReader" && len(r.Args) == 3:
			return c.readAdvice(r.Args[1])
		}
	}
	return ""
}

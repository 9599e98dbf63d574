package vet

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// BinaryLoop reports binary.Write and binary.Read of fixed-size values in a loop.
var BinaryLoop = define(&analysis.Analyzer{
	Name: "binaryloop",
	Doc: `report binary.Write or binary.Read of fixed-size values in a loop

Each call allocates, and goes through reflection for a struct or a named type.
The byte order's own methods do neither. The fix covers numbers written to a
bytes.Buffer or a bufio.Writer.`,
}, exceptTests, checkBinaryLoop)

func checkBinaryLoop(c *checker) {
	for cur, call := range nodes[*ast.CallExpr](c.root) {
		name := c.callee(call)
		if name != "encoding/binary.Write" && name != "encoding/binary.Read" || len(call.Args) != 3 {
			continue
		}
		t := deref(c.typeOf(call.Args[2]))
		if _, looped := enclosingLoop(cur); !looped || !isFixedSize(t) {
			continue
		}
		// In a long array the cost of the call is spread over many values, as in a slice.
		if array, ok := t.Underlying().(*types.Array); ok && array.Len() > 64 {
			continue
		}
		order := types.ExprString(call.Args[1])
		if name == "encoding/binary.Read" {
			c.reportf(call, "binary.Read in a loop allocates for each value; io.ReadFull into a buffer declared before the loop, and %s",
				c.binaryAdvice(t, order, "decode", "Uint"))
			continue
		}
		if text, edits := c.appendForm(cur, call); edits != nil {
			c.report(call, "binary.Write in a loop allocates for each value; write "+text, edits)
			continue
		}
		c.reportf(call, "binary.Write in a loop allocates for each value; %s, in a buffer that you reuse", c.binaryAdvice(t, order, "encode", "AppendUint"))
	}
}

func (c *checker) binaryAdvice(t types.Type, order, verb, method string) string {
	if !is[*types.Basic](t.Underlying()) || c.pass.TypesSizes.Sizeof(t) > 8 {
		return fmt.Sprintf("%s each part with the %s methods of %s", verb, method, order)
	}
	if bits := 8 * c.pass.TypesSizes.Sizeof(t); bits > 8 {
		return fmt.Sprintf("%s it with %s.%s%d", verb, order, method, bits)
	}
	return verb + " it as a plain byte"
}

// isFixedSize reports whether encoding/binary gives every value of t the same size.
func isFixedSize(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		platform := t.Kind() == types.Int || t.Kind() == types.Uint || t.Kind() == types.Uintptr
		return t.Info()&(types.IsNumeric|types.IsBoolean) != 0 && !platform
	case *types.Array:
		return isFixedSize(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !isFixedSize(field.Type()) {
				return false
			}
		}
		return true
	}
	return false
}

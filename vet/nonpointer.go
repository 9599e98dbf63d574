package vet

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

// NonPointer reports JSON decoded into something other than a pointer.
var NonPointer = define(&analysis.Analyzer{
	Name: "nonpointer",
	Doc: `report JSON decoded into a value that is not a pointer

Such a call always fails. go vet knows this of encoding/json alone; this check
knows it of brisk's json and httpjson as well.`,
}, allFiles, checkNonPointer)

// decoders lists, by package, the functions and methods whose parameter of type
// any is the target of decoding.
var decoders = map[string]map[string]bool{
	"encoding/json":    {"Unmarshal": true, "Decode": true},
	"encoding/json/v2": {"Unmarshal": true, "UnmarshalRead": true, "UnmarshalDecode": true},
	jsonPath:           {"Unmarshal": true, "Decode": true},
	jsonV2Path:         {"Unmarshal": true, "UnmarshalRead": true, "UnmarshalDecode": true},
	httpjsonPath:       {"Read": true, "Decode": true, "ReadResponse": true},
}

func checkNonPointer(c *checker) {
	for _, call := range nodes[*ast.CallExpr](c.root) {
		fn := typeutil.StaticCallee(c.info, call)
		if fn == nil || fn.Pkg() == nil || !decoders[fn.Pkg().Path()][fn.Name()] || c.isSelf(fn.Pkg().Path()) {
			continue
		}
		// The signature of the call, not of fn, so that a method expression counts its receiver.
		params := c.typeOf(call.Fun).(*types.Signature).Params()
		for i, arg := range call.Args[:min(len(call.Args), params.Len())] {
			if iface, ok := params.At(i).Type().Underlying().(*types.Interface); ok && iface.Empty() {
				c.checkTarget(fn, arg)
			}
		}
	}
}

func (c *checker) checkTarget(fn *types.Func, arg ast.Expr) {
	switch c.typeOf(arg).Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Tuple:
		return
	}
	if c.info.Types[arg].IsNil() && fn.Name() == "ReadResponse" {
		return // asks for the status alone
	}
	advice := "a pointer"
	if c.info.Types[arg].Addressable() {
		advice = "&" + types.ExprString(arg)
	}
	c.reportf(arg, "%s always fails on %s, which is not a pointer; pass %s", fn.Name(), types.ExprString(arg), advice)
}

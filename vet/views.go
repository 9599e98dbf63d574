package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// A place is a variable, or something reached from one: x, x.f, x[i] or *x.
type place struct {
	base *types.Var
	path string // each step from base, with a dot before it
}

// contentsPath ends the path of the unnamed parts of a struct, slice or map.
const contentsPath = ".{}"

// elsewhere stands for whatever other goroutines have been given.
var elsewhere = place{base: new(types.Var)}

func (p place) String() string {
	return p.base.Name() + strings.NewReplacer(".[", "[", ".*", "", contentsPath, "").Replace(p.path)
}

func (p place) child(step string) place { return place{p.base, p.path + "." + step} }

func (p place) contents() place { return place{p.base, p.path + contentsPath} }

// isPartOf reports whether p is whole, or is reached through it.
func (p place) isPartOf(whole place) bool {
	return p.base == whole.base && (p.path == whole.path || strings.HasPrefix(p.path, whole.path+"."))
}

func (c *checker) placeOf(e ast.Expr) (place, bool) {
	var parent ast.Expr
	var step string
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v := c.variable(e)
		return place{base: v}, v != nil && !v.IsField()
	case *ast.SelectorExpr:
		if c.info.Selections[e] == nil {
			return c.placeOf(e.Sel) // a variable of another package
		}
		parent, step = e.X, e.Sel.Name
	case *ast.IndexExpr:
		parent, step = e.X, "["+types.ExprString(e.Index)+"]"
	case *ast.StarExpr:
		parent, step = e.X, "*"
	default:
		return place{}, false
	}
	p, ok := c.placeOf(parent)
	return p.child(step), ok
}

// view returns the status of the memory that the value of e points into.
func (r *release) view(s state, e ast.Expr) status {
	t := r.typeOf(e)
	if results, ok := t.(*types.Tuple); ok && results.Len() > 0 {
		t = results.At(0).Type()
	}
	if !isReference(t) && t.Underlying() != types.Typ[types.String] {
		return 0 // a copy
	}
	return r.memory(s, e)
}

// memory is like view, but also follows arrays and structs, in which a slice
// or a pointer further out in the expression may point.
func (r *release) memory(s state, e ast.Expr) status {
	if p, ok := r.placeOf(e); ok && s[p] != 0 {
		return s[p]
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return r.memory(s, e.X)
	case *ast.TypeAssertExpr:
		return r.memory(s, e.X)
	case *ast.SliceExpr:
		if capacity, ok := r.constInt(e.Max); !ok || capacity > 0 {
			return r.memory(s, e.X)
		}
	case *ast.UnaryExpr:
		if elem, ok := e.X.(*ast.IndexExpr); ok && e.Op == token.AND {
			return r.memory(s, elem.X)
		} else if e.Op == token.AND {
			return r.memory(s, e.X)
		}
	case *ast.SelectorExpr:
		if st := r.memory(s, e.X); st != 0 && r.isRecycled(e) {
			return st
		}
	case *ast.CallExpr:
		if operand := r.viewedOperand(e); operand != nil {
			return r.memory(s, operand)
		}
	}
	return 0
}

// isRecycled reports whether the memory of a field stays with its struct in the
// pool. Other fields tend to point to what the caller lent, or is to be given.
func (c *checker) isRecycled(sel *ast.SelectorExpr) bool {
	field := c.variable(sel)
	if field == nil {
		return false
	}
	if t := field.Type(); !isSlice(t) {
		return is[*types.Array](t.Underlying()) || typeName(t) == "bytes.Buffer" && !isReference(t)
	}
	if owner, ok := deref(c.typeOf(sel.X)).Underlying().(*types.Struct); ok && owner.NumFields() == 1 {
		return true
	}
	return slices.ContainsFunc(c.reads(field), func(read inspector.Cursor) bool { // x.f = x.f[:0]
		return is[*ast.SliceExpr](read.Parent().Node()) && c.isEmptied(read.Parent()) && origin(c.target(read.Parent())) == origin(field)
	})
}

func (c *checker) isEmptied(slice inspector.Cursor) bool {
	high, ok := c.constInt(slice.Node().(*ast.SliceExpr).High)
	return ok && high == 0 && c.target(slice) != nil
}

// viewedOperand returns the operand whose memory the result of call shares, or nil.
func (c *checker) viewedOperand(call *ast.CallExpr) ast.Expr {
	if c.isConversion(call) {
		if isSlice(c.typeOf(call)) != isSlice(c.typeOf(call.Args[0])) && (is[*types.Basic](c.typeOf(call).Underlying()) || isSlice(c.typeOf(call))) {
			return nil // between string and []byte, which copies
		}
		return call.Args[0]
	}
	name := c.callee(call)
	if recv := c.receiver(call); recv != nil &&
		(strings.HasSuffix(name, "Buffer).Bytes") || strings.HasSuffix(name, ").AvailableBuffer") || name == "(*bytes.Buffer).Next") {
		return recv
	}
	if len(call.Args) == 0 {
		return nil
	}
	switch name {
	case "append", "unsafe.String", "unsafe.Slice", "unsafe.SliceData", "io.NopCloser", "slices.Clip", "slices.Grow",
		"bytes.NewBuffer", "bytes.NewReader", "bytes.Fields", "bytes.Split", "bytes.SplitN":
		return call.Args[0]
	}
	fn := typeutil.StaticCallee(c.info, call)
	appends := fn != nil && strings.HasPrefix(fn.Name(), "Append") && isSlice(c.typeOf(call.Args[0])) &&
		fn.Signature().Results().Len() > 0 && types.Identical(fn.Signature().Results().At(0).Type(), c.typeOf(call.Args[0])) &&
		(isStandard(fn.Pkg().Path()) || fn.Pkg().Path() == jsonPath)
	if appends || strings.HasPrefix(name, "bytes.Trim") || strings.HasPrefix(name, "bytes.Cut") {
		return call.Args[0]
	}
	return nil
}

// holds returns the status of the pooled memory that parts of the value of e
// point into, as with Reply{Body: b} or append(lines, b).
func (r *release) holds(s state, e ast.Expr) status {
	var st status
	var parts []ast.Expr
	switch e := backing(e).(type) {
	case *ast.CompositeLit:
		parts = e.Elts
	case *ast.KeyValueExpr:
		parts = []ast.Expr{e.Value}
	case *ast.CallExpr:
		if name := r.callee(e); strings.HasPrefix(name, "net/http.NewRequest") {
			parts = e.Args[len(e.Args)-1:]
		} else if name == "append" {
			st = r.holds(s, e.Args[0])
			if !e.Ellipsis.IsValid() {
				parts = e.Args[1:]
			}
		}
	default:
		whole, ok := r.placeOf(e)
		for p, held := range s {
			if ok && p != whole && p != r.pooled && p.isPartOf(whole) {
				st |= held
			}
		}
	}
	for _, part := range parts {
		st |= r.view(s, part) | r.holds(s, part)
	}
	return st
}

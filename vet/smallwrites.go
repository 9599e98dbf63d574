package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// SmallWrites reports small writes to an unbuffered file in a loop.
var SmallWrites = define(&analysis.Analyzer{
	Name: "smallwrites",
	Doc: `report small unbuffered file writes in a loop

Each one is a system call. The check leaves alone standard output, loops that
wait, and loops that sync, seek or otherwise need the file to be up to date.`,
}, exceptTests, checkSmallWrites)

// smallWrite is the most bytes that count as small: an eighth of bufio's default buffer.
const smallWrite = 512

func checkSmallWrites(c *checker) {
	type key struct {
		loop inspector.Cursor
		file *types.Var
	}
	seen := make(map[key]bool)
	for cur, call := range nodes[*ast.CallExpr](c.root) {
		w, small := c.writeOf(call)
		if !small || typeName(c.typeOf(w)) != "os.File" {
			continue
		}
		file := c.variable(w)
		loop, ok := enclosingLoop(cur)
		if !ok || file == nil || seen[key{loop, file}] {
			continue
		}
		seen[key{loop, file}] = true
		if c.isPlainFile(w, loop) && c.canBuffer(loop, file) {
			c.reportf(call, "each small write to %s in this loop is a system call; write to bufio.NewWriter(%[1]s), and Flush it after the loop", types.ExprString(w))
		}
	}
}

// writeOf returns the writer that call writes to, or nil, and whether what it
// writes is likely to be small.
func (c *checker) writeOf(call *ast.CallExpr) (w ast.Expr, small bool) {
	switch name := c.callee(call); {
	case strings.HasPrefix(name, "fmt.Fprint"), name == "io.WriteString":
		return call.Args[0], true
	case name == "encoding/binary.Write" && len(call.Args) == 3:
		t := deref(c.typeOf(call.Args[2]))
		return call.Args[0], isFixedSize(t) && c.pass.TypesSizes.Sizeof(t) <= smallWrite
	case c.isWrite(call):
		return c.receiver(call), c.isSmall(call.Args[0])
	case c.jsonCallee(call) == "Encode" && c.receiver(call) != nil:
		if maker, ok := c.definition(c.receiver(call)).(*ast.CallExpr); ok && c.jsonCallee(maker) == "NewEncoder" {
			return maker.Args[0], true
		}
	}
	return nil, false
}

// isSmall reports whether data looks like a line, a record or a field. A slice
// of unknown origin may well be a large block, and does not.
func (c *checker) isSmall(data ast.Expr) bool {
	if value := c.info.Types[data].Value; value != nil {
		return len(value.ExactString()) <= smallWrite
	}
	if is[*types.Basic](c.typeOf(data).Underlying()) {
		return true
	}
	switch data := c.definition(data).(type) {
	case *ast.CompositeLit:
		return len(data.Elts) <= smallWrite
	case *ast.SliceExpr:
		if array, ok := deref(c.typeOf(data.X)).Underlying().(*types.Array); ok && array.Len() <= smallWrite {
			return true
		}
		high, ok := c.constInt(data.High)
		return ok && high <= smallWrite
	case *ast.CallExpr:
		switch name := c.callee(data); {
		case c.isConversion(data), name == "append":
			return c.isSmall(data.Args[0])
		case name == "make" && len(data.Args) > 1:
			size, ok := c.constInt(data.Args[len(data.Args)-1])
			return ok && size <= smallWrite
		default:
			return name == "(*bufio.Scanner).Bytes" || c.jsonCallee(data) == "Marshal" ||
				strings.HasPrefix(name, "strconv.Append") || strings.HasPrefix(name, "fmt.Append")
		}
	}
	return false
}

// isPlainFile reports whether nothing suggests that someone is waiting on each
// write to w, as with a terminal, a pipe or a file opened for synchronous writes.
func (c *checker) isPlainFile(w ast.Expr, loop inspector.Cursor) bool {
	v := c.variable(w)
	if v.Pkg().Path() == "os" {
		return false
	}
	open, ok := c.definition(w).(*ast.CallExpr)
	if !ok {
		// An endless loop on a file from elsewhere is most often a dialogue over a pipe.
		endless, ok := loop.Node().(*ast.ForStmt)
		return !ok || endless.Cond != nil
	}
	name := c.callee(open)
	return name != "os.Pipe" && name != "os.NewFile" && !contains(open, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == "O_SYNC"
	})
}

// canBuffer reports whether the loop keeps the same file throughout, does
// nothing to it but write, and never waits with output held back.
func (c *checker) canBuffer(loop inspector.Cursor, file *types.Var) bool {
	if within(file.Pos(), loop.Node()) || contains(loop.Node(), c.waits) {
		return false
	}
	var writes []*ast.CallExpr
	for cur, call := range nodes[*ast.CallExpr](loop) {
		w, _ := c.writeOf(call)
		if w != nil && c.variable(w) == file {
			if c.dependsOnLoop(w, loop) {
				return false
			}
			writes = append(writes, call)
		} else if _, repeats := enclosingLoop(cur); !repeats {
			writes = append(writes, call) // on the way out, such as Close after an error
		}
	}
	for _, use := range c.uses(file) {
		inWrite := slices.ContainsFunc(writes, func(call *ast.CallExpr) bool { return within(use.Node().Pos(), call) })
		if loop.Contains(use) && !inWrite {
			return false
		}
	}
	return true
}

// dependsOnLoop reports whether e mentions a variable that the loop declares.
func (c *checker) dependsOnLoop(e ast.Expr, loop inspector.Cursor) bool {
	return contains(e, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && c.info.Uses[id] != nil && within(c.info.Uses[id].Pos(), loop.Node())
	})
}

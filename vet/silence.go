package vet

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// silenced reports whether a brisk:ignore comment for this check covers pos.
func (c *checker) silenced(file *ast.File, pos token.Pos) bool {
	if c.ignored[file] == nil {
		c.ignored[file] = c.ignoredLines(file)
	}
	return c.ignored[file][c.realLine(pos)]
}

// realLine is the line of pos in its file, whatever a //line comment says.
func (c *checker) realLine(pos token.Pos) int {
	return c.pass.Fset.PositionFor(pos, false).Line
}

func (c *checker) ignoredLines(file *ast.File) map[int]bool {
	ignored := make(map[int]bool)
	if !slices.ContainsFunc(file.Comments, c.ignores) {
		return ignored
	}
	hasCode := make(map[int]bool)
	ast.Inspect(file, func(n ast.Node) bool {
		if n == nil || is[*ast.CommentGroup](n) {
			return false
		}
		first, last := c.realLine(n.Pos()), c.realLine(n.End())
		hasCode[first], hasCode[last] = true, true
		if fn, ok := n.(*ast.FuncDecl); ok && c.ignores(fn.Doc) {
			for line := first; line <= last; line++ {
				ignored[line] = true
			}
		}
		return true
	})
	for _, group := range file.Comments {
		switch line := c.realLine(group.Pos()); {
		case !c.ignores(group):
		case hasCode[line]: // a comment after code speaks of that line, and not the next
			ignored[line] = true
		default:
			ignored[c.realLine(group.End())+1] = true
		}
	}
	return ignored
}

func (c *checker) ignores(group *ast.CommentGroup) bool {
	return group != nil && slices.ContainsFunc(group.List, func(comment *ast.Comment) bool {
		words := strings.Fields(strings.TrimPrefix(comment.Text, "//"))
		if len(words) == 0 || words[0] != "brisk:ignore" {
			return false
		}
		return len(words) == 1 || slices.Contains(strings.Split(words[1], ","), c.pass.Analyzer.Name)
	})
}

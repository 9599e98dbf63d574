package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"
)

// A status says what a place may point to, on some path through the function.
type status uint8

const (
	live   status = 1 << iota // the memory that the release would hand over now
	doomed                    // memory that a deferred call will release
	dead                      // released memory
)

// A state holds the places that may point to pooled memory.
type state map[place]status

// merge adds the paths of other to s, and reports whether that changed s.
func (s *state) merge(other state) bool {
	changed := *s == nil
	if changed {
		*s = make(state)
	}
	for p, st := range other {
		changed = changed || st&^(*s)[p] != 0
		(*s)[p] |= st
	}
	return changed
}

// turn gives the status to, in place of from, to every place that has the latter.
func (s state) turn(from, to status) {
	for p, st := range s {
		if st&from != 0 {
			s[p] = st&^from | to
		}
	}
}

// leaveScopes forgets the variables that do not exist at pos, so that the next
// round of a loop starts with new ones.
func (s state) leaveScopes(pos token.Pos) {
	for p := range s {
		// The return that ends a function stands at its closing brace, inside the scope.
		if isLocal(p.base) && p.base.Parent() != nil && !p.base.Parent().Contains(pos) {
			delete(s, p)
		}
	}
}

// outlives reports whether p can still be read once function has returned.
func (p place) outlives(function ast.Node) bool {
	if !within(p.base.Pos(), function) {
		return true
	}
	isOperand := p.base.Kind() == types.ParamVar || p.base.Kind() == types.RecvVar
	return isOperand && p.path != "" && p.path != contentsPath && isReference(p.base.Type())
}

// graphOf returns the control flow of a function, or nil if it has no body.
func (c *checker) graphOf(function inspector.Cursor) *cfg.CFG {
	graphs := c.pass.ResultOf[ctrlflow.Analyzer].(*ctrlflow.CFGs)
	if decl, ok := function.Node().(*ast.FuncDecl); ok {
		return graphs.FuncDecl(decl)
	}
	return graphs.FuncLit(function.Node().(*ast.FuncLit))
}

// solve finds the state on entry to each block that can be reached, from that on
// entry to the function. walk returns the state after a block.
func solve(graph *cfg.CFG, first state, walk func(*cfg.Block, state) state) iter.Seq2[*cfg.Block, state] {
	if graph == nil {
		return func(func(*cfg.Block, state) bool) {}
	}
	entries := make([]state, len(graph.Blocks))
	entries[0] = first
	for queue := []*cfg.Block{graph.Blocks[0]}; len(queue) > 0; queue = queue[1:] {
		exit := walk(queue[0], entries[queue[0].Index])
		for _, next := range queue[0].Succs {
			if entries[next.Index].merge(exit) && !slices.Contains(queue[1:], next) {
				queue = append(queue, next)
			}
		}
	}
	return func(yield func(*cfg.Block, state) bool) {
		for i, entry := range entries {
			if entry != nil && !yield(graph.Blocks[i], entry) {
				return
			}
		}
	}
}

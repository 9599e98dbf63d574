package slogjson

import (
	"log/slog"
	"slices"
)

// A path tracks the groups that ReplaceAttr is told of.
//
// log/slog never takes a group off its list if all of the group's attributes were
// dropped. What it writes then depends on that stale list, so a path follows it,
// but only for as long as log/slog's line would be valid JSON.
type path struct {
	open  []string // the true groups; nil among the built-in attributes
	stale []string // log/slog's; nil while the true ones are given

	commaLost bool // log/slog would put no comma before the next member
	invalid   bool // and there has been such a member
}

func (p *path) push(group string) {
	p.open = append(p.open, group)
	if p.stale != nil {
		p.stale = append(p.stale, group)
	}
}

// pop leaves a group, which had a comma before it unless it came first.
func (p *path) pop(filled, first bool) {
	switch {
	case !filled && p.stale == nil && !p.invalid:
		p.stale = slices.Clone(p.open)
	case filled && p.stale != nil:
		p.stale = p.stale[:len(p.stale)-1]
	}
	p.commaLost = !filled && (p.commaLost || !first)
	p.open = p.open[:len(p.open)-1]
}

// replaceAstray is ReplaceAttr for a path that has gone stale.
func (e *encoder) replaceAstray(open []string, a slog.Attr) slog.Attr {
	replaced := e.replace(e.path.stale, a)
	if !e.path.commaLost || !isMember(replaced) {
		return replaced
	}
	e.path.stale, e.path.invalid = nil, true
	return e.replace(open, a)
}

// isMember reports whether a is sure to be written.
func isMember(a slog.Attr) bool {
	_, isSource := a.Value.Any().(*slog.Source)
	return a.Key != "" && !isSource && a.Value.Kind() != slog.KindGroup && a.Value.Kind() != slog.KindLogValuer
}

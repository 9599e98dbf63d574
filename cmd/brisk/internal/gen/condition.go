package gen

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A condition names a source file that only some builds have. Code that refers
// to its types goes in a file that the same builds have. The zero value stands for all builds.
type condition struct {
	file string // its base name, whose ending may name a system
	expr string // for a go:build line
}

// conditionAt returns the condition of the file of pkg that holds pos.
func conditionAt(pkg *packages.Package, pos token.Pos) condition {
	at := slices.IndexFunc(pkg.Syntax, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })
	if at < 0 {
		return condition{}
	}
	file := pkg.Syntax[at]
	var expr constraint.Expr
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, c := range group.List {
			if constraint.IsGoBuild(c.Text) {
				expr, _ = constraint.Parse(c.Text) // the go command has checked it
			}
		}
	}
	path := pkg.Fset.Position(file.Package).Filename
	if path != pkg.Fset.PositionFor(file.Package, false).Filename && !slices.Contains(pkg.GoFiles, pkg.Fset.File(pos).Name()) {
		// Only cgo makes a file that is not one of the package's own.
		if cgo := (&constraint.TagExpr{Tag: "cgo"}); expr == nil {
			expr = cgo
		} else {
			expr = &constraint.AndExpr{X: expr, Y: cgo}
		}
	} else {
		path = pkg.Fset.File(pos).Name()
	}
	switch name := filepath.Base(path); {
	case expr != nil:
		return condition{name, expr.String()}
	case namesSystem(name):
		return condition{file: name}
	}
	return condition{}
}

// namesSystem reports whether a file's name limits it to a system or processor.
func namesSystem(name string) bool {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	matches, _ := nowhere.MatchFile("", name)
	return !matches
}

// output returns the name of the generated file for c. It keeps the ending of the source's.
func (c condition) output() string {
	if c.file == "" {
		return FileName
	}
	if name := stem + "_" + c.file; namesSystem(name) == namesSystem(c.file) {
		return name
	}
	return stem + "-" + c.file // the name linux.go sets no limit, but brisk_gen_linux.go would
}

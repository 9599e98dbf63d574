package measure

import (
	"context"
	"go/ast"
	"go/types"
	"slices"

	"github.com/briskgo/brisk/cmd/brisk/internal/gen"
)

// generatedRow is brisk with the code of "brisk gen". That code registers itself
// as its program starts, so it is timed in a program of its own.
const generatedRow = "brisk gen"

// buildAll builds the harness without generated code and, if the type can have
// any, with it. It returns the rows of the tables, without their workers.
func (b *builder) buildAll(ctx context.Context, step func()) ([]*subject, error) {
	files, genErr := b.generate(ctx)
	step()
	for _, f := range files {
		b.overlay[f.Path] = nil // in case the package has generated code already
	}
	name := b.api.brisk
	plain, err := b.build(ctx, "plain")
	if err != nil && len(files) > 0 { // it may call the methods of "brisk gen --methods"
		for _, f := range files {
			delete(b.overlay, f.Path)
		}
		name, files = generatedRow, nil
		plain, err = b.build(ctx, "plain")
	}
	if err != nil {
		return nil, err
	}
	step()
	rows := []*subject{
		{name: b.api.standard, library: b.api.standard, program: plain},
		{name: name, library: b.api.brisk, program: plain},
	}
	if genErr != nil {
		rows = append(rows, &subject{name: generatedRow, problem: genErr.Error()})
	} else if slices.ContainsFunc(files, func(f gen.File) bool { return f.Text != nil }) {
		rows = append(rows, b.buildGenerated(ctx, files))
	}
	for _, p := range b.peers() {
		rows = append(rows, &subject{name: p.name, library: p.name, program: plain})
	}
	return rows, nil
}

func (b *builder) generate(ctx context.Context) ([]gen.File, error) {
	if len(b.declared) == 0 {
		return nil, nil
	}
	job := gen.Job{Dir: b.pkg.Dir, Types: b.declared, Tags: b.Tags}
	files, _, err := job.Generate(ctx)
	return files, err
}

func (b *builder) buildGenerated(ctx context.Context, files []gen.File) *subject {
	for _, f := range files {
		b.overlay[f.Path] = f.Text
	}
	program, err := b.build(ctx, "generated")
	if err != nil {
		return &subject{name: generatedRow, problem: err.Error()}
	}
	return &subject{name: generatedRow, library: b.api.brisk, program: program}
}

// declaredIn lists the names in a type expression that its package must declare.
func declaredIn(expr ast.Expr) (names []string) {
	ast.Inspect(expr, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			names = append(names, declaredIn(n.Type)...)
			return false
		case *ast.Ident:
			if types.Universe.Lookup(n.Name) == nil {
				names = append(names, n.Name)
			}
		}
		return true
	})
	return names
}

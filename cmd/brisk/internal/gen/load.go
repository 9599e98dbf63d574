package gen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A source is a package with its types checked, as if it had no generated files.
type source struct {
	*packages.Package
	old   map[string][]byte            // the generated files that it has, by path
	known map[string]*packages.Package // it and all that it depends on, by path
}

// load reads the job's packages. It takes every type from source code, so that
// nothing is compiled, and a package need not build for its output to be renewed.
func (j *Job) load(ctx context.Context) ([]*source, error) {
	config := &packages.Config{Context: ctx, Dir: j.Dir, Mode: packages.NeedName | packages.NeedFiles, Overlay: map[string][]byte{}}
	if j.Tags != "" {
		config.BuildFlags = []string{"-tags=" + j.Tags}
	}
	listed, err := packages.Load(config, j.Patterns...)
	if err != nil {
		return nil, err
	}
	old := map[string]map[string][]byte{} // by folder
	for _, pkg := range listed {
		if pkg.PkgPath == "command-line-arguments" {
			return nil, errors.New("the output is for a whole package: name its folder instead of files, and narrow it with --type")
		}
		if old[pkg.Dir], err = generatedIn(pkg.Dir); err != nil {
			return nil, err
		}
		for path := range old[pkg.Dir] {
			config.Overlay[path] = []byte("//go:build ignore\n\npackage ignore\n")
		}
	}

	config.Mode |= packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	config.ParseFile = func(fset *token.FileSet, path string, text []byte) (*ast.File, error) {
		_, wanted := old[filepath.Dir(path)]
		return parse(fset, path, text, wanted)
	}
	roots, err := packages.Load(config, j.Patterns...)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no package matches %s", strings.Join(j.Patterns, " "))
	}
	known := map[string]*packages.Package{}
	for pkg := range packages.Postorder(roots) {
		known[pkg.PkgPath] = pkg
	}
	var sources []*source
	for _, pkg := range roots {
		if err := unreadable(pkg); err != nil {
			return nil, err
		}
		sources = append(sources, &source{pkg, old[pkg.Dir], known})
	}
	return sources, nil
}

// unreadable returns the errors that keep a package from being read. Errors of
// type are not among them, since code may use the methods that are yet to be generated.
func unreadable(pkg *packages.Package) error {
	var errs []error
	fatal := false
	for _, err := range pkg.Errors {
		if err.Kind != packages.TypeError {
			errs = append(errs, errors.New(strings.TrimPrefix(err.Error(), "-: ")))
			// One of unknown kind is a remark on the others, such as that go is newer than this program.
			fatal = fatal || err.Kind != packages.UnknownError
		}
	}
	switch {
	case fatal:
		return errors.Join(errs...)
	case !writable(pkg.Module):
		return fmt.Errorf("%s is a dependency: run brisk gen on a package of yours that uses its types", pkg.PkgPath)
	}
	return nil
}

// writable reports whether a module is the user's own: not vendored, downloaded or part of Go.
func writable(m *packages.Module) bool {
	return m != nil && (m.Main || m.Replace != nil && m.Replace.Version == "" && m.Dir != "")
}

// parse leaves out what does not matter: generated files, and the bodies of
// functions unless they are wanted.
func parse(fset *token.FileSet, path string, text []byte, wantBodies bool) (*ast.File, error) {
	mode := parser.ParseComments | parser.SkipObjectResolution
	if isGenerated(path, text) {
		mode = parser.PackageClauseOnly
	}
	file, err := parser.ParseFile(fset, path, text, mode)
	if file != nil && !wantBodies {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				f.Body = nil
			}
		}
	}
	return file, err
}

// isGenerated also holds for a file that a merge or a full disk has damaged.
func isGenerated(path string, text []byte) bool {
	return strings.HasPrefix(filepath.Base(path), stem) && filepath.Ext(path) == ".go" && (len(text) == 0 || bytes.Contains(text, []byte(header)))
}

func generatedIn(dir string) (map[string][]byte, error) {
	if dir == "" { // the package was not found, which the second load reports
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), stem) || entry.IsDir() {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if isGenerated(path, text) {
			files[path] = text
		}
	}
	return files, nil
}

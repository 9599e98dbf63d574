package measure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/gobuild"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/json"
)

// A builder makes harness programs. Each is the test binary of the user's package,
// in which an overlay puts one file in place of their tests. That reaches
// unexported types and package main, and writes nothing in their folders.
type builder struct {
	Config
	api api
	dir string // for all that is written
	env []string
	pkg goPackage
	// declared lists the names in Type that the package must declare.
	declared []string
	// overlay holds the files that go sees instead of the user's, by path. Nil hides one.
	overlay map[string][]byte
}

// goPackage is part of what "go list" prints.
type goPackage struct {
	Name, ImportPath, Dir string
	Imports               []string
	Module                *struct{ Path, Sum string } // only a downloaded one has a sum
	Error                 *struct{ Err string }
}

// useHarness builds the harness programs and starts them. The caller must call stop, even
// after an error.
func (s *session) useHarness(ctx context.Context) (stop func(), err error) {
	running := map[string]*process{}
	b := &builder{Config: s.Config, api: s.api, overlay: map[string][]byte{}}
	stop = func() {
		for _, p := range running {
			p.stop()
		}
		os.RemoveAll(b.dir)
	}
	s.progress.stage("building the harness", 3)
	if s.platform, err = b.prepare(ctx); err != nil {
		return stop, err
	}
	s.api, s.builder = b.api, b
	s.title = strings.Join(strings.Fields(b.Type), " ")
	if s.subjects, err = b.buildAll(ctx, s.progress.step); err != nil {
		return stop, err
	}
	if s.subjects[1].name == generatedRow {
		s.notes = append(s.notes, "The package does not build without its generated methods, so "+s.api.standard+" calls them too.")
	}
	for _, sub := range s.sound() {
		if running[sub.program] == nil {
			p, err := start(ctx, sub.program)
			if err != nil {
				return stop, err
			}
			running[sub.program] = p
		}
		sub.worker = running[sub.program]
	}
	return stop, nil
}

// prepare finds the package and sets up the workspace. It returns a description
// of the toolchain.
func (b *builder) prepare(ctx context.Context) (platform string, err error) {
	expr, err := parser.ParseExpr(b.Type)
	if err != nil {
		return "", fmt.Errorf("--type %q is not a Go type: %w", b.Type, err)
	}
	for n := range ast.Preorder(expr) {
		if _, ok := n.(*ast.SelectorExpr); ok {
			return "", fmt.Errorf("--type %s names another package: give your package with --pkg and the type without a prefix, or %s", b.Type, aliasHint)
		}
	}
	b.declared = declaredIn(expr)
	if err := b.findPackage(ctx); err != nil {
		return "", err
	}
	if b.V2 == nil && b.pkg.usesOnlyV2() {
		b.api = v2
	}
	if b.dir, err = os.MkdirTemp("", "brisk-bench-"); err != nil {
		return "", err
	}
	if err := errors.Join(b.makeWorkspace(ctx), b.overlayPackage()); err != nil {
		return "", err
	}
	return b.describePlatform(ctx)
}

func (b *builder) describePlatform(ctx context.Context) (string, error) {
	env, err := b.readEnv(ctx)
	if err != nil {
		return "", err
	}
	// The harness runs on this machine, so it has the command's kernels unless its tags drop them.
	kernels := vector.Name()
	assembly, err := b.describe(ctx, briskModule+"/internal/vector", "{{len .SFiles}}")
	if assembly == "0" {
		kernels = "pure Go"
	}
	return platform(env.GOVERSION, env.GOOS, env.GOARCH, kernels), err
}

func (p *goPackage) usesOnlyV2() bool {
	imports := func(path string) bool {
		return slices.Contains(p.Imports, "encoding/"+path) || slices.Contains(p.Imports, briskModule+"/"+path)
	}
	return imports("json/v2") && !imports("json")
}

// moduleOf returns the path of the module that has a package, or "" for a standard or unknown one.
func (b *builder) moduleOf(ctx context.Context, pkg string) string {
	module, _ := b.describe(ctx, pkg, "{{with .Module}}{{.Path}}{{end}}")
	return module
}

// describe returns what go list prints for a package of the workspace.
func (b *builder) describe(ctx context.Context, pkg, format string) (string, error) {
	overlay, err := b.writeOverlay()
	if err != nil {
		return "", err
	}
	out, err := b.goCommand(ctx, b.withTags("list", "-mod=readonly", "-overlay", overlay, "-find", "-f", format, "--", pkg)...)
	return strings.TrimSpace(string(out)), err
}

const aliasHint = "declare an alias in a package of yours (type T = other.T), and name that"

func (b *builder) findPackage(ctx context.Context) error {
	pattern := b.Package
	if info, err := os.Stat(pattern); err == nil && info.IsDir() && filepath.IsLocal(pattern) {
		pattern = "./" + pattern // go would take "orders" for an import path
	}
	out, err := b.goCommand(ctx, b.withTags("list", "-e", "-json=Name,ImportPath,Dir,Imports,Module,Error", "--", pattern)...)
	if err != nil {
		return fmt.Errorf("finding package %s: %w", b.Package, err)
	}
	switch err := json.Unmarshal(out, &b.pkg); {
	case err != nil:
		return fmt.Errorf("--pkg %s must match exactly one package", b.Package)
	case b.pkg.Error != nil:
		return fmt.Errorf("finding package %s: %s (--pkg names the package that declares the type)", b.Package, b.pkg.Error.Err)
	case b.pkg.Module == nil:
		return fmt.Errorf("package %s is not in a module", b.Package)
	case b.pkg.Module.Sum != "": // go allows no overlay in the module cache
		return fmt.Errorf("package %s is a dependency: %s", b.Package, aliasHint)
	}
	return nil
}

// withTags leaves any tags in GOFLAGS alone unless --tags was given.
func (b *builder) withTags(command string, args ...string) []string {
	if b.Tags != "" {
		args = append([]string{"-tags=" + b.Tags}, args...)
	}
	return append([]string{command}, args...)
}

func (b *builder) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, gobuild.GoProgram(), args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), b.env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// entryFile has unusual names for its imports, since they must differ from all
// that the package declares. The line directive makes errors name the flag.
const entryFile = `package %s

import (
	briskHarness "` + harnessModule + `"
	briskTesting "testing"
)

func TestMain(*briskTesting.M) {
	briskHarness.Serve(func() interface{} { return new( /*line --type:1:1*/ %s) })
}
`

var typeError = regexp.MustCompile(`--type:1:\d+: (.*)`)

// overlayPackage hides the package's tests and adds the harness's entry.
func (b *builder) overlayPackage() error {
	entries, err := os.ReadDir(b.pkg.Dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			b.overlay[filepath.Join(b.pkg.Dir, entry.Name())] = nil
		}
	}
	b.overlay[filepath.Join(b.pkg.Dir, "brisk_bench_test.go")] = fmt.Appendf(nil, entryFile, b.pkg.Name, b.Type)
	return err
}

// writeOverlay writes the overlay as it stands, and returns the value for -overlay.
func (b *builder) writeOverlay() (_ string, err error) {
	const name = "overlay.json"
	replace, files := map[string]string{}, map[string][]byte{}
	for path, text := range b.overlay {
		if replace[path] = ""; text != nil {
			file := filepath.Join("overlay", strconv.Itoa(len(files)), filepath.Base(path))
			replace[path], files[file] = filepath.Join(b.dir, file), text
		}
	}
	if files[name], err = json.Marshal(map[string]any{"Replace": replace}); err != nil {
		return "", err
	}
	return filepath.Join(b.dir, name), b.write(files)
}

// build compiles a program with the overlay as it stands, and returns its path.
func (b *builder) build(ctx context.Context, name string) (string, error) {
	overlay, err := b.writeOverlay()
	if err != nil {
		return "", err
	}
	program := filepath.Join(b.dir, name+".exe")
	_, err = b.goCommand(ctx, b.withTags("test", "-c", "-vet=off", "-mod=readonly", "-o", program,
		"-overlay", overlay, b.pkg.ImportPath)...)
	if err == nil {
		return program, nil
	}
	if m := typeError.FindStringSubmatch(err.Error()); m != nil {
		return "", fmt.Errorf("--type %s: %s in package %s (--pkg names the package that declares the type)", b.Type, m[1], b.pkg.ImportPath)
	}
	return "", fmt.Errorf("building the harness: %w", err)
}

// write creates files under the builder's folder.
func (b *builder) write(files map[string][]byte) error {
	for name, text := range files {
		path := filepath.Join(b.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

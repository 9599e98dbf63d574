package vetrun

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/hooks"
	"github.com/briskgo/brisk/vet"
)

// A listed package is what "go list" says of one.
type listed struct {
	Dir     string
	GoFiles []string
	Imports []string
	Module  *struct { // nil in the standard library
		Path string
		Main bool
	}
}

func (p listed) isDependency() bool { return p.Module != nil && !p.Module.Main }

// list returns the job's packages, and whatever the flags add.
func (j Job) list(ctx context.Context, flags ...string) ([]listed, error) {
	args := append([]string{"list", "-e", "-json=Dir,GoFiles,Imports,Module"}, flags...)
	if j.Tags != "" {
		args = append(args, "-tags="+j.Tags)
	}
	out, err := j.command(ctx, slices.Concat(args, []string{"--"}, j.Patterns)...).Output()
	if err != nil {
		return nil, fmt.Errorf("listing the packages: %w", err)
	}
	var packages []listed
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p listed
		if err := dec.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// markDependencies withdraws the fixes that go vet would not apply: those in
// vendored, replaced and downloaded modules.
func (j Job) markDependencies(ctx context.Context, findings []Finding) error {
	packages, err := j.list(ctx)
	if err != nil {
		return err
	}
	moduleIn := make(map[string]string)
	for _, p := range packages {
		if p.isDependency() {
			moduleIn[p.Dir] = p.Module.Path
		}
	}
	for i := range findings {
		f := &findings[i]
		f.Module = moduleIn[filepath.Dir(f.File)]
		if f.Module == "" {
			continue
		}
		f.Fixable = false
		if f.Check == vet.ImportSwap.Name {
			f.Message = fmt.Sprintf(`this import is in the module %s; "brisk build" swaps it with no change to the source`, f.Module)
		}
	}
	return nil
}

// maxNamed bounds the modules that Advise names, of the hundreds that a large
// program can have.
const maxNamed = 8

// Advise writes to w which modules of the program still import encoding/json, and
// how to bring them onto brisk. It writes nothing if there are none.
func (j Job) Advise(ctx context.Context, w io.Writer) error {
	packages, err := j.list(ctx, "-deps")
	if err != nil {
		return err
	}
	importers := make(map[string]int) // the number of packages, by module
	hasOwn := false
	for _, p := range packages {
		imports := slices.Contains(p.Imports, "encoding/json") || slices.Contains(p.Imports, "encoding/json/v2")
		if imports && p.Module != nil && p.Module.Path != modulePath {
			importers[p.Module.Path]++
			hasOwn = hasOwn || p.Module.Main
		}
	}
	maps.DeleteFunc(importers, func(module string, _ int) bool {
		hook, ok := hooks.For(module)
		return ok && isHooked(packages, hook)
	})
	if len(importers) == 0 {
		return nil
	}

	// Frameworks come first, since every request passes through them.
	rank := func(module string) int {
		if _, ok := hooks.For(module); ok {
			return len(packages)
		}
		return importers[module]
	}
	modules := slices.SortedFunc(maps.Keys(importers), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a, b))
	})
	var advice strings.Builder
	advice.WriteString("brisk: encoding/json is still imported by\n")
	for _, module := range modules[:min(len(modules), maxNamed)] {
		fmt.Fprintf(&advice, "  %s (%s)", module, plural(importers[module], "package"))
		if hook, ok := hooks.For(module); ok {
			fmt.Fprintf(&advice, "; its hook is %s", hook.Line)
		}
		advice.WriteByte('\n')
	}
	if len(modules) > maxNamed {
		fmt.Fprintf(&advice, "  and %s\n", plural(len(modules)-maxNamed, "more module"))
	}
	advice.WriteString(`Use "brisk build" in place of "go build" to switch them all, with no change to the source.` + "\n")
	if hasOwn && !j.SwapImports {
		advice.WriteString(`"brisk vet --fix --swap-imports" rewrites your own imports.` + "\n")
	}
	_, err = io.WriteString(w, advice.String())
	return err
}

// isHooked reports whether a package outside brisk calls the hook.
func isHooked(packages []listed, hook hooks.Hook) bool {
	for _, p := range packages {
		if p.Module == nil || p.Module.Path == modulePath || !slices.Contains(p.Imports, modulePath+"/"+hook.Package) {
			continue
		}
		for _, name := range p.GoFiles {
			source, _ := os.ReadFile(filepath.Join(p.Dir, name)) // go vet has reported a file that cannot be read
			if bytes.Contains(source, []byte(hook.Package+"."+hook.Function)) {
				return true
			}
		}
	}
	return false
}

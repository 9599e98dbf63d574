package gobuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	stdbuild "go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
	"github.com/briskgo/brisk/cmd/brisk/internal/toolexec"
)

// The standard packages, and those of the engine that replace them.
const (
	standardV1, engineV1 = "encoding/json", builtin.Module + "/json"
	standardV2, engineV2 = "encoding/json/v2", builtin.Module + "/json/v2"
)

// codeFlags change how packages are compiled. The linker takes the engine only if it was
// compiled against the very same standard library as the program, so it gets them too.
var codeFlags = []string{"asmflags", "gcflags", "buildmode", "installsuffix", "linkshared", "pkgdir", "trimpath", "toolexec", "p"}

// An engine is the result of compiling one.
type engine struct {
	version  string
	imports  map[string]string
	archives toolexec.Archives
	ids      []string // together they identify the archives' content
}

// compileEngines compiles the engine once for each PGO profile of the build, and returns
// the part of the plan that describes the result.
func (b *build) compileEngines(ctx context.Context) (*toolexec.Plan, error) {
	required, err := b.requiresBrisk()
	if err != nil {
		return nil, err
	}
	compile := b.compileBuiltIn
	if required {
		compile = b.compileRequired
	}
	plan := &toolexec.Plan{Engines: map[string]toolexec.Archives{}}
	profiles := b.profiles()
	for _, main := range slices.Sorted(maps.Keys(profiles)) {
		e, err := compile(ctx, Flag{"pgo", profiles[main]})
		if err != nil {
			return nil, err
		}
		plan.Version, plan.Imports, plan.Engines[main] = e.version, e.imports, e.archives
		plan.ID = digest(append(e.ids, plan.ID, e.version)...)
	}
	return plan, nil
}

// profiles returns the value of -pgo for each main package that has one of its own, and
// under "" that for all other packages.
func (b *build) profiles() map[string]string {
	switch pgo := cmp.Or(b.goFlags.Get("pgo"), "auto"); pgo {
	case "off":
		return map[string]string{"": "off"}
	case "auto":
	default:
		return map[string]string{"": b.absolute(pgo)}
	}
	profiles, roots := map[string]string{"": "off"}, b.roots()
	for _, p := range roots {
		file := filepath.Join(p.Dir, "default.pgo")
		if _, err := os.Stat(file); err != nil || p.Name != "main" {
			continue
		}
		if len(roots) == 1 {
			profiles[""] = file
		} else {
			profiles[p.ImportPath] = file
		}
	}
	return profiles
}

// engineFlags returns the flags that the engine shares with the program. Those without a
// pattern are for the packages on the user's command line alone.
func (b *build) engineFlags() Flags {
	return slices.DeleteFunc(b.goFlags.Only(slices.Concat(codeFlags, tagFlags)...), func(f Flag) bool {
		pattern, _ := splitPattern(f.Value)
		return (f.Name == "gcflags" || f.Name == "asmflags") && pattern == ""
	})
}

// compileBuiltIn compiles the command's own copy of the engine, as a module by itself. So
// nothing in the user's module matters: not its vendor folder, workspace or go line.
func (b *build) compileBuiltIn(ctx context.Context, pgo Flag) (*engine, error) {
	dir, err := builtin.Extract(b.env.GOROOT, b.env.GOCACHE)
	if err != nil {
		return nil, err
	}
	g := b.env.runner()
	g.dir, g.stderr = dir, b.stderr
	g.env = append(g.env, "GOWORK=off", "GO111MODULE=on")
	// Here a pattern of folders would mean the engine's, not the user's.
	flags := slices.DeleteFunc(b.engineFlags(), func(f Flag) bool {
		pattern, _ := splitPattern(f.Value)
		return f.Name != "toolexec" && strings.Contains(f.Value, "=") && stdbuild.IsLocalImport(pattern)
	})
	flags = append(flags, b.coverFlags(false)...)
	e, err := compileEngine(ctx, g, append(flags, pgo))
	if err != nil {
		return nil, err
	}
	e.version = builtin.Version()
	return e, nil
}

// compileRequired compiles the engine in the user's module, where it comes out just as
// the packages of brisk that the program imports by name.
func (b *build) compileRequired(ctx context.Context, pgo Flag) (*engine, error) {
	flags := slices.Concat(b.engineFlags(), b.goFlags.Only(moduleFlags...), b.coverFlags(true), Flags{pgo})
	if flags.Get("mod") == "mod" { // the engine is no reason to edit go.mod
		flags = append(flags, Flag{"mod", "readonly"})
	}
	e, err := compileEngine(ctx, b.module, flags)
	if err != nil && strings.Contains(err.Error(), "missing go.sum entry") {
		return b.compileWithMoreSums(ctx, flags)
	}
	if err != nil && strings.Contains(err.Error(), "vendor") {
		return nil, fmt.Errorf("%w\nThe module requires brisk, so its version of the engine is used. "+
			"To have that vendored, import _ %q in any package and run go mod vendor", err, engineV1)
	}
	return e, err
}

// compileWithMoreSums serves a module that requires brisk but does not import its json
// package, and so lacks a checksum. Go adds that to copies of go.mod and go.sum.
func (b *build) compileWithMoreSums(ctx context.Context, flags Flags) (*engine, error) {
	dir, err := os.MkdirTemp("", "brisk-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, ext := range []string{".mod", ".sum"} {
		text, err := os.ReadFile(strings.TrimSuffix(b.modFile(), ".mod") + ext)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(dir, "go"+ext), text, 0o666); err != nil {
			return nil, err
		}
	}
	// Only v1 is named while go may edit: to find a v2 that this brisk lacks, it would upgrade it.
	modFile := Flag{"modfile", filepath.Join(dir, "go.mod")}
	if _, err := b.module.list(ctx, Flags{modFile, {"mod", "mod"}, {"deps", "true"}, {"json", "ImportPath"}}, engineV1); err != nil {
		return nil, err
	}
	return compileEngine(ctx, b.module, append(flags, modFile))
}

// compileEngine has go compile the engine into its build cache.
func compileEngine(ctx context.Context, g goRunner, flags Flags) (*engine, error) {
	// go list applies a profile only if go build has left a digest of it in the cache.
	if flags.Get("pgo") != "off" {
		const smallPackage = "unicode/utf8"
		if _, err := g.run(ctx, "build", flags.Without("buildmode"), smallPackage); err != nil {
			return nil, err
		}
	}
	// Since Go 1.28, -export names files with nothing but types unless this is set.
	g.env = append(slices.Clip(g.env), "TESTGO_EXPORT_ARCHIVE=1")
	flags = append(slices.Clip(flags), Flag{"deps", "true"}, Flag{"export", "true"},
		Flag{"json", "ImportPath,GoFiles,Module,Export,BuildID,Error"})
	// Go's warnings here, such as of patterns that match nothing, are not about the user's build.
	var said strings.Builder
	stderr := g.stderr
	g.stderr = &said
	packages, err := g.list(ctx, flags, engineV1, engineV2)
	if err != nil {
		fmt.Fprint(stderr, said.String())
		return nil, err
	}
	e := &engine{imports: map[string]string{}, archives: toolexec.Archives{}}
	for _, p := range packages {
		if p.ImportPath == engineV2 && len(p.GoFiles) == 0 {
			continue // it is not in every version of brisk or vendor folder, nor for every Go
		}
		if p.Error != nil {
			return nil, fmt.Errorf("compiling the engine: %s", strings.TrimSpace(p.Error.Err))
		}
		if p.Export != "" { // package unsafe has none
			e.archives[p.ImportPath] = p.Export
			e.ids = append(e.ids, p.BuildID)
		}
		if p.ImportPath == engineV1 {
			e.version = p.Module.version()
		}
	}
	e.imports[standardV1] = engineV1
	if e.archives[engineV2] != "" && e.archives[standardV2] != "" {
		e.imports[standardV2] = engineV2
	}
	return e, nil
}

func (m *goModule) version() string {
	if m.Replace != nil {
		m = m.Replace
	}
	return cmp.Or(m.Version, builtin.Development)
}

package gobuild

import (
	"context"
	"fmt"
	stdbuild "go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
)

// goPackage is part of what "go list" prints.
type goPackage struct {
	ImportPath, Name, Dir string
	Standard, DepOnly     bool
	ForTest               string
	Imports, Deps         []string
	GoFiles, CgoFiles     []string
	Module                *goModule
	Export, BuildID       string
	Error                 *goError
}

type goModule struct {
	Path, Version, GoMod string
	Main                 bool
	Replace              *goModule
}

type goError struct{ Err string }

// path returns the import path without the name of a variant: "p" for "p [p.test]".
func (p *goPackage) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	return path
}

// Flags that decide which module and which files an import path means.
var (
	moduleFlags = []string{"mod", "modfile", "modcacherw", "overlay"}
	tagFlags    = []string{"tags", "race", "msan", "asan"}
)

// namesVersions reports whether the arguments are such as pkg@version, for which go
// ignores the current module.
func (l *Line) namesVersions() bool {
	if l.Verb != "install" && l.Verb != "run" {
		return false
	}
	return slices.ContainsFunc(l.Packages, func(arg string) bool {
		return strings.Contains(arg, "@") && !stdbuild.IsLocalImport(arg) && !filepath.IsAbs(arg) && !strings.HasSuffix(arg, ".go")
	})
}

// fetchVersions makes dir a module that requires just the named versions. That is how go
// itself chooses their dependencies, and go list does not take such arguments.
func (b *build) fetchVersions(ctx context.Context, dir string) error {
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module brisk.invalid/versions\n"), 0o666); err != nil {
		return err
	}
	b.module.dir = dir
	b.module.env = []string{"GOWORK=off", "GO111MODULE=on"}

	var said strings.Builder // mostly a list of what was added to a go.mod that the user never sees
	get := b.module
	get.stderr = &said
	_, err := get.output(ctx, slices.Concat([]string{"get", "-modfile="}, b.Flags.Only("tags", "modcacherw").Args(), []string{"--"}, b.Packages)...)
	if err != nil {
		_, _ = io.WriteString(b.stderr, said.String())
	}
	return err
}

// listPackages finds all packages of the build. One that has an error is left for the
// build itself to report.
func (b *build) listPackages(ctx context.Context) (err error) {
	patterns := slices.Clone(b.Packages)
	if b.namesVersions() {
		for i := range patterns {
			patterns[i], _, _ = strings.Cut(patterns[i], "@")
		}
	}
	flags := append(b.listFlags(), Flag{"deps", "true"}, Flag{"test", fmt.Sprint(b.Verb == "test")},
		Flag{"json", "ImportPath,Name,Dir,Standard,DepOnly,ForTest,Imports,GoFiles,CgoFiles,Module"})
	if patterns := b.goFlags.Get("coverpkg"); patterns != "" {
		// Coverage links more into a main package, which only the lengthy field Deps shows.
		flags = append(flags, Flag{"coverpkg", patterns}, Flag{"json", "Deps"})
	}
	b.packages, err = b.module.list(ctx, flags, patterns...)
	return err
}

func (b *build) listFlags() Flags {
	return append(b.goFlags.Only(slices.Concat(moduleFlags, tagFlags)...), Flag{"pgo", "off"})
}

// roots returns the packages that the command line names.
func (b *build) roots() []goPackage {
	return slices.DeleteFunc(slices.Clone(b.packages), func(p goPackage) bool {
		return p.DepOnly || p.ForTest != "" || b.isTestMain(&p)
	})
}

func (b *build) isTestMain(p *goPackage) bool {
	return b.Verb == "test" && p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")
}

// resolveSkips turns patterns of folders, such as ./legacy/..., into import paths, which
// are all that the compiler is told.
func (b *build) resolveSkips(ctx context.Context) error {
	var skip []string
	for _, pattern := range b.Skip {
		if !stdbuild.IsLocalImport(pattern) && !filepath.IsAbs(pattern) {
			skip = append(skip, pattern)
			continue
		}
		matches, err := b.module.list(ctx, append(b.listFlags(), Flag{"find", "true"}, Flag{"json", "ImportPath,Error"}), pattern)
		if err != nil {
			return err
		}
		for _, p := range matches {
			if p.Error != nil {
				return fmt.Errorf("--skip %s: %s", pattern, p.Error.Err)
			}
			skip = append(skip, p.ImportPath)
		}
	}
	slices.Sort(skip)
	b.Skip = slices.Compact(skip)
	return nil
}

// modFile returns the go.mod file of the current module, or "" outside one.
func (b *build) modFile() string {
	file := b.goFlags.Get("modfile")
	switch {
	case b.env.GOMOD == os.DevNull:
		return ""
	case file == "":
		return b.env.GOMOD
	}
	return b.absolute(file)
}

// absolute resolves a path from the command line.
func (b *build) absolute(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(b.Dir, file)
	}
	if abs, err := filepath.Abs(file); err == nil {
		return abs
	}
	return file
}

// requiresBrisk reports whether the user's modules have chosen a version of brisk. It
// reads their files, because asking go about a module that is not there makes it download
// the go.mod of every other.
func (b *build) requiresBrisk() (bool, error) {
	modFiles := map[string]bool{b.modFile(): true}
	for _, p := range b.packages {
		switch {
		case p.Module == nil:
		case p.Module.Path == builtin.Module:
			return true, nil
		case p.Module.Main:
			modFiles[b.absolute(p.Module.GoMod)] = true
		}
	}
	delete(modFiles, "")
	for file := range modFiles {
		text, err := os.ReadFile(file)
		if err != nil {
			return false, err
		}
		mod, err := modfile.ParseLax(file, text, nil)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == builtin.Module }) {
			return true, nil
		}
	}
	return false, nil
}

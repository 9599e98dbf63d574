package gobuild

import (
	stdbuild "go/build"
	"path/filepath"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
	"github.com/briskgo/brisk/cmd/brisk/internal/toolexec"
)

// coverFlags returns the flags that measure coverage in just those of the engine's imports
// in which the program does. Go applies -coverpkg only to what the named packages import,
// so the user's own patterns would match more here than there.
//
// The built-in engine is never covered: no tool would find its source.
func (b *build) coverFlags(required bool) Flags {
	patterns := b.goFlags.Get("coverpkg")
	coverOn := b.goFlags.Get("cover") == "true" || b.goFlags.Get("covermode") != ""
	if patterns == "" && coverOn && b.Verb != "test" {
		patterns = "work"
	}
	if patterns == "" {
		return nil
	}
	var covered []string
	for _, p := range b.importedByRoots() {
		path := p.path()
		inEngine := p.Standard || required && (toolexec.Match(builtin.Module+"/...", path) || path == "golang.org/x/sys/cpu")
		if inEngine && slices.ContainsFunc(strings.Split(patterns, ","), func(pattern string) bool { return b.matches(pattern, p) }) {
			covered = append(covered, path)
		}
	}
	if len(covered) == 0 {
		return nil
	}
	return append(b.goFlags.Only("covermode"), Flag{"coverpkg", strings.Join(covered, ",")})
}

// importedByRoots returns the named packages, their tests and all that those import, but
// not what only a test's generated main package does.
func (b *build) importedByRoots() (packages []*goPackage) {
	wanted := map[string]bool{}
	for _, p := range b.packages {
		if p.DepOnly || b.isTestMain(&p) {
			continue
		}
		wanted[p.ImportPath] = true
		for _, path := range p.Deps {
			wanted[path] = true
		}
	}
	for i, p := range b.packages {
		if wanted[p.ImportPath] {
			packages = append(packages, &b.packages[i])
		}
	}
	return packages
}

// matches applies a pattern of -coverpkg.
func (b *build) matches(pattern string, p *goPackage) bool {
	switch {
	case pattern == "all":
		return true
	case pattern == "std":
		return p.Standard
	case pattern == "work":
		return p.Module != nil && p.Module.Main
	case stdbuild.IsLocalImport(pattern):
		inMainModule := p.Module != nil && p.Module.Main
		return inMainModule && toolexec.Match(filepath.ToSlash(b.absolute(pattern)), filepath.ToSlash(p.Dir))
	}
	return toolexec.Match(pattern, p.path())
}

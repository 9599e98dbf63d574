// Package builtin is the copy of the library that the command carries for modules
// that do not depend on brisk.
package builtin

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"

	_ "github.com/briskgo/brisk" // fills source.Files
	"github.com/briskgo/brisk/cmd/brisk/internal/cachedir"
	"github.com/briskgo/brisk/internal/source"
)

// Module is the path of brisk's module.
const Module = "github.com/briskgo/brisk"

// Development stands for the version of source that is not a published module's.
const Development = "(devel)"

// The library needs one package from outside, which every Go installation has a
// copy of. Taking that one, under a path of brisk's own, spares a download and
// leaves the user's version of x/sys as it is.
const (
	cpuPackage = "golang.org/x/sys/cpu"
	cpuCopy    = "internal/xsys/cpu"
)

// Version returns the version of the command, and so of its copy of the library.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" {
		return Development
	}
	return info.Main.Version
}

// GoVersion returns the oldest Go that compiles the library, such as "1.26.0".
func GoVersion() (string, error) {
	text, err := source.Files.ReadFile("go.mod")
	if err != nil {
		return "", err
	}
	mod, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		return "", err
	}
	return mod.Go.Version, nil
}

// Extract returns a folder in the build cache that holds the library as a module, which
// requires no other. It is for the Go that is installed in goroot.
func Extract(goroot, goCache string) (string, error) {
	files, err := moduleFiles(goroot)
	if err != nil {
		return "", err
	}
	return cachedir.Store(goCache, files, 0o666)
}

func moduleFiles(goroot string) (map[string][]byte, error) {
	files := map[string][]byte{}
	if err := AddFiles(files, source.Files, "."); err != nil {
		return nil, err
	}
	oldImport, newImport := fmt.Appendf(nil, "%q", cpuPackage), fmt.Appendf(nil, "%q", Module+"/"+cpuCopy)
	for name, text := range files {
		files[name] = bytes.ReplaceAll(text, oldImport, newImport)
	}

	cpuDir := filepath.Join(goroot, "src", "vendor", cpuPackage)
	if err := AddFiles(files, os.DirFS(cpuDir), cpuCopy); err != nil {
		return nil, fmt.Errorf("reading %s: %w", cpuDir, err)
	}

	goVersion, err := GoVersion()
	if err != nil {
		return nil, err
	}
	files["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n", Module, goVersion)
	return files, nil
}

// AddFiles adds all of tree but its tests to files, in the folder dir.
func AddFiles(files map[string][]byte, tree fs.FS, dir string) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "testkit":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		files[path.Join(dir, name)], err = fs.ReadFile(tree, name)
		return err
	})
}

package measure

import (
	"context"
	"embed"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	_ "github.com/briskgo/brisk" // fills source.Files
	"github.com/briskgo/brisk/internal/source"
	"github.com/briskgo/brisk/json"
)

const (
	briskModule   = "github.com/briskgo/brisk"
	harnessModule = "brisk.invalid/harness"
	cpuModule     = "golang.org/x/sys" // the one that package json needs
)

//go:embed harness/*.go
var harnessSource embed.FS

// A peer is another JSON library. Only a harness ever depends on one.
type peer struct {
	name, module, version string
	api                   string // has Marshal and Unmarshal that behave as encoding/json's
}

var allPeers = []peer{
	{"sonic", "github.com/bytedance/sonic", "v1.15.5", "sonic.ConfigStd"},
	{"goccy", "github.com/goccy/go-json", "v0.12.0", "goccy"},
	{"jsoniter", "github.com/json-iterator/go", "v1.1.12", "jsoniter.ConfigCompatibleWithStandardLibrary"},
}

func (b *builder) peers() []peer {
	if b.Peers {
		return allPeers
	}
	return nil
}

// makeWorkspace writes a go.work file that joins the user's modules to the
// harness's. In a workspace one module can import another without requiring it,
// and new checksums go to go.work.sum, so their go.mod and go.sum stay as they are.
func (b *builder) makeWorkspace(ctx context.Context) error {
	own, err := ownModFile()
	if err != nil {
		return err
	}
	work, err := b.userWorkspace(ctx, own.Go.Version)
	if err != nil {
		return err
	}
	files, err := b.harnessFiles(own.Go.Version)
	if err != nil {
		return err
	}
	work.AddNewUse("./_harness", "")
	// A module that has brisk already is measured with its own version.
	if out, _ := b.goCommand(ctx, "list", "-e", "-find", "-f", "{{.Dir}}", briskModule+"/json"); strings.TrimSpace(string(out)) == "" {
		if err := addBriskFiles(files, own); err != nil {
			return err
		}
		work.AddNewUse("./_brisk", "")
	}
	files["go.work"] = modfile.Format(work.Syntax)
	b.env = []string{"GOWORK=" + filepath.Join(b.dir, "go.work")}
	return b.write(files)
}

func ownModFile() (*modfile.File, error) {
	text, err := source.Files.ReadFile("go.mod")
	if err != nil {
		return nil, err
	}
	return modfile.Parse("go.mod", text, nil)
}

// userWorkspace returns the user's workspace, or one of just their module, with
// absolute paths. It names their toolchain, unless that is too old for brisk.
func (b *builder) userWorkspace(ctx context.Context, minVersion string) (*modfile.WorkFile, error) {
	out, err := b.goCommand(ctx, "env", "-json", "GOWORK", "GOMOD", "GOVERSION")
	if err != nil {
		return nil, err
	}
	var env struct{ GOWORK, GOMOD, GOVERSION string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	work := &modfile.WorkFile{Syntax: new(modfile.FileSyntax)}
	if env.GOWORK != "" && env.GOWORK != "off" {
		err = copyWorkspace(work, env.GOWORK)
	} else {
		work.AddNewUse(filepath.Dir(env.GOMOD), "")
		err = b.useVendored(work, filepath.Join(filepath.Dir(env.GOMOD), "vendor"))
	}
	if err != nil {
		return nil, err
	}
	release, _, _ := strings.Cut(strings.ReplaceAll(env.GOVERSION, " ", "-"), "-") // less any experiments
	if version.Compare(release, "go"+minVersion) < 0 {
		release = minVersion
	}
	return work, work.AddGoStmt(strings.TrimPrefix(release, "go"))
}

// copyWorkspace adds the modules and replacements of a go.work file to work.
func copyWorkspace(work *modfile.WorkFile, file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	theirs, err := modfile.ParseWork(file, text, nil)
	if err != nil {
		return err
	}
	absolute := func(p string) string {
		if filepath.IsAbs(p) {
			return p
		}
		return filepath.Join(filepath.Dir(file), p)
	}
	for _, use := range theirs.Use {
		work.AddNewUse(absolute(use.Path), "")
	}
	for _, r := range theirs.Replace {
		if r.New.Version == "" {
			r.New.Path = absolute(r.New.Path)
		}
		if err := work.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) harnessFiles(goVersion string) (map[string][]byte, error) {
	files := map[string][]byte{}
	mod := fmt.Sprintf("module %s\n\ngo %s\n", harnessModule, goVersion)
	for _, p := range b.peers() {
		mod += fmt.Sprintf("\nrequire %s %s\n", p.module, p.version)
		files["_harness/"+p.name+".go"] = fmt.Appendf(nil,
			"package harness\n\nimport %s %q\n\nfunc init() { libraries[%[1]q] = Library{%[3]s.Marshal, %[3]s.Unmarshal} }\n", p.name, p.module, p.api)
	}
	files["_harness/go.mod"] = []byte(mod)
	return files, addFiles(files, harnessSource, "harness", "_harness")
}

// addBriskFiles adds the built-in copy of the library. Its go.mod leaves out the
// requirements of other packages, which could raise the user's versions.
func addBriskFiles(files map[string][]byte, own *modfile.File) error {
	if err := addFiles(files, source.Files, ".", "_brisk"); err != nil {
		return err
	}
	cpu := own.Require[slices.IndexFunc(own.Require, func(r *modfile.Require) bool { return r.Mod.Path == cpuModule })].Mod
	files["_brisk/go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire %s %s\n", briskModule, own.Go.Version, cpu.Path, cpu.Version)
	return nil
}

// addFiles adds what tree has under from, but for tests, as files under to.
func addFiles(files map[string][]byte, tree fs.FS, from, to string) error {
	return fs.WalkDir(tree, from, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			files[path.Join(to, strings.TrimPrefix(name, from+"/"))], err = fs.ReadFile(tree, name)
		}
		return err
	})
}

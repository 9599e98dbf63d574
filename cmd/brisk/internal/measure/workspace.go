package measure

import (
	"context"
	"embed"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
	"github.com/briskgo/brisk/json"
)

const (
	briskModule   = builtin.Module
	harnessModule = "brisk.invalid/harness"
)

//go:embed harness/*.go
var harnessSource embed.FS

// A peer is another JSON library. Only a harness ever depends on one.
type peer struct {
	name, module, version string
	pkg                   string // within the module
	api                   string // has Marshal and Unmarshal that behave as the standard ones
}

var (
	v1Peers = []peer{
		{"sonic", "github.com/bytedance/sonic", "v1.16.0", "", "sonic.ConfigStd"},
		{"goccy", "github.com/goccy/go-json", "v0.12.0", "", "goccy"},
		{"jsoniter", "github.com/json-iterator/go", "v1.1.12", "", "jsoniter.ConfigCompatibleWithStandardLibrary"},
	}
	v2Peers = []peer{{"goccy", "github.com/goccy/go-json", "v0.12.0", "/v2", "goccy"}}
)

func (b *builder) peers() []peer {
	switch {
	case !b.Peers:
		return nil
	case b.api == v2:
		return v2Peers
	}
	return v1Peers
}

const peerFile = `package harness

import %[1]s %[2]q

func init() {
	libraries[%[1]q] = Library{
		Standard:  %[4]q,
		Marshal:   func(v any) ([]byte, error) { return %[3]s.Marshal(v) },
		Unmarshal: func(data []byte, v any) error { return %[3]s.Unmarshal(data, v) },
		Peer:      true,
	}
}
`

// goEnv is part of what "go env" prints.
type goEnv struct{ GOWORK, GOMOD, GOVERSION, GOROOT, GOCACHE, GOOS, GOARCH string }

func (b *builder) readEnv(ctx context.Context) (env goEnv, err error) {
	out, err := b.goCommand(ctx, "env", "-json", "GOWORK", "GOMOD", "GOVERSION", "GOROOT", "GOCACHE", "GOOS", "GOARCH")
	if err != nil {
		return env, err
	}
	return env, json.Unmarshal(out, &env)
}

// makeWorkspace writes a go.work file that joins the user's modules to the
// harness's. In a workspace one module can import another without requiring it,
// and new checksums go to go.work.sum, so their go.mod and go.sum stay as they are.
func (b *builder) makeWorkspace(ctx context.Context) error {
	minVersion, err := builtin.GoVersion()
	if err != nil {
		return err
	}
	env, err := b.readEnv(ctx)
	if err != nil {
		return err
	}
	work, err := b.userWorkspace(env, minVersion)
	if err != nil {
		return err
	}
	// A module that has brisk already is measured with its own version.
	out, _ := b.goCommand(ctx, "list", "-e", "-find", "-f", "{{.Dir}}", briskModule+"/json")
	jsonDir := strings.TrimSpace(string(out))
	if jsonDir == "" {
		dir, err := builtin.Extract(env.GOROOT, env.GOCACHE)
		if err != nil {
			return err
		}
		work.AddNewUse(dir, "")
		jsonDir = filepath.Join(dir, "json")
	}
	files, err := b.harnessFiles(minVersion, jsonDir)
	if err != nil {
		return err
	}
	work.AddNewUse("./_harness", "")
	files["go.work"] = modfile.Format(work.Syntax)
	b.env = []string{"GOWORK=" + filepath.Join(b.dir, "go.work")}
	return b.write(files)
}

// userWorkspace returns the user's workspace, or one of just their module, with
// absolute paths. It names their toolchain, unless that is too old for brisk.
func (b *builder) userWorkspace(env goEnv, minVersion string) (_ *modfile.WorkFile, err error) {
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

// harnessFiles returns the harness as a module, for the brisk whose json package is in jsonDir.
func (b *builder) harnessFiles(goVersion, jsonDir string) (map[string][]byte, error) {
	source, err := fs.Sub(harnessSource, "harness")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	if err := builtin.AddFiles(files, source, "_harness"); err != nil {
		return nil, err
	}
	lacks := func(name string) bool {
		_, err := os.Stat(filepath.Join(jsonDir, name))
		return err != nil
	}
	if lacks("arena.go") {
		delete(files, "_harness/arena.go")
	}
	if lacks("v2") || b.api != v2 {
		delete(files, "_harness/v2.go")
	}

	mod := fmt.Sprintf("module %s\n\ngo %s\n", harnessModule, goVersion)
	for _, p := range b.peers() {
		mod += fmt.Sprintf("\nrequire %s %s\n", p.module, p.version)
		files["_harness/"+p.name+".go"] = fmt.Appendf(nil, peerFile, p.name, p.module+p.pkg, p.api, b.api.standard)
	}
	files["_harness/go.mod"] = []byte(mod)
	return files, nil
}

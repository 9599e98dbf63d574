package main

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"
)

// asBrisk makes the test binary act as the command, also when go calls it back.
const asBrisk = "BRISK_TEST_AS_COMMAND=1"

func TestMain(m *testing.M) {
	if slices.Contains(os.Environ(), asBrisk) {
		main()
	}
	os.Exit(m.Run())
}

// What the program in shop.txtar prints, built with the engine and without.
const (
	switched   = `orders=github.com/briskgo/brisk/json client=github.com/briskgo/brisk/json total=42`
	unswitched = `orders=encoding/json client=encoding/json total=42`
)

// A project is a user's folder. Its files must be the same after the test.
type project struct {
	*testing.T
	dir string
	out string // a folder for binaries
	env []string
}

// newShop returns the project in shop.txtar, with more files in the same format.
func newShop(t *testing.T, more string) *project {
	shop, err := os.ReadFile("testdata/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return newProject(t, string(shop)+more)
}

// compileEngine fills the build cache once, which parallel tests would each do.
var compileEngine = sync.OnceFunc(func() {
	self, _ := os.Executable()
	cmd := exec.Command(self, "build", "unicode/utf8")
	cmd.Dir, cmd.Env = os.TempDir(), append(os.Environ(), asBrisk)
	_ = cmd.Run() // the tests will show what is wrong
})

func newProject(t *testing.T, archive string) *project {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("builds programs")
	}
	t.Parallel()
	compileEngine()
	tree := fstest.MapFS{}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		tree[f.Name] = &fstest.MapFile{Data: f.Data}
	}
	p := &project{T: t, dir: filepath.Join(t.TempDir(), "with space"), out: t.TempDir()}
	if err := os.CopyFS(p.dir, tree); err != nil {
		t.Fatal(err)
	}
	before := p.files()
	t.Cleanup(func() {
		if after := p.files(); !maps.Equal(before, after) {
			t.Errorf("the user's files changed; now there are %v", slices.Sorted(maps.Keys(after)))
		}
	})
	return p
}

func (p *project) files() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		files[path] = string(text)
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	return files
}

func (p *project) command(program string, args ...string) *exec.Cmd {
	if program == "brisk" {
		program, _ = os.Executable()
	}
	cmd := exec.CommandContext(p.Context(), program, args...)
	cmd.Dir, cmd.Env = p.dir, slices.Concat(os.Environ(), []string{asBrisk}, p.env)
	return cmd
}

// An output is what a command wrote, to either stream.
type output struct {
	*testing.T
	text string
}

// exits runs a command that must end with the given status.
func (p *project) exits(status int, program string, args ...string) output {
	p.Helper()
	cmd := p.command(program, args...)
	text, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran || cmd.ProcessState.ExitCode() != status {
		p.Fatalf("%s %s: %v, want the status %d\n%s", program, strings.Join(args, " "), err, status, text)
	}
	return output{p.T, string(text)}
}

func (p *project) run(program string, args ...string) output {
	p.Helper()
	return p.exits(0, program, args...)
}

// binary returns a path for a program.
func (p *project) binary(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(p.out, name)
}

func (o output) has(patterns ...string) output {
	o.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(o.text) {
			o.Errorf("no match for %s in:\n%s", pattern, o.text)
		}
	}
	return o
}

func (o output) lacks(text string) {
	o.Helper()
	if strings.Contains(o.text, text) {
		o.Errorf("found %s in:\n%s", text, o.text)
	}
}

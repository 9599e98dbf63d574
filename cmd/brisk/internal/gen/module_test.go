package gen_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/briskgo/brisk/cmd/brisk/internal/gen"
)

// A module is a temporary one that depends on this checkout. Its path lets it import internal packages.
type module struct {
	*testing.T
	dir string
}

const (
	modulePath = "github.com/briskgo/brisk/scratch"
	checkout   = "../../../.."
)

// newModule makes a module of the files in a text archive, in which MODULE stands for its path.
func newModule(t *testing.T, archive string) module {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	t.Parallel()
	m := module{t, must(filepath.EvalSymlinks(t.TempDir()))}
	own := strings.Replace(string(must(os.ReadFile(checkout+"/go.mod"))), "module github.com/briskgo/brisk", "module "+modulePath, 1)
	root := filepath.ToSlash(must(filepath.Abs(checkout)))
	m.write("go.mod", own+"\nrequire github.com/briskgo/brisk v0.0.0\nreplace github.com/briskgo/brisk => \""+root+"\"\n")
	m.write("go.sum", string(must(os.ReadFile(checkout+"/go.sum"))))
	for _, f := range txtar.Parse([]byte(strings.ReplaceAll(archive, "MODULE", modulePath))).Files {
		m.write(f.Name, string(f.Data))
	}
	return m
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (m module) write(name, text string) {
	path := filepath.Join(m.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		m.Fatal(err)
	}
}

func (m module) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(m.dir, name))))
}

func (m module) edit(name, old, replacement string) {
	m.Helper()
	if !strings.Contains(m.read(name), old) {
		m.Fatalf("%s lacks %q", name, old)
	}
	m.write(name, strings.Replace(m.read(name), old, replacement, 1))
}

// generate runs a job, and returns the names of the files that were stale, and the notes.
func (m module) generate(job gen.Job) (stale, notes string) {
	m.Helper()
	job.Dir = m.dir
	files, said, err := job.Generate(m.Context())
	if err != nil {
		m.Fatal(err)
	}
	var names []string
	for _, f := range files {
		if f.Stale {
			names = append(names, filepath.ToSlash(must(filepath.Rel(m.dir, f.Path))))
		}
		if err := f.Write(); err != nil {
			m.Fatal(err)
		}
	}
	return strings.Join(names, " "), strings.Join(said, "\n")
}

// refuses checks that a job fails with an error that holds want.
func (m module) refuses(job gen.Job, want string) {
	m.Helper()
	job.Dir = m.dir
	if _, _, err := job.Generate(m.Context()); err == nil || !strings.Contains(err.Error(), want) {
		m.Errorf("got error %v, want one with %q", err, want)
	}
}

// covered lists the types that a generated file has code for.
func (m module) covered(name string) string {
	var names []string
	for _, entry := range strings.Split(m.read(name), ".Allocator[")[1:] {
		typ, _, _ := strings.Cut(entry, "]( //")
		names = append(names, strings.Join(strings.Fields(typ), ""))
	}
	return strings.Join(names, " ")
}

func (m module) run(args ...string) string {
	m.Helper()
	cmd := exec.CommandContext(m.Context(), "go", args...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOFLAGS=-trimpath") // so that the build cache serves every temporary folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(bytes.TrimSpace(out))
}

func (m module) equal(got, want string) {
	m.Helper()
	if got != want {
		m.Errorf("\n got: %s\nwant: %s", got, want)
	}
}

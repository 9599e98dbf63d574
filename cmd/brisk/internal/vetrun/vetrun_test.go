package vetrun

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// The test binary stands in for brisk when go vet calls its tool.
func TestMain(m *testing.M) {
	ServeTool()
	os.Exit(m.Run())
}

// newModule writes a module for Go goVersion, from pairs of name and content.
func newModule(t *testing.T, goVersion string, files ...string) Job {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	if host := goCommand(t, Job{}, "env", "GOHOSTARCH"); strings.TrimSpace(host) != runtime.GOARCH {
		t.Skip("go vet cannot be relied on to start a tool built for another processor")
	}
	t.Setenv("GOWORK", "off")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files = append([]string{"go.mod", "module example.com/m\n\ngo " + goVersion + "\n"}, files...)
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Job{Dir: dir, Patterns: []string{"./..."}, Stderr: t.Output()}
}

func check(t *testing.T, job Job) []Finding {
	t.Helper()
	findings, err := job.Check(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func goCommand(t *testing.T, job Job, args ...string) string {
	t.Helper()
	out, err := job.command(t.Context(), args...).Output()
	if err != nil {
		t.Fatalf("go %s: %v", args[0], err)
	}
	return string(out)
}

func read(t *testing.T, job Job, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(job.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func checksOf(findings []Finding) string {
	var names []string
	for _, f := range findings {
		names = append(names, f.Check)
	}
	return strings.Join(names, " ")
}

const (
	poolSource = `package pool

import "sync"

var p sync.Pool

func Put(b *[]byte) { p.Put(b) }
`
	userSource = `package m

import "example.com/m/pool"

func F(b *[]byte) ([]byte, any) {
	pool.Put(b)
	return *b, make(map[bool]int, 100)
}
`
	numbersSource = `package main

import (
	"bytes"
	"encoding/binary"
	"os"
)

type level int16

func main() {
	var b bytes.Buffer
	for _, n := range []int64{0, 1, -1, 255, -129, 1 << 40, -1 << 63} {
		binary.Write(&b, binary.BigEndian, n)
		binary.Write(&b, binary.LittleEndian, uint32(n))
		binary.Write(&b, binary.NativeEndian, level(n))
		binary.Write(&b, binary.BigEndian, int8(n))
		binary.Write(&b, binary.BigEndian, float32(n)/3)
		if err := binary.Write(&b, binary.LittleEndian, 1/float64(n)); err != nil {
			panic(err)
		}
		binary.Write(&b, binary.BigEndian, n > 0)
	}
	b.WriteTo(os.Stdout)
}
`
)

func TestFindingsCrossPackagesAndAppearOnce(t *testing.T) {
	job := newModule(t, "1.26", "pool/pool.go", poolSource, "m.go", userSource, "m_test.go", "package m\n")
	for range 2 { // the second run comes from go vet's cache
		var out strings.Builder
		if err := Print(&out, check(t, job), job.Dir, false); err != nil {
			t.Fatal(err)
		}
		const want = `m.go:7:10: b is used after its release on line 6; release after the last use, or copy what you need first (released)
m.go:7:32: this map has room for 100 entries and holds at most 2; make the hint 2 (maphint)
`
		if out.String() != want {
			t.Fatalf("got\n%swant\n%s", out.String(), want)
		}
	}

	job.Skip = []string{"released"}
	if got := checksOf(check(t, job)); got != "maphint" {
		t.Errorf("with released skipped, got %q", got)
	}
	job.Skip, job.Only = nil, []string{"released"}
	if got := checksOf(check(t, job)); got != "released" {
		t.Errorf("with released only, got %q", got)
	}
}

func TestEarlierRunsDoNotChangeWhichPackagesCount(t *testing.T) {
	const waste = "var M = make(map[bool]int, 100)\n"
	job := newModule(t, "1.26", "dep/dep.go", "package dep\n\n"+waste, "m.go", "package m\n\nimport _ \"example.com/m/dep\"\n\n"+waste)
	for _, step := range [][2]string{{".", "m.go"}, {"./dep", "dep.go"}, {".", "m.go"}} {
		job.Patterns = step[:1]
		if findings := check(t, job); len(findings) != 1 || filepath.Base(findings[0].File) != step[1] {
			t.Errorf("%s gave %v, want one finding in %s", step[0], findings, step[1])
		}
	}
}

func TestFixKeepsBehaviour(t *testing.T) {
	// As an editor on Windows might save it.
	source := "\ufeff" + strings.ReplaceAll(numbersSource, "\n", "\r\n")
	job := newModule(t, "1.26", "main.go", source, "main_test.go", "package main\n")
	before := goCommand(t, job, "run", ".")

	var diff strings.Builder
	if err := job.Diff(t.Context(), &diff); err != nil || !strings.Contains(diff.String(), "+\t\tb.WriteByte(uint8(int8(n)))") {
		t.Fatalf("Diff: %v\n%s", err, diff.String())
	}
	if read(t, job, "main.go") != source {
		t.Fatal("Diff changed the file")
	}

	remaining, err := job.Apply(t.Context(), check(t, job))
	if err != nil || len(remaining) != 1 || remaining[0].Fixable {
		t.Fatalf("Apply left %v, %v; want only the bool", remaining, err)
	}
	if after := goCommand(t, job, "run", "."); after != before || before == "" {
		t.Errorf("the program wrote %x, and after the fix %x", before, after)
	}
}

// go vet fixes no file outside the main module.
func TestOnlyAppliedFixesAreCounted(t *testing.T) {
	job := newModule(t, "1.26\nrequire example.com/dep v1.0.0\nreplace example.com/dep => ./dep", "m.go", "package m\n\nvar M = make(map[bool]int, 100)\n",
		"dep/go.mod", "module example.com/dep\n", "dep/dep.go", "package dep\n\nvar M = make(map[bool]int, 100)\n")
	var stderr strings.Builder
	job.Patterns, job.Stderr = []string{".", "example.com/dep"}, &stderr
	remaining, err := job.Apply(t.Context(), check(t, job))
	if err != nil || len(remaining) != 1 || !strings.Contains(stderr.String(), "fixed 1 finding") {
		t.Errorf("Apply left %v, %v, and said %q", remaining, err, stderr.String())
	}
}

func TestNoFixThatTheModulesGoVersionLacks(t *testing.T) {
	findings := check(t, newModule(t, "1.20", "main.go", numbersSource))
	if len(findings) != 7 || slices.ContainsFunc(findings, func(f Finding) bool { return f.Fixable }) {
		t.Errorf("got %v, want 7 findings without a fix", findings)
	}
}

func TestImportSwapWaitsToBeAskedAndForTheDependency(t *testing.T) {
	const source = "package m\n\nimport \"encoding/json\"\n\nvar _ = json.Valid(nil)\n"
	job := newModule(t, "1.26", "m.go", source)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	goCommand(t, job, "vet", "-vettool="+self, ".") // fails on any finding

	job.SwapImports = true
	_, err = job.Apply(t.Context(), check(t, job))
	if err == nil || !strings.Contains(err.Error(), "go get github.com/briskgo/brisk/json") || read(t, job, "m.go") != source {
		t.Errorf("got %v, want advice to add the dependency, and no change", err)
	}
}

func TestImportSwapSaysWhatItDidIfTheResultDoesNotBuildYet(t *testing.T) {
	job := newModule(t, "1.26\nrequire "+modulePath+" v0.0.0\nreplace "+modulePath+" => ./brisk",
		"m.go", "package m\n\nimport \"encoding/json\"\n\nvar _ = json.Valid(nil)\n",
		"brisk/go.mod", "module "+modulePath+"\n", "brisk/json/json.go", "package json\n\nimport _ \"example.com/unlisted\"\n")
	job.SwapImports = true
	_, err := job.Apply(t.Context(), check(t, job))
	if err == nil || !strings.Contains(err.Error(), "go mod tidy") || !strings.Contains(read(t, job, "m.go"), modulePath) {
		t.Errorf("got %v, want the swap, and advice to tidy", err)
	}
}

func TestAsVetTool(t *testing.T) {
	job := newModule(t, "1.26", "pool/pool.go", poolSource, "m.go", userSource)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", "vet", "-vettool="+self, "./...")
	cmd.Dir = job.Dir
	if out, err := cmd.CombinedOutput(); err == nil || !bytes.Contains(out, []byte("m.go:7:10: b is used after")) {
		t.Errorf("got %v:\n%s", err, out)
	}
}

func TestBrokenPackageIsAnErrorBesideTheOtherFindings(t *testing.T) {
	job := newModule(t, "1.26", "pool/pool.go", poolSource, "m.go", userSource, "broken/b.go", "package broken\n\nvar _ = missing\n")
	var stderr strings.Builder
	job.Stderr = &stderr
	findings, err := job.Check(t.Context())
	if err == nil || len(findings) != 2 || !strings.Contains(stderr.String(), "undefined: missing") {
		t.Errorf("got %v, %v, and on standard error:\n%s", findings, err, stderr.String())
	}
}

func TestBadChoiceOfChecks(t *testing.T) {
	for want, job := range map[string]Job{
		`no check "relased"`:     {Only: []string{"relased"}},
		"every check is skipped": {Only: []string{"maphint"}, Skip: []string{"maphint"}},
	} {
		if _, err := job.Check(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCommandsAreNotTakenForToolCalls(t *testing.T) {
	for _, line := range []string{"", "vet ./...", "--help", "fetch http://localhost/a.cfg", "bench --type T data.cfg"} {
		if isToolCall(strings.Fields(line)) {
			t.Errorf("%q is taken for a call from go vet", line)
		}
	}
}

func TestSummaryFailsOnlyWithFindings(t *testing.T) {
	if err := Summary(nil); err != nil {
		t.Errorf("no findings gave %v", err)
	}
	for want, findings := range map[string][]Finding{
		"1 finding":                             {{}},
		"2 findings, of which --fix rewrites 1": {{}, {Fixable: true}},
	} {
		if err := Summary(findings); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPrintAsJSON(t *testing.T) {
	findings, err := parseResult("maphint", []byte(`[{"posn":"C:/a.go:3:4","message":"pass &v","suggested_fixes":[{}]}]`))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	const want = `{"file":"C:/a.go","line":3,"column":4,"check":"maphint","message":"pass &v","fixable":true}` + "\n"
	if err := Print(&out, findings, "/elsewhere", true); err != nil || out.String() != want {
		t.Errorf("got %s, %v", out.String(), err)
	}
}

const callsJSON = "\n\nimport \"encoding/json\"\n\nvar _ = json.Valid(nil)\n"

func TestFindingInADependencyIsNotPromisedAFix(t *testing.T) {
	job := newModule(t, "1.26\nrequire example.com/dep v1.0.0\nreplace example.com/dep => ./dep",
		"m.go", "package m\n\nimport _ \"example.com/dep\"\n", "dep/go.mod", "module example.com/dep\n", "dep/dep.go", "package dep"+callsJSON)
	job.Patterns, job.SwapImports = []string{"example.com/dep"}, true
	for _, where := range []string{"replaced", "vendored"} {
		if where == "vendored" {
			goCommand(t, job, "mod", "vendor")
		}
		remaining, err := job.Apply(t.Context(), check(t, job))
		if err != nil || len(remaining) != 1 || !strings.Contains(remaining[0].Message, "brisk build") ||
			Summary(remaining).Error() != "1 finding; --fix changes no file of a dependency" {
			t.Errorf("%s: Apply left %v, %v", where, remaining, err)
		}
	}
}

func TestAdviceNamesTheModulesThatKeepEncodingJSON(t *testing.T) {
	const gin = "github.com/gin-gonic/gin"
	advice := func(source string) string {
		job := newModule(t, "1.26\nrequire (\nexample.com/dep v1.0.0\n"+gin+" v1.0.0\n"+modulePath+" v0.0.0\n)\n"+
			"replace example.com/dep => ./dep\nreplace "+gin+" => ./gin\nreplace "+modulePath+" => ./brisk",
			"m.go", "package m\n\n"+source,
			"dep/go.mod", "module example.com/dep\n", "dep/dep.go", "package dep"+callsJSON,
			"gin/go.mod", "module "+gin+"\n", "gin/gin.go", "package gin"+callsJSON,
			"brisk/go.mod", "module "+modulePath+"\n", "brisk/httpjson/h.go", "package httpjson"+callsJSON+"func Gin() {}\n")
		var out strings.Builder
		if err := job.Advise(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	got := advice(`import (_ "example.com/dep"; _ "` + gin + `")`)
	for _, want := range []string{"example.com/dep", gin, "httpjson.Gin(", "brisk build"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
	if got := advice(`import (_ "` + gin + `"; "` + modulePath + `/httpjson"); func init() { httpjson.Gin() }`); got != "" {
		t.Errorf("with the hook in place:\n%s", got)
	}
}

package measure

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/version"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure/harness"
	"github.com/briskgo/brisk/internal/behavior"
)

func run(t *testing.T, c Config) (string, error) {
	var out strings.Builder
	c.Stdout, c.Stderr = &out, io.Discard
	c.Package, c.Time = cmp.Or(c.Package, "."), cmp.Or(c.Time, 10*time.Millisecond)
	err := Run(t.Context(), c)
	return out.String(), err
}

func mustMatch(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("no match for %s in:\n%s", pattern, text)
		}
	}
}

func TestSampleAndBenchstatFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "rounds.txt")
	out, err := run(t, Config{Benchstat: file})
	if err != nil {
		t.Fatal(err)
	}
	mustMatch(t, out, `^60 documents`, `^Decode +MB/s`, `^Encode +MB/s`, `^encoding/json +[\d.]+ █+ +\d+ +[\d.]+$`,
		`^brisk +[\d.]+ █+ +\d+ +[\d.]+  (no clear difference|[\d.]+x \([\d.]+-[\d.]+\))$`)
	mustMatch(t, out, `^brisk arena +[\d.]+ █.*\n\nEncode`)
	mustHaveRounds(t, file, "std", "brisk")
}

// mustHaveRounds reads a file as benchstat does. The arena's rounds must be there too.
func mustHaveRounds(t *testing.T, file string, libraries ...string) {
	t.Helper()
	rounds := map[string]int{}
	for files := (benchfmt.Files{Paths: []string{file}}); files.Scan(); {
		if result, ok := files.Result().(*benchfmt.Result); ok && len(result.Values) == 4 {
			rounds[result.Name.String()]++
		}
	}
	if len(rounds) != 2*len(libraries)+1 || rounds["Decode/lib=brisk-arena"] < minRounds || slices.ContainsFunc(libraries, func(lib string) bool {
		return min(rounds["Decode/lib="+lib], rounds["Encode/lib="+lib]) < minRounds
	}) {
		t.Errorf("got the rounds %v, want some for each of %v", rounds, libraries)
	}
}

func TestRatioAndItsInterval(t *testing.T) {
	rounds := func(milliseconds ...time.Duration) (rs []harness.Round) {
		for _, ms := range milliseconds {
			rs = append(rs, harness.Round{Bytes: 1e6, Elapsed: ms * time.Millisecond})
		}
		return rs
	}
	base := rounds(100, 200, 100, 400, 100, 100) // the machine slows down now and then
	if got := ratio(rounds(50, 101, 49, 200, 51, 50), base).String(); got != "2.00x (1.97-2.02)" {
		t.Errorf("twice as fast: %s", got)
	}
	if got := ratio(rounds(90, 220, 95, 390, 104, 99), base).String(); got != "no clear difference" {
		t.Errorf("as fast: %s", got)
	}
}

// enter makes a folder with the files the current one.
func enter(t *testing.T, files map[string]string) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("builds programs")
	}
	if target, _ := exec.Command("go", "env", "GOARCH", "GOHOSTARCH").Output(); len(slices.Compact(strings.Fields(string(target)))) != 1 {
		t.Skip("go builds for another machine")
	}
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := filepath.Join(t.TempDir(), "with space")
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Cleanup(func() {
		after := map[string]string{}
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				after[name] = string(text)
			}
			return nil
		})
		if !maps.Equal(files, after) {
			t.Errorf("the user's files changed; now there are %v", slices.Sorted(maps.Keys(after)))
		}
	})
}

const shopSource = `package main

import (
	"crypto/sha256"
	"fmt"

	"private.invalid/text"
)

type order struct {
	Title  text.Of[string]
	Total  money
	Labels map[string]string
	Note   interface{}
	Rows   text.Rows
}

type money struct{ Sum [32]byte }

func (m *money) UnmarshalJSON(data []byte) error {
	for i := 0; i < 500; i++ {
		m.Sum = sha256.Sum256(append(m.Sum[:], data...))
	}
	return nil
}

func init() { fmt.Print("noise without a newline") }

func main() { panic("main must not run") }
`

const textSource = `package text

import "encoding/json"

type Of[T any] struct{ Value T }

type Rows [][]int

func (r *Rows) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*[][]int)(r)) }
`

// The module is old, has a private dependency in its vendor folder and knows
// nothing of brisk.
func TestUnexportedTypeInPackageMain(t *testing.T) {
	profiles, rounds := t.TempDir(), filepath.Join(t.TempDir(), "rounds.txt")
	enter(t, map[string]string{
		"go.mod":                              "module example.com/shop\n\ngo 1.18\n\nrequire private.invalid/text v1.0.0\n",
		"vendor/modules.txt":                  "# private.invalid/text v1.0.0\n## explicit; go 1.18\nprivate.invalid/text\n",
		"vendor/private.invalid/text/text.go": textSource,
		"main.go":                             shopSource,
		"main_test.go":                        "package main\n\nfunc TestMain() { does not compile }\n",
		"orders.jsonl":                        strings.Repeat(`{"Total":"1.50","Labels":{"colour":"red","size":"L"},"Note":"gift","Rows":[`+strings.Repeat("[1],", 200)+"[]]}\n", 5),
	})
	out, err := run(t, Config{Type: "order", Files: []string{"orders.jsonl"}, ProfileDir: profiles, Benchstat: rounds, Time: 100 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	mustHaveRounds(t, rounds, "std", "brisk", "brisk-gen")
	mustMatch(t, out, `^5 documents .* as order$`, `first call`, `^brisk  .* [\d.]+ [µm]s  `, `^brisk gen +[\d.]+ █`,
		`\(\*money\)\.UnmarshalJSON takes \d+% of the time to decode, for order\.Total\.`,
		`Module private.invalid/text calls encoding/json for \d+% of the time to decode\. Build with "brisk build"`,
		`order\.Labels is a map\[string\]string, but all 5 seen use only 2 keys \("colour", "size"\)`,
		`order\.Note is an interface that always holds a string`)
	for _, name := range []string{"decode-cpu", "decode-alloc", "encode-cpu", "encode-alloc"} {
		if _, err := readStacks(filepath.Join(profiles, name+".pprof"), "", ""); err != nil {
			t.Error(err)
		}
	}
}

// TestMistakesInAWorkspace has a workspace that brings its own copy of brisk.
func TestMistakesInAWorkspace(t *testing.T) {
	root, _ := filepath.Abs("../../../..")
	enter(t, map[string]string{
		"go.work":          fmt.Sprintf("go 1.26.0\n\nuse ./app\nuse %q\n\nreplace example.com/unit => ./unit\n", root),
		"unit/go.mod":      "module example.com/unit\n",
		"unit/unit.go":     "package unit\n\ntype Grams int\n",
		"app/go.mod":       "module example.com/app\n\ngo 1.24\n\nrequire example.com/unit v1.0.0\n",
		"app/app.go":       "package app\n\nimport \"example.com/unit\"\n\ntype Parcel struct{ Weight unit.Grams }\n",
		"app/crash/one.go": "package crash\n\nfunc init() { panic(\"no database\") }\n",
		"parcels.jsonl":    "{\"Weight\":1}\n{\"Weight\":\"heavy\"}\n",
		"list.json":        `[{"Weight":1}]`,
	})
	for _, c := range []struct{ pkg, typ, file, want string }{
		{"app", "Parcel", "parcels.jsonl", `^parcels.jsonl:2:11: does not fit Parcel: .*/Weight`},
		{"./app", "Parcel", "list.json", `try --type '\[\]Parcel'$`},
		{"./app", "Packet", "list.json", `undefined: Packet in package example.com/app`},
		{"./app", "[]unit.Grams", "list.json", `names another package: .* declare an alias`},
		{"golang.org/x/mod/module", "Version", "list.json", `is a dependency: declare an alias`},
		{"./app", "Parcel) }", "list.json", `is not a Go type`},
		{"./app/...", "Parcel", "list.json", `exactly one package`},
		{"./nowhere", "Parcel", "list.json", `finding package ./nowhere`},
		{"./app/crash", "any", "list.json", `panic: no database`},
	} {
		_, err := run(t, Config{Package: c.pkg, Type: c.typ, Files: []string{c.file}})
		mustMatch(t, fmt.Sprint(err), c.want)
	}
}

func TestV2(t *testing.T) {
	if !behavior.HasV2 || version.Compare(runtime.Version(), "go1.27") < 0 {
		_, err := run(t, Config{V2: new(true)})
		mustMatch(t, fmt.Sprint(err), "needs Go 1.27")
		return
	}
	out, err := run(t, Config{V2: new(true)})
	mustMatch(t, fmt.Sprint(out, err), `^encoding/json/v2 +[\d.]+ █`, `^brisk/v2 +[\d.]+ █`, `^brisk/v2 arena +[\d.]+ █`)

	// A package that imports only v2 is timed with it, and its rules apply.
	enter(t, map[string]string{
		"go.mod":    "module example.com/a\n\ngo 1.27\n",
		"a.go":      "package a\n\nimport _ \"encoding/json/v2\"\n",
		"maps.json": `{"a":1,"b":2,"c":3,"d":4}`, "twice.json": `{"a":1,"a":2}`,
	})
	out, err = run(t, Config{Type: "map[string]int", Files: []string{"maps.json"}})
	mustMatch(t, fmt.Sprint(out, err), `results equal encoding/json/v2's`, `^brisk/v2 +[\d.]+ █`, `intervals.\n<nil>`)
	_, err = run(t, Config{Type: "map[string]int", Files: []string{"twice.json"}})
	mustMatch(t, fmt.Sprint(err), `^twice.json:1:1: does not fit .*duplicate`)
}

func TestStructLiteralKeepsItsTags(t *testing.T) {
	enter(t, map[string]string{"go.mod": "module example.com/a\n\ngo 1.26\n", "a.go": "package a\n", "a.json": `{"n":"one"}`})
	_, err := run(t, Config{Type: "struct{ Count int `json:\"n\"` }", Files: []string{"a.json"}})
	mustMatch(t, fmt.Sprint(err), `^a.json:1:6: does not fit`)
}

func TestFieldNamesAreNotTakenForTypes(t *testing.T) {
	expr, err := parser.ParseExpr("map[Key]struct{ A, B Page[int]; Embedded }")
	if got := fmt.Sprint(declaredIn(expr), err); got != "[Key Page Embedded] <nil>" {
		t.Error("got", got)
	}
}

// TestPeers has a type that jsoniter alone gets wrong.
func TestPeers(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("downloads and compiles the peers; set CI to run it")
	}
	enter(t, map[string]string{
		"go.mod": "module example.com/a\n\ngo 1.26\n",
		"a.json": "[1]\n",
		"a.go": `package a

import ("bytes"; "runtime/debug")

type caller bool

func (c *caller) UnmarshalJSON([]byte) error {
	*c = caller(bytes.Contains(debug.Stack(), []byte("json-iterator")))
	return nil
}`,
	})
	out, err := run(t, Config{Type: "[]caller", Files: []string{"a.json"}, Peers: true})
	if err != nil {
		t.Fatal(err)
	}
	mustMatch(t, out, `^sonic +[\d.]+ █`, `^goccy +[\d.]+ █`, `^jsoniter was not timed\. a.json:1:1: decodes to another value$`)
}

func TestPeersAreThoseOfTheBenchmarks(t *testing.T) {
	mod, err := os.ReadFile("../../../../bench/go.mod")
	if err != nil {
		t.Skip("the bench module is not here")
	}
	for _, p := range slices.Concat(v1Peers, v2Peers) {
		if !strings.Contains(string(mod), p.module+" "+p.version+"\n") {
			t.Errorf("bench/go.mod does not require %s %s", p.module, p.version)
		}
	}
}

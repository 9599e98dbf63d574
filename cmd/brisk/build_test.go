package main

import (
	"bytes"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/briskgo/brisk/internal/behavior"
)

func TestBuildSwitchesDependenciesAndKeepsTheCacheApart(t *testing.T) {
	p := newShop(t, "")
	shop := p.binary("shop")
	for range 2 { // the second time, all comes from the cache
		p.run("go", "build", "-o", shop)
		p.run(shop).has(unswitched)
		p.exits(1, "brisk", "version", shop).has("has no engine")

		p.run("brisk", "build", "-o", shop).has(`\Abrisk: switched 2 packages in 2 modules\n\z`)
		p.run(shop).has(switched)
		p.run("brisk", "version", shop).has(`shop(.exe)?: brisk \S+$`)
	}
	p.run("go", "version", "-m", shop).has(`^\tdep\tgithub.com/briskgo/brisk\t`, `^\tdep\tprivate.invalid/client\tv1.2.0`, `^\tbuild\tbrisk=`).lacks("gcflags")
	p.run("brisk", "build", "-x", "-o", shop).lacks("toolexec")
}

func TestRunTakesGoFlagsAndPassesArguments(t *testing.T) {
	p := newShop(t, "-- tagged.go --\n//go:build extra\n\npackage main\n\nfunc init() { println(\"tagged\") }\n")
	p.run("brisk", "run", "-tags", "extra", "-gcflags=-N -l", ".", "--skip", "a b").has("^tagged$", switched, `args=\["--skip" "a b"\]`)
	p.run("brisk", "run", "-C", "orders", "../main.go").has(switched)
	p.exits(1, "brisk", "build", "./missing").has("missing")
	p.exits(2, "brisk", "build", "-bogus").has("flag provided but not defined: -bogus")
}

func TestTestRunsWithTheEngineAndVet(t *testing.T) {
	p := newShop(t, `-- sloppy/sloppy_test.go --
package sloppy

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestSloppy(t *testing.T) { fmt.Printf("%d", json.Number("")) }
`)
	p.run("brisk", "test", "./orders", "-skip", "Fails", "-cover").has(`^ok .*coverage: 8\d\.\d%`)
	p.exits(1, "brisk", "test", "./orders", "-want", "other", "-run=Engine").has("compiled with github.com/briskgo/brisk/json")
	p.exits(1, "brisk", "test", "./sloppy").has(`Printf format %d has arg`)
}

func TestSkipAndTheAdviceOnAClash(t *testing.T) {
	p := newShop(t, "")
	p.exits(1, "brisk", "build", "--skip", "private.invalid/...", "./orders").has(`add --skip example.com/shop/orders$`)
	p.exits(1, "brisk", "build", "--skip=./orders", "./orders").has(`add --skip private.invalid/client$`)
	p.env = []string{"BRISKFLAGS=--skip private.invalid/client"}
	p.run("brisk", "build", "--skip", "./orders/...,example.com/typo", "-o", p.binary("shop")).
		has(`switched 0 packages in 0 modules, and left 2 alone; --skip example.com/typo matches no package`)
	p.run(p.binary("shop")).has(unswitched)
	p.exits(1, "brisk", "version", p.binary("shop"))
}

func TestReportInAWorkspace(t *testing.T) {
	p := newProject(t, `-- go.work --
go 1.22

use (
	./app
	./lib
)
-- app/go.mod --
module example.com/app

go 1.22
-- app/main.go --
package main

import (
	"encoding/json"
	"fmt"
	"reflect"

	_ "example.com/lib/json"
	"example.com/lib/pry"
)

func main() { fmt.Println(reflect.TypeFor[json.Encoder]().PkgPath(), pry.HasField()) }
-- lib/go.mod --
module example.com/lib

go 1.22
-- lib/json/fork.go --
package json

import _ "reflect"
-- lib/pry/pry.go --
package pry

import (
	"encoding/json"
	"reflect"
)

func HasField() bool { return reflect.ValueOf(new(json.Decoder)).Elem().FieldByName("err").IsValid() }
`)
	p.run("brisk", "run", "--report", "./app").has(
		`^Switched in example.com/app\n  example.com/app\n`,
		`^Left alone\n  example.com/lib/pry: reaches into`,
		`^Out of reach\n  example.com/lib/json: a fork`,
		`^brisk: switched 1 package in 1 module, and left 1 alone$`,
		`^github.com/briskgo/brisk/json true$`)
}

// The module's brisk is a stand-in, so that it cannot be taken for the built-in one.
func TestTheVersionThatAModuleRequiresIsUsed(t *testing.T) {
	const brisk = `-- brisk/go.mod --
module github.com/briskgo/brisk

go 1.22
-- brisk/json/json.go --
package json

func Valid([]byte) bool { println("the module's own"); return true }
`
	p := newProject(t, brisk+`-- go.mod --
module example.com/app

go 1.22

require github.com/briskgo/brisk v0.3.0

replace github.com/briskgo/brisk => ./brisk
-- main.go --
package main

import "encoding/json"

func main() { json.Valid(nil) }
-- both/main.go --
package main

import (
	std "encoding/json"

	"github.com/briskgo/brisk/json"
)

func main() { std.Valid(nil); json.Valid(nil) }
`)
	p.run("brisk", "run", ".").has(`^the module's own$`)
	p.run("brisk", "run", "./both").has(`^the module's own\nthe module's own$`)

	// An edit to that engine must reach packages that were compiled before it.
	file := filepath.Join(p.dir, "brisk", "json", "json.go")
	original, _ := os.ReadFile(file)
	defer os.WriteFile(file, original, 0o666) //nolint:errcheck // the project's own check would notice
	if err := os.WriteFile(file, bytes.Replace(original, []byte("own"), []byte("edited"), 1), 0o666); err != nil {
		t.Fatal(err)
	}
	p.run("brisk", "run", ".").has(`^the module's edited$`)
}

func TestARequiredBriskWhoseJSONIsNotImported(t *testing.T) {
	root, _ := filepath.Abs("../..")
	p := newProject(t, fmt.Sprintf(`-- go.mod --
module example.com/app

go 1.26.0

require github.com/briskgo/brisk v0.3.0

replace github.com/briskgo/brisk => %q
-- main.go --
package main

import (
	"encoding/json"
	"reflect"
)

func main() { println(reflect.TypeFor[json.Decoder]().PkgPath()) }
-- vendored/go.mod --
module example.com/vendored

go 1.26.0

require github.com/briskgo/brisk v0.3.0
-- vendored/main.go --
package main
-- vendored/vendor/modules.txt --
# github.com/briskgo/brisk v0.3.0
## explicit; go 1.26.0
`, root))
	p.env = []string{"GONOSUMDB=golang.org/x/sys"} // go.sum lacks it, and this module's has vouched for the download
	p.run("brisk", "run", ".").has(`^github.com/briskgo/brisk/json$`)
	p.exits(1, "brisk", "build", "-C", "vendored").has(`import _ "github.com/briskgo/brisk/json" .* go mod vendor`)
}

func TestV2IsSwitchedToo(t *testing.T) {
	if !behavior.HasV2 || version.Compare(runtime.Version(), "go1.27") < 0 {
		t.Skip("needs encoding/json/v2")
	}
	p := newProject(t, `-- go.mod --
module example.com/app

go 1.27
-- main.go --
package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"runtime"
)

type point struct{ x int }

func (p point) MarshalJSONTo(enc *jsontext.Encoder) error { return json.MarshalEncode(enc, []int{p.x}) }

func main() {
	text, err := json.Marshal(point{7})
	println(runtime.FuncForPC(reflect.ValueOf(json.Marshal).Pointer()).Name(), string(text), err == nil)
}
`)
	p.run("brisk", "run", ".").has(`switched 1 package`, `^github.com/briskgo/brisk/json/v2.Marshal \[7\] true$`)
	p.run("go", "run", ".").has(`^encoding/json/v2.Marshal \[7\] true$`)
}

func TestInstallAVersion(t *testing.T) {
	p := newProject(t, `-- go.mod --
module example.com/tool

go 1.21
-- main.go --
package main

import (
	"encoding/json"
	"reflect"
)

func main() { println(reflect.TypeOf(json.Decoder{}).PkgPath()) }
`)
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, module.Version{Path: "example.com/tool", Version: "v1.0.0"}, p.dir); err != nil {
		t.Fatal(err)
	}
	proxy := t.TempDir()
	versions := filepath.Join(proxy, "example.com", "tool", "@v")
	if err := os.MkdirAll(versions, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"list": "v1.0.0\n", "v1.0.0.info": `{"Version":"v1.0.0"}`, "v1.0.0.zip": archive.String(),
		"v1.0.0.mod": "module example.com/tool\n\ngo 1.21\n",
	} {
		if err := os.WriteFile(filepath.Join(versions, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	p.env = []string{
		fmt.Sprint("GOPROXY=file:///", strings.TrimPrefix(filepath.ToSlash(proxy), "/")), "GOSUMDB=off",
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOBIN=" + p.out, "GOTOOLCHAIN=local",
	}
	p.run("brisk", "install", "example.com/tool@latest").has(`\Abrisk: switched 1 package in 1 module\n\z`)
	p.run(p.binary("tool")).has(`^github.com/briskgo/brisk/json$`)
	p.run("go", "version", "-m", p.binary("tool")).has(`^\tmod\texample.com/tool\tv1.0.0\t`)
	p.exits(1, "brisk", "run", "example.com/tool@v2.0.0").has(`v2.0.0`)
}

func TestVersionFlag(t *testing.T) {
	var out strings.Builder
	cmd := newRootCommand()
	cmd.SetArgs([]string{"--version"})
	cmd.SetOut(&out)
	if err := cmd.Execute(); err != nil {
		t.Fatal(err)
	}
	output{t, out.String()}.has(`^brisk version \S+ .*go1\.\d+.* \w+/\w+$`)
}

package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var matrix = flag.Bool("matrix", false, "also test the build modes that compile the standard library anew, which takes minutes")

func newMatrixShop(t *testing.T, more string) *project {
	if !*matrix {
		t.Skip("needs -matrix")
	}
	return newShop(t, more)
}

func (p *project) needCgo() {
	if p.run("go", "env", "CGO_ENABLED").text != "1\n" {
		p.Skip("needs cgo")
	}
}

func TestCgo(t *testing.T) {
	p := newShop(t, `-- cgo.go --
package main

// static int answer(void) { return 42; }
import "C"

import (
	"encoding/json"
	"reflect"
)

func init() { println("cgo:", C.answer(), reflect.TypeOf(json.Decoder{}).PkgPath()) }
`)
	p.needCgo()
	p.run("brisk", "run", ".").has(switched, `^cgo: 42 github.com/briskgo/brisk/json$`)
}

func TestMatrixOfFlags(t *testing.T) {
	for _, flags := range []string{"-race", "-gcflags=all=-N -l", "-buildmode=pie", "-tags=purego", "-coverpkg=all", "-coverpkg=maps,./...", "-coverpkg=./..."} {
		t.Run(flags, func(t *testing.T) {
			p := newMatrixShop(t, "")
			p.needCgo()
			p.env = []string{"GOCOVERDIR=" + p.out}
			p.run("brisk", "build", flags, "-o", p.binary("shop"))
			p.run(p.binary("shop")).has(switched)
			if name, value, _ := strings.Cut(flags, "="); name == "-gcflags" {
				p.run("go", "version", "-m", p.binary("shop")).has(`-gcflags="` + value + `"$`)
			}

			profile := filepath.Join(p.out, "profile")
			p.run("brisk", "test", flags, "-run=Engine", "-coverprofile", profile, "./orders")
			covered, _ := os.ReadFile(profile)
			output{t, string(covered)}.has("shop/orders/orders.go").lacks("briskgo")
		})
	}
}

func TestMatrixFuzzing(t *testing.T) {
	newMatrixShop(t, "").run("brisk", "test", "-run=Engine", "-fuzz=Total", "-fuzztime=100x", "./orders").has("^PASS$")
}

func TestMatrixOfTargets(t *testing.T) {
	for _, target := range []string{"darwin/arm64", "windows/amd64", "wasip1/wasm"} {
		t.Run(target, func(t *testing.T) {
			p := newMatrixShop(t, "")
			goos, goarch, _ := strings.Cut(target, "/")
			p.env = []string{"GOOS=" + goos, "GOARCH=" + goarch}
			p.run("brisk", "build", "-o", p.binary("shop"))
			if binary, _ := os.ReadFile(p.binary("shop")); !bytes.Contains(binary, []byte("briskgo/brisk/json.(*Decoder).Decode")) {
				t.Error("the binary has no engine")
			}
		})
	}
}

func TestMatrixOfLibraries(t *testing.T) {
	for _, mode := range []string{"c-shared", "plugin"} {
		t.Run(mode, func(t *testing.T) {
			p := newMatrixShop(t, "")
			p.needCgo()
			if runtime.GOOS != "linux" {
				t.Skip("is tried on Linux")
			}
			p.run("brisk", "build", "-buildmode", mode, "-o", p.binary("shop.so"))
			p.run("brisk", "version", p.binary("shop.so"))
		})
	}
}

// TestMatrixPGO builds programs with different profiles in one command.
func TestMatrixPGO(t *testing.T) {
	const program = `package main

import (
	"fmt"
	"os"
	"runtime/pprof"
	"time"

	"example.com/shop/orders"
)

func main() {
	if len(os.Args) > 1 {
		file, _ := os.Create(os.Args[1])
		pprof.StartCPUProfile(file)
		for start := time.Now(); time.Since(start) < 2*time.Second; {
			orders.Total()
			_ = fmt.Sprint(time.Now())
		}
		pprof.StopCPUProfile()
	}
	fmt.Println(orders.Engine())
}
`
	const test = "package main\n\nimport (\"encoding/json\"; \"testing\")\n\nfunc TestValid(t *testing.T) { json.Valid(nil) }\n"
	p := newMatrixShop(t, "-- cmd/hot/main.go --\n"+program+"-- cmd/hot/main_test.go --\n"+test+"-- cmd/cold/main.go --\n"+program)
	profile := filepath.Join(p.dir, "cmd", "hot", "default.pgo")
	defer os.Remove(profile)
	p.run("brisk", "run", "./cmd/cold", profile)

	p.run("brisk", "build", "-o", p.out+"/", "./cmd/...")
	p.run(p.binary("hot")).has(`^github.com/briskgo/brisk/json$`)
	p.run(p.binary("cold")).has(`^github.com/briskgo/brisk/json$`)
	p.run("go", "version", "-m", p.binary("hot")).has(`-pgo=.*default.pgo`)

	p.run("brisk", "run", "./cmd/hot").has(`^github.com/briskgo/brisk/json$`)
	p.run("brisk", "run", "-pgo=cmd/hot/default.pgo", ".").has(switched)
	p.run("brisk", "test", "./cmd/hot")
	p.run("brisk", "test", "-run=Valid|Engine", "./...")
}

// TestMatrixReproducible builds a second time as a container does: in another folder,
// with empty caches, no home and no network.
func TestMatrixReproducible(t *testing.T) {
	p := newMatrixShop(t, "")
	p.env = []string{"CGO_ENABLED=0"}
	p.run("brisk", "build", "-trimpath", "-o", p.binary("first"))

	elsewhere := t.TempDir()
	if err := os.CopyFS(elsewhere, os.DirFS(p.dir)); err != nil {
		t.Fatal(err)
	}
	p.env = append(p.env, "GOCACHE="+t.TempDir(), "GOMODCACHE="+t.TempDir(), "HOME=", "GOPATH="+t.TempDir(), "GOPROXY=off", "GOTOOLCHAIN=local")
	p.run("brisk", "build", "-C", elsewhere, "-trimpath", "-o", p.binary("second"))
	p.run(p.binary("second")).has(switched)

	first, _ := os.ReadFile(p.binary("first"))
	second, _ := os.ReadFile(p.binary("second"))
	if !bytes.Equal(first, second) {
		t.Error("the binaries differ")
	}
}

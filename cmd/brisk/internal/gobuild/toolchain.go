package gobuild

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/briskgo/brisk/json"
)

// The releases of Go that the engine and package toolexec are tested with. Both depend on
// details that a release may change, so a new one needs the tests' -matrix to pass first.
const oldestGo, newestGo = "go1.26", "go1.28"

// The environment variables that the command reads.
const (
	optionsVariable = "BRISKFLAGS"
	goVariable      = "BRISK_GO"
)

// GoProgram returns the real go command. Under "brisk exec", the one in PATH is not.
func GoProgram() string { return cmp.Or(os.Getenv(goVariable), "go") }

// A goRunner runs go commands in one place.
type goRunner struct {
	program string
	dir     string
	env     []string // beyond this process's
	stderr  io.Writer
}

// output returns what the command prints. If go fails it has said why on stderr, so its
// error comes back as it is.
func (g goRunner) output(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, g.program, args...)
	cmd.Dir, cmd.Stderr = g.dir, g.stderr
	// Not cmd.Environ, which sets PWD. With -C go leaves that alone, and so resolves links.
	cmd.Env = append(os.Environ(), g.env...)
	return cmd.Output()
}

// run runs a command on packages. The flags are all that it gets: those of GOFLAGS are replaced.
func (g goRunner) run(ctx context.Context, verb string, flags Flags, patterns ...string) ([]byte, error) {
	g.env = append(slices.Clip(g.env), "GOFLAGS=-buildvcs=false")
	return g.output(ctx, slices.Concat([]string{verb}, flags.Args(), []string{"--"}, patterns)...)
}

// list runs go list. The error of a package is left in the package.
func (g goRunner) list(ctx context.Context, flags Flags, patterns ...string) ([]goPackage, error) {
	out, err := g.run(ctx, "list", append(Flags{{"e", "true"}}, flags...), patterns...)
	if err != nil {
		return nil, err
	}
	var packages []goPackage
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p goPackage
		if err := dec.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// goEnv is part of what "go env" prints.
type goEnv struct{ GOVERSION, GOROOT, GOCACHE, GOFLAGS, GOMOD string }

func (g goRunner) readEnv(ctx context.Context) (env goEnv, err error) {
	out, err := g.output(ctx, "env", "-json", "GOVERSION", "GOROOT", "GOCACHE", "GOFLAGS", "GOMOD")
	if err != nil {
		return env, err
	}
	if err := json.Unmarshal(out, &env); err != nil {
		return env, fmt.Errorf("reading the output of go env: %w", err)
	}
	if !filepath.IsAbs(env.GOCACHE) {
		return env, errors.New("go has no build cache: set GOCACHE to a folder's absolute path")
	}
	return env, nil
}

// runner returns a runner of this very toolchain, whatever a go.mod file asks for.
func (e goEnv) runner() goRunner {
	return goRunner{program: filepath.Join(e.GOROOT, "bin", "go"), env: []string{"GOTOOLCHAIN=local", "GOROOT=" + e.GOROOT}}
}

// release returns "go1.27" for versions such as "go1.27.3 X:nojsonv2" and "devel go1.27-0a1b2c".
func (e goEnv) release() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(e.GOVERSION, "devel "), " ")
	return version.Lang(name)
}

func (e goEnv) tested() bool {
	return version.Compare(e.release(), newestGo) <= 0 && !strings.Contains(e.GOVERSION, "devel")
}

// check refuses a toolchain that cannot, or might not, build the program rightly.
func (e goEnv) check(allowUntested bool) error {
	switch {
	case version.Compare(e.release(), oldestGo) < 0:
		return fmt.Errorf("the engine needs %s or later, and this is %s: update Go, or set GOTOOLCHAIN", oldestGo, e.GOVERSION)
	case !e.tested() && !allowUntested:
		return fmt.Errorf("this brisk is tested with %s to %s, not with %s, whose encoding/json may give other results: "+
			"update brisk, or add --untested-go to go on", oldestGo, newestGo, e.GOVERSION)
	}
	return nil
}

// inspectGo finds the toolchain that go chooses for the module, and its default flags.
func (b *build) inspectGo(ctx context.Context) (err error) {
	b.env, err = b.module.readEnv(ctx)
	if err != nil {
		return err
	}
	words, err := splitWords(b.env.GOFLAGS)
	if err != nil {
		return fmt.Errorf("GOFLAGS: %w", err)
	}
	for _, word := range words {
		name, value, hasValue := splitFlag(word)
		if !hasValue {
			value = "true"
		}
		b.goFlags = append(b.goFlags, Flag{name, value})
	}
	b.goFlags = append(b.goFlags, b.Flags...)
	if b.namesVersions() {
		b.goFlags = b.goFlags.Without("mod", "modfile") // they are about the current module
	}
	if b.goFlags.Get("compiler") == "gccgo" {
		return errors.New("the engine cannot be built in with -compiler=gccgo")
	}
	return b.env.check(b.UntestedGo)
}

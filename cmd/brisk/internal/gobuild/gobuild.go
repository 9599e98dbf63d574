// Package gobuild is "brisk build", "install", "run" and "test". It prepares a go command
// that compiles every import of encoding/json as an import of the engine.
//
// [Prepare] asks go which packages the command will build (program.go), compiles the
// engine with the same toolchain and flags (engine.go), and saves a plan. The command
// that it returns has this program as its -toolexec, which follows that plan: see
// package toolexec.
package gobuild

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
	"github.com/briskgo/brisk/cmd/brisk/internal/cachedir"
	"github.com/briskgo/brisk/cmd/brisk/internal/toolexec"
	"github.com/briskgo/brisk/json"
)

// Verbs are the go commands that can be given the engine.
var Verbs = []string{"build", "install", "run", "test"}

// A build is the preparation of one command.
type build struct {
	*Line
	stderr io.Writer
	// goFlags holds those of GOFLAGS, and then the command line's.
	goFlags Flags
	// module runs go where the user's packages are found: in their own module, or in a
	// temporary one for arguments such as pkg@version.
	module   goRunner
	env      goEnv
	packages []goPackage
}

// Prepare returns the go command that carries out a command line with the engine. It
// writes the report to stderr, with anything that go says meanwhile.
func Prepare(ctx context.Context, line *Line, stderr io.Writer) (*exec.Cmd, error) {
	own := *line
	if err := own.addOptionsFromEnv(); err != nil {
		return nil, err
	}
	b := &build{Line: &own, stderr: stderr, module: goRunner{program: GoProgram(), dir: line.Dir, stderr: stderr}}
	if b.namesVersions() {
		dir, err := os.MkdirTemp("", "brisk-build-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		if err := b.fetchVersions(ctx, dir); err != nil {
			return nil, err
		}
	}
	for _, step := range []func(context.Context) error{b.inspectGo, b.listPackages, b.resolveSkips} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	plan, err := b.compileEngines(ctx)
	if err != nil {
		return nil, err
	}
	survey, err := b.survey(plan.Imports)
	if err != nil {
		return nil, err
	}
	survey.print(stderr, b.Report)
	plan.Switched = survey.switchedPaths()
	return b.command(plan)
}

// command completes the plan, and returns the user's command with the flags that put it
// into effect.
func (b *build) command(plan *toolexec.Plan) (*exec.Cmd, error) {
	wrapper, err := splitWords(b.goFlags.Get("toolexec"))
	if err != nil {
		return nil, fmt.Errorf("-toolexec: %w", err)
	}
	plan.Wrapper = wrapper
	plan.Skip = b.Skip
	plan.Isolate = !b.env.tested()
	plan.GCFlags = b.goFlags.Get("gcflags")
	plan.StandardDir = filepath.Join(b.env.GOROOT, "src") + string(filepath.Separator)
	plan.ID = digest(plan.ID, builtin.Version(), strings.Join(b.Skip, ","))

	self, err := b.saveAsToolexec(plan)
	if err != nil {
		return nil, err
	}
	line := *b.Line
	line.Flags = append(line.Flags.Without("toolexec"), Flag{"toolexec", self})
	for _, path := range slices.Sorted(maps.Keys(plan.Imports)) {
		// Of the -gcflags that match a package only the last counts, so it repeats the user's.
		flags := strings.TrimSpace(gcflagsOfStandard(b.goFlags, path) + " " + toolexec.MarkFlag(plan.ID))
		line.Flags = append(line.Flags, Flag{"gcflags", path + "=" + flags})
	}

	cmd := line.Command()
	if b.namesVersions() { // go could choose another toolchain than the engine was compiled with
		toolchain := b.env.runner()
		cmd = exec.Command(toolchain.program, cmd.Args[1:]...)
		cmd.Env = append(os.Environ(), toolchain.env...)
	}
	return cmd, nil
}

// saveAsToolexec saves the plan, and returns the value of -toolexec that follows it.
func (b *build) saveAsToolexec(plan *toolexec.Plan) (string, error) {
	text, err := json.Marshal(plan)
	if err != nil {
		return "", err
	}
	dir, err := cachedir.Store(b.env.GOCACHE, map[string][]byte{"plan.json": text}, 0o666)
	if err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return joinWords(self, toolexec.Command, filepath.Join(dir, "plan.json"))
}

// Command returns the line as a plain go command.
func (l *Line) Command() *exec.Cmd {
	args := []string{l.Verb}
	if l.Dir != "" {
		args = append(args, "-C", l.Dir)
	}
	return exec.Command(GoProgram(), slices.Concat(args, l.Flags.Args(), l.Packages, l.Tail)...)
}

// addOptionsFromEnv reads BRISKFLAGS, which reaches builds whose command line another
// tool writes.
func (l *Line) addOptionsFromEnv() error {
	words, err := splitWords(os.Getenv(optionsVariable))
	if err != nil {
		return fmt.Errorf("%s: %w", optionsVariable, err)
	}
	env, err := Parse("build", words)
	if err != nil || len(env.Flags) > 0 || len(env.Packages) > 0 || env.Dir != "" {
		return errors.New(optionsVariable + " can hold only --skip PATTERN, --report and --untested-go")
	}
	l.Skip = slices.Concat(env.Skip, l.Skip)
	l.Report = l.Report || env.Report
	l.UntestedGo = l.UntestedGo || env.UntestedGo
	return nil
}

// gcflagsOfStandard returns the compiler flags that the user gave a standard package.
func gcflagsOfStandard(flags Flags, importPath string) string {
	for _, f := range slices.Backward(flags.Only("gcflags")) {
		pattern, value := splitPattern(f.Value)
		if pattern == "all" || pattern == "std" || toolexec.Match(pattern, importPath) {
			return value
		}
	}
	return ""
}

// splitPattern takes apart a value such as "all=-N -l". One without a pattern is for the
// packages on the command line.
func splitPattern(value string) (pattern, flags string) {
	value = strings.TrimSpace(value)
	if strings.HasPrefix(value, "-") {
		return "", value
	}
	pattern, flags, _ = strings.Cut(value, "=")
	return strings.TrimSpace(pattern), flags
}

// digest returns a short name for a list of texts.
func digest(texts ...string) string {
	h := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(h, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:12])
}

// Package vetrun runs the checks of package vet for the brisk command.
//
// It has "go vet" call this same program as its tool. The go command then does
// what it does best: it resolves patterns, build tags, workspaces and vendoring,
// caches each package's result, and keeps fixes out of other people's modules.
package vetrun

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/briskgo/brisk/vet"
)

const modulePath = "github.com/briskgo/brisk"

// A Job is one run over a set of packages.
type Job struct {
	Dir         string   // where to run; "" is the current directory
	Patterns    []string // packages, as the go command takes them
	Tags        string   // build tags, separated by commas
	Only, Skip  []string // names of checks; by default all run
	SwapImports bool     // whether to run vet.ImportSwap too
	Stderr      io.Writer
}

// Check returns the findings in order of position. If some packages do not
// compile, it returns the findings in the rest along with an error.
func (j Job) Check(ctx context.Context) ([]Finding, error) {
	var out bytes.Buffer
	runErr := j.goVet(ctx, &out, "-json")
	findings, err := readFindings(&out)
	if len(findings) > 0 {
		err = j.markDependencies(ctx, findings)
	}
	return findings, errors.Join(runErr, err)
}

// Apply rewrites the code for those of Check's findings that have a fix, and
// returns the findings that remain, at their new positions.
func (j Job) Apply(ctx context.Context, findings []Finding) ([]Finding, error) {
	if countFixable(findings) == 0 {
		return findings, nil
	}
	swaps := slices.ContainsFunc(findings, func(f Finding) bool { return f.Fixable && f.Check == vet.ImportSwap.Name })
	if swaps {
		// Adding a dependency is the user's decision, and without it the result would not build.
		list := j.command(ctx, "list", "-m", modulePath)
		list.Stderr = nil
		if list.Run() != nil {
			return nil, fmt.Errorf("nothing was changed, because this module does not require brisk yet; run \"go get %s/json\" first", modulePath)
		}
	}
	if err := j.goVet(ctx, io.Discard, "-fix"); err != nil {
		return nil, err
	}
	remaining, err := j.Check(ctx)
	switch {
	case err != nil && swaps:
		return nil, fmt.Errorf(`the files were rewritten, and their new import may need "go mod tidy": %w`, err)
	case err != nil:
		return nil, fmt.Errorf("the files were rewritten, but then %w", err)
	}
	fmt.Fprintln(j.Stderr, "brisk: fixed", count(countFixable(findings)-countFixable(remaining)))
	return remaining, nil
}

// Diff writes to w, as a unified diff, what Apply would change. Call it once
// Check has succeeded.
func (j Job) Diff(ctx context.Context, w io.Writer) error {
	var diff bytes.Buffer
	err := j.goVet(ctx, &diff, "-fix", "-diff")
	if diff.Len() == 0 {
		return err
	}
	// go vet fails merely because there is a difference.
	_, err = diff.WriteTo(w)
	return err
}

func (j Job) goVet(ctx context.Context, stdout io.Writer, mode ...string) error {
	checks, err := j.checks()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("finding this program, for go vet to run: %w", err)
	}
	toolchain, err := j.toolchain(ctx)
	if err != nil {
		return err
	}

	args := append([]string{"vet", "-vettool=" + self}, mode...)
	for _, name := range checks {
		args = append(args, "-"+name)
	}
	if toolchain == "go1.26" {
		dir, err := filepath.Abs(j.Dir)
		if err != nil {
			return err
		}
		args = append(args, fmt.Sprintf("-%s=%x", cacheKeyFlag, sha256.Sum256(fmt.Appendf(nil, "%q %q", dir, j.Patterns))))
	}
	if j.Tags != "" {
		args = append(args, "-tags="+j.Tags)
	}
	cmd := j.command(ctx, slices.Concat(args, []string{"--"}, j.Patterns)...)
	cmd.Stdout = stdout
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("go vet could not check every package: %w", err)
	}
	return nil
}

func (j Job) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = j.Dir, j.Stderr
	return cmd
}

// toolchain returns the language version of the go command, or "" for a
// development build, and an error if this program cannot work with it.
func (j Job) toolchain(ctx context.Context) (string, error) {
	out, err := j.command(ctx, "env", "GOVERSION").Output()
	if err != nil {
		return "", fmt.Errorf("running the go command: %w", err)
	}
	name, _, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	lang := version.Lang(name)
	if lang != "" && version.Compare(lang, "go1.26") < 0 { // whose go vet has no -fix
		return "", fmt.Errorf("the go command is %s, and brisk vet needs Go 1.26 or later", name)
	}
	// The type checker inside this program knows no later language than its own.
	if built, _, _ := strings.Cut(runtime.Version(), " "); version.IsValid(built) && version.Compare(lang, version.Lang(built)) > 0 {
		return "", fmt.Errorf("this brisk was built with %s and cannot read code for %s; install it again with GOTOOLCHAIN=%[2]s", built, name)
	}
	return lang, nil
}

// checks returns the names of the checks to run.
func (j Job) checks() ([]string, error) {
	var all []string
	for _, a := range vet.Analyzers() {
		all = append(all, a.Name)
	}
	if j.SwapImports || slices.Contains(j.Only, vet.ImportSwap.Name) {
		all = append(all, vet.ImportSwap.Name)
	}
	for _, name := range slices.Concat(j.Only, j.Skip) {
		if !slices.Contains(all, name) && name != vet.ImportSwap.Name {
			return nil, fmt.Errorf("there is no check %q; the checks are %s", name, strings.Join(all, ", "))
		}
	}
	chosen := slices.DeleteFunc(all, func(name string) bool {
		wanted := len(j.Only) == 0 || slices.Contains(j.Only, name) || name == vet.ImportSwap.Name
		return !wanted || slices.Contains(j.Skip, name)
	})
	if len(chosen) == 0 {
		return nil, errors.New("every check is skipped, so there is nothing to run")
	}
	return chosen, nil
}

package gobuild

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/cachedir"
)

// ParseGo takes apart the arguments of any go command. It returns nil for one that is not
// among [Verbs]. All flags are go's here, --skip too, since another tool wrote them.
func ParseGo(args []string) (*Line, error) {
	var chdir []string // the one flag that may stand before the verb
	if len(args) > 0 && isFlag(args[0]) {
		if name, _, hasValue := splitFlag(args[0]); name == "C" && hasValue {
			chdir, args = args[:1], args[1:]
		} else if name == "C" && len(args) > 1 {
			chdir, args = args[:2], args[2:]
		}
	}
	if len(args) == 0 || !slices.Contains(Verbs, args[0]) {
		return nil, nil
	}
	line := &Line{Verb: args[0], onlyGoFlags: true}
	return line, line.parse(slices.Concat(chdir, args[1:]))
}

// EnterShim changes this process's environment so that "go" means "brisk go" to the
// programs that it starts, and their builds have the options.
func EnterShim(ctx context.Context, options Options, stderr io.Writer) error {
	realGo, err := exec.LookPath(GoProgram())
	if err != nil {
		return err
	}
	env, err := goRunner{program: realGo, stderr: stderr}.readEnv(ctx)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	name, script := "go", fmt.Sprintf("#!/bin/sh\nexec '%s' go \"$@\"\n", strings.ReplaceAll(self, "'", `'\''`))
	if runtime.GOOS == "windows" {
		name, script = "go.cmd", fmt.Sprintf("@\"%s\" go %%*\r\n", self)
	}
	dir, err := cachedir.Store(env.GOCACHE, map[string][]byte{name: []byte(script)}, 0o777)
	if err != nil {
		return err
	}
	words, err := joinWords(options.args()...)
	if err != nil {
		return err
	}
	return errors.Join(
		os.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH")),
		os.Setenv(goVariable, realGo),
		os.Setenv(optionsVariable, os.Getenv(optionsVariable)+" "+words),
	)
}

func (o Options) args() []string {
	var args []string
	for _, pattern := range o.Skip {
		args = append(args, "--skip="+pattern)
	}
	if o.Report {
		args = append(args, "--report")
	}
	if o.UntestedGo {
		args = append(args, "--untested-go")
	}
	return args
}

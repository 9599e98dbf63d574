//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Become replaces this process with cmd, of which it uses the path, arguments and
// environment. It returns only if that fails.
func Become(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	err := syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
	return &os.PathError{Op: "exec", Path: cmd.Path, Err: err}
}

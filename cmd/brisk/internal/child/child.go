// Package child runs other programs on behalf of the command, so that their output,
// signals and exit status are the command's own.
package child

import (
	"fmt"
	"io"
	"os/exec"
)

// Status returns the exit status that err calls for. A program's own failure keeps its
// status and needs no more words. Any other error is printed to stderr.
func Status(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	exit, ok := err.(*exec.ExitError) //nolint:errorlint // one that is wrapped has words of its own
	if ok && exit.Exited() {
		return exit.ExitCode()
	}
	fmt.Fprintln(stderr, "brisk:", err)
	return 1
}

//go:build !unix

package child

import (
	"os"
	"os/exec"
	"os/signal"
)

// Become runs cmd with this process's input and output, and waits for it. An interrupt
// reaches all programs of a console, so it is left to cmd to act on one.
func Become(cmd *exec.Cmd) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

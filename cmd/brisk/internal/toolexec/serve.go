package toolexec

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/child"
)

// Command is the first argument with which go calls this program. The plan's file
// follows, and then the tool with its arguments.
const Command = "toolexec"

// Serve runs the tool that the go command asks for, and exits. If the command line
// does not come from there, it returns at once.
func Serve() {
	if len(os.Args) < 4 || os.Args[1] != Command {
		return
	}
	os.Exit(child.Status(serve(os.Args[2], os.Args[3], os.Args[4:]), os.Stderr))
}

// A call is one run of a tool.
type call struct {
	*Plan
	unit unit
	tool string
	args []string
}

func serve(planFile, tool string, args []string) error {
	plan, err := readPlan(planFile)
	if err != nil {
		return err
	}
	c := &call{plan, parseUnit(os.Getenv("TOOLEXEC_IMPORTPATH")), tool, args}
	name := strings.TrimSuffix(filepath.Base(tool), ".exe")
	if slices.Equal(args, []string{"-V=full"}) {
		return c.printVersion(name)
	}
	switch name {
	case "compile":
		return c.compile()
	case "link":
		err = c.prepareLink()
	case "vet":
		err = c.prepareVet()
	}
	if err != nil {
		return err
	}
	return child.Become(c.command())
}

// command returns the tool's command, behind the user's own wrapper if there is one.
func (c *call) command() *exec.Cmd {
	line := slices.Concat(c.Wrapper, []string{c.tool}, c.args)
	return exec.Command(line[0], line[1:]...)
}

// printVersion answers the question by which go tells one tool from another in its
// cache. The linker always counts as another, since it adds to the binary.
func (c *call) printVersion(name string) error {
	if name != "link" && !c.Isolate {
		return child.Become(c.command())
	}
	cmd := c.command()
	cmd.Stderr = os.Stderr
	version, err := cmd.Output()
	if err != nil {
		return err
	}
	// With no space, because of a development version go reads only the last word.
	_, err = fmt.Printf("%s+brisk.%s\n", bytes.TrimSpace(version), c.ID)
	return err
}

// flag returns the value of a flag that go passes as two arguments.
func (c *call) flag(name string) (string, error) {
	i := slices.Index(c.args, name)
	if i < 0 || i+1 == len(c.args) {
		return "", errors.New("go called " + c.tool + " without " + name)
	}
	return c.args[i+1], nil
}

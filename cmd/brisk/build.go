package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/child"
	"github.com/briskgo/brisk/cmd/brisk/internal/gobuild"
)

const buildHelp = `This is "go %[1]s", with its flags, arguments, output and exit status. But every
package outside the standard library that imports encoding/json or its v2 is
compiled as if it imported brisk's, dependencies included. No file of yours is
changed, and the module need not require brisk.

Flags, beside those of "go help %[1]s" (these need two dashes):
  --skip PATTERN   leave these packages alone, such as example.com/old/...
  --report         list the packages that are switched, left alone or out of reach
  --untested-go    go on with a release of Go that brisk has not been tested with

BRISKFLAGS may hold them too.`

// newBuildCommands returns the commands that stand for go's.
func newBuildCommands() []*cobra.Command {
	return []*cobra.Command{
		newVerbCommand("build", "[go flags] [packages]", "Compile a whole program, dependencies included, with brisk's JSON"),
		newVerbCommand("install", "[go flags] [packages]", "Compile and install a program with brisk's JSON"),
		newVerbCommand("run", "[go flags] package [arguments]", "Compile and run a program with brisk's JSON"),
		newVerbCommand("test", "[go flags] [packages] [test flags]", "Run a program's tests with brisk's JSON"),
		newExecCommand(),
		newGoCommand(),
	}
}

func newVerbCommand(verb, usage, short string) *cobra.Command {
	cmd := &cobra.Command{
		Use:                verb + " " + usage,
		Short:              short,
		Long:               fmt.Sprintf(buildHelp, verb),
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && slices.Contains([]string{"-h", "-help", "--help"}, args[0]) {
				return cmd.Help()
			}
			line, err := gobuild.Parse(verb, args)
			if err != nil {
				return err
			}
			return runWithEngine(cmd, line)
		},
	}
	cmd.SetHelpTemplate("Usage: brisk {{.Use}}\n\n{{.Long}}\n")
	return cmd
}

// runWithEngine turns this process into the go command for line.
func runWithEngine(cmd *cobra.Command, line *gobuild.Line) error {
	ctx, restore := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	goCommand, err := gobuild.Prepare(ctx, line, cmd.ErrOrStderr())
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	restore()
	if err != nil {
		return err
	}
	return child.Become(goCommand)
}

func newExecCommand() *cobra.Command {
	var options gobuild.Options
	cmd := &cobra.Command{
		Use:   "exec [flags] COMMAND [arguments]",
		Short: "Run a tool such as make or goreleaser, whose builds then get brisk's JSON",
		Long: `Exec runs a command with "brisk go" standing in for go in its PATH. So each
"go build", "install", "run" or "test" that it starts is brisk's.`,
		Example: `  brisk exec make release
  brisk exec goreleaser release --clean`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := gobuild.EnterShim(cmd.Context(), options, cmd.ErrOrStderr()); err != nil {
				return err
			}
			return child.Become(exec.Command(args[0], args[1:]...))
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringArrayVar(&options.Skip, "skip", nil, "leave alone the packages that match `PATTERN`")
	flags.BoolVar(&options.Report, "report", false, "list the packages that are switched, left alone or out of reach")
	flags.BoolVar(&options.UntestedGo, "untested-go", false, "go on with a release of Go that brisk has not been tested with")
	return cmd
}

func newGoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "go [arguments]",
		Short: `Stand in for the go command, as in: make GO="brisk go"`,
		Long: `Go takes any arguments of the go command. Its build, install, run and test are
brisk's, with brisk's flags in BRISKFLAGS. All others go to go as they are.`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			line, err := gobuild.ParseGo(args)
			if err != nil {
				return err
			}
			if line == nil {
				return child.Become(exec.Command(gobuild.GoProgram(), args...))
			}
			return runWithEngine(cmd, line)
		},
	}
}

// Brisk is the command-line companion of the brisk libraries. Run "brisk help"
// for its commands.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/child"
	"github.com/briskgo/brisk/cmd/brisk/internal/toolexec"
	"github.com/briskgo/brisk/cmd/brisk/internal/vetrun"
)

func main() {
	// The go command calls this program too, with arguments that are not for cobra.
	toolexec.Serve()
	vetrun.ServeTool()
	os.Exit(child.Status(newRootCommand().Execute(), os.Stderr))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "brisk",
		Short:         "Make the hot path of a Go service fast",
		Version:       ownVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newBenchCommand(), newVetCommand(), newGenCommand(), newFetchCommand())
	root.AddCommand(newLoadCommand(), newExportCommand())
	root.AddCommand(newBuildCommands()...)
	root.AddCommand(newVersionCommand())
	return root
}

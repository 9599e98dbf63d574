// Brisk is the command-line companion of the brisk libraries. Run "brisk help"
// for its commands.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/vetrun"
)

func main() {
	vetrun.ServeTool() // before any other parsing of flags
	if err := newRootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "brisk:", err)
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "brisk",
		Short:         "Make the hot path of a Go service fast",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newBenchCommand(), newVetCommand(), newGenCommand(), newFetchCommand())
	return root
}

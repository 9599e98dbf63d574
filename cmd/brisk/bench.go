package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure"
)

func newBenchCommand() *cobra.Command {
	var c measure.Config
	cmd := &cobra.Command{
		Use:   "bench [--type TYPE [--pkg PACKAGE]] [FILE...]",
		Short: "Time brisk beside encoding/json on your own data and types",
		Long: `Bench checks that brisk decodes and encodes the files as encoding/json does, and
then times both. Files are JSON or JSON Lines; - is standard input. They are
decoded as "any", and with no file a built-in typed sample is used.

With --type, run it in your module: it builds a harness around that type with
your toolchain. The type may be unexported or in package main, and the module
need not depend on brisk. None of your files is changed.`,
		Example: `  brisk bench
  brisk bench response.json
  brisk bench --type Order --pkg ./orders orders.jsonl
  brisk bench --type '[]Order' --peers --profile profiles page.json`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := checkBenchFlags(cmd, c, files); err != nil {
				return err
			}
			c.Files = files
			c.Stdin, c.Stdout, c.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
			return measure.Run(cmd.Context(), c)
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&c.Type, "type", "", "decode into `TYPE`, in the package's own names: Order, []Order, Page[Order]")
	f.StringVar(&c.Package, "pkg", ".", "the `PACKAGE` that declares the type")
	f.StringVar(&c.Tags, "tags", "", "build `tags`, separated by commas")
	f.BoolVar(&c.Peers, "peers", false, "also time sonic, goccy and jsoniter, which go downloads")
	f.StringVar(&c.ProfileDir, "profile", "", "save CPU and allocation profiles in `DIR`, and say what holds the type back")
	f.StringVar(&c.Benchstat, "benchstat", "", "also write every round to `FILE`, in the format that benchstat reads")
	f.DurationVar(&c.Time, "time", 500*time.Millisecond, "time to spend on each library in each direction")
	return cmd
}

func checkBenchFlags(cmd *cobra.Command, c measure.Config, files []string) error {
	for _, name := range []string{"pkg", "tags", "peers", "profile"} {
		if c.Type == "" && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s needs --type (which may be \"any\")", name)
		}
	}
	if c.Type != "" && len(files) == 0 {
		return fmt.Errorf("--type needs at least one file of %s documents", c.Type)
	}
	if c.Time <= 0 {
		return errors.New("--time must be positive")
	}
	return nil
}

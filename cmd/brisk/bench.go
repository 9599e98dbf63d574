package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/gobuild"
	"github.com/briskgo/brisk/cmd/brisk/internal/measure"
)

func newBenchCommand() *cobra.Command {
	var c measure.Config
	var v2 bool
	cmd := &cobra.Command{
		Use:   "bench [--type TYPE [--pkg PACKAGE]] [flags] [FILE...]\n  brisk bench --compare [go test flags] [PACKAGES]",
		Short: "Time brisk beside encoding/json on your own benchmarks, data and types",
		Long: `Bench checks that brisk decodes and encodes the files as encoding/json does, and
then times both. Files are JSON or JSON Lines, and may end in .gz or .zst; - is
standard input. They are decoded as "any", and with no file a built-in typed
sample is used. Of large input, the first 8 MiB are read.

With --type, run it in your module: it builds a harness around that type with
your toolchain. The type may be unexported or in package main, and the module
need not depend on brisk. None of your files is changed.

With --compare, it runs your own Go benchmarks, built by "go test" and by "brisk
test" in turns, and prints the ratios. It then takes the flags of "brisk test",
and none of those below.`,
		Example: `  brisk bench
  brisk bench response.json
  brisk bench --type Order --pkg ./orders orders.jsonl
  brisk bench --type '[]Order' --peers --profile profiles page.json
  brisk bench --compare -bench Handler ./api`,
		DisableFlagsInUseLine: true,
		DisableFlagParsing:    true, // with --compare, the flags are go test's
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			if i := slices.Index(args, "--compare"); i >= 0 {
				line, err := gobuild.Parse("test", slices.Delete(args, i, i+1))
				if err != nil {
					return err
				}
				return measure.Compare(cmd.Context(), line, cmd.OutOrStdout(), cmd.ErrOrStderr())
			}
			if err := cmd.Flags().Parse(args); err != nil {
				return err
			}
			files := cmd.Flags().Args()
			if cmd.Flags().Changed("v2") {
				c.V2 = &v2
			}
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
	f.BoolVar(&v2, "v2", false, "time json/v2 beside encoding/json/v2; the default if the package imports only that")
	f.BoolVar(&c.Peers, "peers", false, "also time sonic, goccy and jsoniter, which go downloads")
	f.StringVar(&c.ProfileDir, "profile", "", "save CPU and allocation profiles in `DIR`, and say what holds the type back")
	f.StringVar(&c.Benchstat, "benchstat", "", "also write every round to `FILE`, in the format that benchstat reads")
	f.DurationVar(&c.Time, "time", 500*time.Millisecond, "time to spend on each library in each direction")
	f.Bool("compare", false, "time your own benchmarks, built with and without the engine")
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

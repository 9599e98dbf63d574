package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/gen"
)

func newGenCommand() *cobra.Command {
	var job gen.Job
	var check bool
	cmd := &cobra.Command{
		Use:   "gen [packages]",
		Short: "Generate allocators, and methods for encoding/json, for a package's types",
		Long: `Gen writes ` + gen.FileName + ` in each package. It lets the decoder allocate the
package's structs, and those that they hold, without reflection. No call has to
change. With --methods the types also get MarshalJSON and UnmarshalJSON, so that
code which calls encoding/json has brisk do the work.

A type is left out if the comment on it has a line //brisk:skip or
//easyjson:skip. If any type has //easyjson:json, gen starts from those alone.`,
		Example: `  //go:generate go tool brisk gen
  brisk gen ./...
  brisk gen --type Order,Customer ./api
  brisk gen --check ./...`,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			job.Patterns = patterns
			files, notes, err := job.Generate(cmd.Context())
			if err != nil {
				return err
			}
			for _, note := range notes {
				fmt.Fprintln(cmd.ErrOrStderr(), "brisk:", note)
			}
			if check {
				return checkGenerated(files)
			}
			for _, f := range files {
				if err := f.Write(); err != nil {
					return err
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&job.Types, "type", nil, "start from only the types with these `names`")
	flags.BoolVar(&job.All, "all", false, "start from every type, even if some have //easyjson:json")
	flags.BoolVar(&job.Methods, "methods", false, "add MarshalJSON and UnmarshalJSON, for code that calls encoding/json or the methods")
	flags.StringVar(&job.Tags, "tags", "", "build `tags`, separated by commas")
	flags.StringVarP(&job.Dir, "dir", "C", "", "find packages from this `folder`")
	flags.BoolVar(&check, "check", false, "write nothing, and fail if any output is stale or missing")
	cmd.MarkFlagsMutuallyExclusive("type", "all")
	return cmd
}

func checkGenerated(files []gen.File) error {
	var stale []string
	for _, f := range files {
		if f.Stale {
			stale = append(stale, f.Path)
		}
	}
	if stale == nil {
		return nil
	}
	return fmt.Errorf("out of date; run brisk gen with the same flags but --check:\n\t%s", strings.Join(stale, "\n\t"))
}

package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/vetrun"
	"github.com/briskgo/brisk/vet"
)

type vetCommand struct {
	job                         vetrun.Job
	fix, diff, asJSON, noAdvice bool
}

func newVetCommand() *cobra.Command {
	var v vetCommand
	cmd := &cobra.Command{
		Use:   "vet [packages]",
		Short: "Find pooling faults and slow patterns in Go code",
		Long:  vetHelp(),
		Example: `  brisk vet ./...
  brisk vet --fix ./...
  brisk vet --fix --swap-imports ./...
  go vet -vettool=$(which brisk) ./...`,
		RunE: v.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&v.fix, "fix", false, "apply the rewrites that keep behaviour exactly")
	flags.BoolVar(&v.diff, "diff", false, "print what --fix would change, and change nothing")
	flags.BoolVar(&v.job.SwapImports, "swap-imports", false, "also report, and with --fix replace, imports of encoding/json and its v2")
	flags.StringSliceVar(&v.job.Only, "only", nil, "run only these `checks`")
	flags.StringSliceVar(&v.job.Skip, "skip", nil, "leave out these `checks`")
	flags.StringVar(&v.job.Tags, "tags", "", "build `tags`, separated by commas")
	flags.BoolVar(&v.asJSON, "json", false, "print each finding as a line of JSON")
	flags.BoolVar(&v.noAdvice, "no-advice", false, "do not name the modules that still import encoding/json")
	cmd.MarkFlagsMutuallyExclusive("diff", "json")
	return cmd
}

func vetHelp() string {
	var help strings.Builder
	help.WriteString("Vet checks packages for faults and waste on the hot path, and says what to\n" +
		"write instead. It exits with status 1 if any finding remains.\n\nChecks:\n")
	for _, a := range vet.Analyzers() {
		title, _, _ := strings.Cut(a.Doc, "\n")
		fmt.Fprintf(&help, "  %-13s %s\n", a.Name, strings.TrimPrefix(title, "report "))
	}
	help.WriteString("\nGenerated files are skipped. To silence a finding, end its line, or precede it,\n" +
		"with the comment \"//brisk:ignore CHECK reason\".")
	return help.String()
}

func (v *vetCommand) run(cmd *cobra.Command, patterns []string) error {
	v.job.Patterns, v.job.Stderr = patterns, cmd.ErrOrStderr()
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	findings, checkErr := v.job.Check(cmd.Context())
	if v.diff {
		if checkErr != nil {
			return checkErr
		}
		return errors.Join(v.job.Diff(cmd.Context(), cmd.OutOrStdout()), vetrun.Summary(findings))
	}
	if v.fix && checkErr == nil {
		findings, err = v.job.Apply(cmd.Context(), findings)
		if err != nil {
			return err
		}
	}
	printErr := vetrun.Print(cmd.OutOrStdout(), findings, dir, v.asJSON)
	if err := errors.Join(checkErr, printErr); err != nil {
		return err
	}
	if !v.noAdvice && !v.asJSON {
		if err := v.job.Advise(cmd.Context(), cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	return vetrun.Summary(findings)
}

package main

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
	"github.com/briskgo/brisk/cmd/brisk/internal/toolexec"
)

// ownVersion is what follows "brisk version" in the output of that command and of --version.
func ownVersion() string {
	return fmt.Sprintf("%s %s %s/%s", builtin.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version [BINARY...]",
		Short: "Print brisk's version, or that of the engine in a binary",
		Long: `Version prints the version of this command. Given binaries, it prints the version
of the engine that "brisk build" put in each, and fails if one has none.`,
		RunE: func(cmd *cobra.Command, binaries []string) error {
			if len(binaries) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "brisk version", ownVersion())
			}
			var errs []error
			for _, binary := range binaries {
				version, err := engineVersion(binary)
				if err != nil {
					errs = append(errs, err)
					continue
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s: brisk %s\n", binary, version)
			}
			return errors.Join(errs...)
		},
	}
}

func engineVersion(binary string) (string, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == toolexec.StampKey })
	if i < 0 {
		return "", fmt.Errorf("%s has no engine from brisk build", binary)
	}
	return info.Settings[i].Value, nil
}

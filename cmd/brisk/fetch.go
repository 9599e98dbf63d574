package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/download"
)

func newFetchCommand() *cobra.Command {
	var c download.Config
	cmd := &cobra.Command{
		Use:   "fetch [URL...] [-i LIST] [-o DIR]",
		Short: "Download many files at once",
		Long: `Fetch downloads URLs into a folder, naming each file after its URL's last segment.

A file gets its name only when it is complete, and no other file is replaced:
where a name is taken, a few digits are added. Run the same command again to
fetch only what is missing and to resume what was interrupted, or add --refresh
to also replace what has changed.

A list has one URL a line, which may be followed by name=PATH and by a SHA-256.
Blank lines and # comments are ignored. The exit status is 1 if anything failed.`,
		Example: `  brisk fetch https://example.com/a.jpg https://example.com/b.jpg
  brisk fetch -i urls.txt -o images
  brisk fetch -i shards.txt -o data --keep-paths --refresh --checksums SHA256SUMS
  brisk fetch https://example.com/events.jsonl.gz -o - | gunzip`,
		RunE: func(cmd *cobra.Command, urls []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second Ctrl-C kills
			c.URLs = urls
			c.Stdin, c.Stdout, c.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
			return download.Run(ctx, c)
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringArrayVarP(&c.Lists, "input", "i", nil, "read URLs from `LIST`, or from standard input for -")
	f.StringVarP(&c.Dir, "output", "o", ".", "save files in `DIR`, or write one URL to standard output for -")
	f.BoolVar(&c.Refresh, "refresh", false, "ask whether each file has changed, and replace it if so")
	f.BoolVar(&c.KeepPaths, "keep-paths", false, "mirror each URL's folders inside the output folder")
	f.StringArrayVar(&c.Checksums, "checksums", nil, "check every file against the SHA256SUMS `FILE`, a path or a URL")
	f.IntVarP(&c.Concurrency, "concurrency", "j", 32, "downloads at once")
	f.IntVar(&c.PerHost, "per-host", 0, "downloads at once from one host (default 8, but fewer than -j)")
	f.IntVar(&c.Retries, "retries", 4, "further attempts after a failure that may pass")
	f.DurationVar(&c.StallTimeout, "stall-timeout", 30*time.Second, "end an attempt that receives nothing for this long")
	f.Var(&c.MaxSize, "max-size", "refuse files larger than `SIZE`, such as 500kB, 20MB or 1GiB")
	f.Lookup("max-size").DefValue = "" // no limit, not "0 B"
	f.StringArrayVarP(&c.Headers, "header", "H", nil, "send `'Name: value'` with every request")
	f.BoolVar(&c.Sync, "sync", false, "flush files to the disk, against a power cut")
	f.BoolVar(&c.JSON, "json", false, "print one JSON object for each result")
	f.BoolVarP(&c.Quiet, "quiet", "q", false, "print only failures")
	cmd.MarkFlagsMutuallyExclusive("json", "quiet")
	return cmd
}

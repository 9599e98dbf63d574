package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/briskgo/brisk/cmd/brisk/internal/database"
)

const connectionHelp = `The connection has libpq's usual settings: PGHOST, PGDATABASE, PGUSER and the other
variables, ~/.pgpass and service files. -d takes a database's name, a URL, or a list
such as "host=db dbname=shop".`

// newDatabaseCommand adds what load and export share to a command.
func newDatabaseCommand(cmd *cobra.Command, c *database.Common, run func(ctx context.Context, args []string) error) *cobra.Command {
	cmd.Long += "\n\n" + connectionHelp
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.Stdin, c.Stdout, c.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
		return run(cmd.Context(), args)
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVarP(&c.Database, "dbname", "d", "", "connect to `DATABASE`")
	f.BoolVarP(&c.Quiet, "quiet", "q", false, "print only failures")
	return cmd
}

func newLoadCommand() *cobra.Command {
	var load database.Load
	cmd := newDatabaseCommand(&cobra.Command{
		Use:   "load TABLE [FILE...]",
		Short: "Load JSON Lines into a PostgreSQL table",
		Long: `Load inserts one row for each line of the files, or of standard input. Files that
end in .gz or .zst are inflated.

Members match columns by name, and each value is what json_populate_record makes of
it. A column with no member is NULL, and a member with no column is ignored.

Either all the files are loaded, or nothing is and the exit status is 1.`,
		Example: `  brisk load orders orders-*.jsonl.gz
  jq -c '.items[]' dump.json | brisk load -d shop sales.orders --columns id,total`,
	}, &load.Common, func(ctx context.Context, args []string) error {
		// Ctrl-C ends the process at once, and the server then rolls back.
		load.Table, load.Files = args[0], args[1:]
		return load.Run(ctx)
	})
	f := cmd.Flags()
	f.StringSliceVarP(&load.Columns, "columns", "c", nil, "load only these `COLUMNS`, and give the others their defaults")
	f.BoolVar(&load.Strict, "strict", false, "refuse a member that no column takes")
	f.Var(&load.MaxLineSize, "max-line-size", "refuse lines longer than `SIZE`")
	f.Lookup("max-line-size").DefValue = "64MiB"
	return cmd
}

func newExportCommand() *cobra.Command {
	var export database.Export
	cmd := newDatabaseCommand(&cobra.Command{
		Use:   "export QUERY [ARGUMENT...]",
		Short: "Write the rows of a PostgreSQL query as JSON",
		Long: `Export writes a query's rows as a JSON array, or one to a line, with the values of
row_to_json. The arguments stand for $1, $2 and so on.

A file gets its name only when it is complete. It is compressed if that ends in .gz
or .zst. A query that changes rows is committed only after they have been written.
The exit status is 1 if anything failed.`,
		Example: `  brisk export 'table orders' -o orders.jsonl.zst
  brisk export -d shop --lines 'select * from orders where placed >= $1' 2025-01-01`,
	}, &export.Common, func(ctx context.Context, args []string) error {
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second Ctrl-C kills
		export.Query, export.Arguments = args[0], args[1:]
		return export.Run(ctx)
	})
	f := cmd.Flags()
	f.StringVarP(&export.Output, "output", "o", "-", "write to `FILE`")
	f.BoolVarP(&export.Lines, "lines", "l", false, "write JSON Lines, as for a file named .jsonl or .ndjson")
	return cmd
}

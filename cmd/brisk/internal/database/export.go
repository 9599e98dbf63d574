package database

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/cmd/brisk/internal/compressed"
	"github.com/briskgo/brisk/pgjson"
)

// An Export is one run of "brisk export".
type Export struct {
	Common
	Query     string
	Arguments []string
	Output    string // "-" is standard output
	Lines     bool
}

// Run writes the rows. It commits the query only after that, so that
// "delete ... returning" cannot lose them.
func (e *Export) Run(ctx context.Context) error {
	conn, err := e.connect(ctx)
	if err != nil {
		return err
	}
	defer closeAndWait(conn)
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		// Dates within composites come as text, which pgjson reads only in this style.
		if _, err := tx.Exec(ctx, "set local datestyle = ISO"); err != nil {
			return err
		}
		write := func(w io.Writer) error { return e.write(ctx, w, tx) }
		if e.Output == "-" {
			return write(e.Stdout)
		}
		return replaceFile(e.Output, write)
	})
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

// closeAndWait gives pgx the time to cancel an interrupted query, which the server
// would otherwise go on with.
func closeAndWait(conn *pgx.Conn) {
	conn.Close(context.Background())
	<-conn.PgConn().CleanupDone()
}

func (e *Export) write(ctx context.Context, w io.Writer, db pgjson.DB) error {
	content, err := compressed.NewWriter(e.Output, w)
	if err != nil {
		return err
	}
	var out io.Writer = content
	if !isTerminal(w) {
		bar := e.newBar(unknownSize, "exporting")
		defer bar.Clear() //nolint:errcheck // it is only a display
		out = io.MultiWriter(content, counter{bar})
	}
	// In this mode, rows never wait in a temporary file for their types to be read.
	args := []any{pgx.QueryExecModeDescribeExec}
	for _, argument := range e.Arguments {
		args = append(args, argument)
	}

	if e.Lines || namesLines(e.Output) {
		err = pgjson.WriteNDJSON(ctx, out, db, e.Query, args...)
	} else {
		err = pgjson.Write(ctx, out, db, e.Query, args...)
		if err == nil {
			_, err = io.WriteString(out, "\n")
		}
	}
	if err != nil {
		return libraryError{err} // content stays open, so that no reader takes it for whole
	}
	return content.Close()
}

// namesLines reports whether a name such as a.jsonl or a.ndjson.gz promises JSON Lines.
func namesLines(name string) bool {
	name = strings.ToLower(name)
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
	return filepath.Ext(name) == ".jsonl" || filepath.Ext(name) == ".ndjson"
}

// Package database is the commands "brisk load" and "brisk export".
package database

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Common holds what both commands take.
type Common struct {
	Database string // as for psql's -d; empty leaves all to the environment
	Quiet    bool

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

func (c *Common) connect(ctx context.Context) (*pgx.Conn, error) {
	config, err := pgx.ParseConfig(connectionString(c.Database))
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["client_encoding"] = "UTF8" // JSON has no other
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "brisk"
	}
	// No statement runs twice, and PgBouncer may keep none.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	return pgx.ConnectConfig(ctx, config)
}

// connectionString takes text for a database's name unless libpq would not.
func connectionString(text string) string {
	isURL := strings.HasPrefix(text, "postgres://") || strings.HasPrefix(text, "postgresql://")
	if text == "" || isURL || strings.Contains(text, "=") {
		return text
	}
	return "dbname='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

// unknownSize is the total of a bar that can show only the bytes so far.
const unknownSize = -1

// newBar returns a bar that counts the bytes written to it, and shows only on a
// terminal. Clear it before printing anything else.
func (c *Common) newBar(total int64, description string) *progressbar.ProgressBar {
	screen := io.Discard
	if !c.Quiet && isTerminal(c.Stderr) {
		screen = c.Stderr
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(screen),
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
	)
}

// A counter moves a bar. Unlike the bar itself, it does not fail past the total,
// which a file that is still growing can reach.
type counter struct{ bar *progressbar.ProgressBar }

func (c counter) Write(p []byte) (int, error) {
	_ = c.bar.Add(len(p))
	return len(p), nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A libraryError is an error of pgjson, whose name means nothing to the commands' users.
type libraryError struct{ error }

func (e libraryError) Error() string { return strings.TrimPrefix(e.error.Error(), "pgjson: ") }
func (e libraryError) Unwrap() error { return e.error }

package pgjson

import (
	"context"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/internal/text"
)

// A DB runs queries. It is usually a *pgx.Conn, a *pgxpool.Pool, a
// *pgxpool.Conn or a pgx.Tx.
//
// A wrapper of your own works too, if it passes its arguments on to pgx. Unless
// it has the method Conn() *pgx.Conn, its connection is unknown until the query
// has been sent. Then the types that depend on the connection's settings come
// as text, which is slower.
type DB interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// A ColumnError says that a column could not be turned into JSON.
type ColumnError struct {
	Column string // the column's name
	Err    error
}

func (e *ColumnError) Error() string { return fmt.Sprintf("pgjson: column %q: %v", e.Column, e.Err) }
func (e *ColumnError) Unwrap() error { return e.Err }

// Write runs a query and writes its rows to w as a JSON array of objects, or []
// if there are none. The arguments are those of pgx's Query.
//
// Output goes to w in chunks of about 64 KiB. After an error, w has received
// either nothing or an array that is not closed, and the query is cancelled. If db
// is a pool, a slow w holds no connection, as for [Serve].
func Write(ctx context.Context, w io.Writer, db DB, sql string, args ...any) error {
	r := result{db: db, sql: sql, framing: text.Array}
	return r.run(ctx, writerSink{w}, args)
}

// WriteNDJSON is like [Write], but writes each row as an object on a line of
// its own. After an error, w has received only whole lines, unless it failed itself.
func WriteNDJSON(ctx context.Context, w io.Writer, db DB, sql string, args ...any) error {
	r := result{db: db, sql: sql, framing: text.Lines}
	return r.run(ctx, writerSink{w}, args)
}

// WriteRow is like [Write], but writes the query's only row as an object. If
// there is not exactly one, it writes nothing, and returns [pgx.ErrNoRows] or
// [pgx.ErrTooManyRows].
func WriteRow(ctx context.Context, w io.Writer, db DB, sql string, args ...any) error {
	r := result{db: db, sql: sql, framing: text.Bare}
	return r.run(ctx, writerSink{w}, args)
}

// WriteRows is like [Write] for the unread rows of a query that has already been
// sent. It closes them.
//
// Rows do not describe a type that is not built in, such as an enum, nor the
// offset of a binary timestamptz in a zone other than UTC. WriteRows reads those
// through db once the rows have ended, so pass the DB that they came from. A batch
// keeps its connection after that: for its rows, db must have another to spare.
// It may be nil if there is nothing to read.
func WriteRows(ctx context.Context, w io.Writer, db DB, rows pgx.Rows) error {
	return writeRows(ctx, w, db, rows, text.Array)
}

// WriteRowsNDJSON is like [WriteRows], but writes lines as [WriteNDJSON] does.
func WriteRowsNDJSON(ctx context.Context, w io.Writer, db DB, rows pgx.Rows) error {
	return writeRows(ctx, w, db, rows, text.Lines)
}

func writeRows(ctx context.Context, w io.Writer, db DB, rows pgx.Rows, framing text.Framing) error {
	_, shared := db.(*pgxpool.Pool)
	// The mode of the caller's query is unknown. This one works wherever that did.
	r := result{db: db, rows: rows, framing: framing, shared: shared, mode: pgx.QueryExecModeExec}
	defer r.close()
	return r.send(ctx, writerSink{w})
}

type writerSink struct{ w io.Writer }

func (s writerSink) Send(chunk []byte, _ bool) error {
	if len(chunk) == 0 {
		return nil
	}
	if _, err := s.w.Write(chunk); err != nil {
		return fmt.Errorf("pgjson: writing: %w", err)
	}
	return nil
}

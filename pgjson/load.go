package pgjson

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/internal/text"
)

// Load inserts the JSON Lines of r into a table by COPY, and returns the number of
// rows. It makes no Go value for a row, and its memory does not grow with the input.
//
// Each line is an object whose members match columns by their exact names. A value
// comes out as the server's json_populate_record would make it. A column with no
// member is NULL, and a member with no column is ignored: see [Columns] and
// [DisallowUnknownFields].
//
// A load is whole or nothing. Inside a transaction it runs under a savepoint, so
// the transaction can go on after a failure. If a record is to blame, the error is
// a [*LoadError].
//
// A wrapper of your own for db needs the method Conn() *pgx.Conn.
func Load(ctx context.Context, db DB, table pgx.Identifier, r io.Reader, opts ...LoadOption) (rows int64, err error) {
	return load(ctx, db, table, opts, func(l *loader) error {
		lines := text.NewLineReader(r, text.LineOptions{Limit: l.config.maxRecordSize})
		defer lines.Close()
		for {
			line, err := lines.Next()
			if err == io.EOF { //nolint:errorlint // a Reader ends with io.EOF itself
				return nil
			}
			if err != nil {
				return readError(err, lines.Count()+1)
			}
			if line.Refusal != nil {
				return l.refusedLine(line)
			}
			if err := l.add(int64(line.Number), lines.Scan(&l.encoder.scanner)); err != nil {
				return err
			}
		}
	})
}

func readError(err error, line int) error {
	refusal, otherFormat := errors.AsType[*text.Refusal](err)
	if otherFormat {
		return &LoadError{Line: int64(refusal.Line), Err: bareRefusal{refusal}}
	}
	return fmt.Errorf("pgjson: reading line %d: %w", line, err)
}

// refusedLine returns the error for a line that is too long, or not UTF-8.
func (l *loader) refusedLine(line *text.Line) error {
	return l.errorAt(int64(line.Number), line.Text, line.Refusal.Offset, bareRefusal{line.Refusal})
}

// A bareRefusal leaves out the line, which its LoadError has.
type bareRefusal struct{ *text.Refusal }

func (r bareRefusal) Error() string { return r.Message }

// A LoadOption adjusts one call of [Load] or [Copy].
type LoadOption struct{ apply func(*loadConfig) }

type loadConfig struct {
	columns         []string
	disallowUnknown bool
	checkKeysNow    bool
	maxRecordSize   int
}

// Columns loads only the named columns, so that the others take their defaults.
// With no names, all columns are loaded but the generated ones.
func Columns(names ...string) LoadOption {
	return LoadOption{func(c *loadConfig) { c.columns = names }}
}

// DisallowUnknownFields refuses a record that has a member which would be dropped:
// one for no column that is being loaded, or for no field of a composite. Members
// for generated columns are still ignored, so that a table's own rows can be loaded.
func DisallowUnknownFields() LoadOption {
	return LoadOption{func(c *loadConfig) { c.disallowUnknown = true }}
}

// CheckKeysNow checks the table's deferred foreign keys during the load, and for the
// rest of your transaction, so that the error names the record that breaks one. Outside
// a transaction that is always done. It is not done for a table that refers to itself,
// or has a trigger that runs after an insert.
func CheckKeysNow() LoadOption {
	return LoadOption{func(c *loadConfig) { c.checkKeysNow = true }}
}

// MaxRecordSize sets the most bytes that [Load] accepts in a line. Zero or less
// means the default, 64 MiB. The error for a longer line wraps json.ErrTooLarge.
func MaxRecordSize(n int) LoadOption {
	return LoadOption{func(c *loadConfig) { c.maxRecordSize = max(n, 0) }}
}

// A LoadError says which record stopped a load.
type LoadError struct {
	// Line counts from 1, blank lines included. For [Copy] it is the item's number.
	// It is 0 if a constraint fails only after all rows, in a way that no single
	// record repeats.
	Line int64
	// Pointer is the JSON Pointer (RFC 6901) of the value at fault. It is empty for
	// the record as a whole.
	Pointer string
	// Column is the name of the column at fault. It is empty if there is none, or
	// if there are several.
	Column string
	// Err is the cause: a [*pgconn.PgError] if the server refused the record.
	Err error
}

// Error returns the place and the cause, as in
//
//	pgjson: line 3, at "/tags/1", column "tags": invalid input syntax for type integer: "x" (SQLSTATE 22P02)
func (e *LoadError) Error() string {
	var place []string
	if e.Line != 0 {
		place = append(place, fmt.Sprintf("line %d", e.Line))
	}
	if e.Pointer != "" {
		place = append(place, fmt.Sprintf("at %.200q", e.Pointer))
	}
	if e.Column != "" {
		place = append(place, fmt.Sprintf("column %q", e.Column))
	}
	cause := fmt.Sprint(e.Err)
	if refusal, fromServer := e.Err.(*pgconn.PgError); fromServer { //nolint:errorlint // a wrapper has words of its own
		cause = describeRefusal(refusal)
	}
	if place == nil {
		return "pgjson: " + cause
	}
	return "pgjson: " + strings.Join(place, ", ") + ": " + cause
}

// Unwrap returns the cause.
func (e *LoadError) Unwrap() error { return e.Err }

// describeRefusal includes the detail, which pgx leaves out: it has the key that
// broke a constraint. Both may quote a value, and that must stay on one line.
func describeRefusal(refusal *pgconn.PgError) string {
	const maxLength = 300
	message := fmt.Sprintf("%.*s", maxLength, refusal.Message)
	if refusal.Detail != "" {
		message += fmt.Sprintf(": %.*s", maxLength, refusal.Detail)
	}
	message = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, message)
	return fmt.Sprintf("%s (SQLSTATE %s)", message, refusal.Code)
}

package pgjson

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/internal/text"
)

// A serverError is the error of a COPY or a commit, before it is known whether a
// record is to blame.
type serverError struct{ error }

// explain undoes a load that has failed with err, and returns the error for the caller.
func (l *loader) explain(err error) error {
	failed, fromServer := err.(serverError) //nolint:errorlint // it is never wrapped
	if !fromServer && l.statement != nil {
		// The server may be about to refuse an earlier record, which should be the one named.
		failed.error = l.statement.abort()
	}
	l.tx.rollback(l.ctx)

	refusal, _ := errors.AsType[*pgconn.PgError](failed.error)
	if refusal != nil && isAboutData(refusal) {
		if blamed := l.blame(refusal); blamed != nil {
			return blamed
		}
	}
	if !fromServer {
		return err
	}
	// When ctx ends, pgx closes the connection, and may report only that.
	cause := failed.error
	if l.ctx.Err() != nil && !errors.Is(cause, l.ctx.Err()) {
		cause = fmt.Errorf("%w: %w", l.ctx.Err(), cause)
	}
	return fmt.Errorf("pgjson: loading %s: %w", l.table.name.Sanitize(), cause)
}

// isAboutData reports false for the classes of errors that strike whichever row is
// under way: of the connection, of transactions, a full disk, a lock, a timeout.
func isAboutData(refusal *pgconn.PgError) bool {
	for _, class := range []string{"08", "25", "40", "53", "55", "57", "58"} {
		if strings.HasPrefix(refusal.Code, class) {
			return false
		}
	}
	return true
}

// blame finds the record and the column that the server has refused. It returns nil
// if it is the statement as a whole.
func (l *loader) blame(refusal *pgconn.PgError) *LoadError {
	blamed := &LoadError{Err: refusal}
	if l.statement != nil {
		var row int64
		row, blamed.Column = l.table.parseContext(refusal.Where)
		if row == 0 && refusal.ConstraintName != "" && l.statement.keeping {
			row = l.findRow(refusal)
		}
		blamed.Line = l.statement.lineOf(row)
	}
	if blamed.Line == 0 && refusal.ConstraintName == "" {
		return nil
	}
	if blamed.Column == "" {
		blamed.Column = cmp.Or(refusal.ColumnName, l.constrainedColumn(refusal))
	}
	if s := l.table.record.slotNamed(blamed.Column); s != nil {
		blamed.Pointer = text.Path{s.member}.Pointer()
	}

	// The server names only the column. If it quotes the value that had no binary
	// form, that gives the place inside an array or a composite.
	declined := &l.declined
	sameValue := declined.place.Line == blamed.Line && declined.place.Column == blamed.Column
	if sameValue && declined.text != "" && strings.Contains(refusal.Message, declined.text) {
		blamed.Pointer = declined.place.Pointer
	}
	return blamed
}

// parseContext reads the row and the column from an error's context, one line of
// which is like
//
//	COPY pet, line 3, column born: "soon"
//
// The words are in the server's language, so it goes by their order alone. Some
// languages put the table first.
func (t *table) parseContext(context string) (row int64, column string) {
	_, rest, found := strings.Cut("\n"+context, "\nCOPY "+t.relname)
	if !found {
		_, rest, _ = strings.Cut("\n"+context, "\n"+t.relname)
	}
	start := strings.IndexAny(rest, "0123456789\n")
	if start < 0 {
		return 0, ""
	}
	end := start + countDigits([]byte(rest[start:]))
	row, _ = strconv.ParseInt(rest[start:end], 10, 64) // no number gives 0

	const commas = ",、，"
	rest = rest[end:]
	if strings.IndexAny(rest, commas) != 0 {
		return row, ""
	}
	_, rest, _ = strings.Cut(strings.TrimLeft(rest, commas+" "), " ") // the word "column"
	for _, s := range t.record.slots {
		if strings.HasPrefix(rest, s.name) && len(s.name) > len(column) {
			column = s.name
		}
	}
	return row, column
}

// findRow bisects the rows of the failed statement for the first that the server
// refuses in the same way on its own. It counts from 1, and returns 0 for none.
func (l *loader) findRow(refusal *pgconn.PgError) int64 {
	start, end := 0, len(l.statement.starts)
	for end-start > 1 {
		middle := (start + end) / 2
		if l.refusesAgain(start, middle, refusal) {
			end = middle
		} else {
			start = middle
		}
	}
	if !l.refusesAgain(start, end, refusal) {
		return 0
	}
	return int64(end)
}

// refusesAgain tries some rows of the failed statement, and undoes that.
func (l *loader) refusesAgain(start, end int, refusal *pgconn.PgError) bool {
	defer l.tx.rollback(l.ctx)
	if l.tx.begin(l.ctx) != nil || l.table.checkKeysEarly(l.ctx, &l.tx) != nil {
		return false
	}
	_, err := l.tx.conn.PgConn().CopyFrom(l.ctx, l.statement.excerpt(start, end), l.table.copySQL(l.statement.format))
	again, _ := errors.AsType[*pgconn.PgError](err)
	return again != nil && again.ConstraintName == refusal.ConstraintName && again.Detail == refusal.Detail
}

// constrainedColumnQuery finds the column of a constraint or unique index $3 of the
// table $1.$2, if there is only one.
const constrainedColumnQuery = `select attname::text
from pg_catalog.pg_class t
join pg_catalog.pg_namespace n on n.oid = t.relnamespace
join pg_catalog.pg_attribute on attrelid = t.oid
where nspname = $1 and t.relname = $2 and (
	exists (select from pg_catalog.pg_constraint where conrelid = t.oid and conname = $3 and conkey = array[attnum]) or
	exists (select from pg_catalog.pg_index join pg_catalog.pg_class i on i.oid = indexrelid
		where indrelid = t.oid and i.relname = $3 and indnkeyatts = 1 and indkey[0] = attnum))`

// constrainedColumn returns the column whose constraint was broken, or "".
func (l *loader) constrainedColumn(refusal *pgconn.PgError) (column string) {
	defer l.tx.rollback(l.ctx)
	if refusal.ConstraintName == "" || l.tx.begin(l.ctx) != nil {
		return ""
	}
	row := l.tx.conn.QueryRow(l.ctx, constrainedColumnQuery, pgx.QueryExecModeExec,
		refusal.SchemaName, refusal.TableName, refusal.ConstraintName)
	_ = row.Scan(&column) // the error that counts is the refusal
	return column
}

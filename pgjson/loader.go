package pgjson

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/internal/text"
)

// A loader sends JSON records to a table, in one transaction.
//
// Binary COPY is its quick attempt. That has no way to hand a value to the server's
// own parser, which "May 1 2024", a point or a malformed integer needs. So at such
// a value the loader ends its COPY, and sends a run of rows in the text format.
// The server then decides what each odd value means, and words each error.
type loader struct {
	ctx     context.Context
	config  loadConfig
	tx      transaction
	table   *table
	encoder recordEncoder

	row       []byte         // the current record, in COPY's format
	statement *copyStatement // the one under way, or the one that failed
	loaded    int64          // by the statements that have ended

	textLeft int64         // how many more rows go as text
	textRun  int64         // how many did, the last time
	declined declinedValue // the one that began that run
}

// A declinedValue is one that had no binary form. Often that is because it is wrong.
type declinedValue struct {
	place LoadError
	text  string
}

// firstTextRun is the length of the first run of text rows. Each is twice as long
// as the one before, so that even a billion odd rows take only 40 statements.
const firstTextRun = 1000

// load runs a load. feed calls the loader's add for each record.
func load(ctx context.Context, db DB, name pgx.Identifier, opts []LoadOption, feed func(*loader) error) (int64, error) {
	l := &loader{ctx: ctx}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&l.config)
		}
	}
	conn, pooled, err := connectionOf(ctx, db)
	if err != nil {
		return 0, fmt.Errorf("pgjson: %w", err)
	}
	if conn == nil {
		return 0, fmt.Errorf("pgjson: cannot load through a %T: it needs the method Conn() *pgx.Conn", db)
	}
	if pooled != nil {
		defer pooled.Release()
		db = conn
	}
	l.tx = transaction{db: db, conn: conn}
	defer l.close() // the source may panic

	err = l.run(name, feed)
	if err != nil {
		return 0, l.explain(err)
	}
	return l.loaded, nil
}

func (l *loader) run(name pgx.Identifier, feed func(*loader) error) (err error) {
	l.table, err = openTable(l.ctx, &l.tx, name, &l.config)
	if err != nil {
		return fmt.Errorf("pgjson: loading %s: %w", name.Sanitize(), err)
	}
	l.encoder.init(sessionOf(l.tx.conn).settings, l.config.disallowUnknown)
	if err := feed(l); err != nil {
		return err
	}
	if err := l.endStatement(); err != nil {
		return err
	}
	if err := l.tx.commit(l.ctx); err != nil {
		return serverError{err}
	}
	return nil
}

// add loads the record that the encoder's scanner has at cursor i.
func (l *loader) add(line int64, i int) error {
	e := &l.encoder
	e.format = copyBinary
	if l.textLeft > 0 || l.table.textOnly {
		e.format = copyText
		l.textLeft--
	}
	var err error
	l.row, err = e.appendRow(l.row[:0], i, l.table.record)
	if err != nil && errors.Is(err, errNoBinary) {
		l.beginTextRun(line)
		e.format = copyText
		l.row, err = e.appendRow(l.row[:0], e.scanner.Reset(e.scanner.Data), l.table.record)
	}
	if err != nil {
		return l.errorAt(line, e.scanner.Data, e.failedAt, err)
	}

	if l.statement != nil && (l.statement.format != e.format || l.table.splittable && l.statement.full()) {
		if err := l.endStatement(); err != nil {
			return err
		}
	}
	if l.statement == nil {
		l.statement = startCopy(l.ctx, l.tx.conn.PgConn(), l.table, e.format)
	}
	if !l.statement.add(l.row, line) {
		return l.endStatement()
	}
	return nil
}

func (l *loader) beginTextRun(line int64) {
	l.textRun = max(2*l.textRun, firstTextRun)
	l.textLeft = l.textRun

	e := &l.encoder
	l.declined.place = *l.errorAt(line, e.scanner.Data, e.failedAt, nil)
	value, _ := e.scalarText(e.scanner.Seek(e.failedAt))
	l.declined.text = string(value)
}

// endStatement ends the COPY that is under way, if there is one.
func (l *loader) endStatement() error {
	if l.statement == nil {
		return nil
	}
	rows, err := l.statement.end()
	if err != nil {
		return serverError{err}
	}
	l.statement = nil
	l.loaded += rows
	return nil
}

// errorAt returns the error for an offset in a record.
func (l *loader) errorAt(line int64, record []byte, offset int, cause error) *LoadError {
	path := text.PathAt(record, offset)
	located := &LoadError{Line: line, Pointer: path.Pointer(), Err: cause}
	if len(path) > 0 {
		located.Column = l.table.record.columnFor(path[0])
	}
	return located
}

// close undoes all that has not been committed.
func (l *loader) close() {
	if l.statement != nil {
		_ = l.statement.abort() // explain has looked at it
	}
	l.tx.rollback(l.ctx)
	l.encoder.scanner.Park()
}

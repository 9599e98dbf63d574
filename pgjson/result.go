package pgjson

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/internal/pool"
)

// A result is one query on its way to JSON.
type result struct {
	db     DB
	sql    string
	conn   *pgx.Conn     // nil if db does not show it
	pooled *pgxpool.Conn // the connection, if it was taken from a pool
	rows   pgx.Rows      // nil once they are closed
	err    error         // what the rows ended with
	types  catalog       // read before the query
}

// run sends a query's JSON to out.
func (r *result) run(ctx context.Context, out sink, l layout, args []any) error {
	defer r.close()
	if err := r.start(ctx, args); err != nil {
		return err
	}
	return r.send(ctx, out, l)
}

// start sends the query, and asks for the formats that suit the connection.
func (r *result) start(ctx context.Context, args []any) (err error) {
	switch db := r.db.(type) {
	case *pgx.Conn:
		r.conn = db
	case *pgxpool.Pool:
		if r.pooled, err = db.Acquire(ctx); err != nil {
			return err
		}
		r.conn = r.pooled.Conn()
		r.db = r.conn
	case interface{ Conn() *pgx.Conn }: // a transaction, or an acquired connection
		r.conn = db.Conn()
	}

	formats, simpleProtocol := cautiousFormats(), false
	if r.conn != nil {
		s := sessionOf(r.conn)
		formats, simpleProtocol = s.settings.formats, s.simpleProtocol
		if oids := s.expected(r.sql); oids != nil {
			if r.types, err = readCatalog(ctx, r.db, oids); err != nil {
				return fmt.Errorf("pgjson: %w", err)
			}
			s.remember(r.sql, r.types)
		}
	}
	rows, err := r.db.Query(ctx, r.sql, withOptions(args, formats, simpleProtocol)...)
	if err == nil {
		r.rows = rows
	}
	return err
}

// withOptions adds our query options to the caller's, which pgx reads from the
// start of args, later ones overriding earlier ones.
func withOptions(args []any, formats pgx.QueryResultFormatsByOID, simpleProtocol bool) []any {
	options, rewritten := 0, false
scan:
	for _, arg := range args {
		switch option := arg.(type) {
		case pgx.QueryResultFormats, pgx.QueryResultFormatsByOID:
			formats = nil
		case pgx.QueryExecMode:
			simpleProtocol = option == pgx.QueryExecModeSimpleProtocol
		case pgx.QueryRewriter:
			rewritten = true
		default:
			break scan
		}
		options++
	}
	all := append(make([]any, 0, len(args)+2), args[:options]...)
	if formats != nil {
		all = append(all, formats)
	}
	if simpleProtocol && (rewritten || options < len(args)) {
		// The simple protocol would paste the arguments into the SQL. This mode binds
		// them, and likewise takes one round trip and leaves nothing on the server.
		all = append(all, pgx.QueryExecModeExec)
	}
	return append(all, args[options:]...)
}

// send converts r.rows. It frees the connection before the last chunk goes out.
func (r *result) send(ctx context.Context, out sink, l layout) (err error) {
	dst := pool.Get(bufferSize)
	if l == layoutArray {
		dst = append(dst, '[')
	}
	if r.Next() {
		dst, err = r.appendRows(ctx, dst, out, l)
	} else if err = r.err; err == nil && l == layoutRow {
		err = pgx.ErrNoRows
	}
	defer pool.Put(dst)
	r.close()
	if err != nil {
		return err
	}
	if l == layoutArray {
		dst = append(dst, ']')
	}
	return out.put(dst, true)
}

// appendRows plans for the result's fields, and converts from the current row on.
func (r *result) appendRows(ctx context.Context, dst []byte, out sink, l layout) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer e.release()
	s := sessionOf(r.rows.Conn())
	e.settings, e.zone = s.settings, s.zone()
	if err := e.setColumns(r.rows.FieldDescriptions()); err != nil {
		return nil, err
	}
	waiting, need := r.setTypes(e.columns, s), "its type is not built in"
	if waiting == nil {
		waiting, need = e.lacksZone(), "the connection's zone is not UTC"
	}
	if waiting == nil {
		return e.appendRows(ctx, dst, r, l, out)
	}

	if r.db == nil {
		return nil, &ColumnError{Column: waiting.name, Err: errors.New(need + ", and there is no DB to read it from")}
	}
	var held spool
	defer held.close()
	if err := held.fill(r, l); err != nil {
		return nil, err
	}
	if err := r.learn(ctx, e, s); err != nil {
		return nil, &ColumnError{Column: waiting.name, Err: err}
	}
	r.close()
	if !held.Next() {
		return nil, held.Err()
	}
	return e.appendRows(ctx, dst, &held, l, out)
}

// setTypes gives the columns their types, and returns one whose type is unknown.
func (r *result) setTypes(columns []column, s *session) (unknown *column) {
	for i := range columns {
		c := &columns[i]
		if c.typ = builtins()[c.oid]; c.typ == nil {
			c.typ = r.types[c.oid]
		}
		if c.typ == nil {
			c.typ = s.recall(c.oid)
		}
		if c.typ == nil {
			return c
		}
	}
	return nil
}

// spareWait is how long rows from the caller wait for a connection to learn through.
const spareWait = 5 * time.Second

// learn reads what e lacks from the server: the columns' types, and the zone.
func (r *result) learn(ctx context.Context, e *encoder, s *session) (err error) {
	if db, ok := r.db.(*pgxpool.Pool); ok {
		// Callers that each keep a connection for a batch could wait for each other for ever.
		wait, cancel := context.WithTimeout(ctx, spareWait)
		defer cancel()
		if r.pooled, err = db.Acquire(wait); err != nil {
			return fmt.Errorf("waiting for a spare connection of the pool: %w", err)
		}
		r.db = r.pooled.Conn()
	}
	var oids []uint32
	for _, c := range e.columns {
		if builtins()[c.oid] == nil {
			oids = append(oids, c.oid)
		}
	}
	if r.types, err = readCatalog(ctx, r.db, oids); err != nil {
		return err
	}
	s.remember(r.sql, r.types)
	r.setTypes(e.columns, s)

	if e.lacksZone() != nil {
		if e.zone, err = readZone(ctx, r.db, e.timeZone); err != nil {
			return err
		}
		s.rememberZone(e.timeZone, e.zone)
	}
	return nil
}

// Next, RawValues and Err make a result a rowSource that knows when its rows
// have ended. From then on, their connection may belong to somebody else.
func (r *result) Next() bool {
	if r.rows.Next() {
		return true
	}
	r.rows.Close()
	r.rows, r.err = nil, r.rows.Err()
	return false
}

func (r *result) RawValues() [][]byte { return r.rows.RawValues() }
func (r *result) Err() error          { return r.err }

// close ends the query and frees the connection. It may be called again.
func (r *result) close() {
	if r.rows != nil {
		abandon(r.rows)
		r.rows = nil
	}
	if r.conn != nil && r.conn.IsClosed() {
		go insist(r.conn.PgConn())
	}
	r.conn = nil
	if r.pooled != nil {
		r.pooled.Release()
		r.pooled = nil
	}
}

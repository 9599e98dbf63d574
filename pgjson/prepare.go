package pgjson

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// readExpectedTypes reads the types that the query needed last time, unless they
// are still known, so that its rows need not be held. If the caller has asked for
// the query to be described, a description tells them the first time too.
func (r *result) readExpectedTypes(ctx context.Context, s *session, options queryOptions) error {
	oids, seen := s.expected(r.sql)
	if !seen && options.mode == pgx.QueryExecModeDescribeExec && !options.rewritten {
		description, err := r.conn.PgConn().Prepare(ctx, "", r.sql, nil)
		if err != nil {
			return err
		}
		oids = notBuiltIn(description.Fields)
	} else if oids == nil {
		return nil
	}
	types, err := readCatalog(ctx, r.db, r.mode, oids)
	if err != nil {
		return fmt.Errorf("pgjson: %w", err)
	}
	r.types = types
	s.remember(r.sql, types)
	return nil
}

// prepare sets e up for the result, whose first row is the current one. If that
// takes another query, it holds the rows first: a connection runs one at a time.
func (r *result) prepare(ctx context.Context, e *encoder) error {
	s := sessionOf(r.rows.Conn())
	e.settings, e.zone = s.settings, s.zone()
	if err := e.setColumns(r.rows.FieldDescriptions()); err != nil {
		return err
	}
	waiting, need := r.setTypes(e.columns, s), "its type is not built in"
	if waiting == nil {
		waiting, need = e.lacksZone(), "the connection's zone is not UTC"
	}
	if waiting == nil {
		return e.setShape(r.shape)
	}

	if r.db == nil {
		return &ColumnError{Column: waiting.name, Err: errors.New(need + ", and there is no DB to read it from")}
	}
	oids := notBuiltIn(r.rows.FieldDescriptions())
	if err := r.holdRows(); err != nil {
		return err
	}
	if err := r.learn(ctx, e, s, oids); err != nil {
		return &ColumnError{Column: waiting.name, Err: err}
	}
	r.release()
	if !r.next() {
		return r.err
	}
	return e.setShape(r.shape)
}

// setTypes gives the columns their types, and returns one whose type is unknown.
func (r *result) setTypes(columns []column, s *session) (unknown *column) {
	for i := range columns {
		c := &columns[i]
		c.typ = builtins()[c.oid]
		if c.typ == nil {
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

// learn reads what e lacks from the server: the types with these OIDs, and the zone.
func (r *result) learn(ctx context.Context, e *encoder, s *session, oids []uint32) (err error) {
	if db, ok := r.db.(*pgxpool.Pool); ok {
		// Callers that each keep a connection for a batch could wait for each other for ever.
		wait, cancel := context.WithTimeout(ctx, spareWait)
		defer cancel()
		r.pooled, err = db.Acquire(wait)
		if err != nil {
			return fmt.Errorf("waiting for a spare connection of the pool: %w", err)
		}
		r.db = r.pooled.Conn()
	}
	r.types, err = readCatalog(ctx, r.db, r.mode, oids)
	if err != nil {
		return err
	}
	s.remember(r.sql, r.types)
	r.setTypes(e.columns, s)

	if e.lacksZone() != nil {
		e.zone, err = readZone(ctx, r.db, r.mode, e.timeZone)
		if err != nil {
			return err
		}
		s.rememberZone(e.timeZone, e.zone)
	}
	return nil
}

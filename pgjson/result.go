package pgjson

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/text"
)

const (
	// chunkSize is the amount of output that is gathered before it is written. A
	// result that is smaller is written whole, or not at all.
	chunkSize = 64 << 10

	// bufferSize leaves room for the row that fills a chunk.
	bufferSize = chunkSize + chunkSize/8
)

// A sink takes the output in chunks, each valid only during the call.
type sink interface {
	Send(chunk []byte, last bool) error
}

// A result is one query on its way to JSON.
type result struct {
	db      DB
	sql     string
	framing text.Framing // Bare stands for exactly one row
	shape   shape
	shared  bool // others wait for the connection, so a slow writer must not hold it

	mode   pgx.QueryExecMode // of our own queries; zero leaves the connection's
	conn   *pgx.Conn         // nil if db does not show it
	pooled *pgxpool.Conn     // the connection, if it was taken from a pool
	types  catalog           // those that were read for this query

	rows   pgx.Rows // nil once they are closed
	values [][]byte // of the current row
	held   spool    // rows between the current one and those still to come
	err    error    // what the rows ended with
	ahead  readAhead
}

// run sends a query's JSON to out.
func (r *result) run(ctx context.Context, out sink, args []any) error {
	defer r.close()
	if err := r.start(ctx, args); err != nil {
		return err
	}
	return r.send(ctx, out)
}

// start sends the query, and asks for the formats that suit the connection.
func (r *result) start(ctx context.Context, args []any) (err error) {
	r.conn, r.pooled, err = connectionOf(ctx, r.db)
	if err != nil {
		return err
	}
	if r.pooled != nil {
		r.db, r.shared = r.conn, true
	}
	options := optionsOf(args)
	r.mode = options.mode

	formats := cautiousFormats()
	if r.conn != nil {
		s := sessionOf(r.conn)
		formats = s.settings.formats
		if err := r.readExpectedTypes(ctx, s, options); err != nil {
			return err
		}
	}
	if !options.hasFormats {
		args = append(append(make([]any, 0, len(args)+1), formats), args...)
	}
	rows, err := r.db.Query(ctx, r.sql, args...)
	if err == nil {
		r.rows = rows
	}
	return err
}

// connectionOf returns the connection behind db, or nil if db does not show it. If
// db is a pool, the caller must release pooled.
func connectionOf(ctx context.Context, db DB) (conn *pgx.Conn, pooled *pgxpool.Conn, err error) {
	switch db := db.(type) {
	case *pgx.Conn:
		return db, nil, nil
	case interface{ Conn() *pgx.Conn }: // a transaction, or an acquired connection
		return db.Conn(), nil, nil
	case *pgxpool.Pool:
		pooled, err = db.Acquire(ctx)
		if err != nil {
			return nil, nil, err
		}
		return pooled.Conn(), pooled, nil
	}
	return nil, nil, nil
}

// queryOptions are what pgx takes from the start of a query's arguments.
type queryOptions struct {
	mode       pgx.QueryExecMode // zero if they have none
	hasFormats bool
	rewritten  bool // the server gets other SQL than the caller's
}

func optionsOf(args []any) (options queryOptions) {
	for _, arg := range args {
		switch option := arg.(type) {
		case pgx.QueryResultFormats, pgx.QueryResultFormatsByOID:
			options.hasFormats = true
		case pgx.QueryExecMode:
			options.mode = option
		case pgx.QueryRewriter:
			options.rewritten = true
		default:
			return options
		}
	}
	return options
}

// send converts r.rows. It frees the connection before the last chunk goes out.
func (r *result) send(ctx context.Context, out sink) (err error) {
	framer := text.Framer{Framing: r.framing}
	dst := pool.Get(bufferSize)
	if r.next() {
		dst, err = r.appendRows(ctx, dst, &framer, out)
	} else if r.err == nil && r.framing == text.Bare {
		err = pgx.ErrNoRows
	} else {
		err = r.err
	}
	defer pool.Put(dst)
	r.close()
	if err != nil {
		return err
	}
	return out.Send(framer.Close(dst), true)
}

// appendRows converts the current row and all after it. It gives full chunks to
// out, and returns the rest, even with an error. It may give dst to the pool, and
// return another in its place.
func (r *result) appendRows(ctx context.Context, dst []byte, framer *text.Framer, out sink) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer e.release()
	if err := r.prepare(ctx, e); err != nil {
		return dst, err
	}
	for {
		dst = pool.Grow(dst, likelySize(r.values))
		longer, err := e.appendRow(framer.BeginValue(dst), r.values)
		if err != nil {
			return dst, err
		}
		dst = framer.EndValue(longer)
		if len(dst) >= chunkSize && r.framing != text.Bare {
			if err := r.sendChunk(ctx, out, dst); err != nil {
				return dst, err
			}
			dst = dst[:0]
		}
		if !r.next() {
			return dst, r.err
		}
		if r.framing == text.Bare {
			return dst, pgx.ErrTooManyRows
		}
	}
}

func (r *result) sendChunk(ctx context.Context, out sink, chunk []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if r.shared {
		return r.sendReadingAhead(out, chunk)
	}
	return out.Send(chunk, false)
}

// likelySize guesses the room that a row needs, so that a huge one does not take
// fresh memory each time.
func likelySize(values [][]byte) (size int) {
	for _, value := range values {
		size += len(value)
	}
	return size + size/8
}

// next moves to the next row. If there is none, r.err says whether that is a failure.
func (r *result) next() bool {
	if r.err != nil {
		return false
	}
	if r.held.empty() {
		return r.rows != nil && r.receive()
	}
	r.values, r.err = r.held.pop()
	return r.err == nil
}

// receive reads a row from the server. After the last, the connection of rows that
// came from the caller may belong to somebody else.
func (r *result) receive() bool {
	if r.rows.Next() {
		r.values = r.rows.RawValues()
		return true
	}
	r.rows.Close()
	r.rows, r.err = nil, r.rows.Err()
	return false
}

// holdRows moves the current row and all after it to the spool, which leaves the
// connection free for another query.
func (r *result) holdRows() error {
	for {
		if err := r.held.push(r.values); err != nil {
			return err
		}
		if !r.receive() {
			return r.err
		}
		if r.framing == text.Bare {
			return pgx.ErrTooManyRows
		}
		if err := r.held.makeRoom(); err != nil {
			return fmt.Errorf("pgjson: holding rows until their types can be read: %w", err)
		}
	}
}

// release ends the query and frees the connection. It may be called again.
func (r *result) release() {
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

// close is release, and also drops the rows that are held.
func (r *result) close() {
	r.release()
	r.held.close()
}

package pgjson

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// cancelPatience is how long a server has to act on a request to cancel.
const cancelPatience = 2 * time.Second

// abandon closes unfinished rows. Close alone would read them all, so it first
// asks the server to cancel the query, which leaves the connection usable.
func abandon(rows pgx.Rows) {
	defer rows.Close()
	if rows.Conn() == nil {
		return
	}
	conn := rows.Conn().PgConn()
	ctx, cancel := context.WithTimeout(context.Background(), cancelPatience)
	defer cancel()
	err := conn.CancelRequest(ctx)
	// A proxy can lose the request. Then only hanging up stops the rows.
	for err == nil && rows.Next() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Conn().Close()
	}
}

// insist repeats the one request to cancel that pgx sends when a context ends,
// until pgx is done with the connection, which takes at most 15 seconds.
// PostgreSQL 15 can miss a request that comes while it JIT-compiles the query,
// and meanwhile the connection keeps its place in the pool.
func insist(conn *pgconn.PgConn) {
	for wait := 200 * time.Millisecond; ; wait *= 2 {
		select {
		case <-conn.CleanupDone():
			return
		case <-time.After(wait):
			ctx, cancel := context.WithTimeout(context.Background(), cancelPatience)
			_ = conn.CancelRequest(ctx) // there is a next try
			cancel()
		}
	}
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/pgjson"
)

// listTables needs no set-up: it works in any database.
const listTables = `select relname as name, n_live_tup as estimated_rows, pg_total_relation_size(relid) as bytes, last_analyze
from pg_stat_all_tables where schemaname = $1 order by name`

// addDatabase connects to PostgreSQL, and adds GET /tables?schema=public to mux.
// Call disconnect once the server has stopped.
func addDatabase(ctx context.Context, mux *http.ServeMux, url string) (disconnect func(), err error) {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("database: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("database: %w", err)
	}
	mux.HandleFunc("GET /tables", func(w http.ResponseWriter, r *http.Request) {
		pgjson.Serve(w, r, pool, listTables, cmp.Or(r.FormValue("schema"), "public"))
	})
	return pool.Close, nil
}

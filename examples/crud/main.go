// Crud is a small REST API on PostgreSQL. It makes its own table.
//
//	go run ./examples/crud -db postgres:///shop
//	curl --json '{"title": "Buy tea", "due": "2030-01-02T15:00:00Z"}' http://127.0.0.1:8080/tasks
//	curl --json '{"done": true, "due": null}' -X PATCH http://127.0.0.1:8080/tasks/1
//	curl http://127.0.0.1:8080/tasks
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/examples/internal/server"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`address` to listen on")
	db := flag.String("db", "", "PostgreSQL `URL`; by default the PG variables are used")
	flag.Parse()
	if err := run(*addr, *db); err != nil {
		fmt.Fprintln(os.Stderr, "crud:", err)
		os.Exit(1)
	}
}

func run(addr, databaseURL string) error {
	db, err := open(context.Background(), databaseURL)
	if err != nil {
		return fmt.Errorf("database: %w", err)
	}
	defer db.Close()
	return server.Run(addr, routes(db))
}

const schema = `create table if not exists task (
	id    bigint generated always as identity primary key,
	title text not null unique,
	done  boolean not null default false,
	due   timestamptz
)`

func open(ctx context.Context, url string) (*pgxpool.Pool, error) {
	db, err := pgxpool.New(ctx, url)
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec(ctx, schema); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

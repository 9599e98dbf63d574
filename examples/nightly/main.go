// Nightly replaces the table purchases with the paid orders in some .jsonl.gz files, or changes nothing.
package main

import (
	"compress/gzip"
	"context"
	"log"
	"os"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/fetch"
	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

type order struct {
	ID    int64        `json:"id"`
	Total *json.Number `json:"total"` // exact, and NULL if it is missing
	Paid  bool         `json:"paid"`
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: nightly URL...")
	}
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, os.Getenv("DATABASE_URL"))
	check(err, "connecting")
	tx, err := conn.Begin(ctx) // an exit before the commit rolls it back
	check(err, "beginning")
	_, err = tx.Exec(ctx, "delete from purchases")
	check(err, "clearing the table")
	for _, url := range os.Args[1:] {
		body, err := fetch.Open(ctx, fetch.Request{URL: url}, fetch.Options{}) // it retries and resumes
		check(err, url)
		lines, err := gzip.NewReader(body)
		check(err, url)
		paid := func(yield func(order, error) bool) {
			for o, err := range json.Lines[order](lines) {
				if (err != nil || o.Paid) && !yield(o, err) {
					return
				}
			}
		}
		rows, err := pgjson.Copy(ctx, tx, pgx.Identifier{"purchases"}, paid, pgjson.Columns("id", "total"))
		check(err, url)
		body.Close()
		log.Println(rows, "rows from", url)
	}
	check(tx.Commit(ctx), "committing")
}

func check(err error, step string) {
	if err != nil {
		log.Fatalf("%s: %v", step, err)
	}
}

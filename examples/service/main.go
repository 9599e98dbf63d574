// Service is a small JSON server built on httpjson.
//
//	go run ./examples/service
//	curl --json '{"transaction_id": "a1", "payload": [0, 1, 2]}' http://127.0.0.1:8080/
//
// answers {"transaction_id":"a1","exp":"0,1,2,"}. With -db and a PostgreSQL URL,
// GET /tables lists that database's tables through pgjson. On an interrupt or
// SIGTERM the server finishes the requests in progress, then exits.
package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"

	"github.com/briskgo/brisk/examples/internal/server"
	"github.com/briskgo/brisk/examples/service/expand"
	"github.com/briskgo/brisk/httpjson"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`address` to listen on")
	db := flag.String("db", "", "PostgreSQL `URL`; adds GET /tables")
	flag.Parse()
	if err := run(*addr, *db); err != nil {
		fmt.Fprintln(os.Stderr, "service:", err)
		os.Exit(1)
	}
}

func run(addr, databaseURL string) error {
	mux := routes()
	if databaseURL != "" {
		disconnect, err := addDatabase(context.Background(), mux, databaseURL)
		if err != nil {
			return err
		}
		defer disconnect()
	}
	return server.Run(addr, mux)
}

func routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("POST /{$}", httpjson.Handler(expand.Numbers, httpjson.Arena()))
	return mux
}

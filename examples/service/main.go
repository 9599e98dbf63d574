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
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/briskgo/brisk/examples/service/expand"
	"github.com/briskgo/brisk/httpjson"
)

const shutdownGrace = 10 * time.Second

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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	mux := routes()
	if databaseURL != "" {
		disconnect, err := addDatabase(ctx, mux, databaseURL)
		if err != nil {
			return err
		}
		defer disconnect()
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	slog.Info("listening", "url", "http://"+listener.Addr().String())
	return serve(ctx, listener, mux)
}

func routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("POST /{$}", httpjson.Handler(expand.Numbers))
	return mux
}

// serve answers requests until ctx ends, and then waits for those in progress.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      time.Minute,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("waiting for requests to finish: %w", err), server.Close())
	}
	return nil
}

package pgjson_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/pgjson"
)

// A serveFunc has the signature of pgjson.Serve.
type serveFunc func(http.ResponseWriter, *http.Request, pgjson.DB, string, ...any)

// get starts a server for one request, and returns the response with its body unread.
func get(ctx context.Context, t *testing.T, http2 bool, handler http.HandlerFunc) (*http.Response, error) {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	if server.EnableHTTP2 = http2; http2 {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
	response, err := server.Client().Do(request)
	if err == nil {
		t.Cleanup(func() { response.Body.Close() })
	}
	return response, err
}

func eachProtocol(t *testing.T, test func(t *testing.T, http2 bool)) {
	t.Run("HTTP1", func(t *testing.T) { test(t, false) })
	t.Run("HTTP2", func(t *testing.T) { test(t, true) })
}

// reporting returns a Responder whose errors arrive on a channel.
func reporting(stall time.Duration) (pgjson.Responder, chan error) {
	reported := make(chan error, 1)
	return pgjson.Responder{StallTimeout: stall, OnError: func(_ *http.Request, err error) { reported <- err }}, reported
}

// awaitRunning waits until the server is, or is not, running sql.
func awaitRunning(t *testing.T, sql string, want bool) {
	t.Helper()
	const probe = "select exists (select from pg_stat_activity where datname = current_database() and state = 'active' and query = $1)"
	conn := connect(t)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		var running bool
		if err := conn.QueryRow(t.Context(), probe, sql).Scan(&running); err != nil {
			t.Fatal(err)
		}
		if running == want {
			return
		}
	}
	t.Fatalf("%s: running is still %v", sql, !want)
}

// expectFreed checks that a pool of one connection has stopped sql, and is usable.
func expectFreed(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	awaitRunning(t, sql, false)
	expect(t, `{"ok":true}`, pgjson.WriteRow, pool, "select true as ok")
}

func TestServeSmallResults(t *testing.T) {
	pool := newPool(t, 1)
	const sql = "select n from generate_series(1, $1::int) n"
	for _, c := range []struct {
		serve       serveFunc
		rows        int
		media, body string
	}{
		{pgjson.Serve, 0, "application/json", "[]"},
		{pgjson.Serve, 2, "application/json", `[{"n":1},{"n":2}]`},
		{pgjson.Serve, 5000, "application/json", "[" + strings.Join(oracle(t, connect(t), sql, 5000), ",") + "]"},
		{pgjson.ServeNDJSON, 0, "application/x-ndjson", ""},
		{pgjson.ServeNDJSON, 2, "application/x-ndjson", "{\"n\":1}\n{\"n\":2}\n"},
		{pgjson.ServeRow, 1, "application/json", `{"n":1}`},
	} {
		response, err := get(t.Context(), t, false, func(w http.ResponseWriter, r *http.Request) { c.serve(w, r, pool, sql, c.rows) })
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		if err != nil || string(body) != c.body || response.StatusCode != http.StatusOK ||
			response.ContentLength != int64(len(body)) || response.Header.Get("Content-Type") != c.media {
			t.Errorf("%d rows: got %s %v %.100s, %v", c.rows, response.Status, response.Header, body, err)
		}
	}
}

func TestServeLargeResult(t *testing.T) {
	const sql = "select n, repeat('x', case n when 7 then 300000 else 10 end) as s from generate_series(1, 20000) n"
	pool, want := newPool(t, 1), "["+strings.Join(oracle(t, connect(t), sql), ",")+"]"
	eachProtocol(t, func(t *testing.T, http2 bool) {
		response, err := get(t.Context(), t, http2, func(w http.ResponseWriter, r *http.Request) { pgjson.Serve(w, r, pool, sql) })
		if err != nil {
			t.Fatal(err)
		}
		if body, err := io.ReadAll(response.Body); err != nil || string(body) != want || response.ContentLength != -1 {
			t.Errorf("got %d bytes, Content-Length %d and error %v", len(body), response.ContentLength, err)
		}
	})
}

func TestServeEarlyFailures(t *testing.T) {
	conn := connect(t)
	responder, reported := reporting(0)
	check := func(serve serveFunc, sql string, status int) {
		t.Helper()
		w := httptest.NewRecorder()
		serve(w, httptest.NewRequest(http.MethodGet, "/", nil), conn, sql)
		var problem map[string]any
		err := json.Unmarshal(w.Body.Bytes(), &problem)
		if err != nil || w.Code != status || w.Header().Get("Content-Type") != "application/problem+json" ||
			len(problem) != 2 || problem["title"] != http.StatusText(status) || problem["status"] != float64(status) {
			t.Errorf("%s: got %d %s", sql, w.Code, w.Body)
		}
		if (len(reported) > 0) != (status != http.StatusNotFound) {
			t.Errorf("%s: %d errors were reported", sql, len(reported))
		}
		for len(reported) > 0 {
			t.Log(<-reported)
		}
	}
	check(responder.Serve, "select secret from nowhere", 500)
	check(responder.Serve, "select 1 / (900 - n) as secret from generate_series(1, 1000) n", 500)
	check(responder.ServeNDJSON, "select row(1) as secret", 500)
	check(responder.ServeRow, "select 1 where false", 404)
	check(responder.ServeRow, "values (1), (2)", 500)
	execute(t, conn, "set statement_timeout = 20")
	check(responder.Serve, "select pg_sleep(600)", 503)
}

func TestServeLogsByDefault(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	pgjson.Serve(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/pets", nil), connect(t), "table nowhere")
	if !strings.Contains(log.String(), "path=/pets") || !strings.Contains(log.String(), "42P01") {
		t.Errorf("logged %q", &log)
	}
}

func TestServeLateFailureBreaksTransfer(t *testing.T) {
	pool := newPool(t, 1)
	eachProtocol(t, func(t *testing.T, http2 bool) {
		responder, reported := reporting(0)
		response, err := get(t.Context(), t, http2, func(w http.ResponseWriter, r *http.Request) {
			defer func() { _ = recover() }() // as gin's Recovery does
			responder.ServeNDJSON(w, r, pool, "select n, 1 / (50000 - n) as q from generate_series(1, 100000) n")
		})
		if err == nil {
			_, err = io.Copy(io.Discard, response.Body)
		}
		if err == nil {
			t.Error("the client took part of the result for the whole")
		}
		if err := <-reported; !strings.Contains(err.Error(), "division by zero") {
			t.Errorf("reported %v", err)
		}
	})
}

func TestServeClientLeaves(t *testing.T) {
	pool := newPool(t, 1)
	eachProtocol(t, func(t *testing.T, http2 bool) {
		for _, sql := range []string{endless, "select pg_sleep(600)"} {
			responder, reported := reporting(0)
			ctx, leave := context.WithCancel(t.Context())
			handled := make(chan struct{})
			go func() {
				_, _ = get(ctx, t, http2, func(w http.ResponseWriter, r *http.Request) {
					defer close(handled)
					responder.Serve(w, r, pool, sql)
				})
			}()
			awaitRunning(t, sql, true)
			leave()
			<-handled
			expectFreed(t, pool, sql)
			if len(reported) > 0 {
				t.Errorf("reported %v", <-reported)
			}
		}
	})
}

func TestServeClientStalls(t *testing.T) {
	const sql = "select generate_series(1, 1000000000000), repeat('x', 1000)"
	pool := newPool(t, 1)
	eachProtocol(t, func(t *testing.T, http2 bool) {
		for _, hideDeadlines := range []bool{false, true} {
			responder, reported := reporting(50 * time.Millisecond)
			response, err := get(t.Context(), t, http2, func(w http.ResponseWriter, r *http.Request) {
				if hideDeadlines {
					w = struct{ http.ResponseWriter }{w}
				}
				responder.Serve(w, r, pool, sql)
			})
			expectFreed(t, pool, sql)
			if err == nil {
				_, err = io.Copy(io.Discard, response.Body)
			}
			if err == nil {
				t.Error("the client took part of the result for the whole")
			}
			if err := <-reported; !errors.Is(err, pgjson.ErrStalled) {
				t.Errorf("reported %v", err)
			}
		}
	})
}

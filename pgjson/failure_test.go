package pgjson_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/pgjson"
)

func TestQueryErrors(t *testing.T) {
	conn := connect(t)
	for sql, wantOutput := range map[string]bool{
		"select from nowhere":                                              false,
		"select 1 / (3 - n) from generate_series(1, 5) n":                  false,
		"select 'happy'::mood, 1 / (3 - n) from generate_series(1, 5) n":   false,
		"select n, 1 / (50000 - n) as q from generate_series(1, 100000) n": true,
	} {
		var out bytes.Buffer
		err := pgjson.Write(t.Context(), &out, conn, sql)
		if _, ok := errors.AsType[*pgconn.PgError](err); !ok || out.Len() > 0 != wantOutput || json.Valid(out.Bytes()) {
			t.Errorf("%s: got %d bytes and error %v", sql, out.Len(), err)
		}
	}
}

// A deferred constraint fails after the last row has been sent.
func TestErrorAtCommit(t *testing.T) {
	conn := connect(t)
	execute(t, conn, "create temporary table once (n int unique deferrable initially deferred)")
	var out bytes.Buffer
	if err := pgjson.Write(t.Context(), &out, conn, "insert into once values (1), (1) returning n"); err == nil || out.Len() > 0 {
		t.Errorf("got %q and error %v", &out, err)
	}
}

func TestFailingWriterCancelsQuery(t *testing.T) {
	conn := connect(t)
	full := errors.New("disk full")
	for _, write := range []writeFunc{pgjson.Write, ownRows} {
		err := write(t.Context(), writerFunc(func([]byte) (int, error) { return 0, full }), conn, endless)
		if !errors.Is(err, full) {
			t.Errorf("got %v", err)
		}
		expect(t, `{"ok":true}`, pgjson.WriteRow, conn, "select true as ok")
	}
}

// connectLosingCancel returns a connection whose first request to cancel is lost.
func connectLosingCancel(t *testing.T) *pgx.Conn {
	config := connect(t).Config()
	var lose atomic.Bool
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if lose.Swap(false) {
			return nil, errors.New("lost")
		}
		return dial(ctx, network, address)
	}
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	lose.Store(true)
	return conn
}

func TestLostCancel(t *testing.T) {
	conn := connectLosingCancel(t)
	if err := pgjson.WriteRow(t.Context(), io.Discard, conn, endless); !errors.Is(err, pgx.ErrTooManyRows) || !conn.IsClosed() {
		t.Errorf("got %v, and closed is %v", err, conn.IsClosed())
	}

	const sql = "select pg_sleep(600)"
	conn = connectLosingCancel(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failed := make(chan error, 1)
	go func() { failed <- pgjson.Write(ctx, io.Discard, conn, sql, pgx.QueryExecModeSimpleProtocol) }()
	awaitRunning(t, sql, true)
	cancel()
	if err := <-failed; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	awaitRunning(t, sql, false)
}

func TestConnectionIsFreed(t *testing.T) {
	pool := newPool(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	err := pgjson.Write(ctx, writerFunc(func(p []byte) (int, error) { cancel(); return len(p), nil }), pool, endless)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
	func() {
		defer func() { _ = recover() }()
		err := pgjson.Write(t.Context(), writerFunc(func([]byte) (int, error) { panic("writer") }), pool, endless)
		t.Errorf("the panic was lost; got %v", err)
	}()
	err = pgjson.Write(t.Context(), writerFunc(func(p []byte) (int, error) {
		if pool.Stat().AcquiredConns() != 0 {
			t.Error("the connection is held during the last write")
		}
		return len(p), nil
	}), pool, "select 1")
	if err != nil {
		t.Error(err)
	}
}

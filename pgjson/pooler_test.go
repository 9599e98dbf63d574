package pgjson_test

import (
	"context"
	"io"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/pgjson"
)

func connectTo(t *testing.T, address string, settings ...string) *pgx.Conn {
	t.Helper()
	connect(t) // for the schema
	conn, err := pgx.Connect(t.Context(), pgtest.With(address, settings...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

// PgBouncer reports a setting as the client spelled it, and not as the server does.
func TestSettingsThroughPgBouncer(t *testing.T) {
	bouncer := pgtest.Bouncer(t)
	const sql = `select 'é' as s, date '2024-05-01' as d, timestamptz '2024-05-01 12:00Z' as at,
		tstzrange('2024-05-01 12:00Z', null) as r, interval '1 day' as i`
	for _, setting := range []string{
		"client_encoding=utf8", "client_encoding=UTF-8", "client_encoding=Unicode", "datestyle=iso", "datestyle=dmy, Iso",
		"timezone=utc", "timezone=europe/paris", "timezone=-7",
	} {
		want := oracle(t, connect(t, setting), sql)
		for _, mode := range []string{"exec", "cache_describe"} {
			t.Run(setting+"/"+mode, func(t *testing.T) {
				conn := connectTo(t, bouncer, setting, "default_query_exec_mode="+mode)
				expectLines(t, want, pgjson.WriteNDJSON, conn, sql)
				expectLines(t, want, ownRows, conn, sql)
			})
		}
	}
	conn := connectTo(t, bouncer, "datestyle=dmy", "default_query_exec_mode=exec")
	expectLines(t, oracle(t, connect(t), sql), pgjson.WriteNDJSON, conn, sql)
}

// A statement that one client left on the shared connection would fail the next.
func TestLookUpsFollowTheCallersMode(t *testing.T) {
	bouncer := pgtest.Bouncer(t)
	const sql = "select 'happy'::mood as m, row('x')::single as s"
	const want = `[{"m":"happy","s":{"only_field":"x"}}]`
	binaryTime := func(ctx context.Context, w io.Writer, db pgjson.DB, sql string, _ ...any) error {
		return ownRowsAsArray(ctx, w, db, sql, pgx.QueryExecModeCacheDescribe)
	}
	for range 2 {
		for _, mode := range []pgx.QueryExecMode{pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol} {
			conn := connectTo(t, bouncer, "timezone=Asia/Tokyo")
			expect(t, want, pgjson.Write, conn, sql, mode)
			expect(t, want, pgjson.Write, conn, sql, mode) // which reads the composite before the query
			expect(t, want, ownRowsAsArray, conn, sql, mode)
			expect(t, `[{"at":"2024-05-01T21:00:00+09:00"}]`, binaryTime, conn, "select timestamptz '2024-05-01 12:00Z' as at")
		}
	}
}

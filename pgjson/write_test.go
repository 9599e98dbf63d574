package pgjson_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/pgjson"
)

// endless is a query that no test could read to its end.
const endless = "select generate_series(1, 1000000000000) as n"

func newPool(tb testing.TB, size int) *pgxpool.Pool {
	tb.Helper()
	connect(tb) // for the schema
	pool, err := pgxpool.New(tb.Context(), pgtest.With(pgtest.URL(tb), fmt.Sprint("pool_max_conns=", size)))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(pool.Close)
	return pool
}

func expect(t *testing.T, want string, write writeFunc, db pgjson.DB, sql string, args ...any) {
	t.Helper()
	var out strings.Builder
	if err := write(t.Context(), &out, db, sql, args...); err != nil || out.String() != want {
		t.Errorf("%s: got %s and error %v, want %s", sql, &out, err, want)
	}
}

func ownRowsAsArray(ctx context.Context, w io.Writer, db pgjson.DB, sql string, args ...any) error {
	rows, _ := db.Query(ctx, sql, args...)
	return pgjson.WriteRows(ctx, w, db, rows)
}

func TestBatchWithNoConnectionToSpare(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the pool")
	}
	pool := newPool(t, 1)
	inBatch := func(ctx context.Context, w io.Writer, db pgjson.DB, sql string, _ ...any) error {
		var batch pgx.Batch
		batch.Queue(sql)
		results := pool.SendBatch(ctx, &batch)
		defer results.Close()
		rows, _ := results.Query()
		return pgjson.WriteRows(ctx, w, db, rows)
	}
	t.Parallel()
	expectColumnError(t, inBatch, pool, "select c from pg_am c limit 1", "spare connection")
}

// A spy is a DB that hides its connection, and counts its queries.
type spy struct {
	db      pgjson.DB
	queries int
}

func (s *spy) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	s.queries++
	return s.db.Query(ctx, sql, args...)
}

// An openSpy shows its connection.
type openSpy struct{ spy }

func (s *openSpy) Conn() *pgx.Conn { return s.db.(*pgx.Conn) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestLayouts(t *testing.T) {
	const sql = "select n from generate_series(1, $1::int) n"
	for _, mode := range modes {
		conn := connect(t, "default_query_exec_mode="+mode)
		for _, write := range []writeFunc{pgjson.Write, ownRowsAsArray} {
			expect(t, `[]`, write, conn, sql, 0)
			expect(t, `[{"n":1},{"n":2}]`, write, conn, sql, 2)
			expect(t, `[]`, write, conn, "select 'happy'::mood where false")
			expect(t, `[]`, write, conn, "delete from pet where false")
		}
		expect(t, "", pgjson.WriteNDJSON, conn, sql, 0)
		expect(t, "{\"n\":1}\n{\"n\":2}\n", pgjson.WriteNDJSON, conn, sql, 2)
		expect(t, `{"n":1}`, pgjson.WriteRow, conn, sql, 1)
		for count, want := range map[int]error{0: pgx.ErrNoRows, 2: pgx.ErrTooManyRows} {
			var out bytes.Buffer
			if err := pgjson.WriteRow(t.Context(), &out, conn, sql, count); !errors.Is(err, want) || out.Len() > 0 {
				t.Errorf("WriteRow of %d rows: got %q and %v, want %v", count, &out, err, want)
			}
		}
	}
}

func TestEveryKindOfDB(t *testing.T) {
	pool := newPool(t, 1) // so that a look-up cannot lean on a second connection
	other := newPool(t, 2)
	acquired, err := other.Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer acquired.Release()
	tx, err := other.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tx.Rollback(t.Context()) }()

	const sql = "select 'happy'::mood as m, row(1, 'Rex', null)::pet as p, timestamptz '2024-05-01 12:00+00' as at, interval '1 day' as i"
	want := "[" + oracle(t, connect(t), sql)[0] + "]"
	for _, db := range []pgjson.DB{connect(t), pool, acquired, tx, &spy{db: pool}} {
		for range 2 {
			expect(t, want, pgjson.Write, db, sql)
			expect(t, want, ownRowsAsArray, db, sql)
		}
	}
}

func TestRowsWithoutDBOrConnection(t *testing.T) {
	conn := connect(t)
	bare := func(ctx context.Context, w io.Writer, _ pgjson.DB, sql string, _ ...any) error {
		reader := conn.PgConn().ExecParams(ctx, sql, nil, nil, nil, []int16{pgx.BinaryFormatCode})
		return pgjson.WriteRows(ctx, w, nil, pgx.RowsFromResultReader(conn.TypeMap(), reader))
	}
	expect(t, `[{"at":"2024-05-01T10:00:00+00:00"}]`, bare, nil, "select timestamptz '2024-05-01 12:00+02' as at")
	expectColumnError(t, bare, nil, "select 'happy'::mood as c", "not built in")
}

func TestArgumentsStayText(t *testing.T) {
	const hostile = `'); drop table pet; --\`
	for _, mode := range modes {
		conn := connect(t, "default_query_exec_mode="+mode)
		want := fmt.Sprintf(`{"v":%q}`, hostile)
		expect(t, want, pgjson.WriteRow, conn, "select $1::text as v", hostile)
		expect(t, want, pgjson.WriteRow, conn, "select $1::text as v", pgx.QueryExecModeSimpleProtocol, hostile)
		expect(t, want, pgjson.WriteRow, conn, "select @v::text as v", pgx.NamedArgs{"v": hostile})
	}
}

// The server cannot bind these arguments, so they show that the caller's mode is kept.
func TestSimpleProtocol(t *testing.T) {
	simple, usual := connect(t, "default_query_exec_mode=simple_protocol"), connect(t)
	for sql, want := range map[string]string{
		"select concat('%', $1, '%') as v": `{"v":"%1 day%"}`,
		"select $1 is null as v":           `{"v":false}`,
		"select interval $1 as v":          `{"v":"1 day"}`,
	} {
		expect(t, want, pgjson.WriteRow, simple, sql, "1 day")
		expect(t, want, pgjson.WriteRow, usual, sql, pgx.QueryExecModeSimpleProtocol, "1 day")
	}
}

func TestSchemaChanges(t *testing.T) {
	for _, mode := range modes {
		conn := connect(t, "default_query_exec_mode="+mode)
		execute(t, conn, "begin; create type draft as (a int); create domain drafts as draft[]")
		const sql = "select '{(1)}'::drafts as d"
		expect(t, `{"d":[{"a":1}]}`, pgjson.WriteRow, conn, sql)
		execute(t, conn, "alter type draft rename attribute a to b")
		expect(t, `{"d":[{"b":1}]}`, pgjson.WriteRow, conn, sql)
		execute(t, conn, "rollback")
	}

	// The same SQL can give other fields.
	conn := connect(t, "default_query_exec_mode=exec")
	execute(t, conn, "create temporary view v as select 'happy'::mood as a")
	expect(t, `{"a":"happy"}`, pgjson.WriteRow, conn, "table v")
	execute(t, conn, "drop view v; create temporary view v as select row('x')::single as b, 1 as c")
	expect(t, `{"b":{"only_field":"x"},"c":1}`, pgjson.WriteRow, conn, "table v")
}

func TestCatalogIsReadSparingly(t *testing.T) {
	db := &openSpy{spy{db: connect(t)}}
	for _, step := range []struct {
		sql     string
		queries int
	}{
		{"select 1, now(), array['a']", 1},
		{"select 'happy'::mood", 2},
		{"select 1, 'happy'::mood", 1},
		{"select '(,,,,)'::outer_part", 4},
		{"select '(,,,,)'::outer_part", 2},
	} {
		db.queries = 0
		if err := pgjson.Write(t.Context(), io.Discard, db, step.sql); err != nil || db.queries != step.queries {
			t.Errorf("%s: took %d queries, want %d; error %v", step.sql, db.queries, step.queries, err)
		}
	}
}

func TestLargeResultOfUnknownType(t *testing.T) {
	const sql = "select n, row(repeat('x', 1000))::single as s, null as z, '' as e from generate_series(1, 10000) n"
	want, dir := oracle(t, connect(t), sql), t.TempDir()
	for _, temporary := range []string{dir, dir + "/missing"} {
		t.Setenv("TMPDIR", temporary)
		expectLines(t, want, pgjson.WriteNDJSON, connect(t), sql)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// If these results were held until their end, the test would never finish.
func TestUserTypesStream(t *testing.T) {
	const sql = "select generate_series(1, $1::int8), 'happy'::mood, row('x')::single"
	const many = int64(1e12)
	conn := connect(t)
	if err := pgjson.WriteRow(t.Context(), io.Discard, conn, sql, many); !errors.Is(err, pgx.ErrTooManyRows) {
		t.Errorf("WriteRow: got %v", err)
	}
	if err := pgjson.Write(t.Context(), io.Discard, conn, sql, 1); err != nil {
		t.Fatal(err)
	}
	enough := errors.New("enough")
	err := pgjson.Write(t.Context(), writerFunc(func([]byte) (int, error) { return 0, enough }), conn, sql, many)
	if !errors.Is(err, enough) {
		t.Errorf("Write: got %v", err)
	}
	err = pgjson.Write(t.Context(), writerFunc(func([]byte) (int, error) { return 0, enough }), connect(t), sql, pgx.QueryExecModeDescribeExec, many)
	if !errors.Is(err, enough) {
		t.Errorf("the first Write of a described query: got %v", err)
	}
}

func TestConcurrentUse(t *testing.T) {
	pool := newPool(t, 3)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			write := []writeFunc{pgjson.Write, ownRowsAsArray}[i%2]
			for j := range 20 {
				id := fmt.Sprint(i, "-", j)
				expect(t, `[{"m":"happy","s":{"only_field":"`+id+`"}}]`, write, pool, "select 'happy'::mood as m, row($1)::single as s", id)
			}
		})
	}
	group.Wait()
}

func TestNoAllocationPerRow(t *testing.T) {
	pooltest.NeedReuse(t)
	const rows = 5000
	var columns []string
	for _, s := range samples {
		columns = append(columns, fmt.Sprintf("$v$%s$v$::%s", s.edges[len(s.edges)/2], s.typ))
	}
	sql := fmt.Sprintf("select %s from generate_series(1, %d)", strings.Join(columns, ", "), rows)
	for _, mode := range []string{"cache_statement", "exec"} {
		conn := connect(t, "default_query_exec_mode="+mode, "timezone=Europe/Paris")
		var before, after runtime.MemStats
		n := uint64(rows)
		for range 3 { // the first run warms up, and the count is that of the whole process
			runtime.ReadMemStats(&before)
			if err := pgjson.Write(t.Context(), io.Discard, conn, sql); err != nil {
				t.Fatal(err)
			}
			runtime.ReadMemStats(&after)
			n = min(n, after.Mallocs-before.Mallocs)
		}
		if n > rows/5 {
			t.Errorf("%s: %d allocations for %d rows", mode, n, rows)
		}
	}
}

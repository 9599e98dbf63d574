package pgjson_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/pgjson"
)

func TestMain(m *testing.M) {
	os.Setenv("ZONEINFO", "testdata/zoneinfo") // where Asia/Tokyo is an hour out
	pgtest.Main(m)
}

var (
	modes      = []string{"cache_statement", "cache_describe", "describe_exec", "exec", "simple_protocol"}
	schemaOnce sync.Once
)

// connect opens a connection to a database that has the schema.
func connect(tb testing.TB, settings ...string) *pgx.Conn {
	tb.Helper()
	conn := pgtest.Connect(tb, settings...)
	schemaOnce.Do(func() { execute(tb, conn, schema) })
	return conn
}

func execute(tb testing.TB, conn *pgx.Conn, sql string, args ...any) {
	tb.Helper()
	if _, err := conn.Exec(tb.Context(), sql, args...); err != nil {
		tb.Fatalf("%s: %v", sql, err)
	}
}

// normalize removes the two differences from the server's JSON that mean nothing:
// white space, and the escaping of U+2028 and U+2029.
func normalize(tb testing.TB, document string) string {
	tb.Helper()
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(document)); err != nil {
		tb.Fatalf("%v in %q", err, document)
	}
	return strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`).Replace(compact.String())
}

// oracle returns row_to_json of each row of a query.
func oracle(tb testing.TB, conn *pgx.Conn, sql string, args ...any) []string {
	tb.Helper()
	rows, _ := conn.Query(tb.Context(), "select row_to_json(q)::text from ("+sql+") q", args...)
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		tb.Fatalf("%s: %v", sql, err)
	}
	for i := range lines {
		lines[i] = normalize(tb, lines[i])
	}
	return lines
}

// A writeFunc has the signature of pgjson.Write.
type writeFunc func(context.Context, io.Writer, pgjson.DB, string, ...any) error

// ownRows is WriteNDJSON with rows that the caller asked for.
func ownRows(ctx context.Context, w io.Writer, db pgjson.DB, sql string, args ...any) error {
	rows, _ := db.Query(ctx, sql, args...)
	return pgjson.WriteRowsNDJSON(ctx, w, db, rows)
}

// expectLines checks the NDJSON of a query.
func expectLines(t *testing.T, want []string, write writeFunc, db pgjson.DB, sql string, args ...any) {
	t.Helper()
	var out strings.Builder
	if err := write(t.Context(), &out, db, sql, args...); err != nil {
		t.Errorf("%s: %v", sql, err)
		return
	}
	got := slices.Collect(strings.Lines(out.String()))
	if len(got) != len(want) {
		t.Errorf("%s: got %d lines, want %d", sql, len(got), len(want))
		return
	}
	for i := range got {
		if got[i] != want[i]+"\n" && normalize(t, got[i]) != want[i] {
			t.Errorf("%s: row %d:\n got %.600s\nwant %.600s", sql, i, got[i], want[i])
			return
		}
	}
}

// query returns SQL for the sample's values and NULL: bare, and in an array.
func (s sample) query() string {
	array := ", array[v, null, v]::" + s.typ + "[] as list"
	if strings.HasSuffix(s.typ, "]") || strings.HasSuffix(s.typ, "vector") {
		array = ""
	}
	return fmt.Sprintf("select v%s from (select s::%s as v from unnest($1::text[] || null::text) s) t", array, s.typ)
}

func randomCount() int {
	if testing.Short() {
		return 50
	}
	return 400
}

// checkSamples compares the samples that match with the oracle.
func checkSamples(t *testing.T, conn *pgx.Conn, match func(typ string) bool, writers ...writeFunc) {
	t.Helper()
	for _, s := range samples {
		if !match(s.typ) {
			continue
		}
		values := s.values(randomCount())
		want := oracle(t, conn, s.query(), values)
		for i, write := range writers {
			if i == 0 || !s.textOnly {
				expectLines(t, want, write, conn, s.query(), values)
			}
		}
	}
}

func anyType(string) bool { return true }

func oneOf(types ...string) func(string) bool {
	return func(typ string) bool { return slices.Contains(types, typ) }
}

func TestValuesInEveryMode(t *testing.T) {
	for _, mode := range modes {
		t.Run(mode, func(t *testing.T) {
			conn := connect(t, "default_query_exec_mode="+mode, "timezone=America/St_Johns")
			checkSamples(t, conn, anyType, pgjson.WriteNDJSON, ownRows)
		})
	}
}

// User types reach us in binary when the caller has registered them with pgx.
func TestUserTypesInBinary(t *testing.T) {
	conn := connect(t, "timezone=Asia/Kathmandu")
	binary := func(ctx context.Context, w io.Writer, db pgjson.DB, sql string, args ...any) error {
		return pgjson.WriteNDJSON(ctx, w, db, sql, append([]any{pgx.QueryResultFormats{pgx.BinaryFormatCode}}, args...)...)
	}
	checkSamples(t, conn, oneOf("mood", "moods", "positive", "stamp", "document", "nothing", "single", "pet", "inner_part",
		"checked_part", "outer_part", "floatrange", "timerange", "int2vector", "oidvector", "json", "jsonb"), binary)
}

func TestZoneQueryIsNotCompiled(t *testing.T) {
	var plan string
	err := connect(t).QueryRow(t.Context(), "explain (format json) "+pgjson.ZoneQuery, int64(-6e9), int64(6e9)).Scan(&plan)
	if err != nil || strings.Contains(plan, `"JIT"`) {
		t.Errorf("got error %v and the plan %s", err, plan)
	}
}

func TestTimeZones(t *testing.T) {
	zones := []string{"'UTC'", "'Europe/Paris'", "'america/new_york'", "'Australia/Lord_Howe'", "'Africa/Monrovia'",
		"'Pacific/Apia'", "'Europe/Dublin'", "'Etc/GMT+5'", "'UTC+3'", "'+05:30'", "'X-1:02'", "-7", "5.75", "120",
		"interval '-03:30' hour to minute", "'CET-1CEST,M3.5.0,M10.5.0/3'", "'AAA3BBB'", "'<-04>4<-03>,M9.1.6/24,M4.1.6/24'",
		"'EST5EDT'", "'CET'", "'Africa/Casablanca'", "'MIDDLE/EARTH+3'"}
	for _, mode := range []string{"cache_statement", "exec"} {
		conn := connect(t, "default_query_exec_mode="+mode)
		for _, zone := range zones {
			t.Run(mode+"/"+zone, func(t *testing.T) {
				execute(t, conn, "set time zone "+zone)
				checkSamples(t, conn, oneOf("timestamptz", "tstzrange", "inner_part"), pgjson.WriteNDJSON, ownRows)
			})
		}
	}
}

func TestOffsetsAreTheServers(t *testing.T) {
	conn := connect(t, "timezone=Asia/Tokyo")
	checkSamples(t, conn, oneOf("timestamptz", "tstzrange", "inner_part"), pgjson.WriteNDJSON, ownRows)
	checkSamples(t, connect(t, "timezone=Asia/Tokyo", "datestyle=SQL"), oneOf("timestamptz"), pgjson.WriteNDJSON)
}

// Each of the 14 calendars comes up, before and after the years that are read.
func TestSummerTimeInFarYears(t *testing.T) {
	const sql = `select make_timestamptz(y, 3, d, 12, 0, 0, 'UTC')
		from unnest('{1500,1790,2100,9985}'::int[]) first, generate_series(first, first + 40) y, generate_series(24, 31) d`
	conn := connect(t, "timezone=CET-1CEST,M3.5.0,M10.5.0/3")
	expectLines(t, oracle(t, conn, sql), ownRows, conn, sql)
}

func TestZoneIsReadThroughDB(t *testing.T) {
	const sql = "select array[timestamptz '2024-05-01 12:00+00'] as c"
	conn := connect(t, "timezone=Europe/Lisbon")
	through := func(ctx context.Context, w io.Writer, db pgjson.DB, sql string, _ ...any) error {
		rows, _ := conn.Query(ctx, sql)
		return pgjson.WriteRows(ctx, w, db, rows)
	}
	expectColumnError(t, through, nil, sql, "not UTC")
	expectColumnError(t, through, connect(t, "timezone=UTC"), sql, "another zone")
	for _, db := range []pgjson.DB{conn, nil} { // once is enough
		expect(t, `[{"c":["2024-05-01T13:00:00+01:00"]}]`, through, db, sql)
	}
}

func TestIntervalStyles(t *testing.T) {
	for _, style := range []string{"iso_8601", "sql_standard", "postgres_verbose"} {
		conn := connect(t, "intervalstyle="+style)
		checkSamples(t, conn, oneOf("interval"), pgjson.WriteNDJSON)
		if style != "iso_8601" {
			expectColumnError(t, ownRows, conn, "select interval '1 day' as c", style)
		}
	}
}

// From PostgreSQL 17 on, the extreme intervals stand for infinity.
func TestExtremeIntervals(t *testing.T) {
	conn := connect(t)
	sql := "select interval '2147483647 mons 2147483647 days 9223372036854775807 us'"
	if conn.PgConn().ParameterStatus("server_version") >= "17" {
		sql = "select interval 'infinity' as future, interval '-infinity' as past"
	}
	expectLines(t, oracle(t, conn, sql), pgjson.WriteNDJSON, conn, sql)
}

func TestDateStyles(t *testing.T) {
	conn := connect(t, "datestyle=German", "timezone=Europe/Berlin")
	checkSamples(t, conn, oneOf("date", "timestamp", "timestamptz", "daterange", "tstzrange"), pgjson.WriteNDJSON)
	expectColumnError(t, ownRows, conn, "select daterange('2020-01-01', null) as c", "range of date")
	expectColumnError(t, pgjson.Write, connect(t, "datestyle=German", "default_query_exec_mode=exec"), "select now() as c", "DateStyle")
}

func TestByteaIsAlwaysHex(t *testing.T) {
	const sql = `select '\x00415c22ff'::bytea as b, array['\x5c'::bytea] as list`
	want := oracle(t, connect(t), sql)
	for _, mode := range modes {
		expectLines(t, want, pgjson.WriteNDJSON, connect(t, "bytea_output=escape", "default_query_exec_mode="+mode), sql)
	}
}

func TestClientEncoding(t *testing.T) {
	conn := connect(t, "client_encoding=LATIN1")
	expectLines(t, []string{`{"c":"plain"}`}, pgjson.WriteNDJSON, conn, "select 'plain' as c")
	expectColumnError(t, pgjson.Write, conn, "select chr(233) as c", "client_encoding")
	// In Latin-1 these two letters are, by chance, the UTF-8 of another.
	expectColumnError(t, pgjson.Write, conn, "select chr(195) || chr(169) as c", "client_encoding")
}

// A power of two is closer to the float below it than to the one above.
func TestFloatsAtPowers(t *testing.T) {
	conn := connect(t)
	for _, sql := range []string{
		"select (2::float8 ^ n)::float4 from generate_series(-149, 127) n",
		"select 2::float8 ^ n from generate_series(-1074, 1023) n",
		"select (d || 'e' || n)::float4 from generate_series(1, 99) d, generate_series(-40, 36) n",
		"select (d || 'e' || n)::float8 from generate_series(1, 99) d, generate_series(-40, 40) n",
	} {
		expectLines(t, oracle(t, conn, sql), pgjson.WriteNDJSON, conn, sql)
	}
}

func TestOddResults(t *testing.T) {
	conn := connect(t)
	for _, sql := range []string{
		"select from generate_series(1, 2)",
		`select 1 as a, 2 as a, 3, 4 as "q""\é` + "\n" + `"`,
		"select timetz '20:05 X+30' as far, timetz '12:00+00' at time zone interval '1000 hours' as farther",
		"select pg_sleep(0) as void, null as unknown, 'x' as literal",
		"select '1e131071'::numeric as large, '1e-16383'::numeric as small",
		"select repeat('é\"', 100000) as long from generate_series(1, 3)",
		"select t, c from pg_type t join pg_class c on c.oid = t.typrelid where relname = 'pet'",
		"select to_json(row(1, 'a')) as r, to_json('a=>1'::hstore) as h",
	} {
		expectLines(t, oracle(t, conn, sql), pgjson.WriteNDJSON, conn, sql)
	}
}

// expectColumnError checks that column c of a query fails, and that nothing is written.
func expectColumnError(t *testing.T, write writeFunc, db pgjson.DB, sql, cause string) {
	t.Helper()
	var out bytes.Buffer
	err := write(t.Context(), &out, db, sql)
	column, ok := errors.AsType[*pgjson.ColumnError](err)
	if !ok || column.Column != "c" || !strings.Contains(err.Error(), cause) || out.Len() > 0 {
		t.Errorf("%s: got %q and error %v, want an error about column c and %q", sql, &out, err, cause)
	}
}

func TestTypesWithoutConverter(t *testing.T) {
	for _, mode := range modes {
		conn := connect(t, "default_query_exec_mode="+mode)
		expectColumnError(t, pgjson.Write, conn, "select 1 as a, row(1, 'a') as c", "field names")
		expectColumnError(t, pgjson.Write, conn, "select array[row(1)] as c", "field names")
		expectColumnError(t, pgjson.Write, conn, "select 'a=>1'::hstore as c", "cast to json")
		expectColumnError(t, pgjson.Write, conn, "select array['a=>1'::hstore] as c", "cast to json")
		expectColumnError(t, pgjson.Write, conn, "select stavalues1 as c from pg_statistic where stavalues1 is not null limit 1", "anyarray")
	}
	expectColumnError(t, ownRows, connect(t), "select point(1, 2) as c", "TextFormatCode")
}

package pgjson_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

var items = pgx.Identifier{"items"}

// withItems returns a connection that has a temporary table of that name.
func withItems(t *testing.T, columns string, settings ...string) *pgx.Conn {
	t.Helper()
	conn := connect(t, settings...)
	execute(t, conn, "create temporary table items ("+columns+")")
	return conn
}

func loadItems(t *testing.T, db pgjson.DB, lines string, opts ...pgjson.LoadOption) (int64, error) {
	return pgjson.Load(t.Context(), db, items, strings.NewReader(lines), opts...)
}

func mustLoad(t *testing.T, db pgjson.DB, lines string, want int64, opts ...pgjson.LoadOption) {
	t.Helper()
	if rows, err := loadItems(t, db, lines, opts...); err != nil || rows != want {
		t.Fatalf("got %d rows and error %v, want %d", rows, err, want)
	}
}

func expectCount(t *testing.T, db pgjson.DB, want int) {
	t.Helper()
	expect(t, fmt.Sprintf(`{"count":%d}`, want), pgjson.WriteRow, db, "select count(*) from items")
}

// counted returns lines made by a format from the numbers from first to last.
func counted(format string, first, last int) string {
	var lines strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&lines, format+"\n", n)
	}
	return lines.String()
}

func expectLoadError(t *testing.T, err error, line int, pointer, column, cause string) {
	t.Helper()
	got, ok := errors.AsType[*pgjson.LoadError](err)
	if !ok || got.Line != int64(line) || got.Pointer != pointer || got.Column != column || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v\nwant line %d, at %q, column %q: %s", err, line, pointer, column, cause)
	}
}

func TestLoadMatchesMembersByName(t *testing.T) {
	conn := withItems(t, `a int, gone int, "b ""c""" text, d point, twice int generated always as (2 * a) stored`)
	execute(t, conn, "alter table items drop gone")
	const lines = "\ufeff" + `{"a":1,"b \"c\"":"x"}` + "\r\n\r\n" + ` { "b \"c\"" : "" , "other" : [{"a":9}], "A": 9, "a" : 2 } ` + "\n" +
		`{}` + "\n \t\n" + `{"a":3,"a":4,"twice":0,"gone":1}`
	const want = `{"a":1,"b \"c\"":"x","d":null,"twice":2},{"a":2,"b \"c\"":"","d":null,"twice":4},` +
		`{"a":null,"b \"c\"":null,"d":null,"twice":null},{"a":4,"b \"c\"":null,"d":null,"twice":8}`
	mustLoad(t, conn, lines, 4)
	mustLoad(t, conn, `{"d":"(1,2)"}`+"\n"+lines, 5) // as text
	expect(t, "["+want+","+want+"]", pgjson.Write, conn, "select * from items where d is null")
	mustLoad(t, conn, "", 0)
}

func TestLoadOptions(t *testing.T) {
	conn := withItems(t, "id serial, name text, p pet, size int generated always as (length(name)) stored")
	_, err := loadItems(t, conn, `{"name":"a"}`)
	expectLoadError(t, err, 1, "/id", "id", "23502")
	mustLoad(t, conn, `{"name":"a","id":7}`, 1, pgjson.Columns("name"))
	expect(t, `[{"id":1,"name":"a"}]`, pgjson.Write, conn, "select id, name from items")
	if _, err := loadItems(t, conn, "{}", pgjson.Columns("title")); err == nil || !strings.Contains(err.Error(), `no column "title"`) {
		t.Errorf("got %v", err)
	}

	strict := pgjson.DisallowUnknownFields()
	mustLoad(t, conn, `{"id":2,"size":0}`, 1, strict)
	_, err = loadItems(t, conn, `{"id":3}`+"\n"+`{"id":4,"a/b":1}`, strict)
	expectLoadError(t, err, 2, "/a~1b", "", "no column")
	_, err = loadItems(t, conn, `{"id":3,"p":{"age":1}}`, strict)
	expectLoadError(t, err, 1, "/p/age", "p", "no column")

	_, err = loadItems(t, conn, `{"id":3}`+"\n"+`{"id":  4}`, pgjson.MaxRecordSize(8))
	expectLoadError(t, err, 2, "", "", "8 bytes")
	if !errors.Is(err, json.ErrTooLarge) {
		t.Errorf("%v is not ErrTooLarge", err)
	}
	expectCount(t, conn, 2)
}

func TestLoadNamesTheBadRecord(t *testing.T) {
	conn := connect(t)
	execute(t, conn, `create temporary table owners (id int primary key); insert into owners values (1);
		create temporary table items (id int primary key, code varchar(3) check (code <> 'no'), "co de" positive, tags int[], p pet,
			doc jsonb, m mood, at point, owner int references owners, buyer int references owners deferrable initially deferred);
		create unique index on items (m)`)
	for _, c := range []struct{ record, pointer, column, cause string }{
		{`{"id":0,"tags":[1,}`, "/tags/1", "tags", "invalid character"},
		{`{"id":0,"code":"a`, "/code", "code", "unexpected"},
		{`{"id":0} x`, "", "", "invalid character"},
		{`null`, "", "", "expected an object"},
		{`{"id":0,"code":"` + "\xe9" + `"}`, "/code", "code", "Windows-1252"},
		{`{"id":0,"code":"\ud800"}`, "/code", "code", "surrogate"},
		{`{"id":0,"p":{"name":"\u0000"}}`, "/p/name", "p", `\u0000`},
		{`{"id":0,"tags":[[1],[2,3]]}`, "/tags/1", "tags", "same length"},
		{`{"id":0,"p":[]}`, "/p", "p", "expected an object"},
		{`{"id":0,"doc":` + strings.Repeat("[", 10001), "/doc" + strings.Repeat("/0", 9999), "doc", "depth"},

		{`{"id":1.5}`, "/id", "id", "22P02"},
		{`{"id":0,"code":"long"}`, "/code", "code", "22001"},
		{`{"id":0,"co de":-1}`, "/co de", "co de", "23514"},
		{`{"id":0,"doc":["COPY items, line 1\u0000"]}`, "/doc", "doc", "22P05"},
		{`{"id":0,"m":"x\nCOPY items, line 1"}`, "/m", "m", "22P02"},
		{`{"code":"a"}`, "/id", "id", "23502"},
		{`{"id":0,"code":"no"}`, "/code", "code", "23514"},
		{`{"id":5}`, "/id", "id", "(id)=(5)"},
		{`{"id":0,"m":"happy"}`, "/m", "m", "23505"},
		{`{"id":0,"owner":2}`, "/owner", "owner", "(owner)=(2)"},
		{`{"id":0,"buyer":2}`, "/buyer", "buyer", "(buyer)=(2)"},
	} {
		for _, first := range []string{`{"id":-1,"m":"happy"}`, `{"id":-1,"m":"happy","at":"(1,2)"}`} { // binary, and text
			lines := first + "\n\n" + counted(`{"id":%d,"owner":1}`, 1, 20) + "\n\n" + c.record + "\n" + counted(`{"id":%d}`, 21, 30)
			rows, err := loadItems(t, conn, lines)
			expectLoadError(t, err, 25, c.pointer, c.column, c.cause)
			if rows != 0 || err != nil && strings.Contains(err.Error(), "\n") {
				t.Errorf("got %d rows and %q", rows, err)
			}
		}
	}
	_, err := loadItems(t, conn, `{"id":1,"tags":[1,"two"]}`)
	expectLoadError(t, err, 1, "/tags/1", "tags", `"two"`)
	_, err = loadItems(t, conn, `{"id":1,"code":"long"}`+"\n{")
	expectLoadError(t, err, 1, "/code", "code", "22001") // the earlier of two
	expectCount(t, conn, 0)
}

// These loads take several statements each.
func TestLoadNamesALateRecord(t *testing.T) {
	conn := connect(t)
	execute(t, conn, `create temporary table owners (id int primary key);
		create temporary table items (id int not null, day date, note text, owner int references owners)`)
	odd := `{"id":0,"day":"May 1 2024"}` + "\n"
	for _, before := range []string{
		counted(`{"id":%d}`+"\n", 1, 40000),
		counted(`{"id":%d,"note":"`+strings.Repeat("x", 1000)+`"}`, 1, 5000),
		odd + counted(`{"id":%d}`, 1, 1500) + odd + counted(`{"id":%d}`, 1, 2500),
	} {
		line := strings.Count(before, "\n") + 1
		_, err := loadItems(t, conn, before+"{}\n"+before)
		expectLoadError(t, err, line, "/id", "id", "23502")
		_, err = loadItems(t, conn, before+`{"id":0,"owner":7}`+"\n"+odd)
		expectLoadError(t, err, line, "/owner", "owner", "23503")
		expectCount(t, conn, 0)
	}
}

func TestContextInOtherLanguages(t *testing.T) {
	for _, context := range []string{
		"COPY t2, line 31, column a b",
		"JSON data, line 1: [\nCOPY t2, Zeile 31, Spalte a b: »7«",
		"COPY t2, ligne 31, colonne a b : « 7 »",
		"t2のCOPY、行 31、列 a b: \"7\"",
	} {
		if row, column := pgjson.ParseContext(context, "t2", "a", "a b"); row != 31 || column != "a b" {
			t.Errorf("%s: got row %d and column %q", context, row, column)
		}
	}
}

func TestLoadReturnsToBinary(t *testing.T) {
	conn := withItems(t, "day date, query text default current_query()")
	usual := counted(`{"day":"2024-05-01","n":%d}`, 1, 1500)
	mustLoad(t, conn, usual+`{"day":"May 1 2024"}`+"\n"+usual, 3001, pgjson.Columns("day"))
	expect(t, `[{"binary":false,"count":1001},{"binary":true,"count":2000}]`, pgjson.Write, conn,
		"select query like '%binary%' as binary, count(*) from items where day = '2024-05-01' group by 1 order by 1")
}

func TestLoadIsOneStatementWhereThatShows(t *testing.T) {
	lines := `{"id":0,"parent":3000}` + "\n" + `{"id":-1,"day":"May 1 2024"}` + "\n" + counted(`{"id":%d}`, 1, 3000)
	conn := withItems(t, "id int primary key, day date, parent int references items")
	mustLoad(t, conn, lines, 3002)
	_, err := loadItems(t, conn, `{"id":-2}`+"\n"+`{"id":-3,"parent":-4}`)
	expectLoadError(t, err, 2, "/parent", "parent", "23503")

	conn = withItems(t, "id int, day date")
	execute(t, conn, `create temporary table runs ();
		create function pg_temp.note() returns trigger language plpgsql as 'begin insert into runs default values; return null; end';
		create trigger note after insert on items execute function pg_temp.note()`)
	mustLoad(t, conn, lines, 3002)
	expect(t, `{"count":1}`, pgjson.WriteRow, conn, "select count(*) from runs")

	for _, onPartition := range []string{
		"alter table items_0 add foreign key (parent) references items_0",
		`create function pg_temp.whole() returns trigger language plpgsql as 'begin assert (select max(id) from items) = 3000; return null; end';
		create trigger whole after insert on items_0 for each row when (new.id = 0) execute function pg_temp.whole()`,
	} {
		conn = connect(t)
		execute(t, conn, `create temporary table items (id int primary key, day date, parent int) partition by range (id);
			create temporary table items_0 partition of items default;`+onPartition)
		mustLoad(t, conn, lines, 3002)
	}
}

func TestLoadChecksDeferredKeysInATransactionOnlyIfAsked(t *testing.T) {
	conn := withItems(t, "owner int")
	execute(t, conn, `create temporary table owners (id int primary key);
		alter table items add foreign key (owner) references owners deferrable initially deferred`)
	execute(t, conn, "begin")
	const lines = "{}\n" + `{"owner":1}`
	_, err := loadItems(t, conn, lines, pgjson.CheckKeysNow())
	expectLoadError(t, err, 2, "/owner", "owner", "23503")
	mustLoad(t, conn, lines, 2)
	execute(t, conn, "insert into owners values (1); commit")
	expectCount(t, conn, 2)
}

func TestLoadIntoOddTables(t *testing.T) {
	conn := connect(t)
	execute(t, conn, `create temporary table items (id int primary key) partition by range (id);
		create temporary table low partition of items for values from (0) to (10)`)
	mustLoad(t, conn, `{"id":1}`, 1)
	_, err := loadItems(t, conn, `{"id":2}`+"\n"+`{"id":1}`)
	expectLoadError(t, err, 2, "/id", "id", "23505")
	_, err = loadItems(t, conn, `{"id":2}`+"\n"+`{"id":10}`)
	expectLoadError(t, err, 2, "", "", "no partition")

	conn = withItems(t, "id int, rights aclitem, tags hstore") // one has no binary format, and one a cast to json
	mustLoad(t, conn, `{"id":1}`+"\n"+`{"tags":"a=>1"}`, 2)

	conn = withItems(t, "name text", "client_encoding=LATIN1")
	mustLoad(t, conn, `{"name":"é"}`, 1)
	expect(t, `{"ascii":233,"length":1}`, pgjson.WriteRow, conn, "select ascii(name), length(name) from items")

	name := pgx.Identifier{"pg_temp", `x"; drop table items; --`}
	execute(t, conn, "create table "+name.Sanitize()+" (id int)")
	if rows, err := pgjson.Load(t.Context(), conn, name, strings.NewReader("{}")); rows != 1 || err != nil {
		t.Errorf("got %d rows and error %v", rows, err)
	}
	_, err = pgjson.Load(t.Context(), conn, pgx.Identifier{"nowhere"}, strings.NewReader("{}"))
	if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != "42P01" {
		t.Errorf("got %v", err)
	}
	expectCount(t, conn, 1)
}

func TestLoadLongLines(t *testing.T) {
	conn := withItems(t, "s text, list text[], doc json")
	for _, size := range []int{16350, 16360, 16370, 16380, 100000} { // around the scanner's window
		long := strings.Repeat("x", size)
		record := `{"skipped":"` + long + `","doc":["` + long + `"],"list":["` + long + `","\té"],"s":"` + long + `\n"}`
		expectSameRow(t, conn, record)
	}
}

func TestLoadThroughEveryKindOfDB(t *testing.T) {
	pool := newPool(t, 1)
	execute(t, connect(t), "create table items (m mood)")
	defer execute(t, connect(t), "drop table items")
	const good, bad = `{"m":"happy"}` + "\n", `{"m":"sad"}`
	bouncer := pgtest.Bouncer(t)
	for _, db := range []pgjson.DB{
		pool, &openSpy{spy{db: connect(t)}}, connect(t, "default_query_exec_mode=simple_protocol"), connectTo(t, bouncer), connectTo(t, bouncer),
	} {
		_, err := loadItems(t, db, good+bad)
		expectLoadError(t, err, 2, "/m", "m", "sad")
		mustLoad(t, db, good, 1)
	}
	if _, err := loadItems(t, &spy{db: pool}, good); err == nil || !strings.Contains(err.Error(), "Conn()") {
		t.Errorf("got %v", err)
	}

	tx, err := pool.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	mustLoad(t, tx, good, 1)
	for _, failing := range []string{good + bad, good + "{"} {
		if _, err := loadItems(t, tx, failing); err == nil {
			t.Errorf("%s: no error", failing)
		}
	}
	expectCount(t, tx, 6)
	if err := tx.Rollback(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := loadItems(t, tx, good); !errors.Is(err, pgx.ErrTxClosed) {
		t.Errorf("got %v", err)
	}
	expectCount(t, pool, 5)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestLoadIsWholeOrNothing(t *testing.T) {
	pool := newPool(t, 1)
	execute(t, connect(t), "create table items (id int, day date)")
	defer execute(t, connect(t), "drop table items")
	// The first statement has ended by the time that the failure comes.
	lines := `{"id":0}` + "\n" + `{"day":"May 1 2024"}` + "\n" + counted(`{"id":%d}`, 1, 20000)
	load := func(ctx context.Context, failure io.Reader) error {
		_, err := pgjson.Load(ctx, pool, items, io.MultiReader(strings.NewReader(lines), failure))
		return err
	}

	if err := load(t.Context(), iotest.ErrReader(io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a cut input: got %v", err)
	}
	for _, after := range []error{io.EOF, nil} {
		ctx, cancel := context.WithCancel(t.Context())
		err := load(ctx, readerFunc(func(p []byte) (int, error) {
			cancel()
			return copy(p, "{}\n"), after
		}))
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after cancelling: got %v", err)
		}
	}
	func() {
		defer func() { _ = recover() }()
		err := load(t.Context(), readerFunc(func([]byte) (int, error) { panic("reader") }))
		t.Errorf("the panic was lost; got %v", err)
	}()
	expectCount(t, pool, 0)
}

// A closingConn acts like one that pgx closes, because ctx has ended, in the middle of a write.
type closingConn struct {
	net.Conn
	cancel context.CancelFunc
}

func (c closingConn) Write(p []byte) (int, error) {
	const copyData = 'd'
	if len(p) > 0 && p[0] == copyData {
		c.cancel()
		return 0, net.ErrClosed
	}
	return c.Conn.Write(p)
}

func TestLoadCancelledDuringAWrite(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config := connect(t).Config()
	config.AfterNetConnect = func(_ context.Context, _ *pgconn.Config, conn net.Conn) (net.Conn, error) {
		return closingConn{conn, cancel}, nil
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	execute(t, conn, "create temporary table items (id int)")
	if _, err := pgjson.Load(ctx, conn, items, strings.NewReader("{}")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLoadNamesOtherFormats(t *testing.T) {
	conn := withItems(t, "id int")
	for input, cause := range map[string]string{
		"\x1f\x8b\x08\x00\x00\x00":           "gzip",
		"\xff\xfe{\x00}\x00\n\x00":           "UTF-16",
		"[\n{\"id\":1},\n{\"id\":2}\n]\n":    "array",
		"[{\"id\":1},{\"id\":2}]\n":          "array",
		"{\n  \"id\": 1\n}\n":                "line",
		"{\"id\":1}\r{\"id\":2}\r{\"id\":3}": "CR",
	} {
		_, err := loadItems(t, conn, input)
		expectLoadError(t, err, 1, "", "", cause)
	}
	expectCount(t, conn, 0)
}

func TestLoadAllocatesNothingPerRow(t *testing.T) {
	const rows = 100000
	conn := withItems(t, "id int, total numeric, at timestamptz, ip inet, tags text[], p pet")
	lines := counted(`{"total":1.5,"id":%d,"at":"2024-05-01T12:00:00+02:00","ip":"::1","tags":["a\n"],"p":{"id":1},"k%[1]d":0}`, 1, rows)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustLoad(t, conn, lines, rows)
	runtime.ReadMemStats(&after)
	if count, size := after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc; count > rows/10 || size > uint64(len(lines)/2) {
		t.Errorf("%d allocations of %d bytes, for %d bytes of input", count, size, len(lines))
	}
}

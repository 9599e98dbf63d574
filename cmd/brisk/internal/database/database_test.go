package database

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/cmd/brisk/internal/compressed"
	"github.com/briskgo/brisk/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// setUp runs sql in a schema that lasts as long as the test, and moves to an empty folder.
func setUp(t *testing.T, sql string) (Common, *bytes.Buffer) {
	conn := pgtest.Connect(t)
	if _, err := conn.Exec(t.Context(), "create schema shop;"+sql); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := conn.Exec(context.Background(), "drop schema shop cascade"); err != nil {
			t.Error(err)
		}
	})
	t.Chdir(t.TempDir())
	out := new(bytes.Buffer)
	return Common{Database: pgtest.URL(t), Stdout: out, Stderr: out}, out
}

func save(t *testing.T, name, content string) {
	t.Helper()
	err := replaceFile(name, func(w io.Writer) error {
		file, err := compressed.NewWriter(name, w)
		if err != nil {
			return err
		}
		_, err = io.WriteString(file, content)
		return errors.Join(err, file.Close())
	})
	if err != nil {
		t.Fatal(err)
	}
}

func expectExport(t *testing.T, c Common, want, query string, arguments ...string) {
	t.Helper()
	var out strings.Builder
	c.Stdout = &out
	export := Export{Common: c, Query: query, Arguments: arguments, Output: "-"}
	if err := export.Run(t.Context()); err != nil || out.String() != want+"\n" {
		t.Errorf("%s: got %q and error %v, want %s", query, &out, err, want)
	}
}

func TestLoadFiles(t *testing.T) {
	c, out := setUp(t, `create table shop."Orders" (id int, note text default 'none')`)
	save(t, "a.jsonl", "\ufeff{\"id\":1}\r\n\r\n")
	save(t, "b.jsonl.gz", `{"id":2}`)
	save(t, "c.jsonl.zst", `{"id":3}`+"\n")
	save(t, "empty", "")
	c.Stdin = strings.NewReader(`{"id":4,"note":"x"}`)
	load := Load{Common: c, Table: `SHOP."Orders"`, Files: []string{"a.jsonl", "b.jsonl.gz", "c.jsonl.zst", "empty", "-"}, Columns: []string{"id"}}
	if err := load.Run(t.Context()); err != nil || out.String() != `loaded 4 rows into SHOP."Orders"`+"\n" {
		t.Errorf("got %q and error %v", out, err)
	}
	expectExport(t, c, `[{"sum":9,"max":"none"}]`, `select sum(id), max(note) from shop."Orders" where id > $1`, "1")
}

func TestLoadFailures(t *testing.T) {
	c, out := setUp(t, "create table shop.orders (id serial, note text)")
	save(t, "good", `{"id":1}`)
	save(t, "bad.gz", "{\"id\":2}\n\n{\"id\":\"x\"}")
	save(t, "cut.gz", strings.Repeat(`{"id":1}`+"\n", 100))
	if err := os.Truncate("cut.gz", 30); err != nil {
		t.Fatal(err)
	}
	save(t, "other", `{"note":"a long one","size":1}`)
	for cause, load := range map[string]Load{
		`bad.gz: line 3, at "/id", column "id": invalid input`: {Files: []string{"good", "bad.gz"}},
		"cut.gz: reading line":                                 {Files: []string{"good", "cut.gz"}},
		"missing":                                              {Files: []string{"good", "missing"}},
		"is a folder":                                          {Files: []string{"."}},
		"--columns":                                            {Files: []string{"other"}},
		`at "/size"`:                                           {Files: []string{"other"}, Strict: true},
		"--max-line-size":                                      {Files: []string{"good", "other"}, MaxLineSize: 10},
	} {
		load.Common, load.Table = c, "shop.orders"
		if err := load.Run(t.Context()); err == nil || !strings.Contains(err.Error(), cause) || out.Len() > 0 {
			t.Errorf("got %q and error %v, want %s", out, err, cause)
		}
	}
	expectExport(t, c, "[]", "table shop.orders")
}

func TestExportLoadsAgain(t *testing.T) {
	c, _ := setUp(t, `create type shop.mood as enum ('calm'); create type shop.visit as (day date, mood shop.mood);
		create table shop.a as select n, 'é' || n as s, row('2024-05-01', 'calm')::shop.visit as v, interval '1 day' as i from generate_series(1, 5000) n;
		create table shop.b (like shop.a)`)
	c.Database = pgtest.With(c.Database, "datestyle=German", "client_encoding=LATIN1")
	t.Setenv("TMPDIR", "missing")
	names := []string{"a.jsonl", "a.ndjson.gz", "A.JSONL.ZST"}
	for _, name := range names {
		export := Export{Common: c, Query: "table shop.a", Output: name}
		if err := export.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	load := Load{Common: c, Table: "shop.b", Files: names}
	if err := load.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	expectExport(t, c, `[{"count":15000}]`, "select count(*) from shop.a natural join shop.b")
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestFailedExportChangesNothing(t *testing.T) {
	c, _ := setUp(t, "create table shop.a as select 1 as n")
	if err := os.WriteFile("old.json", []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	export := Export{Common: c, Query: "select n, 1 / (50000 - n) from generate_series(1, 60000) n", Output: "old.json"}
	err := export.Run(t.Context())
	names, _ := filepath.Glob("*")
	if content, _ := os.ReadFile("old.json"); err == nil || string(content) != "old" || len(names) != 1 {
		t.Errorf("got error %v, %.20q and the files %v", err, content, names)
	}

	export.Query, export.Output, export.Stdout = "delete from shop.a returning n", "-", failingWriter{}
	if err := export.Run(t.Context()); err == nil {
		t.Error("no error")
	}
	export.Output = "old.json"
	err = export.Run(t.Context())
	if content, _ := os.ReadFile("old.json"); err != nil || string(content) != `[{"n":1}]`+"\n" {
		t.Errorf("got error %v and %q", err, content)
	}
	if info, _ := os.Stat("old.json"); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("a private file became %v", info.Mode())
	}
	expectExport(t, c, "[]", "table shop.a")
}

func TestUsualSettings(t *testing.T) {
	c, _ := setUp(t, "")
	server, err := pgx.ParseConfig(c.Database)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PGHOST", server.Host)
	t.Setenv("PGPORT", fmt.Sprint(server.Port))
	t.Setenv("PGUSER", server.User)
	t.Setenv("PGPASSWORD", server.Password)
	t.Setenv("PGDATABASE", "postgres")
	for database, want := range map[string]string{"": "postgres", server.Database: server.Database, "dbname=" + server.Database: server.Database} {
		c.Database = database
		expectExport(t, c, `[{"name":"`+want+`"}]`, "select current_database() as name")
	}
}

func TestThroughPgBouncer(t *testing.T) {
	c, _ := setUp(t, "create type shop.mood as enum ('calm'); create table shop.a (m shop.mood)")
	c.Database = pgtest.Bouncer(t)
	for rows := range 2 {
		c.Stdin = strings.NewReader(`{"m":"calm"}`)
		load := Load{Common: c, Table: "shop.a"}
		if err := load.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		expectExport(t, c, fmt.Sprintf(`[{"m":"calm","count":%d}]`, rows+1), "select m, count(*) from shop.a group by m")
	}
}

func TestLoadExplainsDeferredKeys(t *testing.T) {
	c, _ := setUp(t, `create table shop.users (id int primary key);
		create table shop.orders (id int, parent int references shop.users deferrable initially deferred);
		create table shop.tree (id int primary key, parent int references shop.tree deferrable initially deferred)`)
	save(t, "a", `{"id":1}`)
	save(t, "b", `{"id":2}`+"\n"+`{"id":3,"parent":4}`)
	save(t, "c", `{"id":4}`)
	for _, run := range []struct {
		table string
		files []string
		want  string
	}{
		{"shop.orders", []string{"a", "b"}, `b: line 2, at "/parent"`},
		{"shop.tree", []string{"b"}, `b: at "/parent"`},
		{"shop.tree", []string{"a", "b"}, "Key (parent)=(4)"},
		{"shop.tree", []string{"b", "c"}, "<nil>"},
	} {
		load := Load{Common: c, Table: run.table, Files: run.files}
		if err := load.Run(t.Context()); !strings.Contains(fmt.Sprint(err), run.want) {
			t.Errorf("%s from %v: got %v, want %s", run.table, run.files, err, run.want)
		}
	}
}

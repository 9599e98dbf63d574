package main

import (
	"database/sql"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/json"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var queryModes = []string{"cache_statement", "exec", "simple_protocol"}

func TestTasks(t *testing.T) {
	for _, mode := range queryModes {
		t.Run(mode, func(t *testing.T) { testTasks(t, mode) })
	}
}

func testTasks(t *testing.T, mode string) {
	if _, err := pgtest.Connect(t).Exec(t.Context(), "drop table if exists task"); err != nil {
		t.Fatal(err)
	}
	db, err := open(t.Context(), pgtest.With(pgtest.URL(t), "timezone=UTC", "default_query_exec_mode="+mode))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	server := httptest.NewServer(routes(db))
	defer server.Close()

	const due = `"due":"2030-01-02T15:00:00+00:00"`
	for _, step := range []struct {
		request, body string
		status        int
		reply         string // a part of the Location and the body
	}{
		{"GET /tasks", "", 200, `[]`},
		{"POST /tasks", `{"title":"tea",` + due + `}`, 201, `/tasks/1 {"id":1}`},
		{"POST /tasks", `{"title":"rice"}`, 201, `/tasks/2 {"id":2}`},
		{"POST /tasks", `{"title":"tea"}`, 409, `"status":409`},
		{"POST /tasks", `{}`, 400, `"pointer":"/title"`},
		{"POST /tasks", `{"title":" "}`, 422, `must not be blank`},
		{"POST /tasks", `{"title":"a","dew":1}`, 400, `dew`},
		{"PATCH /tasks/1", `{}`, 200, `{"id":1,"title":"tea","done":false,` + due + `}`},
		{"PATCH /tasks/1", `{"done":true}`, 200, `{"id":1,"title":"tea","done":true,` + due + `}`},
		{"PATCH /tasks/1", `{"done":false,"due":null}`, 200, `{"id":1,"title":"tea","done":false,"due":null}`},
		{"PATCH /tasks/2", `{"title":"o'clock",` + due + `}`, 200, `{"id":2,"title":"o'clock","done":false,` + due + `}`},
		{"PATCH /tasks/2", `{"title":"tea"}`, 409, `"status":409`},
		{"PATCH /tasks/2", `{"title":""}`, 422, `must not be blank`},
		{"PATCH /tasks/2", `{"done":null}`, 422, `"status":422`},
		{"PATCH /tasks/9", `{}`, 404, `"status":404`},
		{"GET /tasks/x", "", 400, `"status":400`},
		{"DELETE /tasks/x", "", 400, `"status":400`},
		{"DELETE /tasks/2", "", 204, ""},
		{"DELETE /tasks/2", "", 404, `"status":404`},
		{"GET /tasks/2", "", 404, `"status":404`},
		{"GET /tasks", "", 200, `[{"id":1,"title":"tea","done":false,"due":null}]`},
	} {
		method, path, _ := strings.Cut(step.request, " ")
		request, err := http.NewRequest(method, server.URL+path, strings.NewReader(step.body))
		if err != nil {
			t.Fatal(err)
		}
		resp, err := server.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(resp.Body)
		resp.Body.Close()
		got := resp.Header.Get("Location") + " " + string(body)
		if err != nil || resp.StatusCode != step.status || !strings.Contains(got, step.reply) || strings.Contains(got, "task_") {
			t.Errorf("%s %s: got %d %s, %v", step.request, step.body, resp.StatusCode, got, err)
		}
	}
}

// The sample relies on this of a few types. It holds of others, and for database/sql.
func TestOptionalGoesThroughTheDatabase(t *testing.T) {
	type settings struct{ Theme string }
	for _, mode := range queryModes {
		conn := pgtest.Connect(t, "default_query_exec_mode="+mode)
		db, err := sql.Open("pgx", pgtest.With(pgtest.URL(t), "default_query_exec_mode="+mode))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		for _, c := range []struct {
			column string
			value  any
		}{
			{"text", json.Some("")}, {"text", json.Null[string]()}, {"int4", json.Some[int32](-7)}, {"int8", json.Null[int]()},
			{"float8", json.Some(0.1)}, {"numeric", json.Some(12.5)}, {"bool", json.Some(false)}, {"bytea", json.Some([]byte{0, 1})},
			{"uuid", json.Some("6ba7b810-9dad-11d1-80b4-00c04fd430c8")}, {"inet", json.Some(netip.MustParsePrefix("10.0.0.0/8"))},
			{"timestamptz", json.Some(time.Unix(1e9, 0))}, {"jsonb", json.Some(settings{"dark"})},
		} {
			if c.column == "jsonb" && mode != "cache_statement" {
				continue // pgx takes a struct only when it knows the parameter's type
			}
			query := "select $1::" + c.column
			for library, row := range map[string]func() interface{ Scan(...any) error }{
				"pgx":          func() interface{ Scan(...any) error } { return conn.QueryRow(t.Context(), query, c.value) },
				"database/sql": func() interface{ Scan(...any) error } { return db.QueryRowContext(t.Context(), query, c.value) },
			} {
				got := reflect.New(reflect.TypeOf(c.value))
				err := row().Scan(got.Interface())
				if err != nil || !reflect.DeepEqual(got.Elem().Interface(), c.value) {
					t.Errorf("%s in %s mode, %s: sent %v and got %v, %v", library, mode, c.column, c.value, got.Elem(), err)
				}
			}
		}
		for _, c := range []struct {
			column string
			value  any
			want   string
		}{
			{"text[]", json.Some([]string{"a", "b"}), "{a,b}"},
			{"interval", json.Some(3 * time.Second), "00:00:03"},
			{"numeric", json.Some[float32](0.1), "0.1"},
			{"json", json.Some(json.RawMessage(`{"a":1}`)), `{"a":1}`},
		} {
			var got string
			err := conn.QueryRow(t.Context(), "select $1::"+c.column+"::text", c.value).Scan(&got)
			if err != nil || got != c.want {
				t.Errorf("%s mode, %s: the database got %q, %v", mode, c.column, got, err)
			}
		}
	}
}

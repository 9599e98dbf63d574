package pgjson_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

func record(serve serveFunc, db pgjson.DB, sql string, args ...any) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	serve(w, httptest.NewRequest(http.MethodGet, "/", nil), db, sql, args...)
	return w
}

func TestResponderShapes(t *testing.T) {
	camel := pgjson.Responder{FieldNames: json.CamelCase}
	quoting := pgjson.Responder{BigNumbersAsStrings: true}
	bare := pgjson.Responder{BareJSON: true}
	for _, mode := range []string{"cache_statement", "exec"} {
		conn := connect(t, "default_query_exec_mode="+mode)
		for _, c := range []struct {
			serve     serveFunc
			sql, want string
		}{
			{camel.ServeRow, `select 1 as user_id, '{"a_b":1}'::json as raw_doc, array[row('x')::single] as all_parts`,
				`{"userId":1,"rawDoc":{"a_b":1},"allParts":[{"onlyField":"x"}]}`},
			{pgjson.ServeRow, `select row('x')::single as one_part`, `{"one_part":{"only_field":"x"}}`},
			{quoting.ServeRow, `select 9007199254740993 as a, 1.50 as b, 'NaN'::numeric as c, null::int8 as d, 1 as e, 1.5::float8 as f`,
				`{"a":"9007199254740993","b":"1.50","c":"NaN","d":null,"e":1,"f":1.5}`},
			{quoting.ServeRow, `select array[1, null]::int8[] as a, int8range(1, 5) as r, '(2.0,,,,)'::inner_part as p`,
				`{"a":["1",null],"r":"[1,5)","p":{"n":"2.0","odd \"name\"":null,"at":null,"flags":null,"doc":null}}`},
			{bare.ServeRow, `select json_agg(n) from generate_series(1, 2) n`, `[1,2]`},
			{bare.Serve, `values ('{"a": 1}'::document), (null)`, `[{"a":1},null]`},
			{bare.ServeNDJSON, "values ('[\n1]'::json), ('2')", "[1]\n2\n"},
			{bare.ServeRow, `select '1'::json as a, '2'::json as b`, `{"a":1,"b":2}`},
			{bare.ServeRow, `select '1' as a`, `{"a":"1"}`},
		} {
			if w := record(c.serve, conn, c.sql); w.Body.String() != c.want {
				t.Errorf("%s: %s:\n got %s\nwant %s", mode, c.sql, w.Body, c.want)
			}
		}
	}
}

func TestFieldNamesThatCollide(t *testing.T) {
	responder, reported := reporting(0)
	responder.FieldNames = json.CamelCase
	w := record(responder.Serve, connect(t), `select 1 as user_id, 2 as "userId"`)
	if w.Code != http.StatusInternalServerError || !strings.Contains((<-reported).Error(), `"user_id"`) {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestResponderStatus(t *testing.T) {
	conn := connect(t)
	for _, c := range []struct {
		status     int
		sql        string
		wantStatus int
		wantBody   string
	}{
		{201, "select 1 as n", 201, `{"n":1}`},
		{204, "select 1 as n", 204, ""},
		{204, "select where false", 404, `{"status":404,"title":"Not Found"}`},
	} {
		w := record(pgjson.Responder{Status: c.status}.ServeRow, conn, c.sql)
		if w.Code != c.wantStatus || w.Body.String() != c.wantBody {
			t.Errorf("%d, %s: got %d %s", c.status, c.sql, w.Code, w.Body)
		}
	}
}

func TestClientErrors(t *testing.T) {
	conn := connect(t)
	execute(t, conn, `create temporary table secret (id int primary key, name varchar(3) not null check (name <> ''), parent int references secret);
		insert into secret values (1, 'a')`)
	const insert = "insert into secret values ($1, $2, $3) returning id"
	responder, reported := reporting(0)
	responder.MapError = pgjson.ClientErrors
	for _, c := range []struct {
		status int
		sql    string
		args   []any
	}{
		{400, insert, []any{"secret", "b", nil}},
		{400, insert, []any{int64(1) << 40, "b", nil}},
		{400, insert, []any{2, "secret", nil}},
		{400, insert, []any{2, "\x00", nil}},
		{400, "select $1::uuid", []any{"secret"}},
		{400, "select $1::date", []any{"2024-13-01"}},
		{400, "select 1 limit $1", []any{-1}},
		{404, "select where false", nil},
		{409, insert, []any{1, "b", nil}},
		{409, insert, []any{2, "b", 7}},
		{422, insert, []any{2, nil, nil}},
		{422, insert, []any{2, "", nil}},
		{500, insert, []any{struct{}{}, "b", nil}},
		{500, "select 1 / (id - 1) from secret", nil},
		{500, "table secrets", nil},
	} {
		w := record(responder.ServeRow, conn, c.sql, c.args...)
		if w.Code != c.status || strings.Contains(w.Body.String(), "secret") || (len(reported) > 0) != (c.status == 500) {
			t.Errorf("%s %q: got %d %s and %d reports, want %d", c.sql, c.args, w.Code, w.Body, len(reported), c.status)
		}
		for len(reported) > 0 {
			t.Log(<-reported)
		}
	}
}

func TestMapErrorOfYourOwn(t *testing.T) {
	responder, _ := reporting(0)
	responder.MapError = func(err error) error {
		if errors.Is(err, pgx.ErrNoRows) {
			return httpjson.NewProblem(http.StatusGone, "it has left")
		}
		return nil
	}
	conn := connect(t)
	if w := record(responder.ServeRow, conn, "select where false"); w.Code != http.StatusGone || !strings.Contains(w.Body.String(), "it has left") {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
	if w := record(responder.ServeRow, conn, "table nowhere"); w.Code != http.StatusInternalServerError {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestEveryTimeoutIs503(t *testing.T) {
	const lock = "select pg_advisory_lock(1)"
	execute(t, connect(t), lock)
	for _, timeout := range []string{"statement_timeout", "lock_timeout"} {
		responder, reported := reporting(0)
		responder.MapError = pgjson.ClientErrors
		w := record(responder.Serve, connect(t, timeout+"=20"), lock)
		if w.Code != http.StatusServiceUnavailable || len(reported) != 1 {
			t.Errorf("%s: got %d and %d reports", timeout, w.Code, len(reported))
		}
	}
}

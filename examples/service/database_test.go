package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestTables(t *testing.T) {
	if _, err := pgtest.Connect(t).Exec(t.Context(), "create table if not exists pet (id int)"); err != nil {
		t.Fatal(err)
	}
	mux := routes()
	disconnect, err := addDatabase(t.Context(), mux, pgtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	defer disconnect()
	for target, want := range map[string]string{
		"/tables":                    `[{"name":"pet","estimated_rows":0,"bytes":0,"last_analyze":null}]`,
		"/tables?schema='+or+''%3D'": `[]`,
	} {
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
		if w.Code != http.StatusOK || w.Body.String() != want {
			t.Errorf("%s: got %d %s", target, w.Code, w.Body)
		}
	}
}

func TestMissingDatabase(t *testing.T) {
	if _, err := addDatabase(t.Context(), routes(), pgtest.With(pgtest.URL(t), "dbname=missing")); err == nil {
		t.Error("the service would start without its database")
	}
}

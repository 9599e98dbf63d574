package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
)

const asProgram = "BRISK_TEST_NIGHTLY"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	pgtest.Main(m)
}

// shard returns 1,000 orders from an ID on, of which every other is paid, and a last line.
func shard(first int, last string) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	for id := first; id < first+1000; id++ {
		fmt.Fprintf(w, `{"id":%d,"total":0.10,"paid":%t,"note":"n"}`+"\n", id, id%2 == 0)
	}
	fmt.Fprint(w, last)
	w.Close()
	return b.Bytes()
}

func TestNightly(t *testing.T) {
	conn := pgtest.Connect(t)
	if _, err := conn.Exec(t.Context(), "drop table if exists purchases; create table purchases (id int8 primary key, total numeric, loaded date default now())"); err != nil {
		t.Fatal(err)
	}
	shards := map[string][]byte{"/a": shard(0, ""), "/b": shard(1000, ""), "/bad": shard(2000, `{"id":"x"}`), "/cut": shard(2000, "")[:500]}
	var broke atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := shards[r.URL.Path]
		w.Header().Set("ETag", `"1"`)
		switch {
		case body == nil:
			http.NotFound(w, r)
		case r.URL.Path == "/b" && !broke.Swap(true): // the first transfer stops halfway
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			_, _ = w.Write(body[:len(body)/2])
		default:
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
		}
	}))
	defer server.Close()

	for _, night := range []struct{ paths, failure, table string }{
		{"/a /b", "", "1000 100.00"},
		{"/a", "", "500 50.00"},
		{"/b /bad", "line 1001", "500 50.00"},
		{"/b /cut", "unexpected EOF", "500 50.00"},
		{"/b /missing", "404", "500 50.00"},
		{"/b /b", "purchases_pkey", "500 50.00"},
		{"", "usage", "500 50.00"},
	} {
		job := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(strings.ReplaceAll(night.paths, "/", server.URL+"/"))...)
		job.Env = append(os.Environ(), asProgram+"=1", "DATABASE_URL="+pgtest.URL(t))
		out, err := job.CombinedOutput()
		if job.ProcessState == nil {
			t.Skip("cannot start a process:", err) // as under an emulator
		}
		if (err != nil) != (night.failure != "") || !strings.Contains(string(out), night.failure) {
			t.Errorf("%s: got error %v and\n%s", night.paths, err, out)
		}
		var table string
		err = conn.QueryRow(t.Context(), "select count(loaded) || ' ' || sum(total) from purchases").Scan(&table)
		if err != nil || table != night.table {
			t.Errorf("%s: the table has %q, want %q; error %v", night.paths, table, night.table, err)
		}
	}
}

package pgjson_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/pgjson"
)

// numbered has rows of about 1 KB, which numberedLines spells out.
const numbered = "select n, repeat('x', 1000) as s, null as z from generate_series(1, $1::int) n"

func numberedLines(count int) []byte {
	var lines []byte
	padding := strings.Repeat("x", 1000)
	for n := range count {
		lines = fmt.Appendf(lines, `{"n":%d,"s":"%s","z":null}`+"\n", n+1, padding)
	}
	return lines
}

func awaitIdle(t *testing.T, pool *pgxpool.Pool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); pool.Stat().AcquiredConns() > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the connection is still held")
		}
	}
}

func expectNothingSpooled(t *testing.T, dir string) {
	t.Helper()
	if left, _ := os.ReadDir(dir); len(left) > 0 || pgjson.Spooled() != 0 {
		t.Errorf("left behind: %v and %d bytes", left, pgjson.Spooled())
	}
}

func TestSlowClientHoldsNoConnection(t *testing.T) {
	const count = 20000 // more than the sockets hold
	pool, want := newPool(t, 1), numberedLines(count)
	eachProtocol(t, func(t *testing.T, http2 bool) {
		response, err := get(t.Context(), t, http2, func(w http.ResponseWriter, r *http.Request) {
			pgjson.Responder{StallTimeout: time.Hour}.ServeNDJSON(w, r, pool, numbered, count)
		})
		if err != nil {
			t.Fatal(err)
		}
		awaitIdle(t, pool)
		if body, err := io.ReadAll(response.Body); err != nil || !bytes.Equal(body, want) {
			t.Errorf("got %d bytes of %d, and error %v", len(body), len(want), err)
		}
	})
}

// The rows keep their order while the writer and the reading ahead take turns.
func TestSlowWriter(t *testing.T) {
	const count = 5000
	pool, want, dir := newPool(t, 1), numberedLines(count), t.TempDir()
	for _, temporary := range []string{dir, dir + "/missing"} {
		t.Setenv("TMPDIR", temporary)
		for _, write := range []writeFunc{pgjson.WriteNDJSON, ownRows} {
			var out bytes.Buffer
			writes := 0
			slow := writerFunc(func(p []byte) (int, error) {
				writes++
				if writes == 60 {
					awaitIdle(t, pool)
				} else if writes%7 == 1 {
					time.Sleep(3 * time.Millisecond)
				}
				return out.Write(p)
			})
			if err := write(t.Context(), slow, pool, numbered, count); err != nil || !bytes.Equal(out.Bytes(), want) {
				t.Errorf("got %d bytes of %d, and error %v", out.Len(), len(want), err)
			}
		}
	}
	expectNothingSpooled(t, dir)
}

func TestFailureWhileReadingAhead(t *testing.T) {
	pool, dir := newPool(t, 1), t.TempDir()
	t.Setenv("TMPDIR", dir)
	blocked := writerFunc(func(p []byte) (int, error) {
		awaitIdle(t, pool)
		return len(p), nil
	})
	err := pgjson.Write(t.Context(), blocked, pool, "select repeat('x', 1000), 1 / (3000 - n) from generate_series(1, 5000) n")
	if _, ok := errors.AsType[*pgconn.PgError](err); !ok {
		t.Errorf("got %v", err)
	}
	expectNothingSpooled(t, dir)
}

func TestHeldRowsAreBoundedWithoutAFolder(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the memory that is allowed")
	}
	conn, dir := connect(t), t.TempDir()
	t.Setenv("TMPDIR", dir+"/missing")
	err := pgjson.Write(t.Context(), io.Discard, conn, "select generate_series(1, 1000000000000), 'happy'::mood, repeat('x', 10000)")
	if err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
	expectNothingSpooled(t, dir)
}

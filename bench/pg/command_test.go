package pg

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/pgjson"
)

// BenchmarkLoadCommand times "brisk load" beside the usual way to load JSON Lines
// with psql: whole lines into a jsonb column, and from there into the table.
func BenchmarkLoadCommand(b *testing.B) {
	if _, err := exec.LookPath("psql"); err != nil {
		b.Skip(err)
	}
	conn, url, dir := connect(b), pgtest.URL(b), b.TempDir()
	run := func(b *testing.B, command ...string) {
		if out, err := exec.CommandContext(b.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	execute := func(b *testing.B, sql string) {
		if _, err := conn.Exec(b.Context(), sql); err != nil {
			b.Fatal(err)
		}
	}
	brisk, lines := filepath.Join(dir, "brisk"), filepath.Join(dir, "rows.jsonl")
	run(b, "go", "build", "-C", "../..", "-o", brisk, "./cmd/brisk")

	for _, table := range []string{"orders", "readings"} {
		file, err := os.Create(lines)
		if err != nil {
			b.Fatal(err)
		}
		err = pgjson.WriteNDJSON(b.Context(), file, conn, fmt.Sprintf("select %s.* from generate_series(1, 10), %[1]s", table))
		if file.Close(); err != nil {
			b.Fatal(err)
		}
		execute(b, "drop table if exists loaded; create table loaded (like "+table+")")
		for _, command := range [][]string{
			{brisk, "load", "-d", url, "loaded", lines},
			{"psql", "-X", "-1", "-v", "ON_ERROR_STOP=1", "-d", url,
				"-c", "create temporary table staging (doc jsonb)",
				// As CSV with a quote and a delimiter that JSON never has, backslashes survive.
				"-c", `\copy staging from '` + lines + `' (format csv, quote e'\x01', delimiter e'\x02')`,
				"-c", "insert into loaded select r.* from staging, jsonb_populate_record(null::loaded, doc) r"},
		} {
			b.Run(table+"/"+filepath.Base(command[0]), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					execute(b, "truncate loaded")
					b.StartTimer()
					run(b, command...)
				}
			})
		}
	}
}

//go:build unix

package pg

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	goccy "github.com/goccy/go-json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

// A loadWay puts the same rows into the table loaded.
type loadWay struct {
	name string
	load func(context.Context) (rows int64, err error)
}

var loaded = pgx.Identifier{"loaded"}

// loadWays makes the table loaded like another, and returns the ways to fill it with
// that one's first rows. fields returns a row's values, as pgx's CopyFrom wants them.
func loadWays[T any](tb testing.TB, conn *pgx.Conn, table string, count int, fields func(*T, []any) []any) []loadWay {
	ctx := tb.Context()
	check := func(_ any, err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	check(conn.Exec(ctx, "drop table if exists loaded; create table loaded (like "+table+")"))
	query := fmt.Sprintf("select * from %s limit %d", table, count)
	var lines, binary bytes.Buffer
	check(nil, pgjson.WriteNDJSON(ctx, &lines, conn, query))
	check(conn.PgConn().CopyTo(ctx, &binary, "copy ("+query+") to stdout (format binary)"))
	description, err := conn.PgConn().Prepare(ctx, "", query, nil)
	check(nil, err)
	var columns []string
	for _, field := range description.Fields {
		columns = append(columns, field.Name)
	}
	var structs []T
	for row, err := range json.Lines[T](bytes.NewReader(lines.Bytes())) {
		check(nil, err)
		structs = append(structs, row)
	}

	input := func() io.Reader { return bytes.NewReader(lines.Bytes()) }
	return []loadWay{
		{"Load", func(ctx context.Context) (int64, error) { return pgjson.Load(ctx, conn, loaded, input()) }},
		{"Lines+Copy", func(ctx context.Context) (int64, error) {
			return pgjson.Copy(ctx, conn, loaded, json.Lines[T](input()))
		}},
		{"goccy+CopyFrom", func(ctx context.Context) (int64, error) {
			scanner := bufio.NewScanner(input())
			var row, zero T
			var values []any
			return conn.CopyFrom(ctx, loaded, columns, pgx.CopyFromFunc(func() ([]any, error) {
				if !scanner.Scan() {
					return nil, scanner.Err()
				}
				row = zero
				err := goccy.Unmarshal(scanner.Bytes(), &row)
				values = fields(&row, values[:0])
				return values, err
			}))
		}},
		{"ready-made", func(ctx context.Context) (int64, error) {
			tag, err := conn.PgConn().CopyFrom(ctx, bytes.NewReader(binary.Bytes()), "copy loaded from stdin (format binary)")
			return tag.RowsAffected(), err
		}},
		{"structs+Copy", func(ctx context.Context) (int64, error) {
			return pgjson.Copy(ctx, conn, loaded, httpjson.Items(slices.Values(structs)))
		}},
		{"structs+CopyFrom", func(ctx context.Context) (int64, error) {
			var values []any
			return conn.CopyFrom(ctx, loaded, columns, pgx.CopyFromSlice(len(structs), func(i int) ([]any, error) {
				values = fields(&structs[i], values[:0])
				return values, nil
			}))
		}},
	}
}

// A loadedOrder has a type for its UUID that pgx sends with no detour.
type loadedOrder struct {
	ID       int64       `json:"id"`
	Customer int32       `json:"customer"`
	Title    string      `json:"title"`
	Token    pgtype.UUID `json:"token"`
	Total    float64     `json:"total"`
	Paid     bool        `json:"paid"`
	Placed   time.Time   `json:"placed"`
}

func eachLoad(tb testing.TB, count int, run func(conn *pgx.Conn, table string, ways []loadWay)) {
	conn := connect(tb)
	run(conn, "orders", loadWays(tb, conn, "orders", count, func(o *loadedOrder, values []any) []any {
		return append(values, o.ID, o.Customer, o.Title, o.Token, o.Total, o.Paid, o.Placed)
	}))
	run(conn, "readings", loadWays(tb, conn, "readings", count, func(r *reading, values []any) []any {
		return append(values, r.ID, r.Level, r.Value, r.Note, r.Tags, []byte(r.Extra), r.Taken)
	}))
}

// cpuTime returns what this process has used. The server is another.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkLoad(b *testing.B)        { benchmarkLoad(b, tableSize, 21) }
func BenchmarkLoadFewRows(b *testing.B) { benchmarkLoad(b, 100, 101) }

// benchmarkLoad reports medians: of the time, and of the client's CPU time. The
// server's speed drifts by more than the ways differ, so they take turns in a random
// order, once, and each way's own benchmark reports its share.
func benchmarkLoad(b *testing.B, count, rounds int) {
	eachLoad(b, count, func(conn *pgx.Conn, table string, ways []loadWay) {
		elapsed, cpu := make([][]time.Duration, len(ways)), make([][]time.Duration, len(ways))
		measure := sync.OnceValue(func() error {
			for range rounds {
				for _, i := range rand.Perm(len(ways)) {
					if _, err := conn.Exec(b.Context(), "truncate loaded"); err != nil {
						return err
					}
					start, startCPU := time.Now(), cpuTime()
					if _, err := ways[i].load(b.Context()); err != nil {
						return err
					}
					elapsed[i] = append(elapsed[i], time.Since(start))
					cpu[i] = append(cpu[i], cpuTime()-startCPU)
				}
			}
			return nil
		})
		for i, w := range ways {
			b.Run(table+"/"+w.name, func(b *testing.B) {
				if err := measure(); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(median(elapsed[i]), "ns/op")
				b.ReportMetric(median(cpu[i]), "cpu-ns/op")
			})
		}
	})
}

// The race is fair only if every way loads the same values.
func TestLoadWaysAgree(t *testing.T) {
	const count = 500
	eachLoad(t, count, func(conn *pgx.Conn, table string, ways []loadWay) {
		for _, w := range ways {
			if _, err := w.load(t.Context()); err != nil {
				t.Fatalf("%s: %s: %v", table, w.name, err)
			}
			var same int
			sql := "with gone as (delete from loaded returning *) select count(*) from (table gone intersect table " + table + ") both_have"
			if err := conn.QueryRow(t.Context(), sql).Scan(&same); err != nil || same != count {
				t.Errorf("%s: %s: %d rows are right, and the error is %v", table, w.name, same, err)
			}
		}
	})
}

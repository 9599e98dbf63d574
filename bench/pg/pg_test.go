// Package pg times pgjson, end to end, beside the other ways to turn a query into JSON.
package pg

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/pgjson"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const tableSize = 50_000

var schemaOnce sync.Once

func connect(tb testing.TB, settings ...string) *pgx.Conn {
	tb.Helper()
	conn := pgtest.Connect(tb, settings...)
	schemaOnce.Do(func() {
		for _, sql := range []string{schema, "vacuum freeze analyze"} {
			if _, err := conn.Exec(tb.Context(), sql); err != nil {
				tb.Fatal(err)
			}
		}
	})
	return conn
}

// measure times one way to write JSON.
func measure(b *testing.B, name string, write func(context.Context, io.Writer) error) {
	b.Run(name, func(b *testing.B) {
		ctx := b.Context()
		if err := write(ctx, io.Discard); err != nil { // prepares the statement
			b.Fatal(err)
		}
		b.ReportAllocs()
		for b.Loop() {
			if err := write(ctx, io.Discard); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkManyRows(b *testing.B) {
	conn := connect(b)
	for _, table := range tables {
		for _, w := range append(table.ways(conn, tableSize), receiveOnly(conn, table.sql, tableSize)) {
			measure(b, table.name+"/"+w.name, w.write)
		}
	}
}

// measureInTurns reports each way's median. The ways take turns in a random
// order, since a round trip drifts by more than they differ.
func measureInTurns(b *testing.B, name string, ways ...way) {
	b.Run(name, func(b *testing.B) {
		times := make([][]time.Duration, len(ways))
		for b.Loop() {
			for _, i := range rand.Perm(len(ways)) {
				start := time.Now()
				if err := ways[i].write(b.Context(), io.Discard); err != nil {
					b.Fatal(err)
				}
				times[i] = append(times[i], time.Since(start))
			}
		}
		for i, w := range ways {
			b.ReportMetric(median(times[i]), w.name+"-ns")
		}
	})
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

func BenchmarkFewRows(b *testing.B) {
	conn := connect(b)
	for _, table := range tables {
		for _, count := range []int{1, 20} {
			measureInTurns(b, fmt.Sprint(table.name, "/", count), append(table.ways(conn, count), receiveOnly(conn, table.sql, count))...)
		}
	}
}

// BenchmarkTextMode is the main case in the mode that is usual behind PgBouncer.
func BenchmarkTextMode(b *testing.B) {
	for _, w := range tables[0].ways(connect(b, "default_query_exec_mode=exec"), tableSize) {
		measure(b, w.name, w.write)
	}
}

// BenchmarkFormats compares the two formats, on rows of four columns of one type.
func BenchmarkFormats(b *testing.B) {
	conn := connect(b)
	for _, c := range []struct{ name, zone, sql string }{
		{"int4", "UTC", "select customer, customer, customer, customer from orders"},
		{"timestamptz", "UTC", "select placed, placed, placed, placed from orders"},
		{"timestamptz-Berlin", "Europe/Berlin", "select placed, placed, placed, placed from orders"},
	} {
		if _, err := conn.Exec(b.Context(), "select set_config('timezone', $1, false)", c.zone); err != nil {
			b.Fatal(err)
		}
		for format, name := range []string{pgx.TextFormatCode: "text", pgx.BinaryFormatCode: "binary"} {
			measure(b, c.name+"/"+name, func(ctx context.Context, w io.Writer) error {
				return pgjson.Write(ctx, w, conn, c.sql, pgx.QueryResultFormats{int16(format)})
			})
		}
	}
}

// BenchmarkAlreadyJSON has a query that returns JSON, stored or built on the spot.
func BenchmarkAlreadyJSON(b *testing.B) {
	conn := connect(b)
	for _, c := range []struct{ name, sql string }{
		{"json", "select as_json as doc from documents"},
		{"jsonb", "select as_jsonb as doc from documents"},
		{"json_agg", "select json_agg(orders) as doc from orders"},
	} {
		measureInTurns(b, c.name,
			way{"pgjson", func(ctx context.Context, w io.Writer) error { return pgjson.Write(ctx, w, conn, c.sql) }},
			way{"copy", func(ctx context.Context, w io.Writer) error { return copyRows(ctx, w, conn, c.sql) }})
	}
}

// BenchmarkLongResult reports how far the heap rises over ten million rows.
func BenchmarkLongResult(b *testing.B) {
	conn := connect(b)
	sql := fmt.Sprintf("select orders.* from generate_series(1, %d), orders", 10_000_000/tableSize)
	var watcher heapWatcher
	b.ReportAllocs()
	for b.Loop() {
		if err := pgjson.Write(b.Context(), &watcher, conn, sql); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(watcher.peak-watcher.first), "heap-rise-B")
	b.ReportMetric(float64(watcher.written)/float64(b.N)/1e6, "output-MB")
}

type heapWatcher struct {
	writes, written int64
	first, peak     uint64
}

func (h *heapWatcher) Write(p []byte) (int, error) {
	if h.writes%256 == 0 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if h.writes == 0 {
			h.first = stats.HeapAlloc
		}
		h.peak = max(h.peak, stats.HeapAlloc)
	}
	h.writes++
	h.written += int64(len(p))
	return len(p), nil
}

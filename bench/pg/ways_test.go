package pg

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/pgjson"
)

const schema = `
select setseed(0.5);
create table orders as select
	n::int8 as id,
	(random() * 1e6)::int4 as customer,
	'Order ' || substr(md5(n::text), 1, 8 + n % 20) as title,
	gen_random_uuid() as token,
	(random() * 1000)::numeric(10, 2) as total,
	random() < 0.5 as paid,
	timestamptz '2020-01-01 00:00+00' + random() * interval '2000 days' as placed
from generate_series(1, 50000) n;

create type severity as enum ('info', 'warning', 'error');
create table readings as select
	n as id,
	(enum_range(null::severity))[1 + n % 3] as level,
	random() * 100 as value,
	case when n % 4 > 0 then repeat('Température "élevée" ', n % 7) end as note,
	array['zone-' || n % 50, 'rack ' || n % 9] as tags,
	jsonb_build_object('unit', 'C', 'limits', array[n % 10, 90]) as extra,
	timestamptz '2020-01-01 00:00+00' + n * interval '1 minute' as taken
from generate_series(1, 50000) n;

create table documents as select to_json(orders) as as_json, to_jsonb(orders) as as_jsonb from orders;
`

type order struct {
	ID       int64     `json:"id"`
	Customer int32     `json:"customer"`
	Title    string    `json:"title"`
	Token    string    `json:"token"`
	Total    float64   `json:"total"`
	Paid     bool      `json:"paid"`
	Placed   time.Time `json:"placed"`
}

type reading struct {
	ID    int32           `json:"id"`
	Level string          `json:"level"`
	Value float64         `json:"value"`
	Note  *string         `json:"note"`
	Tags  []string        `json:"tags"`
	Extra json.RawMessage `json:"extra"`
	Taken time.Time       `json:"taken"`
}

// A table is a query of seven columns, whose argument is the number of rows.
type table struct {
	name, sql string
	scan      func(rows pgx.Rows, count int) (any, error)
}

var tables = []table{
	{"orders", "select * from orders limit $1", scanner(func(o *order) []any {
		return []any{&o.ID, &o.Customer, &o.Title, &o.Token, &o.Total, &o.Paid, &o.Placed}
	})},
	{"readings", "select * from readings limit $1", scanner(func(r *reading) []any {
		return []any{&r.ID, &r.Level, &r.Value, &r.Note, &r.Tags, (*[]byte)(&r.Extra), &r.Taken}
	})},
}

// scanner scans the quickest way that pgx has: into one set of targets, and a
// slice of the right size.
func scanner[T any](targets func(*T) []any) func(pgx.Rows, int) (any, error) {
	return func(rows pgx.Rows, count int) (any, error) {
		var row, zero T
		all := make([]T, 0, count)
		_, err := pgx.ForEachRow(rows, targets(&row), func() error {
			all, row = append(all, row), zero
			return nil
		})
		return all, err
	}
}

// A way writes a table's rows as a JSON array.
type way struct {
	name  string
	write func(context.Context, io.Writer) error
}

func (t table) ways(conn *pgx.Conn, count int) []way {
	marshalWith := func(marshal func(any) ([]byte, error)) func(context.Context, io.Writer) error {
		return func(ctx context.Context, w io.Writer) error {
			rows, _ := conn.Query(ctx, t.sql, count)
			values, err := t.scan(rows, count)
			if err != nil {
				return err
			}
			data, err := marshal(values)
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		}
	}
	aggregate, stream := "select json_agg(q) from ("+t.sql+") q", "select row_to_json(q) from ("+t.sql+") q"
	return []way{
		{"pgjson", func(ctx context.Context, w io.Writer) error { return pgjson.Write(ctx, w, conn, t.sql, count) }},
		{"json_agg", func(ctx context.Context, w io.Writer) error {
			rows, _ := conn.Query(ctx, aggregate, count)
			for rows.Next() {
				_, _ = w.Write(rows.RawValues()[0])
			}
			return rows.Err()
		}},
		{"row_to_json", func(ctx context.Context, w io.Writer) error { return copyRows(ctx, w, conn, stream, count) }},
		{"scan+goccy", marshalWith(goccy.Marshal)},
		{"scan+sonic", marshalWith(sonic.ConfigStd.Marshal)},
	}
}

// receiveOnly reads the rows, in pgx's choice of formats, and does nothing with them.
func receiveOnly(conn *pgx.Conn, sql string, count int) way {
	return way{"receive-only", func(ctx context.Context, _ io.Writer) error {
		rows, _ := conn.Query(ctx, sql, count)
		rows.Close()
		return rows.Err()
	}}
}

var buffered = bufio.NewWriterSize(nil, 64<<10)

// copyRows joins the first column of each row into an array, unchecked.
func copyRows(ctx context.Context, w io.Writer, conn *pgx.Conn, sql string, args ...any) error {
	buffered.Reset(w)
	rows, _ := conn.Query(ctx, sql, args...)
	for separator := byte('['); rows.Next(); separator = ',' {
		_ = buffered.WriteByte(separator) // Flush reports any error
		_, _ = buffered.Write(rows.RawValues()[0])
	}
	if err := rows.Err(); err != nil {
		return err
	}
	_ = buffered.WriteByte(']')
	return buffered.Flush()
}

// The race is fair only if every way writes the same values.
func TestWaysAgree(t *testing.T) {
	conn := connect(t)
	for _, table := range tables {
		var want []map[string]any
		for _, w := range table.ways(conn, 500) {
			var out bytes.Buffer
			var got []map[string]any
			if err := w.write(t.Context(), &out); err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(out.Bytes(), &got); err != nil {
				t.Fatal(err)
			}
			for _, row := range got {
				for name, value := range row {
					text, _ := value.(string)
					if at, err := time.Parse(time.RFC3339, text); err == nil {
						row[name] = at.UnixMicro()
					}
				}
			}
			if want == nil {
				want = got
			}
			if len(got) != 500 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %s differs from pgjson", table.name, w.name)
			}
		}
	}
}

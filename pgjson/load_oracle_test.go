package pgjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/pgjson"
)

// spellings holds JSON that the server would not write itself, by type.
var spellings = map[string][]string{
	"bool":    {`"yes"`, `"true"`, `1`, `0`, `2`},
	"int2":    {`32767`, `32768`, `-32767`, `-32768`, `-32769`, `-1`, `"+7"`, `" 7"`, `1.0`, `-0`},
	"int4":    {`2147483648`, `-2147483647`, `-2147483649`, `-1e3`, `1e3`, `"007"`},
	"int8":    {`9223372036854775808`, `-9223372036854775809`, `18446744073709551616`},
	"float4":  {`1e39`, `3.4028235e38`, `-0.0`, `1e-400`, `1e-46`, `1.4e-45`, `16777217`, `1.00000005960464477539062500001`, `"1.5"`},
	"float8":  {`1e309`, `1e-324`, `2.5e-324`, `0e999`, `-0.0`, `0.1234567890123456789012345`},
	"numeric": {`1e3`, `1.50E+2`, `12e-7`, `0e5`, `-0.00`, `"007.10"`, `"1."`, `".5"`, `1e1001`, `123456789.123456789`},
	"text":    {`1.50`, `true`, `{"a": [1, "\u00e9"]}`, `[ ]`, `"\ud83d\ude00\/"`, `"\ud83d"`, `"\u0000"`, `"\\."`, `"\\N"`},
	"name":    {`"` + strings.Repeat("é", 32) + `"`, `"` + strings.Repeat("a", 63) + `"`},
	"char(5)": {`"abcde  "`, `"abcdef"`},
	"bytea":   {`"plain"`, `"\\xAb"`, `"\\xa"`, `"\\x 00"`, `"a\\000"`, `12`},
	"uuid":    {`"A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"`, `"{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}"`},
	"date":    {`"2023-02-29"`, `"2024-02-29T23:59:59.9999999-15:00"`, `"0000-01-01"`, `"May 1 2024"`, `20240501`},
	"time":    {`"23:59:59.9999995"`, `"23:59:60"`, `"12:00:00+02"`},
	"timestamp": {`"2024-05-01T12:00:00.1234565Z"`, `"2024-05-01 12:00:00.0000005+02"`, `"9999-12-31T23:59:59.999999999"`,
		`"2024-05-01T24:00:00"`},
	"timestamptz": {`"2024-05-01T12:00:00.000001500Z"`, `"2024-05-01T12:00:00-0330"`, `"0001-01-01T00:00:00+15:59"`,
		`"2024-05-01T12:00:00+16:00"`, `"2024-03-10T02:30:00"`, `"2024-05-01"`},
	"timetz": {`"12:00:00Z"`, `"12:00:00.5-0330"`, `"12:00:00"`},
	"interval": {`"P1Y2M3DT4H5M6.5S"`, `"P-1DT-0.000001S"`, `"PT"`, `"P1W"`, `"P1.5D"`, `"PT36H"`, `90`, `"1 hour 30 mins 5 secs"`,
		`"1 hour 02:00:00"`, `"-1 days 02:00:00"`, `"1 day 1 day"`, `"-00:00:00.0000005"`, `"999999 years 999999:59:59"`, `"2 yrs 1 month"`},
	"int4range":      {`"[,]"`, `"[5,1)"`, `"(1,1)"`, `"[\"1\",2147483647]"`, `"[\"\",1)"`},
	"int4multirange": {`"{[5,7),[1,6]}"`, `"{empty}"`, `"{[1,2),}"`},
	"oid":            {`"010"`, `-1`, `4294967296`},
	"xid":            {`"010"`, `4294967295`},
	"varbit":         {`"x1F"`, `101`},
	"macaddr":        {`"08-00-2B-01-02-03"`, `"08:00:2b:01:02:03:04:05"`},
	"inet":           {`"fe80::1%eth0"`, `"010.1.2.3"`, `"1.2.3.4/33"`, `"1:2:3:4:5:6:7::"`, `"::ffff:1.2.3.4/96"`},
	"cidr":           {`"10.1.2.3/8"`, `"10.0.0.0"`, `"224.0.0.0"`, `"2001:db8::"`},
	"json":           {`"\u00e9\/\u2028\u001f\u007f\b\f\u2014"`, `{"a" : "\u00e9"}`},
	"positive":       {`0`},
	"int4[]":         {`[[],[]]`, `[[1],[]]`, `[[1],2]`, `[1,[2]]`, `[[1],null]`, `[ [ 1 ] , [ 2 ] ]`, `[[[[[[[1]]]]]]]`, `{}`, `7`},
	"text[]":         {`[1,[2],{"a":"b"},true]`, `["", "NULL", " a "]`},
	"single":         {`{}`, `[]`, `{"other":1}`, `{"only_field":""}`},
	"pet":            {`{"born":"2020-01-01","name":"a","id":1}`, `{"id":1,"id":2}`, `{"n\u0061me":"a","Name":"b"}`},
	"outer_part":     {`{"id":0}`, `{"parts":[{"flags":[true,null]},null,"(1,,,,)"],"gone":1}`},
}

// A destination is a table with a column v of some type. The table named with _row has only that.
type destination struct {
	typ    string
	table  string
	conn   *pgx.Conn
	seeds  []string            // JSON values
	binary func([]byte) []byte // see pgjson.RowEncoder
}

// populateFunction gives the text of each record's row, or NULL if it has none.
const populateFunction = `create function pg_temp.populate(base anyelement, records text[]) returns setof text language plpgsql as $$
declare record text;
begin
	foreach record in array records loop
		begin
			return next json_populate_record(base, record::json)::text;
		exception when others then
			return next null;
		end;
	end loop;
end $$`

// newDestinations returns one for each sample's type, and for arrays of it.
func newDestinations(tb testing.TB, zone string) []*destination {
	conn := connect(tb, "timezone="+zone)
	execute(tb, conn, populateFunction)
	var all []*destination
	add := func(typ string, seeds []string) {
		d := &destination{typ: typ, table: fmt.Sprint("loaded_", len(all)), conn: conn, seeds: append(seeds, "null")}
		execute(tb, conn, fmt.Sprintf("create temporary table %s_row (v %s); create temporary table %[1]s (v %[2]s, n serial)", d.table, typ))
		var err error
		d.binary, err = pgjson.RowEncoder(tb.Context(), conn, pgx.Identifier{d.table + "_row"})
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, d)
	}
	for _, s := range samples {
		sql := fmt.Sprintf("select unnest(array[to_json(s::%s), to_json(s)])::text from unnest($1::text[]) s", s.typ)
		seeds := append(queryStrings(tb, conn, sql, s.values(randomCount()/10)), spellings[s.typ]...)
		for i := range seeds {
			seeds[i] = strings.NewReplacer("\n", " ", "\r", " ").Replace(seeds[i])
		}
		add(s.typ, seeds)
		if strings.HasSuffix(s.typ, "]") || strings.HasSuffix(s.typ, "vector") {
			continue
		}
		arrays := []string{"[]", `"{}"`}
		for i, seed := range seeds[:min(len(seeds), 6)] {
			arrays = append(arrays, fmt.Sprintf([]string{"[%s,null,%[1]s]", "[[%s],[%[1]s]]"}[i/2%2], seed))
		}
		add(s.typ+"[]", arrays)
	}
	return all
}

// queryStrings returns the only column of a query, with "" for NULL.
func queryStrings(tb testing.TB, conn *pgx.Conn, sql string, args ...any) []string {
	tb.Helper()
	rows, _ := conn.Query(tb.Context(), sql, args...)
	values, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) { return string(row.RawValues()[0]), nil })
	if err != nil {
		tb.Fatalf("%s: %v", sql, err)
	}
	return values
}

// load loads records, and returns the text of their rows.
func (d *destination) load(t *testing.T, records []string, format string) ([]string, error) {
	t.Helper()
	if format == "text" { // which a table with such a trigger always gets
		execute(t, d.conn, "create trigger text after insert on "+d.table+" for each row when (false) execute function suppress_redundant_updates_trigger()")
		defer execute(t, d.conn, "drop trigger text on "+d.table)
	}
	_, err := pgjson.Load(t.Context(), d.conn, pgx.Identifier{d.table}, strings.NewReader(strings.Join(records, "\n")), pgjson.Columns("v"))
	if err != nil {
		return nil, err
	}
	defer execute(t, d.conn, "truncate "+d.table)
	return queryStrings(t, d.conn, "select row(v)::text from "+d.table+" order by n"), nil
}

// check compares Load with json_populate_record. Values with a binary form are loaded
// apart, since one without would take those after it along into the text format. Of
// the refused ones without, which cost a load each, it tries at most maxRefused.
func (d *destination) check(t *testing.T, values []string, maxRefused int) {
	t.Helper()
	var all []string
	for _, value := range values {
		all = append(all, `{"v":`+value+`}`)
	}
	records, rows := map[string][]string{}, map[string][]string{}
	for i, want := range queryStrings(t, d.conn, "select pg_temp.populate(null::"+d.table+"_row, $1)", all) {
		record, formats := all[i], []string{"text"}
		if d.binary([]byte(record)) != nil {
			formats = append(formats, "binary")
		} else if want == "" {
			maxRefused--
		}
		switch {
		case want != "":
			for _, format := range formats {
				records[format] = append(records[format], record)
				rows[format] = append(rows[format], want)
			}
		case len(formats) == 2 || maxRefused >= 0:
			d.expectRefusal(t, record)
		}
	}
	for format, records := range records {
		got, err := d.load(t, records, format)
		if located, ok := errors.AsType[*pgjson.LoadError](err); ok {
			t.Fatalf("%s as %s: %s: %v", d.typ, format, records[located.Line-1], err)
		}
		if err != nil || len(got) != len(records) {
			t.Fatalf("%s as %s: got %d rows of %d, and error %v", d.typ, format, len(got), len(records), err)
		}
		for i, want := range rows[format] {
			if got[i] != want {
				t.Fatalf("%s as %s: %s:\n got %s\nwant %s", d.typ, format, records[i], got[i], want)
			}
		}
	}
}

func (d *destination) expectRefusal(t *testing.T, record string) {
	t.Helper()
	got, err := d.load(t, []string{record}, "either")
	if err == nil && strings.Contains(record, `\u0000`) {
		return // the server refuses that escape even where it is dropped, or stays an escape
	}
	if err == nil && strings.HasSuffix(d.typ, "vector") {
		return // of [], the server makes a vector that it cannot print
	}
	if located, ok := errors.AsType[*pgjson.LoadError](err); !ok || located.Line != 1 {
		t.Errorf("%s: %s: got %q and error %v, want an error in line 1", d.typ, record, got, err)
	}
}

func TestLoadMatchesPopulateRecord(t *testing.T) {
	for _, d := range newDestinations(t, "America/St_Johns") {
		d.check(t, d.seeds, len(d.seeds))
	}
}

// A lone minus sign applies to all of an interval in this style, and these types
// have limits that the server applies.
func TestLoadUnderOtherSettings(t *testing.T) {
	conn := withItems(t, "i interval, d interval day to minute, b bit(3), n numeric(4,1), at timestamp(0), day date",
		"intervalstyle=sql_standard", "datestyle=SQL, DMY")
	for _, record := range []string{
		`{"i":"-1 days 02:00:00"}`, `{"d":"1 year 2 days 03:04:05"}`, `{"b":"101"}`, `{"n":999.94}`, `{"n":-0.04}`,
		`{"at":"1999-12-31T23:59:59.5"}`, `{"day":"2024-05-01"}`, `{"day":"01/05/2024"}`,
	} {
		expectSameRow(t, conn, record)
	}
}

// expectSameRow loads a record into the table items, and takes it out again.
func expectSameRow(t *testing.T, conn *pgx.Conn, record string) {
	t.Helper()
	mustLoad(t, conn, record, 1)
	rows := queryStrings(t, conn, "with gone as (delete from items returning items::text) table gone union select json_populate_record(null::items, $1)::text", record)
	if len(rows) != 1 {
		t.Errorf("%.100s: Load and the server differ: %.100q", record, rows)
	}
}

// mutate returns a value with a few bytes changed, in ways that often leave it valid.
func mutate(r *rand.Rand, value string, others []string) string {
	pieces := []string{"0", "1", "5", "9", "-", "+", ".", "e", ":", " ", "T", "Z", "/", "f", `\\`, `\"`, `\t`, ",", "[", "]", `"`, "null", "é"}
	text := []byte(value)
	for range 1 + r.IntN(3) {
		at := r.IntN(len(text) + 1)
		end := min(at+1, len(text))
		switch r.IntN(8) {
		case 0:
			text = slices.Insert(text, at, []byte(pieces[r.IntN(len(pieces))])...)
		case 1:
			text = slices.Replace(text, at, end, []byte(pieces[r.IntN(len(pieces))])...)
		case 2:
			text = slices.Delete(text, at, min(at+1+r.IntN(4), len(text)))
		case 3:
			other := others[r.IntN(len(others))]
			text = append(text[:at], other[min(at, len(other)):]...)
		default:
			if digit := bytes.IndexAny(text[at:], "0123456789"); digit >= 0 {
				text[at+digit] = '0' + byte(r.IntN(10))
			}
		}
	}
	return string(text)
}

// FuzzLoad checks a value and many mutations of it, since a load costs as much as
// hundreds of rows.
func FuzzLoad(f *testing.F) {
	destinations := newDestinations(f, "UTC")
	for i, d := range destinations {
		if !strings.HasSuffix(d.typ, "]") && spellings[d.typ] != nil {
			f.Add(uint(i), d.seeds[0], uint64(0))
		}
	}
	f.Fuzz(func(t *testing.T, which uint, value string, seed uint64) {
		d, r := destinations[which%uint(len(destinations))], rand.New(rand.NewPCG(seed, uint64(which)))
		values := []string{value, mutate(r, value, d.seeds)}
		for range randomCount() {
			values = append(values, mutate(r, d.seeds[r.IntN(len(d.seeds))], d.seeds))
		}
		values = slices.DeleteFunc(values, func(value string) bool {
			return !utf8.ValidString(value) || strings.ContainsAny(value, "\n\x00") || !json.Valid([]byte(value)) && r.IntN(20) > 0
		})
		d.check(t, values, 4)
	})
}

// The server's own binary COPY shows that the usual values go in that format, and as
// it is documented.
func TestBinaryRowIsTheServers(t *testing.T) {
	conn := connect(t)
	execute(t, conn, `create temporary table usual as select true b, int2 '-2' s, 7 i, int8 '-9' l, float4 '1.5' f, float8 '-0.1' d,
		12345.678 n, text 'é' t, 'happy'::mood m, gen_random_uuid() u, bytea 'ab' y, inet '10.1.2.3/8' ip, current_date dt,
		localtime tm, localtimestamp ts, now() tz, json '[1]' j, jsonb '{}' jb, array[[1,2],[3,4]] a, '{}'::text[] e,
		interval '-1 year 2 days -00:00:03.5' iv, timetz '12:00-03:30' ttz, tstzrange(now(), null) r, int4multirange '{[1,3),[5,7)}' mr,
		oid '7' o, varbit '101100111' vb, macaddr '08:00:2b:01:02:ff' mac, citext 'É' ci, date 'infinity' inf,
		row(1, 'Rex', null)::pet p, null::point z`)
	var want bytes.Buffer
	if _, err := conn.PgConn().CopyTo(t.Context(), &want, "copy usual to stdout (format binary)"); err != nil {
		t.Fatal(err)
	}
	encode, err := pgjson.RowEncoder(t.Context(), conn, pgx.Identifier{"usual"})
	if err != nil {
		t.Fatal(err)
	}
	row := encode([]byte(oracle(t, conn, "table usual")[0]))
	if got := "PGCOPY\n\377\r\n\000" + strings.Repeat("\000", 8) + string(row) + "\377\377"; got != want.String() {
		t.Errorf(" got %q\nwant %q", got, &want)
	}
}

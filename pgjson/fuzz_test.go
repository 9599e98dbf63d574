package pgjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/internal/testkit/pgtest"
	"github.com/briskgo/brisk/pgjson"
)

// A subject is one type, with the means to convert it here and on the server.
type subject struct {
	sample
	conn    *pgx.Conn
	oid     uint32
	convert func(src []byte, binary bool) ([]byte, error)
}

// An echo is a value as the server writes it.
type echo struct{ text, binary, json []byte }

// newSubjects returns each sample's type, and arrays of a few.
func newSubjects(tb testing.TB) []subject {
	conn := connect(tb, "timezone=America/St_Johns")
	var subjects []subject
	for _, s := range append(slices.Clone(samples),
		sample{typ: "timestamptz[]", edges: []string{"{2024-05-01 12:00+00,NULL}"}},
		sample{typ: "jsonb[]", edges: []string{`{"{\"a\": \"\\\\\"}",null,"null"}`}},
		sample{typ: "inner_part[]", edges: []string{`{"(1,a,,,)"}`}},
	) {
		// The server's parsers for these consult its catalog or a library, and to
		// us they are only strings.
		if s.textOnly || s.typ == "regclass" {
			continue
		}
		var oid uint32
		if err := conn.QueryRow(tb.Context(), "select $1::text::regtype::oid", s.typ).Scan(&oid); err != nil {
			tb.Fatal(err)
		}
		convert, err := pgjson.Converter(tb.Context(), conn, oid)
		if err != nil {
			tb.Fatal(err)
		}
		subjects = append(subjects, subject{s, conn, oid, convert})
	}
	return subjects
}

// echo has the server read src. It reports false if the server rejects it.
func (s subject) echo(tb testing.TB, src []byte, binary bool) (echo, bool) {
	format := int16(pgx.TextFormatCode)
	if binary {
		format = pgx.BinaryFormatCode
	}
	result := s.conn.PgConn().ExecParams(tb.Context(), "select $1, $1, to_json($1)",
		[][]byte{src}, []uint32{s.oid}, []int16{format}, []int16{0, 1, 0}).Read()
	if _, rejected := errors.AsType[*pgconn.PgError](result.Err); rejected {
		return echo{}, false
	}
	if result.Err != nil {
		tb.Fatal(result.Err)
	}
	return echo{result.Rows[0][0], result.Rows[0][1], result.Rows[0][2]}, true
}

// checkSafe checks that any bytes give an error or well-formed JSON on one line.
func (s subject) checkSafe(t *testing.T, src []byte, binary bool) {
	t.Helper()
	out, err := s.convert(slices.Clip(src), binary)
	if err == nil && (!json.Valid(out) || !utf8.Valid(out) || bytes.ContainsAny(out, "\r\n")) {
		t.Fatalf("%s %q (binary: %v) gave %q", s.typ, src, binary, out)
	}
}

// checkEcho checks that both of the server's formats give the server's JSON.
func (s subject) checkEcho(t *testing.T, e echo) {
	t.Helper()
	want := normalize(t, string(e.json))
	for binary, src := range map[bool][]byte{false: e.text, true: e.binary} {
		out, err := s.convert(src, binary)
		if binary && err != nil && slices.Contains([]string{"money", "citext", "pg_lsn"}, s.typ) {
			continue // never asked for in binary
		}
		if err != nil || normalize(t, string(out)) != want {
			t.Fatalf("%s %q (binary: %v):\n got %s, %v\nwant %s", s.typ, src, binary, out, err, want)
		}
	}
}

// FuzzFormats feeds bytes to a type's converter, and to the server. Whatever
// the server accepts it writes back as text, as binary and as JSON, which is
// the oracle for the other two.
func FuzzFormats(f *testing.F) {
	subjects := newSubjects(f)
	f.Setenv(pgtest.Variable, pgtest.URL(f)) // the workers share this server
	for i, s := range subjects {
		for _, value := range s.values(2) {
			if e, ok := s.echo(f, []byte(value), false); ok {
				f.Add(uint8(i), false, e.text)
				f.Add(uint8(i), true, e.binary)
			}
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, binary bool, src []byte) {
		s := subjects[int(index)%len(subjects)]
		src = append([]byte{}, src...) // nil would be NULL
		s.checkSafe(t, src, binary)
		if len(src) > 4096 { // deep enough for JSON to pass our limit on nesting
			return
		}
		if e, ok := s.echo(t, src, binary); ok {
			s.checkEcho(t, e)
		}
	})
}

// Every value is cut at every length, and has each of its bytes changed.
func TestDamagedValues(t *testing.T) {
	for _, s := range newSubjects(t) {
		for _, value := range s.values(2) {
			e, ok := s.echo(t, []byte(value), false)
			if !ok {
				t.Fatalf("the server rejects the %s %q", s.typ, value)
			}
			for binary, src := range map[bool][]byte{false: e.text, true: e.binary} {
				for i := range min(len(src), 200) {
					s.checkSafe(t, src[:i], binary)
					for _, b := range []byte{0, 0x7f, 0xff, '"', '\\'} {
						s.checkSafe(t, slices.Replace(slices.Clone(src), i, i+1, b), binary)
					}
				}
			}
		}
	}
}

func TestMalformedValuesAreErrors(t *testing.T) {
	const one, minusOne, zero = "\x00\x00\x00\x01", "\xff\xff\xff\xff", "\x00\x00\x00\x00"
	const int4Array = one + zero + "\x00\x00\x00\x17"
	inBinary := map[string][]string{
		"bool":        {"", "\x02", "\x01\x01"},
		"int4":        {"", "\x00\x00\x01", one + "\x00"},
		"numeric":     {one, "\x00\x01\x00\x00" + zero, "\x00\x01\x00\x00" + zero + "\x27\x10", zero + "\x12\x34\x00\x00"},
		"text":        {"\xff", "a\xc3"},
		"uuid":        {strings.Repeat("a", 15)},
		"date":        {"\x7f\xff\xff\xfe"},
		"time":        {minusOne + minusOne},
		"timestamptz": {one, "\x80\x00\x00\x00" + one},
		"inet":        {"\x02\x21\x00\x04" + one, "\x03\x20\x00\x04" + one},
		"jsonb":       {"", "\x02{}", "\x01{", "\x01\"\xff\""},
		"int4[]":      {int4Array, int4Array + "\x7f\xff\xff\xff" + one, int4Array + one + one + minusOne + "x", zero + zero + one},
		"int4range":   {"", "\x02", "\x01x"},
		"single":      {zero, one + one + minusOne},
	}
	inText := map[string][]string{
		"bool":        {"", "yes"},
		"int4":        {"", "-", "01", "1.5", "1,2"},
		"float8":      {"1.", "1e", "nan", "1 ", `1,"a":2`},
		"bytea":       {`\x0`, `\xzz`, `\9`},
		"date":        {"", "24-01-01", `2024-01-01"`},
		"timestamptz": {"2024-01-01 00:00:00", "2024-01-01 00:00:00+1", "2024-01-01 00:00:00.+01"},
		"json":        {"", "{}{}"},
		"int4[]":      {"", "{1", "{1,}", "{1}}", "{{1},2}", `{"1}`, "{{{{{{{1}}}}}}}"},
		"pet":         {"(1,a)", "(1,a,,)", `(1,"a,)`},
	}
	for _, s := range newSubjects(t) {
		for binary, inputs := range map[bool][]string{true: inBinary[s.typ], false: inText[s.typ]} {
			for _, src := range inputs {
				if out, err := s.convert([]byte(src), binary); err == nil {
					t.Errorf("%s %q (binary: %v) gave %s", s.typ, src, binary, out)
				}
			}
		}
	}
}

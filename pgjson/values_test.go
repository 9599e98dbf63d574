package pgjson_test

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"strconv"
	"strings"
)

// schema holds the user types that the tests share.
const schema = `
create extension hstore;
create extension citext;
create type mood as enum ('happy', 'so, "so"', 'NULL', '', 'très\bien');
create domain positive as int check (value > 0);
create domain stamp as timestamptz;
create domain moods as mood[];
create domain document as jsonb;
create type nothing as ();
create type single as (only_field text);
create type inner_part as (n numeric, "odd ""name""" text, at stamp, flags bool[], doc json);
create type outer_part as (id positive, gone int, part inner_part, parts inner_part[], m mood, raw bytea);
alter type outer_part drop attribute gone;
create domain checked_part as inner_part;
create type floatrange as range (subtype = float8);
create type timerange as range (subtype = time);
create table pet (id int primary key, name text, born date);
`

// A sample is a type with its edge values, in the syntax that the server reads.
type sample struct {
	typ    string
	edges  []string
	random func(*rand.Rand) string // nil if the edges are enough
	// textOnly marks a type that pgx asks for in a binary format that we do not convert.
	textOnly bool
}

var (
	edgeTexts = []string{"", " ", "NULL", "null", `"`, `\`, `\"`, `""`, "{a,b}", "(a,b)", "a\nb\r\t\b\f\x01\x1f\x7f",
		"<é>&\u2028\u2029\ufffd😀", strings.Repeat(`long "text" `, 40)}
	edgeJSON = []string{"null", "1.50", "1e3", `""`, `"\u00e9\n\\ \""`, "[]", "{}",
		" {\n\t\"a\" : [1, 2,\r\n{\"b\": \"x y\"}], \"a\": -0.0 } "}
	edgeFloats = []string{"0", "-0", "NaN", "Infinity", "-Infinity", "1", "0.1", "0.0001", "0.00009999999", "0.00001", "999999",
		"1e6", "1e7", "999999999999999", "1e15", "1e16", "1e21", "1e22", "1e23", "33554448", "9007199254740993", "3.4028235e38", "1e-45"}
	edgeTimestamps = []string{"infinity", "-infinity", "2000-01-01", "1999-12-31 23:59:59.999999", "1970-01-01", "0001-01-01",
		"0001-12-31 23:59:59 BC", "0005-02-29 BC", "4714-12-01 BC", "9999-12-31 23:59:59.5", "10000-01-01", "294276-12-24 23:59:59.999999",
		"1900-03-01", "2000-02-29", "2100-02-28 24:00", "2400-02-29", "1883-11-18 16:59:59+00", "1969-03-09 07:00+00",
		"2024-03-10 06:59:59.999999+00", "2024-03-10 07:00+00", "2024-10-27 00:59:59+00", "2024-10-27 01:00+00", "2040-12-31 12:00+00"}
	innerPart = `(1.50,"a ""b"" \\ c","2024-05-01 12:00+00","{t,NULL}","{""k"": [1]}")`
)

var samples = []sample{
	{typ: "bool", edges: []string{"t", "f"}},
	{typ: "int2", edges: []string{"0", "-1", "32767", "-32768"}, random: randomInteger(16)},
	{typ: "int4", edges: []string{"0", "2147483647", "-2147483648"}, random: randomInteger(32)},
	{typ: "int8", edges: []string{"0", "9223372036854775807", "-9223372036854775808"}, random: randomInteger(64)},
	{typ: "float4", edges: edgeFloats, random: randomFloat(32)},
	{typ: "float8", edges: append([]string{"5e-324", "1.7976931348623157e308"}, edgeFloats...), random: randomFloat(64)},
	{typ: "numeric", random: randomNumeric, edges: []string{"0", "0.000", "-0.5", "NaN", "Infinity", "-Infinity", "9999", "10000",
		"1e40", "1e-40", "0.00010", "100000000.00000001", "1e1000", "-1e-1000"}},
	{typ: "numeric(8,-2)", edges: []string{"0", "12345"}},
	{typ: "money", edges: []string{"0", "-1234.56", "92233720368547758.07"}},
	{typ: "text", edges: edgeTexts, random: randomText},
	{typ: "varchar", edges: edgeTexts},
	{typ: "char(5)", edges: []string{"", "é", `a"b`}},
	{typ: "name", edges: edgeTexts},
	{typ: "citext", edges: edgeTexts},
	{typ: `"char"`, edges: []string{"", "a", `"`, `\`, "\n", `\351`}},
	{typ: "bytea", edges: []string{"", `\x00`, `\x5c22ff`}, random: func(r *rand.Rand) string {
		return `\x` + hex.EncodeToString(randomBytes(r, r.IntN(40)))
	}},
	{typ: "uuid", random: func(r *rand.Rand) string { return hex.EncodeToString(randomBytes(r, 16)) },
		edges: []string{"00000000-0000-0000-0000-000000000000"}},
	{typ: "date", edges: append([]string{"4714-11-24 BC", "5874897-12-31"}, edgeTimestamps...), random: randomTimestamp},
	{typ: "time", edges: []string{"00:00", "24:00", "23:59:59.999999", "01:02:03.000010"}, random: randomClock},
	{typ: "timetz", edges: []string{"00:00+00", "24:00-15:59:59", "12:00+05:30", "12:00-00:00:01"}, random: func(r *rand.Rand) string {
		return fmt.Sprintf("%s%+03d:%02d", randomClock(r), r.IntN(31)-15, r.IntN(4)*15)
	}},
	{typ: "timestamp", edges: edgeTimestamps, random: randomTimestamp},
	{typ: "timestamptz", edges: append([]string{"4714-11-24 00:00+00 BC"}, edgeTimestamps...), random: randomTimestamp},
	{typ: "interval", random: randomInterval, edges: []string{"0", "1 year", "-1 year", "1 mon 1 day", "-0.000001", "100:00", "-1 day +1:00",
		"178956970 years 7 mons 2147483647 days", "-178956970 years -8 mons -2147483648 days", "9223372036854775807 us", "-9223372036854775807 us"}},
	{typ: "inet", random: randomAddress, edges: []string{"0.0.0.0/0", "10.1.2.3", "10.1.2.3/8", "::", "::1", "::2", "::1.2.3.4",
		"::0.1.0.0/64", "::ffff:1.2.3.4", "1:0:2:0:0:3:0:0", "2001:db8::/32"}},
	{typ: "cidr", edges: []string{"10/8", "10.1.2.3", "::/0", "::1"}},
	{typ: "macaddr", edges: []string{"08:00:2b:01:02:ff"}},
	{typ: "macaddr8", edges: []string{"08:00:2b:01:02:03:04:ff"}},
	{typ: "oid", edges: []string{"0", "4294967295"}},
	{typ: "xid", edges: []string{"7"}},
	{typ: "varbit", edges: []string{"", "1", "10110011", "101100111"}},
	{typ: "json", edges: append([]string{`"\u0000"`}, edgeJSON...)},
	{typ: "jsonb", edges: edgeJSON},
	{typ: "int4range", edges: []string{"empty", "(,)", "[1,5]", "(,-3)", "[7,)"}},
	{typ: "int8range", edges: []string{"[-9223372036854775808,0)"}},
	{typ: "numrange", edges: []string{"(1.50,2.500]", "[-Infinity,NaN]"}},
	{typ: "daterange", edges: []string{"[2024-01-01,2024-02-01]", `["0044-03-15 BC",infinity)`}},
	{typ: "tsrange", edges: []string{"[-infinity,2024-01-01 10:00:00.5]"}},
	{typ: "tstzrange", edges: []string{"(1800-01-01,2024-07-01 10:00+00]"}, random: func(r *rand.Rand) string {
		return "[" + randomTimestamp(r) + ",)"
	}},
	{typ: "int4multirange", edges: []string{"{}", "{[1,3),[5,)}"}},
	{typ: "tstzmultirange", edges: []string{"{[2020-01-01,2021-01-01),[2022-06-01,)}"}},
	{typ: "int4[]", edges: []string{"{}", "{NULL}", "[-2:0]={1,2,3}", "{{1,2},{3,NULL}}", "[0:0][2:3]={{1,2}}", "{{{{{{1},{2}}}}}}"}},
	{typ: "text[]", edges: []string{`{{"{",NULL},{"NULL",""}}`}},
	{typ: "mood", edges: []string{"happy", `so, "so"`, "NULL", "", `très\bien`}},
	{typ: "moods", edges: []string{"{}", `{happy,"NULL",NULL}`}},
	{typ: "positive", edges: []string{"1"}},
	{typ: "stamp", edges: edgeTimestamps},
	{typ: "document", edges: edgeJSON},
	{typ: "nothing", edges: []string{"()"}},
	{typ: "single", edges: []string{"()", `("")`, "(NULL)", `("""")`, `("\\")`, "({)"}},
	{typ: "pet", edges: []string{"(1,Rex,2020-02-02)", "(,,)"}},
	{typ: "inner_part", edges: []string{innerPart, "(NaN,,infinity,{},null)"}},
	{typ: "checked_part", edges: []string{innerPart}},
	{typ: "outer_part", edges: []string{"(,,,,)", fmt.Sprintf(`(1,%q,%q,happy,"\\x00ff")`, innerPart, fmt.Sprintf("{%q,NULL}", innerPart))}},
	{typ: "floatrange", edges: []string{"[1e-7,1e23]", "(-Infinity,0.5)"}},
	{typ: "timerange", edges: []string{"[09:00,17:30)"}},
	{typ: "int2vector", edges: []string{"", "1", "1 -2 3"}},
	{typ: "oidvector", edges: []string{"", "23 25"}},
	{typ: "regclass", edges: []string{"pg_class"}},
	{typ: "pg_lsn", edges: []string{"16/B374D848"}},
	{typ: "xml", edges: []string{`<a b="c">é</a>`}, textOnly: true},
	{typ: "tsvector", edges: []string{"'a b':1 c"}, textOnly: true},
	{typ: "point", edges: []string{"(1,2.5)"}, textOnly: true},
	{typ: "box", edges: []string{"(1,2),(3,4)", "(0,0),(1,1)"}, textOnly: true},
}

// values returns the sample's edges, and count seeded random values.
func (s sample) values(count int) []string {
	values := append([]string(nil), s.edges...)
	r := rand.New(rand.NewPCG(8, uint64(len(s.typ))))
	for i := 0; s.random != nil && i < count; i++ {
		values = append(values, s.random(r))
	}
	return values
}

func randomInteger(bits int) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return strconv.FormatInt(int64(r.Uint64())>>(64-bits+r.IntN(bits)), 10) }
}

func randomFloat(bits int) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		var f float64
		switch r.IntN(4) {
		case 0:
			f = float64(r.IntN(2e6)-1e6) / 100
		case 1: // where a short decimal can lie halfway between two floats
			f = math.Ldexp(1+r.Float64(), bits*3/4+r.IntN(bits/3))
		case 2:
			f = r.NormFloat64() * math.Pow10(r.IntN(30)-10)
		default:
			if f = math.Float64frombits(r.Uint64()); bits == 32 {
				f = float64(math.Float32frombits(r.Uint32()))
			}
		}
		return strconv.FormatFloat(f, 'g', -1, bits)
	}
}

func randomNumeric(r *rand.Rand) string {
	return fmt.Sprintf("%s%0*de%d", randomInteger(64)(r), r.IntN(12), r.IntN(100), r.IntN(60)-40)
}

func randomText(r *rand.Rand) string {
	alphabet := []rune("abcdefgh {}(),\"\\\n\x02é世😀")
	text := make([]rune, r.IntN(70))
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

func randomBytes(r *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(r.Uint32())
	}
	return b
}

func randomClock(r *rand.Rand) string {
	return fmt.Sprintf("%02d:%02d:%02d.%.*s", r.IntN(24), r.IntN(60), r.IntN(60), 1+r.IntN(6), fmt.Sprintf("%06d", r.IntN(1e6)))
}

func randomTimestamp(r *rand.Rand) string {
	year, era := 1850+r.IntN(250), ""
	switch r.IntN(8) {
	case 0:
		year, era = 1+r.IntN(4700), " BC"
	case 1:
		year = 1 + r.IntN(290000)
	}
	return fmt.Sprintf("%04d-%02d-%02d %s+00%s", year, 1+r.IntN(12), 1+r.IntN(28), randomClock(r), era)
}

func randomInterval(r *rand.Rand) string {
	part := func(limit int64) int64 { return []int64{0, 1, -1, r.Int64N(limit), -r.Int64N(limit)}[r.IntN(5)] }
	return fmt.Sprintf("%+d mons %+d days %+d mins %+d us", part(40), part(400), part(9000), part(1e8))
}

func randomAddress(r *rand.Rand) string {
	raw := randomBytes(r, []int{4, 16, 16}[r.IntN(3)])
	for i := 0; i < len(raw); i += 2 {
		if r.IntN(2) == 0 {
			raw[i], raw[i+1] = 0, 0
		}
	}
	address, _ := netip.AddrFromSlice(raw)
	return fmt.Sprintf("%s/%d", address, min(r.IntN(200), address.BitLen()))
}

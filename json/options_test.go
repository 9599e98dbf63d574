package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

// checkEncoding wants every call that encodes to give the same JSON for v.
func checkEncoding(t *testing.T, c *json.Codec, v any, want string) {
	t.Helper()
	var streamed, indented bytes.Buffer
	got, err := c.Marshal(v)
	if string(got) != want || err != nil {
		t.Errorf("Marshal(%T) = %s, %v; want %s", v, got, err, want)
		return
	}
	if err := c.NewEncoder(&streamed).Encode(v); streamed.String() != want+"\n" {
		t.Errorf("Encode(%T) = %s, %v; want %s", v, &streamed, err, want)
	}
	_ = std.Indent(&indented, got, ">", "\t")
	if got, err := c.MarshalIndent(v, ">", "\t"); string(got) != indented.String() {
		t.Errorf("MarshalIndent(%T) = %s, %v; want %s", v, got, err, &indented)
	}
}

// decodings returns what each call that decodes makes of input.
func decodings[T any](c *json.Codec, input string) (values [4]T, errs [4]error) {
	errs[0] = c.Unmarshal([]byte(input), &values[0])
	errs[1] = c.NewDecoder(strings.NewReader(input)).Decode(&values[1])
	for values[2], errs[2] = range json.For[T](c).Lines(strings.NewReader(input)) {
	}
	values[3], errs[3] = json.For[T](c).Get([]byte(input), "")
	return values, errs
}

func checkDecoding[T any](t *testing.T, c *json.Codec, input string, want T) {
	t.Helper()
	values, errs := decodings[T](c, input)
	for n, got := range values {
		if !reflect.DeepEqual(got, want) || errs[n] != nil {
			t.Errorf("%s, call %d: got %+v, %v; want %+v", input, n, got, errs[n], want)
			return
		}
	}
}

// checkRefusal wants an error from every call that decodes, and that it is want unless that is nil.
func checkRefusal[T any](t *testing.T, c *json.Codec, input string, want error) {
	t.Helper()
	_, errs := decodings[T](c, input)
	for n, err := range errs {
		if err == nil || want != nil && !errors.Is(err, want) {
			t.Errorf("%.80s into %T, call %d: got %v, want %v", input, *new(T), n, err, want)
			return
		}
	}
}

func checkBothWays[T any](t *testing.T, c *json.Codec, v T, text string) {
	t.Helper()
	checkEncoding(t, c, v, text)
	checkEncoding(t, c, &v, text)
	checkDecoding(t, c, text, v)
}

func TestCodecsAreIndependent(t *testing.T) {
	type value struct {
		UserID string
		Wait   time.Duration
	}
	fixed := func(text string) json.Option {
		return json.EncodeFunc(func(dst []byte, _ time.Duration) ([]byte, error) { return append(dst, text...), nil })
	}
	base := json.New(json.FieldNames(json.SnakeCase), fixed("7"), json.Option{})
	var wg sync.WaitGroup
	for c, want := range map[*json.Codec]string{
		new(json.Codec): `{"UserID":"\u003c","Wait":1}`,
		json.New():      `{"UserID":"\u003c","Wait":1}`,
		base:            `{"user_id":"\u003c","wait":7}`,
		base.With(json.NoHTMLEscape(), fixed("8")).With(): `{"user_id":"<","wait":8}`,
		base.With(json.FieldNames(json.CamelCase)):        `{"userId":"\u003c","wait":7}`,
	} {
		for range 4 {
			wg.Go(func() {
				for range 50 {
					checkEncoding(t, c, value{"<", 1}, want)
					checkDecoding(t, c, want, value{"<", time.Duration(want[len(want)-2] - '0')})
				}
			})
		}
	}
	wg.Wait()
}

func TestDisallowUnknownFields(t *testing.T) {
	c := json.New(json.DisallowUnknownFields())
	checkDecoding(t, c, `[{"N":1}]`, []entry{{N: 1}})
	checkRefusal[[]entry](t, c, `[{"n":1},{"m":1}]`, nil)
	checkRefusal[json.Optional[entry]](t, c, `{"m":1}`, nil)
	checkDecoding(t, json.New(), `{"m":1}`, entry{})
}

func TestDisallowDuplicateKeys(t *testing.T) {
	c := json.New(json.DisallowDuplicateKeys())
	var many strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&many, `"key %d":{"n":0},`, n)
	}
	for _, input := range []string{`{"n":1,"n":1}`, `{"x":1,"\u0078":2}`, `{"x":[{"a":1,"b":2,"a":3}]}`, "{" + many.String() + `"key 7":0}`} {
		checkRefusal[entry](t, c, input, json.ErrDuplicateKey)
		checkRefusal[any](t, c, input, json.ErrDuplicateKey)
		checkRefusal[json.RawMessage](t, c, input, json.ErrDuplicateKey)
	}
	checkRefusal[entry](t, c, `{"n":1,"N":2}`, json.ErrDuplicateKey)
	checkRefusal[map[int]int](t, c, `{"1":1,"1":2}`, json.ErrDuplicateKey)
	checkDecoding(t, c, `{"n":1,"N":2}`, map[string]int{"n": 1, "N": 2})
	checkDecoding(t, c, "{"+many.String()+`"n":1}`, entry{N: 1})
	checkDecoding(t, c, `[{"n":1},{"n":2}]`, []entry{{N: 1}, {N: 2}})
}

// The search for duplicates hashes with a random seed, which must not show.
func TestFirstDuplicateKeyIsNamed(t *testing.T) {
	codec := json.New(json.DisallowDuplicateKeys())
	for range 50 {
		err := codec.Unmarshal([]byte(`{"a":1,"b":1,"c":1,"b":2,"c":2,"a":2}`), new(any))
		if !errors.Is(err, json.ErrDuplicateKey) || !strings.Contains(err.Error(), `"b"`) {
			t.Fatal(err)
		}
	}
}

func TestDisallowInvalidUTF8(t *testing.T) {
	c := json.New(json.DisallowInvalidUTF8())
	for _, bad := range []string{"\xff", "\xc3", "\xed\xa0\x80", `\ud800`, `\udc00\ud800`, strings.Repeat("é", 20_000) + "\x80"} {
		for _, format := range []string{`{"s":"%s"}`, `{"skipped":["%s"]}`, `{"%s":1}`} {
			checkRefusal[entry](t, c, fmt.Sprintf(format, bad), json.ErrInvalidUTF8)
		}
	}
	long := strings.Repeat("€", 20_000)
	checkDecoding(t, c, `"\ufffd`+"\ufffd"+`\ud83d\ude00`+long+`"`, "\ufffd\ufffd😀"+long)
}

func TestExactCase(t *testing.T) {
	c := json.New(json.ExactCase())
	checkDecoding(t, c, `{"n":1,"N":2,"S":"x","ſ":"y"}`, entry{N: 1})
	checkRefusal[entry](t, c.With(json.DisallowUnknownFields()), `{"N":2}`, nil)
}

func TestNumbersInInterfaces(t *testing.T) {
	const input = `[1,-9223372036854775808,9223372036854775808,1.0,1e2,{"a":9007199254740993}]`
	type n = json.Number
	checkDecoding[any](t, json.New(json.UseNumber()), input,
		[]any{n("1"), n("-9223372036854775808"), n("9223372036854775808"), n("1.0"), n("1e2"), map[string]any{"a": n("9007199254740993")}})
	checkDecoding[any](t, json.New(json.UseInt64()), input,
		[]any{int64(1), int64(math.MinInt64), 0x1p63, 1.0, 100.0, map[string]any{"a": int64(9007199254740993)}})
	checkDecoding[any](t, json.New(json.UseInt64(), json.UseNumber()), input,
		[]any{int64(1), int64(math.MinInt64), n("9223372036854775808"), n("1.0"), n("1e2"), map[string]any{"a": int64(9007199254740993)}})
}

func TestLimits(t *testing.T) {
	shallow := json.New(json.MaxDepth(3))
	checkDecoding(t, shallow, `{"x":[[]],"n":1}`, entry{N: 1})
	for _, input := range []string{`{"x":[[[]]]}`, `{"x":[{"y":{}}]}`} {
		checkRefusal[entry](t, shallow, input, json.ErrTooDeep)
		checkRefusal[any](t, shallow, input, json.ErrTooDeep)
		checkRefusal[json.RawMessage](t, shallow, input, json.ErrTooDeep)
	}
	for _, n := range []int{-1, 0, math.MaxInt} {
		c := shallow.With(json.MaxDepth(n), json.MaxBytes(n))
		checkDecoding(t, c, `{"x":`+strings.Repeat("[", 9999)+strings.Repeat("]", 9999)+`}`, entry{})
		checkRefusal[entry](t, c, `{"x":`+strings.Repeat("[", 10_000)+strings.Repeat("]", 10_000)+`}`, nil)
	}

	small := json.New(json.MaxBytes(7))
	checkDecoding(t, small, `{"n":1}`, entry{N: 1})
	checkRefusal[entry](t, small, `{"n":10}`, json.ErrTooLarge)
	dec := small.NewDecoder(repeated(strings.Repeat("{\"n\":1}\n", 10_000)+`"`, "endless", math.MaxInt, ""))
	for n := range 10_001 {
		if err := dec.Decode(new(any)); errors.Is(err, json.ErrTooLarge) != (n == 10_000) {
			t.Fatalf("value %d: got %v", n, err)
		}
	}
}

func TestZeroCopy(t *testing.T) {
	var v struct {
		Plain, Escaped string
		Raw            json.RawMessage
	}
	c, data := json.New(json.ZeroCopy()), []byte(`{"Plain":"a","Escaped":"\ta","Raw":"a"}`)
	if err := c.Unmarshal(data, &v); err != nil || !c.AliasesInput() || !c.With().AliasesInput() || json.New().AliasesInput() {
		t.Fatal(err)
	}
	_ = append(v.Raw, '!')
	_ = json.Unmarshal([]byte(`"\tover the pooled state"`), new(string))
	copy(data, bytes.ReplaceAll(data, []byte(`a"`), []byte(`b"`)))
	if v.Plain != "b" || v.Escaped != "\ta" || string(v.Raw) != `"b"` || data[len(data)-1] != '}' {
		t.Errorf("got %q from %s", v, data)
	}
}

// Options that find nothing to change or refuse leave every result as it is.
func TestIdleOptionsChangeNothing(t *testing.T) {
	c := json.New(json.ZeroCopy(), json.DisallowDuplicateKeys(), json.DisallowInvalidUTF8(), json.MaxBytes(1<<30), json.UnsortedMaps())
	g := difftest.NewGen(7)
	for _, typ := range append(difftest.Types(150), difftest.Zoo()...) {
		for range difftest.Scale(10) {
			data, got, want := g.Document(typ), reflect.New(typ).Interface(), reflect.New(typ).Interface()
			err, wantErr := c.Unmarshal(data, got), json.Unmarshal(data, want)
			if errors.Is(err, json.ErrDuplicateKey) || errors.Is(err, json.ErrInvalidUTF8) {
				continue
			}
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || difftest.Dump(got) != difftest.Dump(want) {
				t.Fatalf("%q into %v: got %s, %v; want %s, %v", data, typ, difftest.Dump(got), err, difftest.Dump(want), wantErr)
			}
		}
	}
}

func TestUnsortedMaps(t *testing.T) {
	want := map[string]map[int]string{}
	for n := range 100 {
		want[strconv.Itoa(n)] = map[int]string{n: "a", -1: "b"}
	}
	data, err := json.New(json.UnsortedMaps()).Marshal(want)
	if sorted, _ := std.Marshal(want); err != nil || len(data) != len(sorted) || bytes.Equal(data, sorted) {
		t.Errorf("got %s, %v", data, err)
	}
	checkDecoding(t, json.New(), string(data), want)
}

func TestNilAsEmpty(t *testing.T) {
	c := json.New(json.NilAsEmpty())
	checkEncoding(t, c, struct {
		Ints    []int
		Floats  []float64
		Bytes   []byte
		Map     map[string]any
		Nested  [][]string
		Any     []any
		Pointer *[]int
		Raw     json.RawMessage
		Omitted []int `json:",omitempty"`
	}{Nested: [][]string{nil}, Any: []any{[]any(nil), map[string]any(nil), map[int]int(nil), nil}},
		`{"Ints":[],"Floats":[],"Bytes":"","Map":{},"Nested":[[]],"Any":[[],{},{},null],"Pointer":null,"Raw":null}`)
	checkEncoding(t, c, []entry(nil), `[]`)
}

func TestNonFiniteAsNull(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(-1)
	checkEncoding(t, json.New(json.NonFiniteAsNull()), struct {
		A float64
		B float32
		C []float64
		D *float64
		E any
		F map[string]float64
		G float64 `json:",string"`
	}{nan, float32(inf), []float64{1, -inf, 2}, &nan, inf, map[string]float64{"a": nan}, nan},
		`{"A":null,"B":null,"C":[1,null,2],"D":null,"E":null,"F":{"a":null},"G":null}`)
}

func TestNamingRules(t *testing.T) {
	for name, want := range map[string]string{
		"A": "a a", "ID": "id id", "UserID": "user_id userId", "HTTPServer": "http_server httpServer", "ImageURLs": "image_urls imageUrls",
		"IDsByName": "ids_by_name idsByName", "IPv6Address": "ipv6_address ipv6Address", "SHA256Sum": "sha256_sum sha256Sum",
		"Line2": "line2 line2", "Old_Style": "old_style oldStyle", "ÉtéÉcole": "été_école étéÉcole", "DBUser": "db_user dbUser", "XAxis": "x_axis xAxis",
	} {
		if got := json.SnakeCase(name) + " " + json.CamelCase(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}

	type Base struct{ CreatedAt int }
	type user struct {
		Base
		UserID   int
		Named    int `json:"KeepThis"`
		OnlyOpts int `json:",omitempty"`
		Map      map[string]int
	}
	checkBothWays(t, json.New(json.FieldNames(json.SnakeCase)), user{Base{1}, 2, 3, 4, map[string]int{"KeyName": 5}},
		`{"created_at":1,"user_id":2,"KeepThis":3,"only_opts":4,"map":{"KeyName":5}}`)
}

func TestTimeFormats(t *testing.T) {
	at := time.Date(2024, time.March, 9, 8, 7, 6, 0, time.UTC)
	for format, want := range map[string]string{
		json.FormatUnix: "1709971626", json.FormatUnixMilli: "1709971626000", "DateTime": `"2024-03-09 08:07:06"`, time.RFC1123: `"Sat, 09 Mar 2024 08:07:06 UTC"`,
		`2006"01"02\15:04:05`: `"2024\"03\"09\\08:07:06"`,
	} {
		c := json.New(json.TimeFormat(format))
		checkBothWays(t, c, at, want)
		checkBothWays(t, c, map[string][]*time.Time{"a": {&at, nil}}, `{"a":[`+want+`,null]}`)
		checkBothWays(t, c, json.Some(at), want)
		checkEncoding(t, c, []any{at}, "["+want+"]")
		checkDecoding(t, c, "null", time.Time{})
		for _, bad := range []string{`"2024-03-09T08:07:06Z"`, "true", "{}", "1e99"} {
			checkRefusal[time.Time](t, c, bad, nil)
		}
	}

	type fields struct {
		Codec   time.Time
		Own     time.Time                `brisk:"required,format=Jan 2, 2006 15:04:05"`
		List    []time.Time              `brisk:"format=unixmilli"`
		Maybe   json.Optional[time.Time] `brisk:"format=unixmilli"`
		Inner   struct{ At time.Time }   `brisk:"format=unixmilli"`
		Omitted time.Time                `json:",omitzero"`
	}
	v := fields{Codec: at, Own: at, List: []time.Time{at}, Maybe: json.Some(at)}
	v.Inner.At = at
	checkBothWays(t, json.New(json.TimeFormat(json.FormatUnix)), v,
		`{"Codec":1709971626,"Own":"Mar 9, 2024 08:07:06","List":[1709971626000],"Maybe":1709971626000,"Inner":{"At":1709971626}}`)
}

func TestDurationFormats(t *testing.T) {
	durations := []time.Duration{0, 1500 * time.Millisecond, -1, math.MaxInt64, math.MinInt64}
	for format, want := range map[string]string{
		json.FormatUnits:   `["0s","1.5s","-1ns","2562047h47m16.854775807s","-2562047h47m16.854775808s"]`,
		json.FormatSeconds: `[0,1.5,-0.000000001,9223372036.854775807,-9223372036.854775808]`,
		json.FormatMillis:  `[0,1500,-0.000001,9223372036854.775807,-9223372036854.775808]`,
	} {
		c := json.New(json.DurationFormat(format))
		checkBothWays(t, c, durations, want)
		checkBothWays(t, c, map[string]*time.Duration{"a": &durations[0]}, `{"a":`+want[1:strings.Index(want, ",")]+"}")
		for _, bad := range []string{`"soon"`, `"1"`, "[]", "1e30", "99999999999999"} {
			checkRefusal[time.Duration](t, c, bad, nil)
		}
	}
	checkDecoding(t, json.New(json.DurationFormat(json.FormatSeconds)), "25e-2", 250*time.Millisecond)
}

func TestFormatsOutrankTheStringOption(t *testing.T) {
	type job struct {
		Wait  time.Duration  `json:",string"`
		Limit *time.Duration `json:",string"`
	}
	for _, format := range []string{json.FormatUnits, json.FormatSeconds} {
		c, want := json.New(json.DurationFormat(format)), job{1500 * time.Millisecond, new(time.Minute)}
		text, err := c.Marshal(want)
		must(t, err)
		var got job
		if err := c.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads back as %+v, %v", text, got, err)
		}
	}
}

func TestMistakenFormatsAndTagsAreErrors(t *testing.T) {
	type misspelt struct {
		A int `brisk:"requierd"`
	}
	type notAMap struct {
		A []int `brisk:"unknown"`
	}
	for _, format := range []string{"RFC822", "unixnano", "iso8601", "YYYY-MM-DD"} {
		c := json.New(json.TimeFormat(format), json.DurationFormat(format))
		for _, v := range []any{time.Now(), time.Second, misspelt{}, notAMap{}} {
			if data, err := c.Marshal(v); err == nil {
				t.Errorf("%s: %T is written as %s", format, v, data)
			}
		}
		checkRefusal[time.Time](t, c, strconv.Quote(format), nil)
	}
	checkRefusal[misspelt](t, json.New(), `{"A":1}`, nil)
	checkRefusal[notAMap](t, json.New(), `{"A":[]}`, nil)
}

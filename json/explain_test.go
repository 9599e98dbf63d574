package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

var errColour = errors.New("must be red or blue")

type colour string

func (c *colour) UnmarshalJSON(data []byte) error {
	if s := string(data); s != `"red"` && s != `"blue"` {
		return errColour
	}
	*c = colour(data)
	return nil
}

type grade int

func (g *grade) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if err != nil {
		return fmt.Errorf("not a grade: %w", err)
	}
	*g = grade(n)
	return nil
}

// A branch decodes itself by way of another type, as many do.
type branch struct {
	Name string   `json:"name"`
	Size int      `json:"size"`
	Subs []branch `json:"subs"`
}

func (b *branch) UnmarshalJSON(data []byte) error {
	type plain branch
	if err := std.Unmarshal(data, (*plain)(b)); err != nil {
		return fmt.Errorf("branch: %w", err)
	}
	return nil
}

type form struct {
	Int      int
	Byte     uint8
	Float    float32
	Bool     bool
	Text     *string
	List     []int
	Bytes    []byte
	Map      map[int]bool
	Quoted   int `json:",string"`
	Number   json.Number
	Time     time.Time
	Day      time.Time     `brisk:"format=2006-01-02"`
	Wait     time.Duration `brisk:"format=units"`
	Big      *big.Int
	Colours  []colour
	Grade    grade
	Branch   branch
	Optional json.Optional[int]
	Channel  chan int
	Owner    *struct {
		Name string `json:"name" brisk:"required"`
	}
}

func TestExplain(t *testing.T) {
	strict := json.New(json.DisallowUnknownFields(), json.DisallowDuplicateKeys(), json.DisallowInvalidUTF8(), json.MaxDepth(8), json.MaxBytes(200))
	// In each input, ^ marks the place.
	for _, c := range []struct{ input, pointer, message string }{
		{`^[]`, "", "expected an object, found an array"},
		{`{"Int":^"1"}`, "/Int", "expected an integer, found a string"},
		{`{"int": ^1.5}`, "/int", "expected an integer, found 1.5"},
		{`{"Byte":^256}`, "/Byte", "expected an integer from 0 to 255"},
		{`{"Float":^1e39}`, "/Float", "expected a number from -3.4e38 to 3.4e38"},
		{`{"Bool":^0}`, "/Bool", "expected true or false, found a number"},
		{"{\r\n" + `"Text": "é€", "Bool":^{}}`, "/Bool", "expected true or false, found an object"},
		{`{"Text":^true}`, "/Text", "expected a string, found a boolean"},
		{"{\"List\":[\n1,\n^[2]]}", "/List/1", "expected an integer, found an array"},
		{`{"Bytes":^"!"}`, "/Bytes", "expected a string in base64"},
		{`{"Map":{"1":true,^"a/b~":true}}`, "/Map/a~1b~0", "expected a key that is an integer"},
		{`{"Quoted":^5}`, "/Quoted", "expected a string that holds"},
		{`{"Quoted":^"x"}`, "/Quoted", "expected a string that holds"},
		{`{"Number":^"x"}`, "/Number", "expected a number"},
		{`{"Time":^"noon"}`, "/Time", `expected a time such as "2006-01-02T15:04:05Z"`},
		{`{"Time":^12}`, "/Time", `expected a time such as "2006-01-02T15:04:05Z"`},
		{`{"Day":^"noon"}`, "/Day", `expected a time such as "2006-01-02"`},
		{`{"Wait":^3}`, "/Wait", `expected a duration such as "1.5s"`},
		{`{"Big":^"x"}`, "/Big", "expected a number"},
		{`{"Colours":["red",^"green"]}`, "/Colours/1", "must be red or blue"},
		{`{"Grade":^"A"}`, "/Grade", `not a grade: "A": invalid syntax`},
		{`{"Grade":^1}`, "/Grade", "expected a string, found a number"},
		{`{"Branch":{"name":"x","size":^"y"}}`, "/Branch/size", "expected an integer, found a string"},
		{`{"Branch":{"subs":[{"size":1},{"subs":[{"name":^{}}]}]}}`, "/Branch/subs/1/subs/0/name", "expected a string, found an object"},
		{`{"Branch":{"size":^"y"}}`, "/Branch/size", "expected an integer, found a string"},
		{`{"Branch":^7}`, "/Branch", "expected an object, found a number"},
		{`{"Optional":^"1"}`, "/Optional", "expected an integer, found a string"},
		{`{"Channel":^1}`, "/Channel", "the value is not valid"},
		{`{"Owner":^{}}`, "/Owner/name", `the required field "name" is missing`},

		{`{"Int":1,^"Extra":2}`, "/Extra", `unknown field "Extra"`},
		{`{"Map":{"1":true,^"1":false}}`, "/Map/1", `the key "1" appears more than once`},
		{"{\"Text\":^\"\xff\"}", "/Text", "the string is not valid Unicode"},
		{`{"List":[[[[[[[^[]]]]]]]]}`, "/List/0/0/0/0/0/0/0", "the value exceeds the depth limit of 8"},
		{strings.Repeat(" ", 200) + "^{}", "", "the input exceeds the size limit of 200 bytes"},

		{" \n^", "", "expected a JSON value, found nothing"},
		{`{"List":[1,2^`, "/List/1", "the input ends before the JSON value does"},
		{`{"Bool":tr^`, "/Bool", "the input ends before the JSON value does"},
		{`{"List":[1^, ]}`, "/List/0", "a comma may not come before ']'"},
		{`{"List":[1,^x]}`, "/List/1", "invalid character 'x'"},
		{`{"Int" ^1}`, "/Int", "invalid character '1'"},
		{"{\"Text\":\"a^\n\"}", "/Text", `invalid character '\n'`},
		{`{"Text":"\\u\u00e9^\u12x"}`, "/Text", "invalid escape sequence in a string"},
		{`{"Text":"^\q"}`, "/Text", "invalid escape sequence in a string"},
		{`{"Text":"^\u006\u0`, "/Text", "invalid escape sequence in a string"},
		{`{"Text":^“a”}`, "/Text", "invalid character"},
		{`{"Float":^NaN}`, "/Float", "JSON has no NaN or Infinity"},
		{`{"Float":-^Infinity}`, "/Float", "JSON has no NaN or Infinity"},
		{`{} ^// done`, "", "JSON has no comments"},
		{`{^/* none */}`, "", "JSON has no comments"},
		{"^```json\n{}\n```", "", "a Markdown code fence is not JSON"},
		{"^\x1f\x8b\x08", "", "the input is compressed with gzip"},
		{`{} ^{}`, "", "there is more after the JSON value"},
		{"^\ufeff{}", "", "the input starts with a byte-order mark"},
		{"^\xff\xfe{\x00}\x00", "", "the input is UTF-16"},
	} {
		before, after, _ := strings.Cut(c.input, "^")
		data, v := []byte(before+after), new(form)
		err := strict.Unmarshal(data, v)
		got := strict.Explain(fmt.Errorf("request 7: %w", err), data, v)
		lines := strings.Split(before, "\n")
		line, column := len(lines), 1+len([]rune(lines[len(lines)-1]))
		if got.Pointer != c.pointer || !strings.HasPrefix(got.Message, c.message) || got.Line != line || got.Column != column || !errors.Is(got, err) {
			t.Errorf("%q: got %v\nwant line %d, column %d, at %q: %s", data, got, line, column, c.pointer, c.message)
		}
	}
}

func TestExplainErrorsOfOtherCalls(t *testing.T) {
	type point struct{ X int }
	for input, want := range map[string]string{
		"{}\n{\"X\":true}": `line 2, column 6, at "/X": expected an integer, found a boolean`,
		"{}\n{\"Y\":1}":    `line 2, column 2, at "/Y": unknown field "Y"`,
		"{}\n{\"X\":":      `line 2, column 6, at "/X": the input ends before the JSON value does`,
		"":                 `line 1, column 1: expected a JSON value, found nothing`,
	} {
		ours, theirs := json.NewDecoder(strings.NewReader(input)), std.NewDecoder(strings.NewReader(input))
		ours.DisallowUnknownFields()
		theirs.DisallowUnknownFields()
		for _, decode := range []func(any) error{ours.Decode, theirs.Decode} {
			var err error
			for err == nil {
				err = decode(new(point))
			}
			if got := json.Explain(err, []byte(input), new(point)).Error(); got != want {
				t.Errorf("%q: got %s, want %s", input, got, want)
			}
		}
	}
}

func TestExplainErrorsInsideAStream(t *testing.T) {
	codec := json.New(json.MaxDepth(4), json.DisallowDuplicateKeys())
	for input, want := range map[string]string{
		`[{"C":"red"}, {"C":"green"}]`:        `line 1, column 20, at "/1/C": must be red or blue`,
		`[{}, {"a":1,"a":2}]`:                 `line 1, column 13, at "/1/a": the key "a" appears more than once`,
		`[{}, {"a":[[[]]]}, {}]` + "\n[]\n[]": `line 1, column 13, at "/1/a/0/0": the value exceeds the depth limit of 4`,
	} {
		dec := codec.NewDecoder(strings.NewReader(input))
		_, err := dec.Token()
		for err == nil {
			err = dec.Decode(new(struct{ C colour }))
		}
		if got := codec.Explain(err, []byte(input), nil).Error(); got != want {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
}

func TestExplainGivesNothingElseAway(t *testing.T) {
	if e := json.Explain(nil, nil, nil); e != nil {
		t.Errorf("got %v for no error", e)
	}
	data := []byte(`{"Int":1}`)
	for _, err := range []error{errors.New("read /var/secret: failed"), io.ErrClosedPipe, json.Unmarshal(data, form{})} {
		for _, v := range []any{nil, form{}, new(form), (*form)(nil)} {
			if e := json.Explain(err, data, v); e.Line != 0 || e.Error() != "the input could not be decoded" || !errors.Is(e, err) {
				t.Errorf("%v into %T: got %v", err, v, e)
			}
		}
	}
}

type callback struct{ call func() error }

func (c *callback) UnmarshalJSON([]byte) error { return c.call() }

func TestExplainWithPreparedTargets(t *testing.T) {
	type envelope struct{ Before, Payload any }
	payload := &struct{ N, M int }{N: 3}
	data, v := []byte(`{"Before":1,"Payload":{"M":4,"N":"x"}}`), &envelope{Payload: payload}
	err := json.Unmarshal(data, v)
	v.Before, payload.M = nil, 0
	if e := json.Explain(err, data, v); e.Pointer != "/Payload/N" || v.Before != nil || payload.M != 0 {
		t.Errorf("got %v, and the target is %+v", e, v)
	}

	var name string
	shared := new(int)
	for _, tuple := range []any{&[3]any{&name, new(int), new(int)}, &[]any{&name, shared, shared}} {
		data := []byte(`["a",1,"b"]`)
		if e := json.Explain(json.Unmarshal(data, tuple), data, tuple); e.Pointer != "/2" {
			t.Errorf("%T: got %v", tuple, e)
		}
	}

	c := &callback{func() error { return errColour }}
	if e := json.Explain(json.Unmarshal(data, c), data, c); !errors.Is(e, errColour) {
		t.Errorf("got %v", e)
	}
}

// A closed refuses unknown fields itself, as the struct around it does not.
type closed struct{}

func (*closed) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return dec.Decode(new(struct{}))
}

func TestExplainTellsWhoRefusedAField(t *testing.T) {
	var v struct{ Closed closed }
	data := []byte(`{"ignored":1,"Closed":{"extra":2}}`)
	const want = `line 1, column 24, at "/Closed/extra": unknown field "extra"`
	if got := json.Explain(json.Unmarshal(data, &v), data, &v).Error(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestExplainDecodesNothingForBadSyntax(t *testing.T) {
	data, v := []byte(`[1,2`), new([]counted)
	err := json.Unmarshal(data, v)
	before := timesCounted
	if e := json.Explain(err, data, v); e.Column != 5 || timesCounted != before {
		t.Errorf("got %v, after %d more calls of UnmarshalJSON", e, timesCounted-before)
	}
}

type counted struct{}

var timesCounted int

func (*counted) UnmarshalJSON([]byte) error {
	timesCounted++
	return nil
}

var goWords = regexp.MustCompile(`json:|Go (value|struct)|difftest\.|interface ?\{|\bu?int(8|16|32|64)\b|float(32|64)|map\[|strconv`)

// checkExplanation checks what must hold of the Explanation of any error.
func checkExplanation(t *testing.T, data []byte, typ reflect.Type) {
	t.Helper()
	v := reflect.New(typ).Interface()
	err := json.Unmarshal(data, v)
	if err == nil {
		return
	}
	e := json.Explain(err, data, v)
	if word := goWords.FindString(e.Message); e.Line < 1 || e.Line > 1+bytes.Count(data, []byte("\n")) || e.Column < 1 || e.Message == "" ||
		word != "" && !bytes.Contains(data, []byte(word)) {
		t.Fatalf("%q into %v: %v is explained as %v", data, typ, err, e)
	}
	if std.Valid(data) && !errors.Is(err, json.ErrMissingField) && !leadsSomewhere(data, e.Pointer) {
		t.Fatalf("%q into %v: %v points at nothing", data, typ, e)
	}
}

// leadsSomewhere reports whether a value has the pointer, under any of several equal keys.
func leadsSomewhere(data []byte, pointer string) (found bool) {
	eachValue(data, func(p string, _ []byte) { found = found || p == pointer })
	return found
}

func TestExplainPlacesEveryError(t *testing.T) {
	g := difftest.NewGen(4)
	for _, typ := range append(difftest.Types(150), difftest.Zoo()...) {
		for range difftest.Scale(20) {
			checkExplanation(t, g.Document(typ), typ)
		}
	}
}

func FuzzExplain(f *testing.F) {
	f.Add([]byte(`{"Branch":{"subs":[{"size":"1"}]},"Map":{"x":1},"Quoted":"1","Owner":{}}`))
	f.Add([]byte("{\"List\":[1,\n2,]}"))
	f.Fuzz(func(t *testing.T, data []byte) { checkExplanation(t, data, reflect.TypeFor[form]()) })
}

// A fickle fails with another text each time.
type fickle struct{ calls *int }

func (f *fickle) UnmarshalJSON([]byte) error {
	*f.calls++
	return fmt.Errorf("attempt %d", *f.calls)
}

func TestExplainCallsNoMethod(t *testing.T) {
	calls := 0
	data, v := []byte(`{"A":1, "Own":true}`), struct{ Own fickle }{fickle{&calls}}
	why := json.Explain(json.Unmarshal(data, &v), data, &v)
	if got := why.Error(); got != `line 1, column 15, at "/Own": attempt 1` || calls != 1 {
		t.Errorf("got %s, after %d calls", got, calls)
	}
}

func TestOneErrorIsPlacedInEachInput(t *testing.T) {
	inputs := map[string]string{`["green"]`: "/0", `["red","red","green"]`: "/2", `["red","pink"]`: "/1"}
	errs := map[string]error{}
	for input := range inputs {
		errs[input] = json.Unmarshal([]byte(input), new([]colour))
	}
	for input, pointer := range inputs {
		if why := json.Explain(errs[input], []byte(input), new([]colour)); why.Pointer != pointer {
			t.Errorf("%s: got %v", input, why)
		}
	}
}

func TestAllMissingFieldsAreExplained(t *testing.T) {
	type item struct {
		Code  string `json:"code" brisk:"required"`
		Count int    `json:"count" brisk:"required"`
	}
	var v struct {
		Items []item `json:"items"`
		Owner string `json:"owner" brisk:"required"`
	}
	data := []byte("{\"items\":[\n{\"code\":\"a\"},\nnull]}")
	var got []string
	for _, why := range json.Explain(json.Unmarshal(data, &v), data, &v).All() {
		got = append(got, fmt.Sprint(why.Line, why.Pointer))
	}
	if want := "1/owner 2/items/0/count 3/items/1/code 3/items/1/count"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

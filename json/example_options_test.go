package json_test

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"time"

	"github.com/briskgo/brisk/json"
)

func ExampleNew() {
	codec := json.New(json.DisallowUnknownFields(), json.FieldNames(json.SnakeCase), json.NilAsEmpty())

	type User struct {
		UserID int
		Roles  []string
	}
	data, _ := codec.Marshal(User{UserID: 7})
	fmt.Println(string(data))
	fmt.Println(codec.Unmarshal([]byte(`{"user_id":7,"admin":true}`), new(User)))
	// Output:
	// {"user_id":7,"roles":[]}
	// json: unknown field "admin"
}

func ExampleCodec_With() {
	base := json.New(json.NonFiniteAsNull(), json.UnsortedMaps())
	plain := base.With(json.NoHTMLEscape())

	for _, codec := range []*json.Codec{base, plain} {
		data, _ := codec.Marshal(map[string]float64{"a<b": math.NaN()})
		fmt.Println(string(data))
	}
	// Output:
	// {"a\u003cb":null}
	// {"a<b":null}
}

func ExampleNew_strict() {
	strict := json.New(
		json.DisallowUnknownFields(), json.DisallowDuplicateKeys(), json.DisallowInvalidUTF8(),
		json.ExactCase(), json.MaxDepth(3), json.MaxBytes(1<<20),
	)

	var v struct{ Role any }
	for _, input := range []string{`{"Role":"user","Role":"admin"}`, `{"role":"admin"}`, `{"Role":"\ud800"}`, `{"Role":[[[]]]}`} {
		fmt.Println(strict.Unmarshal([]byte(input), &v))
	}
	// Output:
	// json: duplicate key "Role" at "/Role"
	// json: unknown field "role"
	// json: invalid UTF-8 at "/Role"
	// json: value exceeds the depth limit of 3
}

func ExampleUseInt64() {
	var numbers []any
	codec := json.New(json.UseInt64(), json.UseNumber())
	if err := codec.Unmarshal([]byte(`[9007199254740993, 0.10]`), &numbers); err != nil {
		panic(err)
	}
	fmt.Printf("%T %[1]v\n", numbers[0])
	fmt.Printf("%T %[1]v\n", numbers[1])
	// Output:
	// int64 9007199254740993
	// json.Number 0.10
}

func ExampleTimeFormat() {
	type Job struct {
		Started time.Time     `json:"started"`
		Due     time.Time     `json:"due" brisk:"format=DateOnly"`
		Timeout time.Duration `json:"timeout"`
		Took    time.Duration `json:"took_ms" brisk:"format=milli"`
	}
	codec := json.New(json.TimeFormat(json.FormatUnix), json.DurationFormat(json.FormatUnits))

	at := time.Date(2025, time.June, 1, 12, 0, 0, 0, time.UTC)
	data, _ := codec.Marshal(Job{at, at, 1500 * time.Millisecond, 250 * time.Microsecond})
	fmt.Println(string(data))
	// Output: {"started":1748779200,"due":"2025-06-01","timeout":"1.5s","took_ms":0.25}
}

func ExampleEncodeFunc() {
	codec := json.New(
		json.EncodeFunc(func(dst []byte, u *url.URL) ([]byte, error) {
			return json.Append(dst, u.String())
		}),
		json.DecodeFunc(func(data []byte) (*url.URL, error) {
			var text string
			if err := json.Unmarshal(data, &text); err != nil {
				return nil, err
			}
			return url.Parse(text)
		}),
	)

	var page struct{ Link *url.URL }
	if err := codec.Unmarshal([]byte(`{"Link":"https://example.com/a"}`), &page); err != nil {
		panic(err)
	}
	page.Link.Path = "/b"
	data, _ := codec.Marshal(page)
	fmt.Println(string(data))
	// Output: {"Link":"https://example.com/b"}
}

func ExampleZeroCopy() {
	codec := json.New(json.ZeroCopy())
	data := []byte(`{"route":"billing"}`)

	var header struct{ Route string }
	if err := codec.Unmarshal(data, &header); err != nil {
		panic(err)
	}
	fmt.Println(header.Route) // good for as long as data stays as it is
	// Output: billing
}

func ExampleOptional() {
	type Patch struct {
		Name  json.Optional[string] `json:"name,omitzero"`
		Phone json.Optional[string] `json:"phone,omitzero"`
		Age   json.Optional[int]    `json:"age,omitzero"`
	}
	user := struct {
		Name, Phone string
		Age         int
	}{"Ada", "555 0100", 36}

	var patch Patch
	if err := json.Unmarshal([]byte(`{"phone":null,"age":37}`), &patch); err != nil {
		panic(err)
	}
	patch.Name.Apply(&user.Name)   // absent: stays
	patch.Phone.Apply(&user.Phone) // null: cleared
	patch.Age.Apply(&user.Age)     // set: replaced
	fmt.Printf("%+v\n", user)
	// Output: {Name:Ada Phone: Age:37}
}

func Example_unknownMembers() {
	type Document struct {
		Version int             `json:"version"`
		Rest    json.RawMessage `json:"-" brisk:"unknown"`
	}

	var doc Document
	if err := json.Unmarshal([]byte(`{"version":1,"owner":"ada","size":1e3}`), &doc); err != nil {
		panic(err)
	}
	doc.Version++
	data, _ := json.Marshal(doc)
	fmt.Println(string(data))
	// Output: {"version":2,"owner":"ada","size":1e3}
}

func Example_requiredFields() {
	type Login struct {
		User string `json:"user" brisk:"required"`
	}

	err := json.Unmarshal([]byte(`[{"user":"ada"},{}]`), new([]Login))
	fmt.Println(errors.Is(err, json.ErrMissingField), err)
	// Output: true json: missing required field "user" at "/1"
}

func ExampleExplain() {
	var order struct {
		Items []struct {
			Count int `json:"count"`
		} `json:"items"`
	}
	data := []byte(`{"items": [
  {"count": 1},
  {"count": "two"}
]}`)
	if err := json.Unmarshal(data, &order); err != nil {
		why := json.Explain(err, data, &order)
		fmt.Println(why)
		body, _ := json.Marshal(why)
		fmt.Println(string(body))
	}
	// Output:
	// line 3, column 13, at "/items/1/count": expected an integer, found a string
	// {"pointer":"/items/1/count","line":3,"column":13,"message":"expected an integer, found a string"}
}

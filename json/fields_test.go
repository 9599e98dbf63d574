package json_test

import (
	std "encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

type open[Rest any] struct {
	ID   int  `json:"id,omitempty"`
	Rest Rest `json:"-" brisk:"unknown"`
}

func TestUnknownMembers(t *testing.T) {
	const text = `{"id":1,"a":[1,{"b":null}],"c\"":"d"}`
	for _, c := range []*json.Codec{json.New(), json.New(json.DisallowUnknownFields(), json.DisallowDuplicateKeys())} {
		checkBothWays(t, c, open[json.RawMessage]{1, json.RawMessage(`{"a":[1,{"b":null}],"c\"":"d"}`)}, text)
		checkBothWays(t, c, open[map[string]json.RawMessage]{1, map[string]json.RawMessage{"a": []byte(`[1,{"b":null}]`), `c"`: []byte(`"d"`)}}, text)
		checkBothWays(t, c, open[map[string]any]{1, map[string]any{"a": []any{1.0, map[string]any{"b": nil}}, `c"`: "d"}}, text)
		checkBothWays(t, c, []open[map[string]int]{{}, {ID: 1}, {Rest: map[string]int{"a": 2}}}, `[{},{"id":1},{"a":2}]`)
		checkDecoding(t, c, `{"a":2,"ID":1}`, open[map[string]int]{1, map[string]int{"a": 2}})
		checkRefusal[open[map[string]int]](t, c, `{"a":"x"}`, nil)
	}

	long := strings.Repeat("x", 40_000)
	checkBothWays(t, json.New(), open[json.RawMessage]{1, []byte(`{"` + long + `":"` + long + `"}`)}, `{"id":1,"`+long+`":"`+long+`"}`)
	checkEncoding(t, json.New(), open[json.RawMessage]{1, []byte(" { } ")}, `{"id":1}`)
	for _, raw := range []string{"[]", "1", `{"a":`} {
		if data, err := json.Marshal(open[json.RawMessage]{1, []byte(raw)}); err == nil {
			t.Errorf("%s is written as %s", raw, data)
		}
	}
}

func TestRequiredFields(t *testing.T) {
	type Base struct {
		ID int `json:"id" brisk:"required"`
	}
	type node struct {
		*Base
		Name *string `json:"name" brisk:"required"`
		Subs []node  `json:"subs"`
	}
	c := json.New()
	checkDecoding(t, c, `{"subs":[{"NAME":null,"id":2}],"id":0,"name":null}`, node{Base: &Base{}, Subs: []node{{Base: &Base{2}}}})
	checkDecoding(t, c, `[null]`, []*node{nil})
	for _, input := range []string{`{}`, `{"id":1}`, `{"name":""}`, `{"id":1,"id":1}`, `{"id":1,"name":"","subs":[{"id":1,"name":""},{"id":1}]}`, `{"subs":[{"id":1,"name":""}]}`} {
		checkRefusal[node](t, c, input, json.ErrMissingField)
	}
	const want = `json: missing required field "id" at "/a/0"`
	if err := json.Unmarshal([]byte(`{"a":[{}]}`), new(map[string][]Base)); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestOptionalUnderBothPackages(t *testing.T) {
	type patch struct {
		Name   json.Optional[string]  `json:"name,omitzero"`
		Entry  json.Optional[entry]   `json:"entry,omitzero"`
		List   []json.Optional[*int8] `json:"list,omitzero"`
		Always json.Optional[bool]    `json:"always"`
	}
	null := json.Null[bool]()
	for text, v := range map[string]patch{
		`{"always":null}`:                          {Always: null},
		`{"name":null,"entry":null,"always":null}`: {Name: json.Null[string](), Entry: json.Null[entry](), Always: null},
		`{"name":"","always":false}`:               {Name: json.Some(""), Always: json.Some(false)},
		`{"name":"\u003c","entry":{"n":1},"list":[null,2],"always":true}`: {
			json.Some("<"), json.Some(entry{N: 1}), []json.Optional[*int8]{json.Null[*int8](), json.Some(new(int8(2)))}, json.Some(true),
		},
	} {
		checkBothWays(t, json.New(), v, text)
		var back patch
		if data, err := std.Marshal(v); string(data) != text || std.Unmarshal(data, &back) != nil || !reflect.DeepEqual(back, v) {
			t.Errorf("encoding/json makes %s, %v of %+v, and then %+v", data, err, v, back)
		}
	}
	checkEncoding(t, json.New(), patch{}, `{"always":null}`)
	checkDecoding(t, json.New(), `{"name":"x","name":null}`, patch{Name: json.Null[string]()})
	checkRefusal[patch](t, json.New(), `{"name":1}`, nil)
	if err := std.Unmarshal([]byte(`{"name":1}`), new(patch)); err == nil {
		t.Error("encoding/json took a number for a string")
	}

	var plain strings.Builder
	enc := std.NewEncoder(&plain)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(json.Some("<")); plain.String() != "\"<\"\n" {
		t.Errorf("got %s, %v", &plain, err)
	}
}

func TestOptionalStates(t *testing.T) {
	for _, c := range []struct {
		o                 json.Optional[int]
		absent, null, set bool
		patched           int
	}{
		{json.Optional[int]{}, true, false, false, 9}, {json.Null[int](), false, true, false, 0}, {json.Some(3), false, false, true, 3},
	} {
		target := 9
		c.o.Apply(&target)
		if v, set := c.o.Get(); set != c.set || set != (v == 3) || c.o.IsZero() != c.absent || c.o.IsNull() != c.null || target != c.patched {
			t.Errorf("%+v: got %d, %v, and patched %d", c.o, v, set, target)
		}
	}
}

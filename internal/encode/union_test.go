package encode

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/layout"
)

type (
	shape  interface{}
	circle struct{ Radius int }
	rect   struct {
		Width int    `json:"width,omitempty"`
		Type  string `json:"type"`
	}
	group    struct{ Parts []shape }
	blank    struct{}
	labels   map[string]string
	custom   string
	unknown  struct{ Type string }
	stranger struct{}
)

func (c custom) MarshalJSON() ([]byte, error) { return []byte(c), nil }

func shapeEngine() *Engine {
	g := new(Engine)
	g.Config.Unions = map[reflect.Type]layout.Union{reflect.TypeFor[shape](): {
		Key: "type",
		Cases: []layout.UnionCase{
			{Tag: "blank", Type: reflect.TypeFor[blank]()},
			{Tag: "circle", Type: reflect.TypeFor[circle]()},
			{Tag: "custom", Type: reflect.TypeFor[custom]()},
			{Tag: "group", Type: reflect.TypeFor[group]()},
			{Tag: "labels", Type: reflect.TypeFor[labels]()},
			{Tag: "rect", Type: reflect.TypeFor[*rect]()},
		},
		Fallback: reflect.TypeFor[unknown](),
	}}
	return g
}

func encodeWith(g *Engine, style Style, v any) (string, error) {
	e := g.Begin(style)
	defer e.End()
	e.Margin.Reset(">", "  ")
	out, err := e.Encode(v)
	return string(out), err
}

func TestUnionsWriteTheirTagFirst(t *testing.T) {
	g := shapeEngine()
	for _, test := range []struct {
		value shape
		want  string
	}{
		{nil, `null`},
		{(*rect)(nil), `null`},
		{blank{}, `{"type":"blank"}`},
		{circle{2}, `{"type":"circle","Radius":2}`},
		{&circle{2}, `{"type":"circle","Radius":2}`},
		{&rect{3, "wrong"}, `{"type":"rect","width":3}`},
		{rect{}, `{"type":"rect"}`},
		{group{[]shape{circle{1}, group{}}}, `{"type":"group","Parts":[{"type":"circle","Radius":1},{"type":"group","Parts":null}]}`},
		{labels{"a": "1", "type": "wrong", "z": "2"}, `{"type":"labels","a":"1","z":"2"}`},
		{labels{}, `{"type":"labels"}`},
		{custom(`{"a": {"type": [1]}, "\u0074ype": "wrong"}`), `{"type":"custom","a":{"type":[1]}}`},
		{new(custom(`{}`)), `{"type":"custom"}`},
		{unknown{"star"}, `{"type":"star"}`},
	} {
		// The second element goes through the case that the first has added.
		value := []any{[]shape{test.value, test.value}, map[string]shape{"k": test.value}, &test.value, []circle{{9}}}
		want := strings.ReplaceAll(`[[V,V],{"k":V},V,[{"Radius":9}]]`, "V", test.want)
		if got, err := encodeWith(g, 0, value); got != want {
			t.Errorf("%#v: got %s, %v; want %s", test.value, got, err, want)
		}
		indented, _ := json.MarshalIndent(json.RawMessage(want), ">", "  ")
		if got, err := encodeWith(g, Indented, value); got != string(indented) {
			t.Errorf("%#v: got %s, %v; want %s", test.value, got, err, indented)
		}
	}
}

func TestUnionsRefuseOtherValues(t *testing.T) {
	for want, value := range map[string]shape{
		"encode.stranger is not among the types of the union encode.shape": stranger{},
		"string is not among the types":                                    "text",
		"must be written as an object":                                     custom(`[1]`),
	} {
		_, err := encodeWith(shapeEngine(), 0, &value)
		if _, ok := errors.AsType[*json.UnsupportedValueError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%#v: got %v, want %s", value, err, want)
		}
	}
}

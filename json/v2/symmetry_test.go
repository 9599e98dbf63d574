//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	briskv1 "github.com/briskgo/brisk/json"
	json "github.com/briskgo/brisk/json/v2"
)

// A session writes and reads itself by calling back.
type session struct {
	UserID int
	Length time.Duration
}

type plainSession session

func (s session) MarshalJSONTo(enc *jsontext.Encoder) error {
	return json.MarshalEncode(enc, plainSession(s))
}

func (s *session) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return json.UnmarshalDecode(dec, (*plainSession)(s))
}

func TestCallbacksReadWhatTheyWrite(t *testing.T) {
	codec := briskv1.New(briskv1.FieldNames(briskv1.SnakeCase), briskv1.DurationFormat(briskv1.FormatSeconds))
	want := [1]session{{7, time.Second}}
	data, err := codec.Marshal(want)
	var got [1]session
	if err = errors.Join(err, codec.Unmarshal(data, &got)); err != nil || got != want {
		t.Errorf("%s is read as %v, %v", data, got, err)
	}
}

type reading struct {
	At    time.Time `brisk:"format=unix"`
	Value float64
	Next  *detour        `json:",omitzero"`
	Rest  jsontext.Value `json:"-" brisk:"unknown"`
}

// A detour calls back with an option of its own.
type detour struct{ to *reading }

func (r *detour) MarshalJSONTo(enc *jsontext.Encoder) error {
	return json.MarshalEncode(enc, r.to, json.Deterministic(true))
}

func TestMarshalEncodeFollowsBriskTags(t *testing.T) {
	value := []reading{{At: time.Unix(9, 0), Rest: []byte(`{"unit":"<"}`), Next: &detour{&reading{At: time.Unix(8, 0)}}}}
	for _, opts := range [][]json.Options{nil, {jsontext.WithIndent(" ")}, {jsontext.EscapeForHTML(true), json.StringifyNumbers(true)}} {
		want, err := json.Marshal(value, opts...)
		if err != nil || bytes.Contains(want, []byte("1970")) {
			t.Fatalf("Marshal gives %s, %v", want, err)
		}
		var got strings.Builder
		if err := json.MarshalEncode(jsontext.NewEncoder(&got, opts...), value); err != nil || got.String() != string(want)+"\n" {
			t.Errorf("got %s, %v; want %s", &got, err, want)
		}
	}

	enc := jsontext.NewEncoder(new(bytes.Buffer))
	err := errors.Join(enc.WriteToken(jsontext.BeginArray), json.MarshalEncode(enc, reading{Value: math.NaN()}))
	if semantic, ok := errors.AsType[*json.SemanticError](err); !ok || semantic.JSONPointer != "/0/Value" {
		t.Errorf("got %v", err)
	}
}

func TestBriskTagsHoldBesideFunctionsThatStream(t *testing.T) {
	type alarm struct {
		At     time.Time `brisk:"required,format=unix"`
		Levels map[string]int
		Armed  []bool
	}
	write := json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(func(enc *jsontext.Encoder, armed bool) error {
		if !armed {
			return errors.ErrUnsupported
		}
		return enc.WriteToken(jsontext.String("yes"))
	})))
	read := json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, armed *bool) error {
		if dec.PeekKind() != '"' {
			return errors.ErrUnsupported
		}
		*armed = true
		return dec.SkipValue()
	})))

	value := alarm{time.Unix(9, 0).UTC(), map[string]int{"a": 1}, []bool{true, false}}
	for want, spacing := range map[string]json.Options{
		`{"At":9,"Levels":{"a":1},"Armed":["yes",false]}`:    nil,
		`{"At":9, "Levels":{"a":1}, "Armed":["yes", false]}`: jsontext.SpaceAfterComma(true),
	} {
		var written strings.Builder
		data, err := json.Marshal(value, write, spacing)
		err = errors.Join(err, json.MarshalWrite(&written, value, write, spacing))
		if err != nil || string(data) != want || written.String() != want {
			t.Errorf("got %s and %s, %v; want %s", data, &written, err, want)
		}
		var got alarm
		if err := json.Unmarshal(data, &got, read); err != nil || !reflect.DeepEqual(got, value) {
			t.Errorf("%s is read as %v, %v", data, got, err)
		}
	}
	if err := json.Unmarshal([]byte(`{}`), new(alarm), read); !errors.Is(err, briskv1.ErrMissingField) {
		t.Errorf("got %v", err)
	}
}

func TestCycleThroughMarshalEncodeEnds(t *testing.T) {
	loop := new(reading)
	loop.Next = &detour{loop}
	if _, err := json.Marshal(loop); err == nil {
		t.Error("no error")
	}
}

func TestUnknownMembersAreWrittenBack(t *testing.T) {
	type withMap struct {
		Value float64
		Rest  map[string]any `json:"-" brisk:"unknown"`
	}
	for doc, want := range map[string]string{
		`{"Value":1,"value":2}`:        `{"Value":1,"value":2}`,
		`{"Value":1,"a":["\u00e9\/"]}`: `{"Value":1,"a":["é/"]}`,
	} {
		type withRaw struct {
			Value float64
			Rest  jsontext.Value `json:"-" brisk:"unknown"`
		}
		for _, target := range []any{new(withRaw), new(withMap)} {
			err := json.Unmarshal([]byte(doc), target)
			got, _ := json.Marshal(target)
			if err != nil || string(got) != want {
				t.Errorf("%T: got %s, %v; want %s", target, got, err, want)
			}
			got, err = json.Marshal([]any{target}, jsontext.Multiline(true))
			if indented, _ := json.Marshal([]jsontext.Value{[]byte(want)}, jsontext.Multiline(true)); !bytes.Equal(got, indented) {
				t.Errorf("%T: got %s, %v; want %s", target, got, err, indented)
			}
		}
	}
	for _, value := range []any{reading{Rest: []byte(`{"Value":2}`)}, reading{Rest: []byte(`{"a":1,"a":2}`)}, withMap{Rest: map[string]any{"Value": 2}}} {
		if got, err := json.Marshal(value); !errors.Is(err, jsontext.ErrDuplicateName) {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

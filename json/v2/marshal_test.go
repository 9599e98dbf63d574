//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	jsonv1 "github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/json/v2"
)

// A script is a streaming method that is given the MarshalEncode of the package under test.
type script func(enc *jsontext.Encoder, encode marshalEncode) error

type marshalEncode func(*jsontext.Encoder, any, ...json.Options) error

var currentEncode marshalEncode

func (s script) MarshalJSONTo(enc *jsontext.Encoder) error { return s(enc, currentEncode) }

// listOf writes its values between brackets, each by a call back.
func listOf(values ...any) script {
	return func(enc *jsontext.Encoder, encode marshalEncode) error {
		if err := enc.WriteToken(jsontext.BeginArray); err != nil {
			return err
		}
		for _, v := range values {
			if err := encode(enc, v); err != nil {
				return err
			}
		}
		return enc.WriteToken(jsontext.EndArray)
	}
}

func describe(out []byte, err error) string {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Sprintf("%s, %v at %d", out, err, semantic.ByteOffset)
	}
	return fmt.Sprintf("%s, %v", out, err)
}

func checkMarshal(t *testing.T, v any, opts ...json.Options) {
	t.Helper()
	currentEncode = std.MarshalEncode
	want := describe(std.Marshal(v, opts...))
	currentEncode = json.MarshalEncode
	if got := describe(json.Marshal(v, opts...)); got != want {
		t.Errorf("got  %.400s\nwant %.400s", got, want)
	}
}

func TestMethodsThatCallBack(t *testing.T) {
	type record struct {
		Name  string
		Empty script `json:",omitempty"`
		Inner any
	}
	emptyList := script(func(enc *jsontext.Encoder, encode marshalEncode) error { return encode(enc, []int{}) })
	long := strings.Repeat("long ", 3000)
	object := script(func(enc *jsontext.Encoder, encode marshalEncode) error {
		return errors.Join(enc.WriteToken(jsontext.BeginObject), encode(enc, 12345), encode(enc, []int{1, 2, 3}),
			encode(enc, "quoted"), encode(enc, 123456, json.StringifyNumbers(true)),
			encode(enc, "same"), encode(enc, 123456, enc.Options()), enc.WriteToken(jsontext.EndObject))
	})
	for _, v := range []any{
		listOf(), listOf(nil, true, "", "text", 1.5), listOf(long, 1, long, []string{long}), object,
		record{"a", emptyList, listOf(record{"b", emptyList, listOf(object)}, "after")},
		record{"failing", emptyList, listOf("first", record{"b", emptyList, listOf(1, "second", []float64{1, math.NaN()})})},
		[]any{"invalid", listOf("first", map[string]string{"key": "\xff"})},
	} {
		checkMarshal(t, v)
		checkMarshal(t, []any{v}, jsontext.WithIndent("  "), jsontext.WithIndentPrefix("\t"))
		checkMarshal(t, []any{v, v}, json.Deterministic(true), jsontext.EscapeForHTML(true))
	}
}

func TestOptionsTakenWithinAMethod(t *testing.T) {
	inner := []any{listOf("text", 1), listOf()}
	outer := script(func(enc *jsontext.Encoder, _ marshalEncode) error {
		out, err := json.Marshal(inner, enc.Options())
		return errors.Join(err, enc.WriteValue(out))
	})
	for range 2 {
		checkMarshal(t, outer)
	}
}

func TestEndlessCallBacksAreAnError(t *testing.T) {
	currentEncode = json.MarshalEncode
	var endless script
	endless = func(enc *jsontext.Encoder, encode marshalEncode) error { return listOf(endless)(enc, encode) }
	type node struct{ Next any }
	cycle := new(node)
	cycle.Next = listOf([]*node{cycle})
	for want, v := range map[string]any{"exceeded max depth": endless, "encountered a cycle": cycle} {
		if _, err := json.Marshal(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestMarshalWritePassesLongMethodsOn(t *testing.T) {
	currentEncode = json.MarshalEncode
	var got bytes.Buffer
	heldBack, text := 0, strings.Repeat("0123456789", 50)
	rows := script(func(enc *jsontext.Encoder, encode marshalEncode) error {
		start, err := got.Len(), enc.WriteToken(jsontext.BeginArray)
		for i := 0; i < 2000 && err == nil; i++ {
			err = encode(enc, struct{ Row string }{text})
			heldBack = max(heldBack, i*(len(text)+len(`{"Row":""},`))-(got.Len()-start))
		}
		if err != nil {
			return err
		}
		return enc.WriteToken(jsontext.EndArray)
	})
	type reply struct {
		First script `json:",omitempty"`
		Rest  []any
	}
	value := reply{rows, []any{"between", rows, 1.5}}
	err := json.MarshalWrite(writerFunc(got.Write), value)
	if heldBack > 64<<10 {
		t.Errorf("%d bytes were held back", heldBack)
	}
	if want, _ := json.Marshal(value); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("got %d bytes, %v; want %d", got.Len(), err, len(want))
	}

	value.Rest[2] = math.Inf(1)
	got1, want := json.MarshalWrite(io.Discard, value), std.MarshalWrite(io.Discard, value)
	if describe(nil, got1) != describe(nil, want) {
		t.Errorf("got %s, want %s", describe(nil, got1), describe(nil, want))
	}
	broken := writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe })
	got1, want = json.MarshalWrite(broken, value), std.MarshalWrite(broken, value)
	if !errors.Is(got1, io.ErrClosedPipe) || got1.Error() != want.Error() {
		t.Errorf("got %v, want %v", got1, want)
	}
}

func TestAMethodThatResetsItsEncoderFails(t *testing.T) {
	elsewhere := script(func(enc *jsontext.Encoder, _ marshalEncode) error {
		enc.Reset(io.Discard)
		return enc.WriteToken(jsontext.Null)
	})
	if out, err := json.Marshal([]any{elsewhere}); err == nil {
		t.Errorf("got %s", out)
	}
	checkMarshal(t, listOf(1))
}

func TestPlaceOfInvalidRawValues(t *testing.T) {
	for _, text := range []string{"]", " }", "1 2", "[1,]", ""} {
		raw := jsontext.Value(text)
		for _, v := range []any{raw, []any{raw}, []any{[]any{1, raw}}, map[string]any{"k": raw}} {
			checkMarshal(t, v)
			checkMarshal(t, v, jsontext.WithIndent("  "))
		}
	}
}

// A keeper keeps and changes its receiver.
type keeper struct{ N int }

var keepers []*keeper

func (k *keeper) MarshalText() ([]byte, error) {
	keepers = append(keepers, k)
	k.N = -k.N
	return fmt.Append(nil, k.N), nil
}

func TestMethodsGetTheirOwnCopyOfAValueWithoutAddress(t *testing.T) {
	keepers = nil
	var boxed any = keeper{1}
	for range 3 {
		got, err := json.Marshal([]any{boxed, map[keeper]keeper{{1}: {1}}})
		if want := `["-1",{"-1":"-1"}]`; string(got) != want {
			t.Fatalf("got %s, %v; want %s", got, err, want)
		}
	}
	for _, k := range keepers {
		if k.N != -1 {
			t.Fatalf("a kept receiver has become %d", k.N)
		}
	}
}

func TestNewClosuresShareTheirPrograms(t *testing.T) {
	for n := range 3 {
		funcs := json.JoinMarshalers(
			json.MarshalFunc(func(b bool) ([]byte, error) { return fmt.Appendf(nil, `"%v %d"`, b, n), nil }),
			json.MarshalFunc(func(e error) ([]byte, error) { return jsontext.AppendQuote(nil, e.Error()) }),
		)
		checkMarshal(t, []any{true, io.EOF, struct{ B *bool }{new(false)}, map[string]bool{"k": true}}, json.WithMarshalers(funcs))
	}
}

func TestOptionalIsWrittenAsByItsMethod(t *testing.T) {
	type patch struct {
		Absent jsonv1.Optional[int]      `json:",omitzero"`
		Null   jsonv1.Optional[int]      `json:",omitzero"`
		Empty  jsonv1.Optional[[]string] `json:",omitempty"`
		Quoted jsonv1.Optional[int]      `json:",string"` //nolint:staticcheck // the tag is what is tested
		List   jsonv1.Optional[[]string]
	}
	checkMarshal(t, patch{})
	checkMarshal(t, patch{Null: jsonv1.Null[int](), Empty: jsonv1.Some([]string{}), Quoted: jsonv1.Some(7), List: jsonv1.Some[[]string](nil)})
}

func TestStringifyNumbersOverridesTheTagOfANumber(t *testing.T) {
	type holder struct {
		N jsonv1.Number `json:",string"`
	}
	opts := json.JoinOptions(jsonv1.DefaultOptionsV1(), json.StringifyNumbers(false))
	got, err := json.Marshal(holder{"7"}, opts)
	if err != nil || string(got) != `{"N":7}` {
		t.Errorf("got %s, %v", got, err)
	}
	var read holder
	if err := json.Unmarshal(got, &read, opts); err != nil || read.N != "7" {
		t.Errorf("got %q, %v", read.N, err)
	}
}

// The scanner's window ends inside a character at one of these shifts.
func TestLongRawValuesKeepTheSpacesInTheirStrings(t *testing.T) {
	for _, word := range []string{"世 界", "é ", "😀 ", "\xff "} {
		for shift := range 8 {
			raw := jsontext.Value(`[` + strings.Repeat(" ", shift) + strings.Repeat(`"`+strings.Repeat(word, 50)+`", `, 500) + `"a b"]`)
			for _, opts := range [][]json.Options{nil, {jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true)}} {
				got, err := json.Marshal([]jsontext.Value{raw}, opts...)
				want, wantErr := std.Marshal([]jsontext.Value{raw}, opts...)
				if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
					t.Fatalf("%q, shifted by %d: got %d bytes, %v; want %d, %v", word, shift, len(got), err, len(want), wantErr)
				}
			}
		}
	}
}

//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// MarshalV2 compares Marshal and MarshalWrite on v.
func MarshalV2(v any, options Options) error {
	normalize := normalizer(v, options)
	return compareOn(briskV2, oracleV2, func(lib *libraryV2, t *transcript) {
		t.encodes(v)
		out, err := lib.marshal(v, options.of(lib)...)
		if err != nil && strings.Contains(Dump(v), "delegating[") {
			// Where a method's own call of the standard MarshalEncode fails within an
			// object, no one else can flush what it has written. See docs/compatibility.md.
			out = nil
		}
		var written strings.Builder
		writeErr := lib.marshalWrite(&written, v, options.of(lib)...)
		if err != nil && holds(reflect.ValueOf(v), isDelegating, 0) {
			out = nil // see the package comment
		}
		t.output("Marshal", normalize(out), err) // after another call, which must not reuse its memory
		if writeErr != nil {
			written.Reset() // how much has been flushed by then is an accident
		}
		t.output("MarshalWrite", normalize([]byte(written.String())), writeErr)
		if err == nil {
			writeErr = lib.marshalWrite(brokenWriter{}, v, options.of(lib)...)
			t.add("whether MarshalWrite returns its writer's error", fmt.Sprint(errors.Is(writeErr, ErrBroken)))
		}
	}, func() string { return fmt.Sprintf("value: %s\noptions: %v", clip(Dump(v)), options) })
}

func isDelegating(v reflect.Value) bool { return strings.HasPrefix(v.Type().Name(), "delegating[") }

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, ErrBroken }

// A Place is where in a stream a value stands, as the tokens before and after it.
type Place struct{ Before, After string }

var places = []Place{{"", ""}, {"", ""}, {"n", "n"}, {"[", "]"}, {"[n", "n]"}, {`[{"`, "}]"}, {`{"n`, "n}"}}

// writeTokens writes a token for each character: a bracket, a brace, null or a string.
func writeTokens(enc *jsontext.Encoder, kinds string) error {
	tokens := map[rune]jsontext.Token{
		'[': jsontext.BeginArray, ']': jsontext.EndArray, '{': jsontext.BeginObject, '}': jsontext.EndObject,
		'n': jsontext.Null, '"': jsontext.String("null"),
	}
	for _, kind := range kinds {
		if err := enc.WriteToken(tokens[kind]); err != nil {
			return err
		}
	}
	return nil
}

// EncodeV2 compares MarshalEncode of v at a place, on an Encoder that has options of its own.
func EncodeV2(v any, at Place, own, options Options) error {
	normalize := normalizer(v, slices.Concat(own, options))
	return compareOn(briskV2, oracleV2, func(lib *libraryV2, t *transcript) {
		t.encodes(v)
		var out bytes.Buffer
		enc := jsontext.NewEncoder(&out, own.of(lib)...)
		_ = writeTokens(enc, at.Before) // they are valid
		err := lib.marshalEncode(enc, v, options.of(lib)...)
		t.add("MarshalEncode error", describe(err))
		if err != nil {
			return
		}
		t.add("the Encoder's place", fmt.Sprint(enc.StackPointer(), enc.OutputOffset()))
		err = writeTokens(enc, at.After)
		t.output("the stream", normalize(out.Bytes()), err)
	}, func() string {
		return fmt.Sprintf("value: %s\nbetween the tokens %q\noptions: %v on the Encoder, %v on the call", clip(Dump(v)), at, own, options)
	})
}

// UnmarshalV2 compares decoding each of docs in turn into one target.
func UnmarshalV2(target Target, options Options, docs ...[]byte) error {
	return compareOn(briskV2, oracleV2, func(lib *libraryV2, t *transcript) {
		t.unmarshalEach(func(data []byte, v any) error { return lib.unmarshal(data, v, options.of(lib)...) }, target, docs)
	}, func() string { return fmt.Sprintf("%s\noptions: %v", describeInput(target, docs), options) })
}

// ReadV2 compares UnmarshalRead on a script's reader.
func ReadV2(s Script, options Options) error {
	return compareOn(briskV2, oracleV2, func(lib *libraryV2, t *transcript) {
		arg, _ := s.Target.make()
		t.add("UnmarshalRead error", s.describeV2(lib.unmarshalRead(&scriptReader{Script: s}, arg, options.of(lib)...)))
		t.add("the target", Dump(arg))
	}, func() string { return fmt.Sprintf("%v\noptions: %v", s, options) })
}

// DecodeV2 compares UnmarshalDecode on a Decoder that has options of its own.
// Of the script's calls it makes D, A and T, up to the first error.
func DecodeV2(s Script, own, options Options) error {
	return compareOn(briskV2, oracleV2, func(lib *libraryV2, t *transcript) {
		dec := jsontext.NewDecoder(&scriptReader{Script: s}, own.of(lib)...)
		var results []any
		var err error
		for i := 0; i < len(s.Calls) && err == nil; i++ {
			label := "after the calls " + s.Calls[:i+1] + ", "
			switch s.Calls[i] {
			case 'T':
				_, err = dec.ReadToken()
			case 'D', 'A':
				result, _ := s.Target.make()
				if s.Calls[i] == 'A' {
					result = new(any)
				}
				err = lib.unmarshalDecode(dec, result, options.of(lib)...)
				results = append(results, result)
			}
			t.add(label+"the error", s.describeV2(err))
			if err == nil {
				t.add(label+"the Decoder's place", fmt.Sprint(dec.StackPointer(), dec.InputOffset()))
			}
		}
		t.add("the targets", Dump(results))
	}, func() string { return fmt.Sprintf("%v\noptions: %v on the Decoder, %v on the call", s, own, options) })
}

// describeV2 is describeStreamError, with each step of a syntax error's pointer blanked if s says so.
func (s Script) describeV2(err error) string {
	syntactic, _ := err.(*jsontext.SyntacticError) //nolint:errorlint // only the outermost is placed by json/v2
	if syntactic != nil && s.SpoiltKeys {
		blanked := *syntactic
		blanked.JSONPointer = jsontext.Pointer(strings.Repeat("/", strings.Count(string(blanked.JSONPointer), "/")))
		err = &blanked
	}
	return describeStreamError(err)
}

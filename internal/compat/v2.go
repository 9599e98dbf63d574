//go:build go1.27 && goexperiment.jsonv2

package compat

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"reflect"
)

// V2 reports whether encoding/json is built on encoding/json/v2.
const V2 = true

// StreamsOut reports whether t has a MarshalJSONTo method that counts.
func StreamsOut(t reflect.Type) bool { return t.Implements(reflect.TypeFor[jsonv2.MarshalerTo]()) }

// StreamsIn reports whether t has an UnmarshalJSONFrom method that counts.
func StreamsIn(t reflect.Type) bool { return t.Implements(reflect.TypeFor[jsonv2.UnmarshalerFrom]()) }

// MarshalStreaming encodes v, for which StreamsOut holds.
func MarshalStreaming(v any, s Streamed) ([]byte, error) {
	return jsonv2.Marshal(v, s.options(), jsontext.EscapeForHTML(!s.NoHTMLEscape))
}

// UnmarshalStreaming decodes into v, for which StreamsIn holds.
func UnmarshalStreaming(data []byte, v any, s Streamed) error {
	if !s.UseNumber {
		return jsonv2.Unmarshal(data, v, s.options(), jsonv2.RejectUnknownMembers(s.RejectUnknown))
	}
	// Only a Decoder can ask for Numbers.
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if s.RejectUnknown {
		dec.DisallowUnknownFields()
	}
	return dec.Decode(v)
}

func (s Streamed) options() jsonv2.Options {
	if s.Quoted {
		return jsonv2.JoinOptions(json.DefaultOptionsV1(), jsonv2.StringifyNumbers(true))
	}
	return json.DefaultOptionsV1()
}

// SetCause records why a value did not fit, where the error has room for that.
func SetCause(err *json.UnmarshalTypeError, cause error) { err.Err = cause }

// UnquoteError says why text is not a JSON string.
func UnquoteError(text []byte) error {
	_, err := jsontext.AppendUnquote(nil, text)
	return UnmarshalerError("", JSON, err)
}

// UnfitKey returns the error for a key that is no string, in the map at a pointer and an offset.
func UnfitKey(pointer string, offset int) error {
	err := jsontext.SyntacticError{ByteOffset: int64(offset + len(`{"`)), JSONPointer: jsontext.Pointer(pointer), Err: jsontext.ErrNonStringName}
	return &json.UnsupportedValueError{Str: err.Error()}
}

// InvalidUTF8 is what is written for a byte that is not part of valid UTF-8.
const InvalidUTF8 = "\ufffd"

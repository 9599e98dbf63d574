//go:build !(go1.27 && goexperiment.jsonv2)

package compat

import (
	"encoding/json"
	"errors"
	"reflect"
)

// V2 reports whether encoding/json is built on encoding/json/v2.
const V2 = false

// StreamsOut reports whether t has a MarshalJSONTo method that counts.
func StreamsOut(reflect.Type) bool { return false }

// StreamsIn reports whether t has an UnmarshalJSONFrom method that counts.
func StreamsIn(reflect.Type) bool { return false }

// MarshalStreaming encodes v, for which StreamsOut holds.
func MarshalStreaming(any, Streamed) ([]byte, error) { return nil, errors.ErrUnsupported }

// UnmarshalStreaming decodes into v, for which StreamsIn holds.
func UnmarshalStreaming([]byte, any, Streamed) error { return errors.ErrUnsupported }

// SetCause records why a value did not fit, where the error has room for that.
func SetCause(*json.UnmarshalTypeError, error) {}

// UnquoteError says why text is not a JSON string.
func UnquoteError([]byte) error { return errors.ErrUnsupported }

// UnfitKey returns the error for a key that is no string.
func UnfitKey(string, int) error { return &json.UnsupportedValueError{Str: "nil map key"} }

// InvalidUTF8 is what is written for a byte that is not part of valid UTF-8.
const InvalidUTF8 = `\ufffd`

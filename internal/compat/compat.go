// Package compat ties brisk to the encoding/json of the toolchain that builds it.
//
// Go 1.27 rebuilt that package on encoding/json/v2, which changed some of its
// corner cases. The engine tests [V2] wherever the two differ. Errors with
// private fields are made by having encoding/json fail in the same way.
package compat

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/briskgo/brisk/internal/method"
)

// MaxDepth is how deeply encoding/json lets arrays and objects nest.
const MaxDepth = 10000

// SyntaxError returns encoding/json's error for data, which is not valid JSON.
func SyntaxError(data []byte) error {
	return json.Unmarshal(data, new(struct{}))
}

// A Method names a method by which a type encodes or decodes itself.
type Method = method.Kind

// The methods.
const (
	NoMethod   = method.None
	Streaming  = method.Streaming
	JSON       = method.JSON
	AppendText = method.AppendText
	Text       = method.Text
)

// MarshalerError returns the error for a method of t that failed with err or,
// if err is nil, returned output that is not JSON.
func MarshalerError(t reflect.Type, m Method, output []byte, err error) error {
	var stand any = failingJSON{output, err}
	switch m {
	case AppendText:
		stand = failingAppend{err}
	case Text:
		stand = failingText{err}
	}
	_, err = json.Marshal(stand)
	if wrapped, ok := errors.AsType[*json.MarshalerError](err); ok {
		if wrapped.Type = t; V2 {
			wrapped.Type = reflect.PointerTo(t)
		}
	}
	return err
}

// UnmarshalerError returns what becomes of an error from method m, met while
// decoding into a value of the type named root.
func UnmarshalerError(root string, m Method, err error) error {
	var stand any = &failingJSON{err: err}
	if m == Text {
		stand = &failingText{err}
	}
	worded := json.Unmarshal([]byte(`""`), stand)
	if made, ok := worded.(*json.UnmarshalTypeError); ok && made != err && made.Struct != "" { //nolint:errorlint // asks whether encoding/json replaced this very error
		made.Struct = root
	}
	return worded
}

type failingJSON struct {
	output []byte
	err    error
}

func (f failingJSON) MarshalJSON() ([]byte, error) { return f.output, f.err }
func (f failingJSON) UnmarshalJSON([]byte) error   { return f.err }

type failingText struct{ err error }

func (f failingText) MarshalText() ([]byte, error) { return nil, f.err }
func (f failingText) UnmarshalText([]byte) error   { return f.err }

type failingAppend struct{ err error }

func (f failingAppend) AppendText([]byte) ([]byte, error) { return nil, f.err }

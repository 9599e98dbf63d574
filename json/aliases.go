package json

import "encoding/json"

// These are encoding/json's own types, so values and errors pass freely between the two packages.
type (
	Delim       = json.Delim
	Marshaler   = json.Marshaler
	Number      = json.Number
	RawMessage  = json.RawMessage
	Token       = json.Token
	Unmarshaler = json.Unmarshaler

	InvalidUnmarshalError = json.InvalidUnmarshalError
	MarshalerError        = json.MarshalerError
	SyntaxError           = json.SyntaxError
	UnmarshalTypeError    = json.UnmarshalTypeError
	UnsupportedTypeError  = json.UnsupportedTypeError
	UnsupportedValueError = json.UnsupportedValueError

	// Deprecated: encoding/json no longer returns it.
	InvalidUTF8Error = json.InvalidUTF8Error //nolint:staticcheck // part of the API that this package replaces
	// Deprecated: encoding/json no longer returns it.
	UnmarshalFieldError = json.UnmarshalFieldError //nolint:staticcheck // part of the API that this package replaces
)

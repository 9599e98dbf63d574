//go:build go1.27 && goexperiment.jsonv2

package json

import jsonv2 "encoding/json/v2"

// These are encoding/json/v2's own types, so values and errors pass freely between the two packages.
type (
	Marshaler       = jsonv2.Marshaler
	MarshalerTo     = jsonv2.MarshalerTo
	Marshalers      = jsonv2.Marshalers
	Options         = jsonv2.Options
	SemanticError   = jsonv2.SemanticError
	Unmarshaler     = jsonv2.Unmarshaler
	UnmarshalerFrom = jsonv2.UnmarshalerFrom
	Unmarshalers    = jsonv2.Unmarshalers
)

// ErrUnknownName is the cause of the error for a member that [RejectUnknownMembers] refuses.
var ErrUnknownName = jsonv2.ErrUnknownName

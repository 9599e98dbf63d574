//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
)

// Vet allows these names only in a file that is limited to Go 1.27, though Go 1.26
// has them too as an experiment. Each release therefore has its own file of aliases.
type (
	textEncoder    = jsontext.Encoder
	textDecoder    = jsontext.Decoder
	syntacticError = jsontext.SyntacticError
	semanticError  = jsonv2.SemanticError
)

var (
	marshalEncode, unmarshalDecode      = jsonv2.MarshalEncode, jsonv2.UnmarshalDecode
	beginObject, endObject, stringToken = jsontext.BeginObject, jsontext.EndObject, jsontext.String

	exportedErrors = []error{jsonv2.ErrUnknownName, jsontext.ErrDuplicateName, jsontext.ErrNonStringName}
)

//go:build go1.27 && goexperiment.jsonv2

package importswap

// want +4 `encoding/json has a faster drop-in`
// want +5 `encoding/json/v2 has a faster drop-in`

import (
	v1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
)

func Write(enc *jsontext.Encoder, v any) error {
	return json.MarshalEncode(enc, v, v1.DefaultOptionsV1())
}

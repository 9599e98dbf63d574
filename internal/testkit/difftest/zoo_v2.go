//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"encoding/json/jsontext"
	"errors"
)

// V2 reports whether encoding/json is built on encoding/json/v2.
const V2 = true

var v2Zoo = typesOf(
	streamed{}, pointerStreamed{}, streamedAndJSON{}, declining{}, miscounting(0), map[streamedKey]int{},
	casing{}, embedsByTag{}, collectsInMap{}, collectsRaw{},
)

// streamed has only the streaming methods.
type streamed struct{ Got string }

func (s streamed) MarshalJSONTo(enc *jsontext.Encoder) error {
	return errors.Join(enc.WriteToken(jsontext.BeginArray), enc.WriteToken(jsontext.String(s.Got)), enc.WriteToken(jsontext.EndArray))
}

func (s *streamed) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	if s.Got += string(value); value.Kind() == '0' {
		return errRefused
	}
	return err
}

type pointerStreamed struct{ N int }

func (p *pointerStreamed) MarshalJSONTo(enc *jsontext.Encoder) error {
	if p.N == 13 {
		return errRefused
	}
	return enc.WriteToken(jsontext.Int(int64(p.N)))
}

type streamedAndJSON struct {
	streamed
	valueJSON
}

// declining hands over to its older methods.
type declining struct{ valueJSON }

func (declining) MarshalJSONTo(*jsontext.Encoder) error      { return errors.ErrUnsupported }
func (*declining) UnmarshalJSONFrom(*jsontext.Decoder) error { return errors.ErrUnsupported }

// miscounting now and then handles no value instead of one.
type miscounting uint8

func (m miscounting) MarshalJSONTo(enc *jsontext.Encoder) error {
	if m == 1 {
		return nil
	}
	return enc.WriteToken(jsontext.True)
}

func (m *miscounting) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if *m++; dec.PeekKind() == '"' {
		return nil
	}
	return dec.SkipValue()
}

type streamedKey string

func (k streamedKey) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.String("key " + string(k)))
}

// The tag options that came with version 2.
type (
	casing struct {
		Strict int `json:"strict_key,case:strict"`
		Loose  int `json:"loose_key,case:ignore"`
	}
	embedsByTag struct {
		Base    Base    `json:",embed"`
		Pointer *Tagged `json:",embed"`
	}
	collectsInMap struct {
		ID   int
		Rest map[string]any `json:",embed"`
	}
	collectsRaw struct {
		ID   int
		Rest jsontext.Value `json:",embed"`
	}
)

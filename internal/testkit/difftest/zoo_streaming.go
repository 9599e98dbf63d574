//go:build goexperiment.jsonv2

package difftest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

var streamingZoo = typesOf(
	streamed{}, pointerStreamed{}, streamedAndJSON{}, declining{}, miscounting(0), map[streamedKey]int{},
	tokenByToken{}, rawWriter(""), emptyWriter(0), delegating[Base]{}, delegating[[]delegating[map[string]int8]]{}, delegating[any]{},
	casing{}, embedsByTag{}, collectsInMap{}, collectsRaw{}, collectsTyped{},
)

// describeV2Fields is describeFields for the errors of version 2.
func describeV2Fields(err error) string {
	switch e := err.(type) { //nolint:errorlint // the outermost type is the one promised
	case *syntacticError:
		return fmt.Sprintf(" ByteOffset=%d JSONPointer=%q Err=(%s)", e.ByteOffset, e.JSONPointer, describe(e.Err))
	case *semanticError:
		return fmt.Sprintf(" ByteOffset=%d JSONPointer=%q JSONKind=%v JSONValue=%q GoType=%v Err=(%s)",
			e.ByteOffset, e.JSONPointer, e.JSONKind, []byte(e.JSONValue), e.GoType, describe(e.Err))
	}
	for _, known := range exportedErrors {
		if err == known { //nolint:errorlint // callers compare these with ==
			return " (the exported value)"
		}
	}
	return ""
}

// streamed has only the streaming methods. Like all here, they return a coder's
// error as it is: one that is wrapped may keep a position relative to their value.
type streamed struct{ Got string }

func (s streamed) MarshalJSONTo(enc *textEncoder) error {
	return cmp.Or(enc.WriteToken(beginObject), enc.WriteToken(stringToken("got")), enc.WriteToken(stringToken(s.Got)), enc.WriteToken(endObject))
}

func (s *streamed) UnmarshalJSONFrom(dec *textDecoder) error {
	value, err := dec.ReadValue()
	if s.Got += string(value); value.Kind() == '0' {
		return errRefused
	}
	return err
}

type pointerStreamed struct{ N int }

func (p *pointerStreamed) MarshalJSONTo(enc *textEncoder) error {
	if p.N == 13 {
		return errRefused
	}
	return enc.WriteValue(fmt.Append(nil, p.N))
}

type streamedAndJSON struct {
	streamed
	valueJSON
}

// declining hands over to its older methods.
type declining struct{ valueJSON }

func (declining) MarshalJSONTo(*textEncoder) error      { return errors.ErrUnsupported }
func (*declining) UnmarshalJSONFrom(*textDecoder) error { return errors.ErrUnsupported }

// miscounting now and then handles no value instead of one.
type miscounting uint8

func (m miscounting) MarshalJSONTo(enc *textEncoder) error {
	if m == 1 {
		return nil
	}
	return enc.WriteValue([]byte("true"))
}

func (m *miscounting) UnmarshalJSONFrom(dec *textDecoder) error {
	if *m++; dec.PeekKind() == '"' {
		return nil
	}
	return dec.SkipValue()
}

type streamedKey string

func (k streamedKey) MarshalJSONTo(enc *textEncoder) error {
	return enc.WriteToken(stringToken("key " + string(k)))
}

// tokenByToken reads an object one token at a time, and leaves it open on meeting true.
type tokenByToken struct{ Tokens []string }

func (t tokenByToken) MarshalJSONTo(enc *textEncoder) error {
	if err := enc.WriteToken(beginObject); err != nil {
		return err
	}
	for _, text := range t.Tokens { // names may repeat, and the last may lack a value
		if err := enc.WriteToken(stringToken(text)); err != nil {
			return err
		}
	}
	return enc.WriteToken(endObject)
}

func (t *tokenByToken) UnmarshalJSONFrom(dec *textDecoder) error {
	for depth := dec.StackDepth(); ; {
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		t.Tokens = append(t.Tokens, token.String())
		if dec.StackDepth() == depth || token.Kind() == 't' {
			return nil
		}
	}
}

// rawWriter writes its own contents, which may not be JSON.
type rawWriter verbatim

func (r rawWriter) MarshalJSONTo(enc *textEncoder) error {
	value, _ := verbatim(r).MarshalJSON()
	return enc.WriteValue(value)
}

func (r *rawWriter) setText(text []byte) { *r = rawWriter(text) }

// emptyWriter writes each of the values that omitempty takes back under version 2.
type emptyWriter uint8

func (e emptyWriter) MarshalJSONTo(enc *textEncoder) error {
	values := []string{`null`, `""`, `{ }`, `[]`, `0`, `"\""`, `[[]]`}
	return enc.WriteValue([]byte(values[int(e)%len(values)]))
}

// delegating hands its value to the standard package, which takes its options from the coder.
type delegating[T any] struct{ Value T }

func (d delegating[T]) MarshalJSONTo(enc *textEncoder) error {
	return marshalEncode(enc, &d.Value)
}

func (d *delegating[T]) UnmarshalJSONFrom(dec *textDecoder) error {
	return unmarshalDecode(dec, &d.Value)
}

// The tag options that came with version 2. Go 1.26 calls "embed" "inline".
type (
	casing struct {
		Strict int `json:"strict_key,case:strict"`
		Loose  int `json:"loose_key,case:ignore"`
	}
	embedsByTag struct {
		Base    Base    `json:",embed,inline"`
		Pointer *Tagged `json:",embed,inline"`
	}
	collectsInMap struct {
		ID   int
		Rest map[string]any `json:",embed,inline"`
	}
	collectsRaw struct {
		ID   int
		Rest json.RawMessage `json:",embed,inline"`
	}
	collectsTyped struct {
		Name string
		Rest *map[namedString]int `json:",embed,inline"`
	}
)

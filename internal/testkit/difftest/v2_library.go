//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	jsonv2 "github.com/briskgo/brisk/json/v2"
)

// libraryV2 is the API of version 2 under comparison.
type libraryV2 struct {
	marshal         func(any, ...stdv2.Options) ([]byte, error)
	marshalWrite    func(io.Writer, any, ...stdv2.Options) error
	marshalEncode   func(*jsontext.Encoder, any, ...stdv2.Options) error
	unmarshal       func([]byte, any, ...stdv2.Options) error
	unmarshalRead   func(io.Reader, any, ...stdv2.Options) error
	unmarshalDecode func(*jsontext.Decoder, any, ...stdv2.Options) error

	joinMarshalers   func(...*stdv2.Marshalers) *stdv2.Marshalers
	joinUnmarshalers func(...*stdv2.Unmarshalers) *stdv2.Unmarshalers
	marshalers       []*stdv2.Marshalers   // in the order of marshalerNames
	unmarshalers     []*stdv2.Unmarshalers // in the order of unmarshalerNames
}

var (
	marshalerNames   = []string{"boolAsWord", "wrapBase", "stringerAsText", "longStringAsLength", "timeAsYear", "intPointerAsList"}
	unmarshalerNames = []string{"boolFromLength", "unwrapBase", "anyFromRawNumber", "stringFromNumber", "timeFromLength"}
)

var briskV2 = &libraryV2{
	jsonv2.Marshal, jsonv2.MarshalWrite, jsonv2.MarshalEncode, jsonv2.Unmarshal, jsonv2.UnmarshalRead, jsonv2.UnmarshalDecode,
	jsonv2.JoinMarshalers, jsonv2.JoinUnmarshalers,
	[]*stdv2.Marshalers{
		jsonv2.MarshalFunc(boolAsWord), jsonv2.MarshalToFunc(wrapBase(jsonv2.MarshalEncode)), jsonv2.MarshalFunc(stringerAsText),
		jsonv2.MarshalToFunc(longStringAsLength), jsonv2.MarshalFunc(timeAsYear), jsonv2.MarshalFunc(intPointerAsList),
	},
	[]*stdv2.Unmarshalers{
		jsonv2.UnmarshalFunc(boolFromLength), jsonv2.UnmarshalFromFunc(unwrapBase(jsonv2.UnmarshalDecode)), jsonv2.UnmarshalFromFunc(anyFromRawNumber),
		jsonv2.UnmarshalFromFunc(stringFromNumber), jsonv2.UnmarshalFunc(timeFromLength),
	},
}

var oracleV2 = &libraryV2{
	stdv2.Marshal, stdv2.MarshalWrite, stdv2.MarshalEncode, stdv2.Unmarshal, stdv2.UnmarshalRead, stdv2.UnmarshalDecode,
	stdv2.JoinMarshalers, stdv2.JoinUnmarshalers,
	[]*stdv2.Marshalers{
		stdv2.MarshalFunc(boolAsWord), stdv2.MarshalToFunc(wrapBase(stdv2.MarshalEncode)), stdv2.MarshalFunc(stringerAsText),
		stdv2.MarshalToFunc(longStringAsLength), stdv2.MarshalFunc(timeAsYear), stdv2.MarshalFunc(intPointerAsList),
	},
	[]*stdv2.Unmarshalers{
		stdv2.UnmarshalFunc(boolFromLength), stdv2.UnmarshalFromFunc(unwrapBase(stdv2.UnmarshalDecode)), stdv2.UnmarshalFromFunc(anyFromRawNumber),
		stdv2.UnmarshalFromFunc(stringFromNumber), stdv2.UnmarshalFunc(timeFromLength),
	},
}

// The functions in the lists. Between them they take values, pointers and
// interfaces, decline, fail, and call back into their library.

func boolAsWord(b bool) ([]byte, error) { return fmt.Appendf(nil, ` "<%v>"`, b), nil }

func stringerAsText(s fmt.Stringer) ([]byte, error) { return fmt.Appendf(nil, `"%T"`, s), nil }

func intPointerAsList(n *int) ([]byte, error) { return fmt.Appendf(nil, "[%d]", *n), nil }

func timeAsYear(t time.Time) ([]byte, error) {
	if t.Year() == 1969 {
		return nil, errRefused
	}
	return strconv.AppendInt(nil, int64(t.Year()), 10), nil
}

func longStringAsLength(enc *jsontext.Encoder, s string) error {
	if len(s) < 12 {
		return errors.ErrUnsupported
	}
	return enc.WriteToken(jsontext.String("length " + strconv.Itoa(len(s))))
}

func wrapBase(encode func(*jsontext.Encoder, any, ...stdv2.Options) error) func(*jsontext.Encoder, Base) error {
	return func(enc *jsontext.Encoder, b Base) error { return encode(enc, []any{b.ID, b.Name}) }
}

func boolFromLength(data []byte, b *bool) error {
	*b = len(data)%2 == 0
	return nil
}

func timeFromLength(data []byte, t *time.Time) error {
	*t = time.Unix(int64(len(data)), 0).UTC()
	if data[0] != '"' {
		return errRefused
	}
	return nil
}

// anyFromRawNumber is the usual way to keep a number's digits: it sets the target and then declines.
func anyFromRawNumber(dec *jsontext.Decoder, v *any) error {
	if dec.PeekKind() == '0' {
		*v = jsontext.Value(nil)
	}
	return errors.ErrUnsupported
}

func stringFromNumber(dec *jsontext.Decoder, s *string) error {
	if dec.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	value, err := dec.ReadValue()
	*s = string(value)
	return err
}

func unwrapBase(decode func(*jsontext.Decoder, any, ...stdv2.Options) error) func(*jsontext.Decoder, *Base) error {
	return func(dec *jsontext.Decoder, b *Base) error {
		type plain Base
		return decode(dec, (*plain)(b))
	}
}

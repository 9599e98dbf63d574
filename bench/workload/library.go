package workload

import (
	"bytes"
	std "encoding/json"
	"io"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
	jsoniter "github.com/json-iterator/go"
	segmentio "github.com/segmentio/encoding/json"

	brisk "github.com/briskgo/brisk/json"
)

// A Library is a JSON package, set to behave as encoding/json does. What it
// does not offer, or only forwards to encoding/json, is nil.
type Library struct {
	Name      string
	Marshal   func(any) ([]byte, error)
	Unmarshal func([]byte, any) error
	Encode    func(io.Writer, any) error // on a new Encoder
	Decode    func(io.Reader, any) error // on a new Decoder
	Valid     func([]byte) bool
	Compact   func(*bytes.Buffer, []byte) error
	Indent    func(dst *bytes.Buffer, src []byte, prefix, indent string) error
	Tokens    func(io.Reader) Tokenizer
}

// A Tokenizer is a Decoder that has the Token method.
type Tokenizer interface{ Token() (std.Token, error) }

// Libraries lists brisk and then its peers.
var Libraries = []*Library{Brisk, Std, jsoniterLibrary, segmentioLibrary, sonicLibrary, goccyLibrary}

// Brisk is the library under test.
var Brisk = &Library{
	Name: "brisk", Marshal: brisk.Marshal, Unmarshal: brisk.Unmarshal,
	Encode: func(w io.Writer, v any) error { return brisk.NewEncoder(w).Encode(v) },
	Decode: func(r io.Reader, v any) error { return brisk.NewDecoder(r).Decode(v) },
	Valid:  brisk.Valid, Compact: brisk.Compact, Indent: brisk.Indent,
	Tokens: func(r io.Reader) Tokenizer { return brisk.NewDecoder(r) },
}

// arenaLibraries sets brisk with an arena beside the peers, which have none.
var arenaLibraries = append([]*Library{{Name: "brisk", Unmarshal: unmarshalInArena}}, Libraries[1:]...)

var arena = brisk.NewArena()

// unmarshalInArena ends the result of the call before. It is for one goroutine.
func unmarshalInArena(data []byte, v any) error {
	arena.Reset()
	return arena.Unmarshal(data, v)
}

// Std is encoding/json, which also supplies the right answers.
var Std = &Library{
	Name: "std", Marshal: std.Marshal, Unmarshal: std.Unmarshal,
	Encode: func(w io.Writer, v any) error { return std.NewEncoder(w).Encode(v) },
	Decode: func(r io.Reader, v any) error { return std.NewDecoder(r).Decode(v) },
	Valid:  std.Valid, Compact: std.Compact, Indent: std.Indent,
	Tokens: func(r io.Reader) Tokenizer { return std.NewDecoder(r) },
}

var (
	jsoniterAPI     = jsoniter.ConfigCompatibleWithStandardLibrary
	jsoniterLibrary = &Library{
		Name: "jsoniter", Marshal: jsoniterAPI.Marshal, Unmarshal: jsoniterAPI.Unmarshal, Valid: jsoniterAPI.Valid,
		Encode: func(w io.Writer, v any) error { return jsoniterAPI.NewEncoder(w).Encode(v) },
		Decode: func(r io.Reader, v any) error { return jsoniterAPI.NewDecoder(r).Decode(v) },
	}
	segmentioLibrary = &Library{
		Name: "segmentio", Marshal: segmentio.Marshal, Unmarshal: segmentio.Unmarshal, Valid: segmentio.Valid,
		Encode: func(w io.Writer, v any) error { return segmentio.NewEncoder(w).Encode(v) },
		Decode: func(r io.Reader, v any) error { return segmentio.NewDecoder(r).Decode(v) },
	}
	sonicLibrary = &Library{
		Name: "sonic", Marshal: sonic.ConfigStd.Marshal, Unmarshal: sonic.ConfigStd.Unmarshal, Valid: sonic.ConfigStd.Valid,
		Encode: func(w io.Writer, v any) error { return sonic.ConfigStd.NewEncoder(w).Encode(v) },
		Decode: func(r io.Reader, v any) error { return sonic.ConfigStd.NewDecoder(r).Decode(v) },
	}
	goccyLibrary = &Library{
		Name: "goccy", Marshal: goccy.Marshal, Unmarshal: goccy.Unmarshal,
		Encode: func(w io.Writer, v any) error { return goccy.NewEncoder(w).Encode(v) },
		Decode: func(r io.Reader, v any) error { return goccy.NewDecoder(r).Decode(v) },
		Valid:  goccy.Valid, Compact: goccy.Compact, Indent: goccy.Indent,
		Tokens: func(r io.Reader) Tokenizer { return goccy.NewDecoder(r) },
	}
)

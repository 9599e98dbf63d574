//go:build go1.27 && goexperiment.jsonv2

package httpjson

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"

	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/json"
	jsonv2 "github.com/briskgo/brisk/json/v2"
)

// V2 decodes and encodes by the rules of encoding/json/v2, with the given options
// of that package or of jsontext. It takes the place of a [Codec]: of the two, the
// later holds. The values of a stream are never spread over lines.
//
// It needs Go 1.27 or later.
func V2(opts ...jsonv2.Options) Option {
	var rules v2Rules = v2Options(slices.Clone(opts))
	return Option{func(cfg config) config {
		cfg.codec = defaultCodec()
		cfg.v2 = rules
		return cfg
	}}
}

type v2Options []jsonv2.Options

func (o v2Options) unmarshal(data []byte, t *target) error {
	if t.arena != nil {
		return jsonv2.UnmarshalInArena(t.arena, data, &t.Call, o...)
	}
	return jsonv2.Unmarshal(data, &t.Call, o...)
}

func (v2Options) locate(err error, data []byte) *json.Explanation {
	var offset int64
	var pointer jsontext.Pointer
	var cause error
	syntactic, isSyntactic := errors.AsType[*jsontext.SyntacticError](err)
	semantic, isSemantic := errors.AsType[*jsonv2.SemanticError](err)
	switch {
	case isSemantic && (semantic.JSONKind != 0 || semantic.JSONPointer != ""): // or else the target is at fault
		offset, pointer, cause = semantic.ByteOffset, semantic.JSONPointer, semantic.Err
	case isSyntactic:
		offset, pointer, cause = syntactic.ByteOffset, syntactic.JSONPointer, syntactic.Err
	default:
		return nil
	}
	place := text.Place{}.After(data[:min(max(offset, 0), int64(len(data)))])
	found := &json.Explanation{Pointer: string(pointer), Line: place.Lines + 1, Column: place.Characters + 1, Message: "the value is of the wrong type"}
	if cause != nil {
		found.Message = cause.Error()
	}
	return found
}

func (o v2Options) write(w io.Writer, v any) error { return jsonv2.MarshalWrite(w, v, o...) }

func (o v2Options) with(more ...jsonv2.Options) v2Rules { return append(slices.Clip(o), more...) }

func (o v2Options) compact() v2Rules {
	if multiline, _ := jsonv2.GetOption(jsonv2.JoinOptions(o...), jsontext.Multiline); !multiline {
		return o
	}
	return o.with(jsontext.Multiline(false))
}

func (o v2Options) indented(prefix, indent string) v2Rules {
	if prefix == "" && indent == "" {
		return o
	}
	return o.with(jsontext.WithIndentPrefix(prefix), jsontext.WithIndent(indent))
}

func (o v2Options) rejectingUnknown() v2Rules { return o.with(jsonv2.RejectUnknownMembers(true)) }

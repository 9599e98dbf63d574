//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"slices"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/stdv2"
)

// This file serves calls that would go whole to the standard package, if their value
// has brisk tags, which that would ignore. The engine writes the value without white
// space, and the standard package lays it out.

// EncodeTagged serves such a call of json/v2's MarshalEncode. For any other it does nothing, and reports false.
func EncodeTagged(enc *jsontext.Encoder, v any, opts []jsonv2.Options) (served bool, err error) {
	e := beginTagged(v, enc.Options(), opts)
	if e == nil {
		return false, nil
	}
	e.level = enc.StackDepth()
	if c := coderOf(enc); c != nil && c.owner != nil { // so that a cycle through a method ends
		e.level += c.owner.level
	}
	out, err := e.encodeWithin(v)
	e.level = 0
	if err == nil {
		err = jsonv2.MarshalEncode(enc, jsontext.Value(out), withoutFuncs(opts))
	} else {
		err = position{enc.OutputOffset(), nextPointer(enc)}.relocate(err)
	}
	e.End()
	return true, err
}

// ForStandard returns the value and the options that the standard package should be
// given for a call of Marshal or MarshalWrite. They are v and opts unless v has brisk tags.
func ForStandard(v any, opts []jsonv2.Options) (any, []jsonv2.Options, error) {
	e := beginTagged(v, nil, opts)
	if e == nil {
		return v, opts, nil
	}
	out, err := e.Encode(v)
	text := jsontext.Value(slices.Clone(out))
	e.End()
	return text, []jsonv2.Options{withoutFuncs(opts)}, err
}

// beginTagged returns an Encoder for v without white space, or nil if v has no brisk
// tags or the engine cannot follow the options. Those in opts override base.
func beginTagged(v any, base jsonv2.Options, opts []jsonv2.Options) *Encoder {
	if !layout.HasBriskTags(v) {
		return nil
	}
	compact := jsonv2.JoinOptions(base, jsonv2.JoinOptions(opts...),
		jsontext.Multiline(false), jsontext.SpaceAfterColon(false), jsontext.SpaceAfterComma(false))
	return BeginV2(v, []jsonv2.Options{jsonv2.JoinOptions(compact, stdv2.HiddenOptions().OutsideMethod)})
}

// withoutFuncs returns opts for text that the call's functions have already had their say in.
func withoutFuncs(opts []jsonv2.Options) jsonv2.Options {
	return jsonv2.JoinOptions(jsonv2.JoinOptions(opts...), jsonv2.WithMarshalers(nil))
}

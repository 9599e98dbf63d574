package httpjson

import (
	"bytes"
	"errors"
	"io"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/json"
)

// v2Rules are a set of options for encoding/json/v2, which only some toolchains
// have. Where a config has them, they stand in for its Codec.
type v2Rules interface {
	unmarshal(data []byte, t *target) error
	// locate explains an error from a call that the standard package has served, or returns nil.
	locate(err error, data []byte) *json.Explanation
	// write may have written a part of v when it fails.
	write(w io.Writer, v any) error

	compact() v2Rules
	indented(prefix, indent string) v2Rules
	rejectingUnknown() v2Rules
}

// A target is where pooled input is decoded to. The engine, given the Call, hands
// users' methods copies of their bytes, and leaves the record of a failure in it.
type target struct {
	decode.Call
	arena *json.Arena // nil for ordinary memory
}

func targetFor(v any) *target {
	return &target{Call: decode.Call{Target: v, ReusesInput: true}}
}

func (cfg *config) unmarshal(data []byte, t *target) error {
	switch {
	case cfg.v2 != nil:
		return cfg.v2.unmarshal(data, t)
	case t.arena != nil:
		return t.arena.Unmarshal(data, &t.Call)
	}
	return cfg.codec.Unmarshal(data, &t.Call)
}

// explain explains an error from unmarshal.
func (cfg *config) explain(err error, data []byte, t *target) *json.Explanation {
	why := cfg.codec.Explain(err, data, &t.Call)
	if why.Line != 0 || cfg.v2 == nil {
		return why
	}
	if found := cfg.v2.locate(err, data); found != nil {
		why.Pointer, why.Line, why.Column, why.Message = found.Pointer, found.Line, found.Column, found.Message
	}
	return why
}

// encode is an Encoder's Encode: it writes v and a newline in one call, or nothing.
func (cfg *config) encode(w io.Writer, v any, indent string) error {
	if cfg.v2 == nil {
		encoder := cfg.codec.NewEncoder(w)
		encoder.SetIndent("", indent)
		return encoder.Encode(v)
	}
	out := buf.Get(0)
	defer out.Release()
	if err := cfg.v2.indented("", indent).write(out, v); err != nil {
		return err
	}
	_ = out.WriteByte('\n') // a Buffer cannot fail
	_, err := out.WriteTo(w)
	return err
}

// marshal returns the JSON for v in memory of its own, indented unless both
// prefix and indent are empty.
func (cfg *config) marshal(v any, prefix, indent string) ([]byte, error) {
	if cfg.v2 != nil {
		var out bytes.Buffer
		if err := cfg.v2.indented(prefix, indent).write(&out, v); err != nil {
			return nil, err
		}
		return out.Bytes(), nil
	}
	if prefix == "" && indent == "" {
		return cfg.codec.Marshal(v)
	}
	return cfg.codec.MarshalIndent(v, prefix, indent)
}

func isSyntaxError(err error) bool {
	_, ok := errors.AsType[*json.SyntaxError](err)
	return ok
}

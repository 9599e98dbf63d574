package httpjson

import (
	"bytes"
	"errors"

	"github.com/briskgo/brisk/json"
)

// unmarshal decodes data, which is about to be reused.
func (cfg *config) unmarshal(data []byte, v any) error {
	if cfg.codec.AliasesInput() {
		data = bytes.Clone(data)
	}
	return cfg.codec.Unmarshal(data, v)
}

func isSyntaxError(err error) bool {
	_, ok := errors.AsType[*json.SyntaxError](err)
	return ok
}

package httpjson

import (
	"errors"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/json"
)

// unmarshal decodes data, which is about to be reused.
func (cfg *config) unmarshal(data []byte, v any) error {
	return cfg.codec.Unmarshal(data, &decode.Call{Target: v, ReusesInput: true})
}

func isSyntaxError(err error) bool {
	_, ok := errors.AsType[*json.SyntaxError](err)
	return ok
}

package failure

import "errors"

// The errors of rules that encoding/json does not have. They come wrapped.
var (
	ErrDuplicateKey = errors.New("json: duplicate key")
	ErrInvalidUTF8  = errors.New("json: invalid UTF-8")
	ErrMissingField = errors.New("json: missing required field")
	ErrTooDeep      = errors.New("json: value exceeds the depth limit")
	ErrUnionTag     = errors.New("json: missing or unknown tag of a union")
)

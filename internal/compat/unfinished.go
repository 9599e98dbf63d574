package compat

import (
	"encoding/json"
	"strings"
)

// Unfinished reports whether all that is wrong with data, for which
// SyntaxError gave err, is that it ends too soon.
func Unfinished(err *json.SyntaxError, data []byte) bool {
	// Before V2, the end of the input within a token is reported as a space.
	return strings.HasPrefix(err.Error(), "unexpected end") ||
		strings.HasPrefix(err.Error(), "invalid character ' '") && err.Offset == int64(len(data)) && data[len(data)-1] != ' '
}

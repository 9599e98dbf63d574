package json

import (
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// The errors of the rules that encoding/json does not have. They come wrapped
// with their details, so test for them with [errors.Is].
var (
	ErrDuplicateKey = failure.ErrDuplicateKey // see [DisallowDuplicateKeys]
	ErrInvalidUTF8  = failure.ErrInvalidUTF8  // see [DisallowInvalidUTF8]
	ErrMissingField = failure.ErrMissingField // a field tagged `brisk:"required"` had no key
	ErrTooDeep      = failure.ErrTooDeep      // see [MaxDepth]
	ErrTooLarge     = limit.ErrTooLarge       // see [MaxBytes] and [MaxRecordSize]
	ErrUnionTag     = failure.ErrUnionTag     // see [Union]

	ErrBadPointer = jsonptr.ErrBadPointer // a string is not a JSON Pointer
	ErrNotFound   = jsonptr.ErrNotFound   // a JSON Pointer leads to no value
)

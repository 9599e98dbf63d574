// Package limit holds the one error that all of brisk's size limits report.
package limit

import "errors"

// ErrTooLarge is the value of buf.ErrTooLarge, json.ErrTooLarge and
// fetch.ErrTooLarge, so a caller may test for whichever name it imports.
var ErrTooLarge = errors.New("input exceeds the size limit")

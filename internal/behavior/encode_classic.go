//go:build !goexperiment.jsonv2

package behavior

// ReplacementForInvalidUTF8 is written for each byte of a string that is not
// part of valid UTF-8. The classic implementation writes U+FFFD as an escape.
const ReplacementForInvalidUTF8 = `\ufffd`

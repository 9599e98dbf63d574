// Package json is a faster encoding/json/v2, for Go 1.27 and later. Change the
// import and nothing else:
//
//	import "github.com/briskgo/brisk/json/v2"
//
// It has that package's whole API, and gives the same bytes, values and errors.
// Its types are aliases of the standard ones, and jsontext stays the standard
// package, so values, options and methods work with both libraries.
package json

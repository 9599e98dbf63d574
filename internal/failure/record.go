// Package failure holds the error record: what went wrong, as data.
//
// The engine notes a failure in a [Record], which costs no allocation. The
// errors of encoding/json, those of encoding/json/v2 and brisk's explanations
// are all rendered from it afterwards, so nothing is decoded or encoded twice.
package failure

import (
	"reflect"

	"github.com/briskgo/brisk/internal/method"
)

// MaxDepth is how deeply encoding/json lets arrays and objects nest.
const MaxDepth = 10000

// A Record describes one failure. The zero Record stands for none.
type Record struct {
	Kind Kind
	// Offset is where the byte, key or value at fault starts: in the input when
	// decoding, and in the output when encoding.
	Offset int
	// End is the offset after the key or value at fault, if that has been read, and else 0.
	End int
	// Type is the Go type that was being read or written, if one is involved.
	Type reflect.Type
	// Name is the key or field that the failure is about, if there is one.
	Name string
	// Quoted says that the value should lie inside a string, as under the "string" option.
	Quoted bool
	// Limit is the limit on size or depth that was exceeded, if one was.
	Limit int
	// Method is the user's method that failed, if one did.
	Method method.Kind
	// Cause says more, if there is more to say. It is often the error of a user's method.
	Cause error
}

// A Kind is a class of failures.
type Kind uint8

// The failures of text, which a scanner finds. The first seven break JSON's
// grammar, and are named for what should have come at the Offset.
const (
	None Kind = iota

	ExpectedValue
	ExpectedKey
	ExpectedColon
	ExpectedCommaOrBracket
	ExpectedCommaOrBrace
	ExpectedEnd        // there is more after the top-level value
	ExpectedStringText // a control byte, a bad escape or the end of the input

	TooDeep      // Offset is that of the bracket or brace
	InvalidUTF8  // also for half a surrogate pair
	DuplicateKey // Offset is that of the second key

	lastOfText = DuplicateKey
)

// IsSyntax reports whether k breaks JSON's grammar.
func (k Kind) IsSyntax() bool { return k >= ExpectedValue && k <= ExpectedStringText }

// OfText reports whether k is a failure whatever Go type is involved.
func (k Kind) OfText() bool { return k != None && k <= lastOfText }

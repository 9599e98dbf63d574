// Package bridge lets brisk's other public packages reach the engines inside a
// json.Codec, which that package's API keeps from users.
package bridge

import (
	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/stream"
)

// Parts are the insides of a Codec.
type Parts struct {
	Records stream.Config // with the engine that decodes
	Encoder *encode.Engine
	Style   encode.Style
}

// MemoryOf returns the memory of a *json.Arena. Package json sets it too.
var MemoryOf func(a any) *arena.Arena

// PartsOf returns the parts of a *json.Codec. Package json sets it, since this
// package cannot import that one.
var PartsOf func(codec any) Parts

// Standard is the *json.Codec behind that package's functions. Using it, and not
// a zero Codec, saves studying each type twice.
var Standard any

// Package decode reads JSON into Go values.
//
// Each type is compiled once into a plan: a function that decodes it, and what
// that needs to know. Such a function takes the address of its target and the
// cursor of a value's first byte, and returns the cursor after the value.
//
// A syntax error makes the cursor wire.Failed, and encoding/json words it
// afterwards. Any other error is noted as a fault, and decoding goes on.
package decode

import (
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
)

// Options change what is accepted and made. The zero value does as encoding/json does.
type Options struct {
	UseNumber         bool // numbers in interfaces become json.Number
	UseInt64          bool // or int64, if they are integers that fit
	RejectUnknown     bool
	RejectDuplicates  bool
	RejectInvalidUTF8 bool
	ExactCase         bool
	ZeroCopy          bool // strings may point into the input of Unmarshal
	MaxDepth          int  // 0, or at most compat.MaxDepth
	MaxBytes          int  // 0 for no limit
}

// An Engine decodes by its settings, which must not change once it is in use.
// It is safe for concurrent use.
type Engine struct {
	Options
	Config layout.Config

	targets layout.Cache[plan] // by the type that points to the plan's
	mu      sync.Mutex         // held while compiling
	plans   map[variant]*plan
}

// DepthLimit returns how deeply the input may nest.
func (o *Options) DepthLimit() int {
	if o.MaxDepth != 0 {
		return o.MaxDepth
	}
	return compat.MaxDepth
}

// A decodeFunc decodes the value at i into the variable at p, whose plan is pl.
type decodeFunc func(d *Decoder, pl *plan, p unsafe.Pointer, i int) int

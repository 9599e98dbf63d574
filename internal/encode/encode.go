// Package encode writes Go values as JSON, for packages json and json/v2.
//
// Each type is compiled once into a program (compile.go) of instructions
// (instr.go). Nested structs are flattened into it, and their punctuation joins
// the keys in its literals. What pointers, slices, maps and interfaces hold has
// programs of its own, which are compiled when they are first needed.
//
// A call takes an [Encoder] from [Engine.Begin]. [Encoder.Encode] finds the
// program for the value's type and runs it (run.go), in assembly or by the twin
// of that in Go (twin.go). Maps (map.go) and users' methods (methods.go) are
// written by functions that the program calls. A failure is noted as data and
// ends the run, and only then becomes an error (errors.go).
package encode

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// An Engine encodes by its settings, which must not change once it is in use.
// It is safe for concurrent use. The zero Engine does as encoding/json does.
type Engine struct {
	Options
	Config layout.Config

	// viaV2 says that calls come through json/v2, even if with encoding/json's rules.
	viaV2 bool
	// funcParams are the parameter types of the Funcs that each call brings.
	// Programs depend on these alone, so new closures need no new programs.
	funcParams []reflect.Type

	caches [1 << styleBits]programCache

	plain atomic.Pointer[Engine] // see forCallbacks
}

// A Style holds the choices that can differ from call to call.
type Style uint8

// The bits of a Style.
const (
	NoHTMLEscape Style = 1 << iota
	Indented

	styleBits = iota
)

// An Encoder is the state of one call, and then holds its output.
type Encoder struct {
	escaping wire.Escaping // first, so that the kernel has one address for both
	Margin   vector.Margin // to be set if the style is Indented
	level    int           // arrays and objects that are open around the running program
	basics   basicTypes

	engine    *Engine
	style     Style
	cache     *programCache // the engine's, for the style
	root      *heldType     // for rootType, which the last call had
	rootType  mem.Type
	rawRules  wire.RawRules
	useKernel bool

	buffers
	nesting
	streaming
	fault fault

	words      []unsafe.Pointer // the values that interfaces hold in their second word
	gatherings [gatheringSlots]*gathering
}

var encoders sync.Pool

// Begin returns an Encoder for one call.
func (g *Engine) Begin(style Style) *Encoder {
	e, ok := encoders.Get().(*Encoder)
	if !ok {
		e = &Encoder{basics: newBasicTypes()}
		e.own = make([]byte, 0, firstOwnSize)
	}
	if e.cache != &g.caches[style] {
		e.configure(g, style)
	}
	e.useKernel = hasKernel && vector.Enabled
	return e
}

func (e *Encoder) configure(g *Engine, style Style) {
	e.engine, e.style, e.cache = g, style, &g.caches[style]
	e.root, e.rootType = nil, nil
	e.escaping = g.escaping(style)
	e.rawRules = g.rawRules(style)
}

// Encode returns the JSON for v, which is good until End. With an error it
// returns nothing, or under json/v2's rules what came before the failure.
func (e *Encoder) Encode(v any) ([]byte, error) {
	b := e.appendRoot(e.own, v)
	if cap(b) != cap(e.own) {
		e.grown = b
	}
	if e.failed() || e.nearMaxDepth {
		return e.conclude(b)
	}
	return b, nil
}

// AppendPooled appends the JSON for v to dst, which is from package pool and
// grows through it. After an error the result has dst's contents. Unlike Encode
// it may be called many times before End.
func (e *Encoder) AppendPooled(dst []byte, v any) ([]byte, error) {
	b := e.appendRoot(e.reserve(dst, 0), v)
	if e.failed() || e.nearMaxDepth {
		_, err := e.conclude(b[len(dst):])
		if err != nil {
			return b[:len(dst)], err
		}
	}
	return b, nil
}

// End gives e and its output back for other calls. It must not be called after
// a panic, which leaves e in the middle of a value.
func (e *Encoder) End() {
	if e.grown != nil {
		e.releaseGrown()
	}
	if e.streams {
		e.endStreaming()
	}
	encoders.Put(e)
}

// appendRoot writes the value that a call was given.
func (e *Encoder) appendRoot(b []byte, v any) []byte {
	typ, data := mem.Split(v)
	if typ == nil {
		return append(b, "null"...)
	}
	if typ != e.rootType {
		e.root, e.rootType = e.heldType(v), typ
	}
	held := e.root
	switch {
	case held.root == nil:
		return e.appendHeld(b, held, data)
	case data == nil:
		return append(b, "null"...)
	}
	return e.run(b, held.root, data, 1)
}

const wordSize = unsafe.Sizeof(uintptr(0))

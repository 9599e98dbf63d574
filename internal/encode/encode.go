// Package encode writes Go values as JSON.
//
// Each type is compiled once into a program of [vector.Instr]. Nested structs
// are flattened into it, and their punctuation joins the keys in its literals.
// What pointers, slices and maps hold has programs of its own, which are
// compiled when they are first needed.
package encode

import (
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// Options change what is written. The zero value does as encoding/json does.
type Options struct {
	UnsortedMaps    bool
	NilAsEmpty      bool // for slices and maps
	NonFiniteAsNull bool
}

// An Engine encodes by its settings, which must not change once it is in use.
// It is safe for concurrent use.
type Engine struct {
	Options
	Config layout.Config

	dialects [1 << styleBits]dialect
}

// A Style holds the choices that can differ from call to call.
type Style uint8

// The bits of a Style.
const (
	NoHTMLEscape Style = 1 << iota
	Indented

	styleBits = iota
)

// A dialect holds an Engine's programs for one Style.
type dialect struct {
	held     layout.Cache[program] // for values in interfaces
	roots    layout.Cache[program] // for what the second word of an interface points to
	mu       sync.Mutex            // held while compiling
	programs map[variant]*program
}

// An Encoder is the state of one call, and then holds its output.
type Encoder struct {
	vector.Machine
	engine    *Engine
	style     Style
	escaping  *wire.Escaping
	useKernel bool
	resumed   int // frames of the kernel's Path that have been taken up again

	values []any // for loose
	err    error
	nesting

	out, own []byte // the output, and the buffer that it starts in
	guess    int    // how large a buffer would have served the last output that outgrew own
	text     []byte // what users' methods append to
	idle     [gatheringSlots]*gathering
}

// ownSize is the size of the buffer that an idle Encoder keeps.
const ownSize = 32 << 10

var encoders sync.Pool

// Begin returns an Encoder for one call of Encode. If style is Indented, set its Margin.
func (g *Engine) Begin(style Style) *Encoder {
	e, ok := encoders.Get().(*Encoder)
	if !ok {
		e = &Encoder{own: make([]byte, 0, ownSize)}
		e.String, e.Float64, e.Bool, e.Int = mem.TypeOf(""), mem.TypeOf(0.0), mem.TypeOf(false), mem.TypeOf(0)
		e.List = mem.TypeOf([]any(nil))
	}
	if e.style, e.useKernel = style, vector.CanRun(); e.engine != g { // storing a pointer costs more while the collector runs
		e.engine = g
	}
	if escaping := style.escaping(); e.escaping != escaping {
		e.escaping, e.Escaping = escaping, *escaping
	}
	return e
}

func (s Style) escaping() *wire.Escaping {
	if s&NoHTMLEscape != 0 {
		return &wire.Plain
	}
	return &wire.HTML
}

// Encode returns the JSON for v. It is good until End.
func (e *Encoder) Encode(v any) ([]byte, error) {
	var b []byte
	typ, data := mem.Split(v)
	if prog := e.engine.dialects[e.style].roots.Get(typ); prog != nil && data != nil {
		b = e.start(e.own, prog, data, 1)
	} else {
		b = e.loose(e.own, v)
	}
	if cap(b) != ownSize {
		e.out, e.guess = b, min(cap(b), 3*len(b))
	}
	if e.nearLimit {
		e.checkDepth(b)
	}
	if err := e.err; err != nil {
		e.err, e.resumed = nil, e.Stopped
		return nil, e.word(err, b)
	}
	return b, nil
}

// loose is held for a value that has no address yet.
func (e *Encoder) loose(b []byte, v any) []byte {
	e.values = append(e.values, v)
	last := len(e.values) - 1
	b = e.held(b, &e.values[last])
	e.values[last], e.values = nil, e.values[:last]
	return b
}

// End gives e and its output back for other calls.
func (e *Encoder) End() {
	if e.out != nil {
		pool.Put(e.out)
		e.out = nil
	}
	encoders.Put(e)
}

// reserve returns b with room for n bytes and then an instruction's worth.
func (e *Encoder) reserve(b []byte, n int) []byte {
	if n += 2 * vector.Slack; cap(b)-len(b) < n {
		return e.grow(b, n)
	}
	return b
}

func (e *Encoder) grow(b []byte, n int) []byte {
	if cap(b) != ownSize {
		return pool.Grow(b, n)
	}
	// Starting out in the last large buffer spares the copying on the way up to it.
	need := max(len(b)+n, 2*ownSize)
	larger := pool.Idle(max(need, e.guess))
	if larger == nil {
		larger = pool.Get(need)
	}
	return append(larger, b...)
}

// held writes the value in the interface at p.
func (e *Encoder) held(b []byte, p *any) []byte {
	typ, data := mem.Split(*p)
	if typ == nil {
		return append(b, "null"...)
	}
	prog := e.engine.dialects[e.style].held.Get(typ)
	if prog == nil {
		prog = e.compileHeld(*p)
	}
	if prog.inWord {
		data = unsafe.Add(unsafe.Pointer(p), wordSize)
	}
	return e.start(b, prog, data, 1)
}

const wordSize = unsafe.Sizeof(uintptr(0))

package decode

import (
	"sync"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// A Decoder is the state of one call. Streams get one from [Engine.Begin], give
// it input with Reset, decode values with [Decoder.Value], and End it.
type Decoder struct {
	wire.Scanner

	// Options start as the Engine's, and may be changed between values. The
	// Scanner has two of the same names, which are copied from here for each value.
	Options
	// CheckFirst has each value's syntax checked before any method can run.
	CheckFirst bool
	// SharesBlock says that the values are the records of one call, which may share memory.
	SharesBlock bool
	// ReusesInput says that Data will be overwritten, so that neither results nor
	// users' methods may be given a part of it.
	ReusesInput bool
	// Arena, unless nil, supplies the memory of results. See ResetArena.
	Arena *arena.Arena

	block
	*workspace
	engine *Engine
	feed   Feed

	root        *plan    // the engine's, for rootType
	rootType    mem.Type // of the last target
	zeroTargets bool     // see ExpectRecords

	errorState
	coder coder

	start        int       // the offset of the value that Value is reading
	checkedEnd   int       // and of its end, if its syntax has been checked; else 0
	nestsCalls   bool      // it has given up its buffers while a method ran
	indirections int       // pointers followed out of interfaces, to end a loop of them
	tags         tagSearch // for unions
	spare        mem.List  // for reflect to work in
}

// A Feed is the reader behind a Decoder.
type Feed interface {
	wire.Source
	// CanEnd is asked before a value that ends at an offset in Data counts as
	// whole. It may call ReadMore. If it reports false, the value is malformed.
	CanEnd(end int) bool
}

var decoders sync.Pool

// Begin takes a Decoder from a pool.
func (e *Engine) Begin() *Decoder {
	d, ok := decoders.Get().(*Decoder)
	if !ok {
		d = new(Decoder)
		d.CheckUTF8 = true
	}
	if d.workspace == nil {
		d.resumeWorkspace()
	}
	if d.engine != e { // storing a pointer may cost a write barrier
		d.engine, d.root, d.rootType = e, nil, nil
	}
	d.Options = e.Options
	return d
}

// End gives d back to its pool. Data stays the caller's.
func (d *Decoder) End() {
	d.CheckFirst, d.ReusesInput = false, false
	if d.feed != nil || d.Arena != nil || d.SharesBlock {
		d.feed, d.Source, d.Arena = nil, nil, nil
		d.SharesBlock, d.block, d.zeroTargets = false, block{}, false
	}
	d.forgetErrors()
	d.coder.release()
	d.Release()
	if d.nestsCalls { // the call around this one is about to want the buffers
		d.nestsCalls = false
		d.Park()
		d.parkWorkspace()
	}
	decoders.Put(d)
}

// ExpectRecords says that, until End, each target points to a zero value that has
// just been written. That spares Value its look at each. It implies SharesBlock.
func (d *Decoder) ExpectRecords() {
	d.zeroTargets = true
	d.SharesBlock = true
}

// ResetArena ends the life of all results so far. It is called between values.
func (d *Decoder) ResetArena() {
	d.block = block{}
	d.Arena.Reset()
}

// ReadFrom has d ask a Feed when Data runs out. It implies ReusesInput.
func (d *Decoder) ReadFrom(feed Feed) {
	d.feed = feed
	d.Source = (*parkingSource)(d)
	d.ReusesInput = true
}

// A parkingSource is a Decoder that gives up its workspace while it waits for input.
type parkingSource Decoder

func (p *parkingSource) Refill(data []byte) []byte {
	d := (*Decoder)(p)
	d.parkWorkspace()
	d.coder.endCallbacks()
	data = d.feed.Refill(data)
	d.resumeWorkspace()
	return data
}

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
	"encoding/json"
	"errors"
	"reflect"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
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

	checkFirst bool // even for a target that is zero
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

// A decoder is the state of one call. What it learns on the way makes later
// calls faster, but never changes a result.
type decoder struct {
	engine *Engine
	Options
	faults
	block
	scratches
	hints   [hintSlots]*field // the field whose key came next last time
	single  [hintSlots]bool   // whether a type of slice had one element last time
	seen    []bool            // for each watched object that is open, which fields it had
	needs   needs
	hops    int    // pointers followed out of interfaces, to end a loop of them
	spare   []byte // a Stream's buffer
	oneCall bool   // the values are the records of one call, and may share a block
	wire.Scanner
}

var decoders sync.Pool

func (e *Engine) decoder() *decoder {
	d, ok := decoders.Get().(*decoder)
	if !ok {
		d = newDecoder()
	}
	if d.engine != e {
		d.engine, d.Options = e, e.Options
	}
	return d
}

func newDecoder() *decoder {
	d := new(decoder)
	d.CheckUTF8 = true
	for i := range d.hints {
		d.hints[i] = &noField
	}
	return d
}

func (d *decoder) release() {
	d.Release()
	decoders.Put(d)
}

// releaseStream is release for a decoder that has had a Source, and Options of its own.
func (d *decoder) releaseStream() {
	d.Options, d.Source, d.oneCall, d.block = d.engine.Options, wire.Source{}, false, block{}
	d.release()
}

// Unmarshal decodes data into v as encoding/json's does. With an error it
// returns the offset of the value, key or byte at fault.
func (e *Engine) Unmarshal(data []byte, v any) (at int, err error) {
	if e.MaxBytes != 0 && len(data) > e.MaxBytes {
		return e.MaxBytes, tooLarge(e.MaxBytes)
	}
	d := e.decoder()
	i := d.Space(d.Reset(data))
	if _, err = d.decode(v, i, 0, true); err != nil {
		at, err = d.at, d.word(err, v)
	}
	d.release()
	return at, err
}

// word replaces errSyntax by the error that encoding/json gives.
func (d *decoder) word(err error, v any) error {
	if err != errSyntax { //nolint:errorlint // never wrapped
		return err
	}
	if rv := reflect.ValueOf(v); compat.V2 && (rv.Kind() != reflect.Pointer || rv.IsNil()) {
		return &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}
	}
	return compat.SyntaxError(d.Data)
}

// errSyntax stands for malformed or unreadable input until that has been worded.
var errSyntax = errors.New("json: syntax error")

// decode reads the value at i, which lies within open arrays and objects and
// is the last if whole is set. It returns the offset after the value, or 0 if
// it could not get that far.
//
// Like encoding/json, it leaves v alone if the input is malformed. A target that
// is zero is decoded at once and can be reset, and for others a check comes first.
func (d *decoder) decode(v any, i, open int, whole bool) (end int, err error) {
	typ, p := mem.Split(v)
	pl := d.engine.targets.Get(typ)
	if pl == nil {
		pl = d.engine.target(v)
	}
	start, depth := d.Offset(i), d.DepthLimit()-open
	d.Depth, d.count, d.base = depth, 0, start
	if whole {
		d.base = 0
	}

	audited := d.RejectDuplicates || d.RejectInvalidUTF8
	checked := pl == nil || p == nil || audited || d.checkFirst || pl.method != compat.NoMethod || !mem.IsZero(p, pl.size)
	if checked {
		if end = d.check(i, whole); end == 0 {
			return 0, d.malformed()
		}
		if pl == nil || p == nil {
			return end, &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}
		}
		if audited && d.audit(d.Seek(start)) == wire.Failed {
			return end, d.report(pl, end)
		}
		i, d.Depth = d.Seek(start), depth
	} else {
		vector.Anticipate(p, int(pl.size)) // a zero target is mostly a new one
	}

	if d.oneCall {
		i = pl.decode(d, pl, p, i)
	} else {
		need := d.needs.of(pl)
		d.need = int(*need)
		i = pl.decode(d, pl, p, i)
		d.endBlock(need)
	}
	d.trimScratches()
	if !checked {
		if d.aborted {
			d.Depth = depth
			i = d.Skip(d.Seek(start))
		}
		if end = d.ending(i, whole); end == 0 {
			pl.reset(p)
			d.faults = faults{}
			return 0, d.malformed()
		}
	}
	if d.count > 0 {
		return end, d.report(pl, end)
	}
	return end, nil
}

// DepthLimit returns how deeply the input may nest.
func (o *Options) DepthLimit() int {
	if o.MaxDepth != 0 {
		return o.MaxDepth
	}
	return compat.MaxDepth
}

// check returns an offset after the value at i if that is well formed, and else 0.
func (d *decoder) check(i int, whole bool) int {
	switch {
	case !whole || d.Reader != nil:
		return d.ending(d.Skip(i), whole)
	case d.Valid():
		return len(d.Data)
	}
	return 0
}

// ending returns the offset of cursor i if a value may end there, and else 0.
func (d *decoder) ending(i int, whole bool) int {
	if i == wire.Failed {
		return 0
	}
	end := d.Offset(i)
	if !whole && !compat.V2 && d.Data[end-1]|0x20 != '}' {
		d.Await(end) // only the next byte ends a string or literal there
	}
	if d.Broken() {
		return 0
	}
	if whole && d.Left(i) > 0 && !d.AtEnd(i) || d.Limit != 0 && end > d.Limit {
		return 0
	}
	return end
}

// A decodeFunc decodes the value at i into the variable at p, whose plan is pl.
type decodeFunc func(d *decoder, pl *plan, p unsafe.Pointer, i int) int

package decode

import (
	"encoding/json"
	"errors"
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A Decoder is the state of one call. Streams get one from [Engine.Begin], give
// it input with Reset, decode values with [Decoder.Value], and End it.
type Decoder struct {
	wire.Scanner

	// Options start as the Engine's, and may be changed between values.
	Options
	// CheckFirst has each value's syntax checked before any method can run.
	CheckFirst bool
	// SharesBlock says that the values are the records of one call, which may share memory.
	SharesBlock bool
	// ReusesInput says that Data will be overwritten, so that neither results nor
	// users' methods may be given a part of it.
	ReusesInput bool

	engine *Engine
	stream Feed
	faults
	block
	*workspace
	flat *[flatSize / 8]uint64
	seen []bool // for each watched object that is open, which fields it had
	hops int    // pointers followed out of interfaces, to end a loop of them
}

// A Feed is the reader behind a Decoder.
type Feed interface {
	wire.Source
	// CanEnd is asked before a value that ends at an offset in Data counts as
	// whole. It may call ReadMore. If it reports false, the value is malformed.
	CanEnd(end int) bool
}

// ErrMalformed is what Value gives for input that breaks JSON's grammar, or that
// its Feed refused. The Decoder's Failure says more, and SyntaxError words that.
var ErrMalformed = errors.New("json: malformed input")

var decoders sync.Pool

// Begin takes a Decoder from a pool.
func (e *Engine) Begin() *Decoder {
	d, ok := decoders.Get().(*Decoder)
	if !ok {
		d = new(Decoder)
		d.CheckUTF8 = true
	}
	if d.workspace == nil {
		d.workspace = getWorkspace()
	}
	d.engine = e
	d.Options = e.Options
	return d
}

// ReadFrom has d ask a Feed when Data runs out. It implies ReusesInput.
func (d *Decoder) ReadFrom(feed Feed) {
	d.stream = feed
	d.Source = (*parkingSource)(d)
	d.ReusesInput = true
}

// A parkingSource is a Decoder that gives up its workspace while it waits for input.
type parkingSource Decoder

func (p *parkingSource) Refill(data []byte) []byte {
	d := (*Decoder)(p)
	d.parkWorkspace()
	data = d.stream.Refill(data)
	d.resumeWorkspace()
	return data
}

// End gives d back to its pool. Data stays the caller's.
func (d *Decoder) End() {
	d.CheckFirst, d.SharesBlock, d.ReusesInput = false, false, false
	d.stream, d.Source, d.block = nil, nil, block{}
	d.release()
}

func (d *Decoder) release() {
	d.Release()
	decoders.Put(d)
}

// Unmarshal decodes data into v as encoding/json's does. With an error it
// returns the offset of the value, key or byte at fault.
func (e *Engine) Unmarshal(data []byte, v any) (at int, err error) {
	if e.MaxBytes != 0 && len(data) > e.MaxBytes {
		return e.MaxBytes, tooLarge(e.MaxBytes)
	}
	d := e.Begin()
	i := d.SkipSpace(d.Reset(data))
	if _, err = d.Value(v, i, 0, true); err != nil {
		at, err = d.at, d.word(err, v)
	}
	d.release()
	return at, err
}

// word replaces ErrMalformed by the error that encoding/json gives.
func (d *Decoder) word(err error, v any) error {
	if err != ErrMalformed { //nolint:errorlint // never wrapped
		return err
	}
	if rv := reflect.ValueOf(v); compat.V2 && (rv.Kind() != reflect.Pointer || rv.IsNil()) {
		return &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}
	}
	return d.SyntaxError()
}

// Pins reports whether a user's method gets to see the address of what v
// points to, or of a part of it, so that it cannot serve for a second record.
func (e *Engine) Pins(v any) bool {
	pl := e.target(v)
	e.mu.Lock()
	defer e.mu.Unlock()
	pl.survey()
	return pl.pinned
}

// Record returns the record of the error that Value or Scalar has last given. Its offsets are in Data.
func (d *Decoder) Record() failure.Record {
	if d.Failure.Kind != failure.None {
		return d.Failure
	}
	return failure.Record{Offset: d.at}
}

// Value reads the value at i, which lies within open arrays and objects and
// is the last if whole is set. It returns the offset after the value, or 0 if
// it could not get that far. It voids all cursors.
//
// Like encoding/json, it leaves v alone if the input is malformed. A target that
// is zero is decoded at once and can be reset, and for others a check comes first.
func (d *Decoder) Value(v any, i, open int, whole bool) (end int, err error) {
	typ, p := mem.Split(v)
	pl := d.engine.targets.Get(typ)
	if pl == nil {
		pl = d.engine.target(v)
	}
	d.prepare()
	start, depth := d.Offset(i), d.DepthLimit()-open
	d.Depth, d.count, d.base = depth, 0, start
	if whole {
		d.base = 0
	}

	checked := pl == nil || p == nil || d.Options.RejectDuplicates || d.CheckFirst || pl.method != compat.NoMethod || !mem.IsZero(p, pl.size)
	if checked {
		if end = d.check(i, whole); end == 0 {
			return d.malformed(start, depth, whole)
		}
		if pl == nil || p == nil {
			return end, &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}
		}
		i, d.Depth = d.Seek(start), depth
	} else {
		vector.Anticipate(p, int(pl.size)) // a zero target is mostly a new one
	}

	if d.SharesBlock {
		i = pl.decode(d, pl, p, i)
	} else {
		d.need = int(*d.needs.of(pl))
		i = pl.decode(d, pl, p, i)
		d.endBlock(d.needs.of(pl))
	}
	d.trimScratches()
	if !checked {
		if d.aborted {
			d.Depth = depth
			i = d.Skip(d.Seek(start))
		}
		if end = d.ending(i, whole); end == 0 {
			pl.reset(p)
			d.faults = faults{base: d.base}
			return d.malformed(start, depth, whole)
		}
	}
	if d.count > 0 {
		return end, d.report(pl, end)
	}
	return end, nil
}

// prepare applies the Options that the Scanner enforces.
func (d *Decoder) prepare() {
	d.ClearFailure()
	d.Scanner.RejectDuplicates = d.Options.RejectDuplicates
	d.Scanner.RejectInvalidUTF8 = d.Options.RejectInvalidUTF8
	d.ZeroCopy = d.ZeroCopy && !d.ReusesInput
}

// check returns an offset after the value at i if that is well formed, and else 0.
func (d *Decoder) check(i int, whole bool) int {
	switch {
	case !whole || d.stream != nil:
		return d.ending(d.Skip(i), whole)
	case d.Valid():
		return len(d.Data)
	}
	return 0
}

// ending returns the offset of cursor i if a value may end there, and else 0.
func (d *Decoder) ending(i int, whole bool) int {
	if i == wire.Failed {
		return 0
	}
	end := d.Offset(i)
	if whole && d.Left(i) > 0 && !d.AtEnd(i) {
		return 0
	}
	if d.stream != nil && !d.stream.CanEnd(end) {
		return 0
	}
	return end
}

// Scalar reads a token that is no delimiter, and returns the offset after it,
// or 0 if it could not get that far. The token shares memory with no other.
func (d *Decoder) Scalar(i int) (token any, end int, err error) {
	d.prepare()
	d.count, d.base = 0, 0
	start := d.Offset(i)
	token, i = d.scalar(i)
	end = d.ending(i, false)
	if end == 0 {
		end, err = d.malformed(start, 0, false)
		return nil, end, err
	}
	if d.count > 0 {
		d.faults = faults{at: start}
		return nil, end, &json.UnmarshalTypeError{Value: "number " + string(d.Data[start:end]), Type: reflect.TypeFor[float64](), Offset: int64(end)}
	}
	return token, end, nil
}

func (d *Decoder) scalar(i int) (token any, next int) {
	switch c := d.At(i); c {
	case '"':
		text, i := d.String(i)
		return BoxString(text), i
	case 'n':
		return nil, d.Keyword(i)
	case 't', 'f':
		return c == 't', d.Keyword(i)
	}
	if f, end := d.TryFloat(i); end != 0 && !d.UseNumber && !d.UseInt64 {
		return f, end
	}
	v := new(any)
	i = d.anyNumber(v, i)
	d.block = block{}
	return *v, i
}

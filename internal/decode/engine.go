package decode

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/mem"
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

	V2    bool             // go by the rules of encoding/json/v2
	Flags behavior.Options // with these options

	MaxDepth int // 0, or at most failure.MaxDepth
	MaxBytes int // 0 for no limit
}

// DepthLimit returns how deeply the input may nest.
func (o *Options) DepthLimit() int {
	if o.MaxDepth != 0 {
		return o.MaxDepth
	}
	return failure.MaxDepth
}

// mergesAsV1 reports whether null leaves most values as they are, elements are
// decoded over what they hold, and a map's entries are replaced. In json/v2 null
// zeroes, elements are replaced, and entries are decoded over.
func (o *Options) mergesAsV1() bool { return !o.V2 || o.Flags.Has(behavior.MergeWithLegacySemantics) }

// An Engine decodes by its settings, which must not change once it is in use.
// It is safe for concurrent use.
type Engine struct {
	Options
	Config layout.Config

	// intercepted are the types that the call's json/v2 Unmarshalers have functions for.
	intercepted []reflect.Type

	targets layout.Cache[plan] // by the type that points to the plan's
	mu      sync.Mutex         // held while compiling
	plans   map[variant]*plan
}

// A Call takes the place of the target in Unmarshal and Explain, for brisk's own
// packages, which know more and want to know more than those signatures allow.
type Call struct {
	Target any
	// ReusesInput says that the input is pooled memory. See [Decoder.ReusesInput].
	ReusesInput bool
	// Failure is set with an error that the input is to blame for.
	Failure *failure.Record
}

// Unmarshal decodes data into v as encoding/json's does. Results take their
// memory from an arena, unless that is nil.
func (e *Engine) Unmarshal(data []byte, v any, memory *arena.Arena) error {
	if e.MaxBytes != 0 && len(data) > e.MaxBytes {
		return fmt.Errorf("json: %w of %d bytes", limit.ErrTooLarge, e.MaxBytes)
	}
	if mayBeBare(data) && e.tryBare(data, v, memory) {
		return nil
	}
	d := e.Begin()
	d.Arena = memory
	err := d.document(data, v)
	d.End()
	return err
}

// document decodes data, which is all the input.
func (d *Decoder) document(data []byte, v any) error {
	call, isCall := v.(*Call)
	if isCall {
		v = call.Target
		d.ReusesInput = call.ReusesInput
	}
	if d.Arena != nil {
		d.avoidStaleMemory(v)
	}
	_, err := d.Value(v, d.ResetWhole(data), 0, true)
	if err == nil {
		return nil
	}

	if err == ErrMalformed { //nolint:errorlint // never wrapped
		if behavior.TargetCheckedFirst && !isTarget(v) {
			return badTarget(v)
		}
		err = d.SyntaxError()
	}
	if isCall && isTarget(v) {
		call.Failure = new(d.Record())
	}
	return err
}

// avoidStaleMemory is for a loop that decodes into one variable and resets its
// arena. The slices, maps and pointers left in that variable will be written
// through, so the arena must not hand out their memory a second time.
func (d *Decoder) avoidStaleMemory(v any) {
	_, p := mem.Split(v)
	if !d.Arena.NoteTarget(p) || !isTarget(v) {
		return
	}
	pl := d.engine.planFor(v)
	if !pl.flat && !mem.IsZero(p, pl.size) {
		d.Arena.Abandon()
	}
}

// Pins reports whether a user's method gets to see the address of what v
// points to, or of a part of it, so that it cannot serve for a second record.
func (e *Engine) Pins(v any) bool {
	return e.planFor(v).pinned
}

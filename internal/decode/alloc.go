package decode

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/vector"
)

// survey works out how to allocate values of pl's type, and whether they may lie in memory that is shared or used again.
func (e *Engine) survey(pl *plan) {
	if pl.surveyed {
		return
	}
	t := pl.typ
	pl.surveyed = true
	pl.flat, pl.pinned = e.inspect(t)
	pl.arenaType = arena.NewType(t)
	pl.allocate = layout.GeneratedFor(t).New
	switch {
	case pl.allocate != nil:
	case pl.kind == reflect.String:
		pl.allocate = allocateAs[string]
	case t == timeType:
		pl.allocate = allocateAs[time.Time]
	case pl.kind == reflect.Slice:
		pl.allocate = allocateAs[[]byte]
	default:
		pl.allocate = func() unsafe.Pointer { return reflect.New(t).UnsafePointer() }
	}
}

func allocateAs[T any]() unsafe.Pointer { return unsafe.Pointer(new(T)) }

// inspect looks at all that lies within a value of t itself. It reports whether
// that has no pointers, and whether a user's function sees its address.
func (e *Engine) inspect(t reflect.Type) (flat, pinned bool) {
	if t == timeType || t == rawMessageType || t == numberType {
		return false, e.intercepts(t)
	}
	pinned = e.Config.Unmarshals(t) != method.None && !layout.IsOptional(t) || e.intercepts(t)
	switch t.Kind() {
	case reflect.Array:
		elemFlat, elemPinned := e.inspect(t.Elem())
		return elemFlat, pinned || elemPinned
	case reflect.Struct:
		flat = true
		for i := range t.NumField() {
			fieldFlat, fieldPinned := e.inspect(t.Field(i).Type)
			flat = flat && fieldFlat
			pinned = pinned || fieldPinned
		}
		return flat, pinned
	}
	return t.Kind() <= reflect.Complex128, pinned
}

// newValue allocates a zero value near cursor i. Only a plain number or boolean lies
// in the block: a struct or an array may be given a finalizer, and must then be
// an allocation of its own.
func (d *Decoder) newValue(pl *plan, i int) unsafe.Pointer {
	switch {
	case pl.pinned:
	case pl.kind <= reflect.Float64:
		p := d.words(8, i)
		mem.Set[uint64](p, 0)
		return p
	case d.Arena != nil && pl.size > 0:
		return d.Arena.New(pl.arenaType)
	}
	p := pl.allocate()
	vector.PrefetchNext(p, int(pl.size))
	return p
}

// follow returns the pointer at p, having pointed it to a new target if it was nil.
func (d *Decoder) follow(target *plan, p unsafe.Pointer, i int) unsafe.Pointer {
	pointer := (*unsafe.Pointer)(p)
	if *pointer == nil {
		*pointer = d.newValue(target, i)
	}
	return *pointer
}

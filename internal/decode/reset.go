package decode

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// reset undoes decoding into the variable at p, which was zero. It keeps off the
// fields that JSON does not reach, since others may be using them, such as a lock.
func (pl *plan) reset(p unsafe.Pointer) {
	byKind := pl.method == method.None && pl.parse == nil
	switch {
	case pl.pointee != nil:
		mem.Set[unsafe.Pointer](p, nil)
	case pl.kind == reflect.Struct && byKind:
		if t := pl.table.Load(); t != nil {
			t.reset(p)
		}
	case pl.kind == reflect.Array && byKind && !pl.quoted:
		for n := range pl.typ.Len() {
			pl.elem.reset(unsafe.Add(p, uintptr(n)*pl.elem.size))
		}
	case !mem.IsZero(p, pl.size):
		pl.value(p).SetZero()
	}
}

func (t *table) reset(p unsafe.Pointer) {
	if t.needsStandard {
		reflect.NewAt(t.typ, p).Elem().SetZero()
		return
	}
	for n := range t.fields {
		f := &t.fields[n]
		f.plan.reset(unsafe.Add(p, f.offset))
	}
	if t.rest == nil {
		return
	}
	hops, _ := layout.Locate(t.typ, t.rest.index)
	if len(hops) > 0 {
		mem.Set[unsafe.Pointer](unsafe.Add(p, hops[0].Offset), nil)
	} else {
		t.rest.value(p).FieldByIndex(t.rest.index).SetZero()
	}
}

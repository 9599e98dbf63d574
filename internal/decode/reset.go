package decode

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
)

// reset undoes decoding into the variable at p, which was zero. It keeps off the
// fields that JSON does not reach, since others may be using them, such as a lock.
func (pl *plan) reset(p unsafe.Pointer) {
	byKind := pl.method == compat.NoMethod && pl.parse == nil
	switch {
	case pl.kind == reflect.Invalid: // an embedded pointer
		*(*unsafe.Pointer)(p) = nil
	case pl.kind == reflect.Struct && byKind:
		if t := pl.table.Load(); t != nil {
			t.reset(p)
		}
	case pl.kind == reflect.Array && byKind && !pl.quoted:
		for n := range pl.typ.Len() {
			pl.elem.reset(unsafe.Add(p, uintptr(n)*pl.elem.size))
		}
	default:
		pl.value(p).SetZero()
	}
}

func (t *table) reset(p unsafe.Pointer) {
	for i := range t.fields {
		t.fields[i].plan.reset(unsafe.Add(p, t.fields[i].offset))
	}
	if rest := t.rest; rest != nil {
		if hops, _ := layout.Locate(rest.typ, rest.index); len(hops) > 0 {
			*(*unsafe.Pointer)(unsafe.Add(p, hops[0].Offset)) = nil
		} else {
			rest.value(p).FieldByIndex(rest.index).SetZero()
		}
	}
}

package decode

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// Code is the generated code for one struct type.
type Code struct {
	decode  decodeFunc
	alloc   func() unsafe.Pointer
	moveOut func(s *scratch, n, room int) unsafe.Pointer
	fill    fillFunc
}

// NewCode joins a decoder for T to functions that make values of T without reflection.
func NewCode[T any](decode func(*Decoder, *Plan, unsafe.Pointer, int) int, alloc func() unsafe.Pointer) *Code {
	return &Code{decode, alloc, moveAs[T], fillAs[T]}
}

// generated is the part of a plan that serves generated code.
type generated struct {
	code    *Code
	alloc   func() unsafe.Pointer  // the code's
	checked atomic.Bool            // whether the code fits has been looked into
	object  atomic.Pointer[Object] // if it does
	listed  bool                   // moveOut is the code's
}

// adopt makes a new plan use the generated code for its type or its elements, if there is any.
func adopt(pl *plan) {
	switch elem := pl.elem; {
	case pl.kind == reflect.Struct:
		if code, ok := layout.GeneratedFor(pl.typ).Decode.(*Code); ok {
			pl.code, pl.decode, pl.alloc = code, code.decode, code.alloc
		}
	case elem == nil || elem.code == nil:
	case pl.kind == reflect.Pointer && !pl.quoted && !pl.bare && !elem.flat:
		pl.decode = (*decoder).generatedPointer
	case pl.kind == reflect.Slice:
		if !elem.listed { // else other goroutines may be reading it
			elem.moveOut, elem.listed = elem.code.moveOut, true
		}
		if !elem.pinned && !elem.flat {
			pl.decode = (*decoder).generatedSlice
		}
	case pl.kind == reflect.Map && pl.typ.Key() == reflect.TypeFor[string]():
		pl.fill = elem.code.fill
	}
}

// generatedPointer is the quick attempt at pointer, for a nil one and an object.
func (d *decoder) generatedPointer(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '{' || *(*unsafe.Pointer)(p) != nil {
		return d.pointer(pl, p, i)
	}
	to := pl.elem.alloc()
	*(*unsafe.Pointer)(p) = to
	vector.Anticipate(to, int(pl.elem.size))
	return pl.elem.decode(d, pl.elem, to, i)
}

// generatedSlice is the quick attempt at slice, for one that had a single object last time.
func (d *decoder) generatedSlice(pl *plan, p unsafe.Pointer, i int) int {
	list, elem, single := (*mem.List)(p), pl.elem, &d.single[pl.hint%hintSlots]
	if !*single || cap(*list) > 0 || d.At(i) != '[' || d.Depth == 0 {
		return d.slice(pl, p, i)
	}
	first := d.Blank(i + 1)
	if d.At(first) != '{' {
		return d.slice(pl, p, i)
	}
	d.Depth--
	start, to := d.Offset(first), elem.alloc()
	*list = mem.MakeList(to, 1)
	vector.Anticipate(to, int(elem.size))
	if i = d.Blank(elem.decode(d, elem, to, first)); d.At(i) == ']' {
		d.Depth++
		return i + 1
	}
	i, more := d.Next(i, ']')
	if more {
		*single = false
		return d.extend(elem, list, 1, start, i)
	}
	return i
}

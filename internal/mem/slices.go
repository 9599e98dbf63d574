package mem

import (
	"reflect"
	"unsafe"
)

// A SliceType does for a List what needs the type of its elements, so that the
// collector sees their pointers. Its methods allocate only what they say.
type SliceType struct {
	pointer Type // of a pointer to the slice
}

// SliceOf returns the SliceType for elements of type elem.
func SliceOf(elem reflect.Type) SliceType { return SliceType{PointerTo(reflect.SliceOf(elem))} }

// Value views the variable at list as a slice. That variable then lives on the heap.
func (t SliceType) Value(list *List) reflect.Value {
	return reflect.ValueOf(Join(t.pointer, unsafe.Pointer(list))).Elem()
}

// Resize moves the elements of *list to a new array, with a capacity of exactly
// room. spare is an empty variable for it to work in, which spares an allocation.
func (t SliceType) Resize(list, spare *List, room int) {
	to := t.Value(spare)
	to.Grow(room)
	*spare = (*spare)[:len(*list):room]
	reflect.Copy(to, t.Value(list))
	*list, *spare = *spare, nil
}

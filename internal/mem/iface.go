package mem

import (
	"reflect"
	"unsafe"
)

// An empty interface is two words, as the Go ABI, cgo and go vet all lay it
// out. The first names the type. The second is the value itself if that is
// shaped like a pointer, and else its address. Neither is looked into here.

// A Type is the first word of an interface: a cheap identity for a type.
type Type unsafe.Pointer

// Split returns the two words of v.
func Split(v any) (Type, unsafe.Pointer) {
	words := (*[2]unsafe.Pointer)(unsafe.Pointer(&v))
	return Type(words[0]), words[1]
}

// Join undoes Split. Unless t is shaped like a pointer, data must point to a
// value of that type which never changes again.
func Join(t Type, data unsafe.Pointer) any {
	words := [2]unsafe.Pointer{unsafe.Pointer(t), data}
	return *(*any)(unsafe.Pointer(&words))
}

// TypeOf returns the first word of v.
func TypeOf(v any) Type {
	t, _ := Split(v)
	return t
}

// PointerTo returns the Type of *t, with which Join makes a pointer to a t.
func PointerTo(t reflect.Type) Type { return TypeOf(reflect.NewAt(t, nil).Interface()) }

// PointerShaped reports whether an interface holds values of the concrete
// type t in its second word, and not behind it.
func PointerShaped(t reflect.Type) bool {
	if t.Size() != unsafe.Sizeof(uintptr(0)) {
		return false
	}
	_, data := Split(reflect.Zero(t).Interface())
	return data == nil
}

// WithPointer returns the interface value i with p in place of the pointer that
// it holds. p must be of the same type. That spares a type assertion.
func WithPointer[I any](i I, p unsafe.Pointer) I {
	(*[2]unsafe.Pointer)(unsafe.Pointer(&i))[1] = p
	return i
}

// Package gensupport is what the output of "brisk gen" calls. It is not for use
// by hand.
//
// To generate code, add this line to a package and run go generate:
//
//	//go:generate go tool brisk gen
//
// Package json, and all that is built on it, then uses that code by itself.
package gensupport

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
)

// A Type is an entry in the list of a generated file.
type Type struct {
	typ  reflect.Type
	code layout.Generated
}

// Pointer spares generated files an import of unsafe.
type Pointer = unsafe.Pointer

// Allocator lets the decoder make values of T without reflection. The function
// returns new(T). It is written out for each type, since the compiler picks an
// allocator for the size only where it knows the type.
func Allocator[T any](alloc func() Pointer) Type {
	return Type{reflect.TypeFor[T](), layout.Generated{New: alloc}}
}

// Methods says that T has generated MarshalJSON and UnmarshalJSON methods, so
// that the engine goes by its fields and does not call them.
func Methods[T any]() Type { return Type{reflect.TypeFor[T](), layout.Generated{Forwards: true}} }

// Register adds the types of a generated file. It calls list only when JSON is first used.
func Register(list func() []Type) {
	catalog.Lock()
	defer catalog.Unlock()
	catalog.pending = append(catalog.pending, list)
	layout.Catalog.Store(new(find))
	current.Store(nil)
}

// catalog holds what the program's generated files have registered.
var catalog struct {
	sync.Mutex
	pending []func() []Type
	types   map[reflect.Type]layout.Generated
}

// find returns what was generated for t and is still of use.
func find(t reflect.Type) layout.Generated {
	code := registered(t)
	code.Forwards = code.Forwards && !hidesMethods(t, nil)
	return code
}

func registered(t reflect.Type) layout.Generated {
	catalog.Lock()
	defer catalog.Unlock()
	if catalog.types == nil {
		catalog.types = make(map[reflect.Type]layout.Generated)
	}
	for _, list := range catalog.pending {
		for _, entry := range list() {
			// A type has one entry for its methods, and an allocator in each package that holds it.
			code := catalog.types[entry.typ]
			if entry.code.Forwards {
				code.Forwards = true
			} else {
				code.New = entry.code.New
			}
			catalog.types[entry.typ] = code
		}
	}
	catalog.pending = nil
	return catalog.types[t]
}

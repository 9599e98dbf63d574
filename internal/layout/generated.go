package layout

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Generated is what the output of "brisk gen" tells the engine about one type.
// None of it depends on the type's fields, so it cannot go out of date.
type Generated struct {
	// New returns a pointer to a zero value, sooner than reflect.New would.
	New func() unsafe.Pointer

	// Forwards says that the type's MarshalJSON and UnmarshalJSON only call the
	// engine, which must therefore go by its fields and not call them.
	Forwards bool
}

// Catalog is behind GeneratedFor. Package gensupport sets it in a program that has generated code.
var Catalog atomic.Pointer[func(reflect.Type) Generated]

// GeneratedFor returns what was generated for t. For most types that is nothing.
func GeneratedFor(t reflect.Type) Generated {
	find := Catalog.Load()
	if find == nil {
		return Generated{}
	}
	return (*find)(t)
}

func forwardsToEngine(t reflect.Type) bool { return GeneratedFor(t).Forwards }

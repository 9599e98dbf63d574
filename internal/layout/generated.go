package layout

import (
	"reflect"
	"sync/atomic"
)

// Generated is what "brisk gen" wrote for one type.
//
// Its functions know the names and shapes of a struct's members, but not where
// they lie: they get that from the engine, which first checks Members against
// the type as it is now. So code that is out of date is merely passed over.
type Generated struct {
	Members        []Member
	Decode, Encode any // of the types that those packages declare

	// Methods says that the type's MarshalJSON and UnmarshalJSON only call the
	// engine, which must therefore not call them.
	Methods bool
}

// A Member is what generated code supposes about a field.
type Member struct {
	Name  string
	Shape Shape
	// Omittable says that a test of the field's bits can leave it out.
	Omittable bool
}

// A Shape says which of the engine's functions handle a member.
type Shape uint8

// The shapes. All but Other are for types, named or not, that do not convert themselves.
const (
	Other Shape = iota // right for every field
	String
	Int // int or int64
	Bool
	Slice
	Nilable // a pointer, map or interface
)

// Catalog is set once generated code has been registered. It is behind GeneratedFor.
var Catalog atomic.Pointer[func(reflect.Type) Generated]

// GeneratedFor returns the generated code for t, which is zero if there is none.
func GeneratedFor(t reflect.Type) Generated {
	if find := Catalog.Load(); find != nil {
		return (*find)(t)
	}
	return Generated{}
}

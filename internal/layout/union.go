package layout

import "reflect"

// A Union says which concrete types an interface type stands for. Each is an
// object, in which the member named Key, its tag, tells the type.
type Union struct {
	Key   string
	Cases []UnionCase // in the order of their tags
	// Fallback, unless nil, takes objects whose tag is missing or unknown. It is written with no tag added.
	Fallback reflect.Type
}

// A UnionCase is one type of a Union: a struct, a map or a type with methods, or a pointer to one.
type UnionCase struct {
	Tag  string
	Type reflect.Type
}

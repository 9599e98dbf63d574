// Package gensupport is what the output of "brisk gen" calls. Do not use it by
// hand: its functions work on unchecked pointers and cursors, and only the
// generator knows their rules.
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

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/layout"
)

// RunBriskGenAgainForFormat1 is named by each generated file. It changes when
// older files can no longer be used, so that the compiler says what to do.
const RunBriskGenAgainForFormat1 = true

// The types in the signatures of generated functions.
type (
	Decoder     = decode.Decoder // the state of a call that decodes
	Plan        = decode.Plan    // how to decode one struct type
	DecodeField = decode.Field   // how to decode one of its members
	Encoder     = encode.Encoder // the state of a call that encodes
	EncodeField = encode.Field   // how to encode one member
	Pointer     = unsafe.Pointer // to the struct
)

// A Member is what generated code supposes about a field. The engine checks it
// before it runs that code.
type Member = layout.Member

// The shapes of a Member.
const (
	Other   = layout.Other
	String  = layout.String
	Int     = layout.Int
	Bool    = layout.Bool
	Slice   = layout.Slice
	Nilable = layout.Nilable
)

// A Type is a Go type and its generated code.
type Type struct {
	typ  reflect.Type
	code layout.Generated
}

// Struct describes the struct type T by functions that allocate, decode and encode one.
func Struct[T any](
	alloc func() Pointer,
	dec func(d *Decoder, plan *Plan, p Pointer, i int) int,
	enc func(e *Encoder, b []byte, fields []EncodeField, p Pointer) []byte,
	members []Member,
) Type {
	return Type{reflect.TypeFor[T](), layout.Generated{Members: members, Decode: decode.NewCode[T](dec, alloc), Encode: enc}}
}

// Register adds the types of a generated file. It calls list only when JSON is first used.
func Register(list func() []Type) {
	catalog.Lock()
	defer catalog.Unlock()
	catalog.pending = append(catalog.pending, list)
	layout.Catalog.Store(new(find))
	forMethods.Store(nil)
}

var catalog struct {
	sync.Mutex
	pending []func() []Type
	types   map[reflect.Type]layout.Generated
}

// find returns the code for t that is still of use.
func find(t reflect.Type) layout.Generated {
	g := registered(t)
	g.Methods = g.Methods && !hidesMethods(t, nil)
	return g
}

func registered(t reflect.Type) layout.Generated {
	catalog.Lock()
	defer catalog.Unlock()
	if catalog.types == nil {
		catalog.types = make(map[reflect.Type]layout.Generated)
	}
	for _, list := range catalog.pending {
		for _, added := range list() {
			// Several packages may have code for a type. Its own package comes first.
			g := catalog.types[added.typ]
			if added.code.Methods {
				g.Methods = true
			} else if g.Decode == nil {
				g.Members, g.Decode, g.Encode = added.code.Members, added.code.Decode, added.code.Encode
			}
			catalog.types[added.typ] = g
		}
	}
	catalog.pending = nil
	return catalog.types[t]
}

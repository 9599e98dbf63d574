// Package gensupport is what the output of "brisk gen" calls. It is not for use
// by hand.
//
// To generate code, add this line to a package and run go generate:
//
//	//go:generate go tool brisk gen --methods
package gensupport

import (
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/layout"
)

// A Type is an entry in the list of a generated file.
type Type struct {
	withMethods reflect.Type // nil if the entry asks for nothing
}

// Methods says that T has generated MarshalJSON and UnmarshalJSON methods, so
// that the engine goes by its fields and does not call them.
func Methods[T any]() Type { return Type{withMethods: reflect.TypeFor[T]()} }

// Register adds the types of a generated file. It calls list only when JSON is first used.
func Register(list func() []Type) {
	catalog.Lock()
	defer catalog.Unlock()
	catalog.pending = append(catalog.pending, list)
	layout.Forwarders.Store(new(forwardsToEngine))
	current.Store(nil)
}

// catalog holds what the program's generated files have registered.
var catalog struct {
	sync.Mutex
	pending     []func() []Type
	withMethods map[reflect.Type]bool
}

// forwardsToEngine reports whether t has generated methods and no others.
func forwardsToEngine(t reflect.Type) bool {
	return hasGeneratedMethods(t) && !hidesMethods(t, nil)
}

func hasGeneratedMethods(t reflect.Type) bool {
	catalog.Lock()
	defer catalog.Unlock()
	if catalog.withMethods == nil {
		catalog.withMethods = make(map[reflect.Type]bool)
	}
	for _, list := range catalog.pending {
		for _, entry := range list() {
			if entry.withMethods != nil {
				catalog.withMethods[entry.withMethods] = true
			}
		}
	}
	catalog.pending = nil
	return catalog.withMethods[t]
}

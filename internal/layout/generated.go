package layout

import (
	"reflect"
	"sync/atomic"
)

// Forwarders is set by package gensupport once a program has the output of
// "brisk gen --methods". It reports whether a type's MarshalJSON and
// UnmarshalJSON do nothing but call the engine.
var Forwarders atomic.Pointer[func(reflect.Type) bool]

// forwardsToEngine reports whether the engine must go by t's fields although t
// has methods, since those would only call it again.
func forwardsToEngine(t reflect.Type) bool {
	forwards := Forwarders.Load()
	return forwards != nil && (*forwards)(t)
}

package decode

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// A decodeFunc decodes the value at cursor i into the variable at p, whose plan
// is pl. It returns the cursor after the value.
type decodeFunc func(d *Decoder, pl *plan, p unsafe.Pointer, i int) int

// A plan says how to decode into one type. Only the fields for its kind are set.
type plan struct {
	decode decodeFunc
	quick  quickKind
	size   uintptr
	elem   *plan // of a pointer, slice, array or map; or what a wrapper wraps

	variant
	kind reflect.Kind

	table   atomic.Pointer[table] // of a struct, once one has been met
	maxUint uint64                // of an integer: its largest value
	hint    uint32                // of a slice: its slot among a workspace's lengths
	key     *plan                 // of a map
	fill    fillFunc              // of a map
	object  *plan                 // of an empty interface: the plan for map[string]any
	array   *plan                 // of an empty interface: the plan for []any
	union   *union                // of an interface that is one

	pointee *plan   // of an embedded pointer: the struct that it points to
	offset  uintptr // of an embedded pointer's field, or of an Optional's state
	index   []int   // of the field that collects unknown members

	method   method.Kind
	pointer  mem.Type                                  // of a pointer to the type, if it has a method
	fallback *plan                                     // for when a streaming method declines
	parse    func(data []byte, p unsafe.Pointer) error // a Converter's

	// These are set by survey, for a type whose values the decoder allocates.
	surveyed  bool
	flat      bool                  // it holds no pointers
	pinned    bool                  // a user's function sees its address, so it cannot lie in reused memory
	allocate  func() unsafe.Pointer // returns a zero value
	arenaType *arena.Type
	*lists    // set if it is the element of a slice or map
}

// A quickKind is one that the loops over fields and elements try themselves,
// which saves a call.
type quickKind uint8

const (
	notQuick quickKind = iota
	quickString
	quickInt64
	quickFloat64
	quickBool
	quickSlice
	quickNilable // null makes it nil
)

// A variant is a type in a certain position. Each has a plan of its own.
type variant struct {
	typ    reflect.Type
	format string // from a brisk tag
	quoted bool   // under the "string" option, or as a key
	isKey  bool

	tagKey     string // it is a case of a union, whose tag has this key
	isFallback bool   // of that union, so the tag is data like any other member

	ignoreMethods   bool // see behavior.SomeMethodsOutOfReach
	ignoreStreaming bool // its streaming method has declined
	unexported      bool // it is an embedded field that cannot be set
	dynamic         bool // it is made for an interface, where no Converter applies
}

// within returns the variant for an element or field of type t.
func (v variant) within(t reflect.Type) variant {
	unnamedStruct := t.Kind() == reflect.Struct && t.Name() == ""
	return variant{typ: t, format: v.format, ignoreMethods: behavior.SomeMethodsOutOfReach && unnamedStruct}
}

// target returns the variant for what v, a pointer, points to.
func (v variant) target() variant {
	to := v
	to.typ = v.typ.Elem()
	to.unexported = false
	to.ignoreMethods = behavior.SomeMethodsOutOfReach && (v.ignoreMethods || v.typ.Name() != "")
	to.quoted = v.quoted && (v.isKey || to.typ.Kind() != reflect.Pointer)
	return to
}

// value returns the variable at p.
func (pl *plan) value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(pl.typ, p).Elem() }

func isInteger(k reflect.Kind) bool { return k >= reflect.Int && k <= reflect.Uintptr }

func isFloat(k reflect.Kind) bool { return k == reflect.Float32 || k == reflect.Float64 }

func isNumeric(k reflect.Kind) bool { return isInteger(k) || isFloat(k) }

// isPointerShaped reports whether a value of kind k is one pointer.
func isPointerShaped(k reflect.Kind) bool { return k == reflect.Pointer || k == reflect.Map }

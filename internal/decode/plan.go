package decode

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
)

// A plan says how to decode into one type.
type plan struct {
	decode decodeFunc
	quick  quickKind
	hint   uint32 // of a slice
	size   uintptr
	elem   *plan // of a pointer, slice, array, map or wrapper
	key    *plan // of a map

	table atomic.Pointer[table] // of a struct, once one has been met

	variant
	kind    reflect.Kind
	limit   uint64   // the largest value of an integer
	pointer mem.Type // of a pointer to the type
	method  compat.Method
	parse   func(data []byte, p unsafe.Pointer) error // a Converter's
	fill    fillFunc                                  // of a map
	offset  uintptr                                   // of what a wrapper wraps
	index   []int                                     // of the field that collects unknown members

	isTime   bool
	surveyed bool // the next two are set
	flat     bool // it holds no pointers
	pinned   bool // a user's function sees its address, so it cannot be decoded in pooled memory
	*lists        // set if it is the element of a slice or map
}

// A quickKind is one that the loops over fields and elements try themselves.
type quickKind uint8

const (
	notQuick quickKind = iota
	quickString
	quickInt64
	quickBool
	quickSlice
	quickNilable // null makes it nil
)

// A variant is a type in a certain position.
type variant struct {
	typ    reflect.Type
	format string // from a brisk tag
	quoted bool   // under the "string" option, or as a key
	isKey  bool
	bare   bool // its methods are out of reach, which happens only before V2

	dynamic bool // it is made for an interface, where no Converter applies
}

// within returns the variant for an element or field of type t.
func (v variant) within(t reflect.Type) variant {
	return variant{typ: t, format: v.format, bare: !compat.V2 && t.Kind() == reflect.Struct && t.Name() == ""}
}

// pointee returns the variant for what v, a pointer, points to.
func (v variant) pointee() variant {
	to := v
	to.typ, to.bare = v.typ.Elem(), !compat.V2 && (v.bare || v.typ.Name() != "")
	to.quoted = v.quoted && (v.isKey || to.typ.Kind() != reflect.Pointer)
	return to
}

// value returns the variable at p.
func (pl *plan) value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(pl.typ, p).Elem() }

// target compiles the plan for what v points to. It returns nil if v is no pointer.
func (e *Engine) target(v any) *plan {
	t := reflect.TypeOf(v)
	if t == nil || t.Kind() != reflect.Pointer {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	pl := e.compile(variant{typ: t}.pointee())
	e.targets.Put(mem.TypeOf(v), pl)
	return pl
}

// compile returns the plan for v, with e.mu held. It stops at structs, whose
// tables are built when they are first needed.
func (e *Engine) compile(v variant) *plan {
	if pl := e.plans[v]; pl != nil {
		return pl
	}
	if e.plans == nil {
		e.plans = make(map[variant]*plan)
	}
	pl := &plan{variant: v, kind: v.typ.Kind(), size: v.typ.Size()}
	e.plans[v] = pl
	if v.dynamic || !e.planConversion(pl) {
		e.planKind(pl)
	}
	return pl
}

// planConversion plans a type that does not decode as its kind does, or reports false.
func (e *Engine) planConversion(pl *plan) bool {
	t := pl.typ
	if !pl.isKey {
		if pl.parse = e.Config.Converter(t, pl.format).Parse; pl.parse != nil {
			pl.decode = (*Decoder).converted
			return true
		}
	}
	if pl.quoted && !pl.isKey && !compat.V2 {
		if pl.kind == reflect.Pointer && e.Config.Converter(t.Elem(), pl.format).Parse != nil {
			pl.quoted = false
			return false
		}
		unquoted := pl.variant
		unquoted.quoted = false
		pl.decode, pl.elem = (*Decoder).quotedV1, e.compile(unquoted)
		return true
	}
	if !pl.bare {
		pl.method = layout.Unmarshals(t)
	}
	if pl.isKey && pl.method != compat.NoMethod {
		if !layout.Implements[encoding.TextUnmarshaler](reflect.PointerTo(t)) {
			pl.method = compat.NoMethod
		} else if compat.V2 {
			pl.method = compat.Text
		}
	}
	if pl.method != compat.NoMethod {
		pl.pointer = mem.PointerTo(t)
	}
	switch {
	case t == reflect.TypeFor[json.Number]() && !pl.isKey:
		pl.decode, pl.method = (*Decoder).number, compat.NoMethod
	case pl.method == compat.NoMethod:
		return false
	case t == reflect.TypeFor[time.Time]():
		pl.decode, pl.isTime = (*Decoder).time, true
	case t == reflect.TypeFor[json.RawMessage]():
		pl.decode = (*Decoder).rawMessage
	case layout.IsOptional(t):
		pl.decode, pl.elem, pl.offset = (*Decoder).optional, e.compile(pl.within(t.Field(0).Type)), t.Field(1).Offset
	case pl.method == compat.Text:
		pl.decode = (*Decoder).textUnmarshaler
	case pl.method == compat.JSON:
		pl.decode = (*Decoder).unmarshaler
	default:
		pl.decode = (*Decoder).streamer
	}
	return true
}

func (e *Engine) planKind(pl *plan) {
	t := pl.typ
	switch pl.kind {
	case reflect.Bool:
		pl.decode, pl.quick = (*Decoder).bool, quickBool
	case reflect.String:
		pl.decode, pl.quick = (*Decoder).string, quickString
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		if pl.decode, pl.limit = (*Decoder).integer, 1<<(t.Bits()-1)-1; pl.size == 8 {
			pl.quick = quickInt64
		}
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		if pl.decode, pl.limit = (*Decoder).integer, 1<<t.Bits()-1; pl.size == 8 {
			pl.quick = quickInt64
		}
	case reflect.Float32, reflect.Float64:
		pl.decode = (*Decoder).float
	case reflect.Struct:
		pl.decode = (*Decoder).object
	case reflect.Pointer:
		pl.decode, pl.quick, pl.elem = (*Decoder).pointer, quickNilable, e.compile(pl.pointee())
		if pl.elem.survey(); pl.bare && !compat.V2 {
			pl.decode = (*Decoder).unexportedPointer
		}
	case reflect.Slice:
		pl.decode, pl.elem = (*Decoder).slice, e.element(pl.within(t.Elem()))
		pl.quick, pl.hint = quickSlice, slicesTaken.Add(1)
	case reflect.Array:
		pl.decode, pl.elem = (*Decoder).array, e.compile(pl.within(t.Elem()))
	case reflect.Map:
		e.planMap(pl)
	case reflect.Interface:
		e.planInterface(pl)
	default:
		pl.decode = (*Decoder).mismatch
	}
	if !pl.quoted || pl.isKey && (pl.kind == reflect.String || pl.kind == reflect.Bool) {
		return
	}
	if pl.kind == reflect.Pointer && !pl.isKey {
		pl.decode = (*Decoder).quotedPointer
	} else if layout.Scalar(pl.kind) {
		pl.decode, pl.quick = (*Decoder).quoted, notQuick
	}
}

// survey sets flat and pinned for a type whose values the decoder allocates.
func (pl *plan) survey() {
	if !pl.surveyed {
		pl.surveyed = true
		pl.flat, pl.pinned = inspect(pl.typ)
	}
}

// inspect looks at all that lies within a value of t itself.
func inspect(t reflect.Type) (flat, pinned bool) {
	switch t {
	case reflect.TypeFor[time.Time](), reflect.TypeFor[json.RawMessage](), reflect.TypeFor[json.Number]():
		return false, false
	}
	pinned = layout.Unmarshals(t) != compat.NoMethod && !layout.IsOptional(t)
	switch t.Kind() {
	case reflect.Array:
		flat, inner := inspect(t.Elem())
		return flat, pinned || inner
	case reflect.Struct:
		flat = true
		for i := range t.NumField() {
			f, p := inspect(t.Field(i).Type)
			flat, pinned = flat && f, pinned || p
		}
		return flat, pinned
	}
	return t.Kind() <= reflect.Complex128, pinned
}

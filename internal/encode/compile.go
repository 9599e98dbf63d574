package encode

import (
	"encoding/json"
	"math"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// A compiler turns a type into one program.
type compiler struct {
	builder
	*Engine
	style Style
}

const (
	// maxFlattened bounds the depth of one program, and maxFlatCode how long it
	// gets before nested structs are left to programs of their own.
	maxFlattened = 8
	maxFlatCode  = 512
)

func (c *compiler) indented() bool { return c.style&Indented != 0 }

func (c *compiler) newline() {
	if c.indented() {
		c.setLead(vector.LeadNewline)
	}
}

func (c *compiler) colon() {
	if c.text(":"); c.indented() {
		c.text(" ")
	}
}

func (c *compiler) program(v variant) *program {
	if v.role == single {
		c.value(v, 0)
		prog := c.finish()
		prog.inWord = v.typ.Kind() != reflect.Interface && mem.PointerShaped(v.typ)
		return prog
	}

	c.depth++
	c.newline()
	closer := "]"
	if v.role == member {
		c.size, closer = unsafe.Sizeof(entry{}), "}"
		c.emit(vector.OpDeref, unsafe.Offsetof(entry{}.key), step{}).Inner = vector.OpString
		c.colon()
		c.pointer(nil, v.within(v.typ, false, single), unsafe.Offsetof(entry{}.value))
	} else {
		c.value(v, 0)
	}
	c.emit(vector.OpNext, c.size, step{})
	c.depth--
	c.newline()
	c.text(closer)
	return c.finish()
}

// value compiles a value that lies at an offset.
func (c *compiler) value(v variant, offset uintptr) {
	t := v.typ
	if uint64(t.Size()) > math.MaxUint32 { // more than an instruction can address
		c.call(offset, failWith(&json.UnsupportedTypeError{Type: t}))
		return
	}
	if layout.IsOptional(t) && c.Config.Converters[t].Append == nil {
		c.optional(v, offset)
		return
	}
	if f := c.conversion(v); f != nil {
		c.call(offset, f)
		return
	}
	if op, ok := opFor(t); ok {
		c.scalar(v, op, offset)
		return
	}
	switch t.Kind() {
	case reflect.Struct:
		if c.depth < maxFlattened && len(c.code) < maxFlatCode {
			c.object(v, offset)
		} else {
			v.role = single
			c.emit(vector.OpInline, offset, step{sub: &link{variant: v}})
		}
	case reflect.Pointer:
		to := v.within(t.Elem(), true, single)
		to.quoted = v.quoted && to.typ.Kind() != reflect.Pointer
		to.pointedTo = namedInErrors(t)
		c.pointer(t, to, offset)
	case reflect.Slice:
		c.slice(v, offset)
	case reflect.Array:
		c.array(v, offset)
	case reflect.Map:
		if unfitMap(t) {
			c.call(offset, failWith(&json.UnsupportedTypeError{Type: t}))
		} else {
			c.nilableCall(offset, c.dictionary(v))
		}
	case reflect.Interface:
		c.call(offset, encodeInterface(t))
	default:
		c.call(offset, failWith(&json.UnsupportedTypeError{Type: t}))
	}
}

// opFor returns the Op that writes t without a program or function of its own, if there is one.
func opFor(t reflect.Type) (vector.Op, bool) {
	switch k := t.Kind(); {
	case k == reflect.String:
		return vector.OpString, true
	case k == reflect.Bool:
		return vector.OpBool, true
	case k == reflect.Float64:
		return vector.OpFloat64, true
	case k == reflect.Float32:
		return vector.OpFloat32, true
	case k >= reflect.Int && k <= reflect.Int64:
		return [...]vector.Op{1: vector.OpInt8, 2: vector.OpInt16, 4: vector.OpInt32, 8: vector.OpInt64}[t.Size()], true
	case k >= reflect.Uint && k <= reflect.Uintptr:
		return [...]vector.Op{1: vector.OpUint8, 2: vector.OpUint16, 4: vector.OpUint32, 8: vector.OpUint64}[t.Size()], true
	}
	return vector.OpAny, t.Kind() == reflect.Interface && reflect.TypeFor[any]().Implements(t)
}

func (c *compiler) scalar(v variant, op vector.Op, offset uintptr) {
	st := step{scalar: v.typ}
	switch {
	case !v.quoted || op == vector.OpAny:
		c.emit(op, offset, st)
	case op == vector.OpString:
		c.call(offset, encodeQuotedString)
	case op == vector.OpFloat32 || op == vector.OpFloat64:
		c.call(offset, encodeQuotedFloat(v.typ))
	default:
		c.text(`"`)
		c.emit(op, offset, st)
		c.text(`"`)
	}
}

// pointer compiles a pointer to the variant to. Its type is holder, unless the encoder made it.
func (c *compiler) pointer(holder reflect.Type, to variant, offset uintptr) {
	if convert := c.conversion(to); convert != nil && to.typ.Kind() != reflect.Interface && !layout.IsOptional(to.typ) {
		c.call(offset, func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			if p = *(*unsafe.Pointer)(p); p == nil {
				return append(b, "null"...)
			}
			return convert(e, b, p)
		}).Traits = vector.NilIsNull
		return
	}
	if op, ok := opFor(to.typ); ok && !to.quoted && (op != vector.OpAny || holder == nil) && c.conversion(to) == nil {
		c.emit(vector.OpDeref, offset, step{scalar: to.typ}).Inner = op
		return
	}
	c.emit(vector.OpPointer, offset, step{sub: &link{variant: to}, holder: holder})
}

func (c *compiler) slice(v variant, offset uintptr) {
	elem := v.within(v.typ.Elem(), true, element)
	if elem.typ.Kind() == reflect.Uint8 && layout.Marshals(elem.typ, true) == compat.NoMethod {
		c.nilableCall(offset, encodeBytes)
		return
	}
	in := c.emit(vector.OpSlice, offset, step{sub: &link{variant: elem}, holder: v.typ})
	if op, _ := opFor(elem.typ); op == vector.OpInt64 && !c.indented() && c.conversion(elem) == nil {
		in.Traits = vector.Int64List
	}
}

// nilableCall is call for a map or slice, which the kernel can write itself while it is nil.
func (c *compiler) nilableCall(offset uintptr, f encodeFunc) {
	if in := c.call(offset, f); !c.NilAsEmpty {
		in.Traits = vector.NilIsNull
	}
}

func (c *compiler) array(v variant, offset uintptr) {
	if v.typ.Len() == 0 {
		c.text("[]")
		return
	}
	elem := v.within(v.typ.Elem(), v.addressable, element)
	c.emit(vector.OpArray, offset, step{sub: &link{variant: elem}}).Test = uint32(v.typ.Len())
}

// optional compiles a json.Optional: its value if it is set, and else null.
func (c *compiler) optional(v variant, offset uintptr) {
	state := v.typ.Field(1).Offset
	isSet := func(p unsafe.Pointer) bool { return *(*uint8)(unsafe.Add(p, state)) == layout.Set }
	c.unless(offset, isSet, func() { c.text("null") })
	c.unless(offset, func(p unsafe.Pointer) bool { return !isSet(p) }, func() {
		c.value(v.within(v.typ.Field(0).Type, true, single), offset)
	})
}

// unless compiles body so that it is skipped if skip holds for what is at an offset.
func (c *compiler) unless(offset uintptr, skip func(unsafe.Pointer) bool, body func()) {
	c.emit(vector.OpSkipIf, offset, step{skip: skip})
	pc := len(c.code) - 1
	body()
	c.flush()
	c.code[pc].Jump = uint32(len(c.code) - pc)
}

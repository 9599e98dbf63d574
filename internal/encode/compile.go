package encode

import (
	"errors"
	"math"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// A compiler turns a type into one program.
type compiler struct {
	builder
	*Engine
	style Style
}

// newCompiler returns a compiler for a program that runs on values of the given size.
func newCompiler(g *Engine, style Style, size uintptr) *compiler {
	return &compiler{builder{size: size}, g, style}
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
		c.setLead(leadNewline)
	}
}

func (c *compiler) colon() string {
	if c.indented() {
		return ": "
	}
	return ":"
}

// quote returns s as a JSON string.
func (c *compiler) quote(s string) string {
	escaping := c.escaping(c.style)
	return string(wire.AppendString(nil, s, &escaping))
}

// program compiles v in its role.
func (c *compiler) program(v variant) *instr {
	if v.role == single {
		c.value(v, 0)
		return c.finish()
	}

	c.depth++
	c.newline()
	if v.role == member {
		c.size = unsafe.Sizeof(entry{})
		c.emit(opDeref, unsafe.Offsetof(entry{}.key), nil).inner = opString
		c.text(c.colon())
		c.pointer(nil, v.within(v.typ, false, single), unsafe.Offsetof(entry{}.value))
	} else {
		c.value(v, 0)
	}
	loop := c.emit(opNext, c.size, nil)
	loop.jump = -int32(len(c.code)-1) * instrSize
	c.depth--
	if v.role == element {
		c.newline()
		c.text("]")
	}
	return c.finish()
}

var errInvalidStringTag = errors.New("invalid use of `string` tag option")

// value compiles a value that lies at an offset.
func (c *compiler) value(v variant, offset uintptr) {
	t := v.typ
	if uint64(t.Size()) > math.MaxUint32 { // more than an instruction can address
		c.call(offset, refuseType(t))
		return
	}
	if v.tag.Written && !c.takesTag(v) {
		c.call(offset, c.addTag(v))
		return
	}
	if convert := c.conversion(v); convert != nil {
		c.call(offset, convert)
		return
	}
	if layout.IsOptional(t) {
		c.optional(v, offset)
		return
	}
	if v.quoted && c.Config.V2 && !canQuote(t.Kind()) {
		c.call(offset, refuseValue(t, errInvalidStringTag))
		return
	}
	if op, ok := scalarOp(t); ok {
		c.scalar(v, op, offset)
		return
	}
	switch t.Kind() {
	case reflect.Struct:
		if c.depth < maxFlattened && len(c.code) < maxFlatCode {
			c.object(v, offset)
		} else {
			v.role = single
			c.emit(opInline, offset, &details{target: link{variant: v}})
		}
	case reflect.Pointer:
		to := v.target()
		to.quoted = v.quoted && (c.Config.V2 || to.typ.Kind() != reflect.Pointer)
		c.pointer(t, to, offset)
	case reflect.Slice:
		c.slice(v, offset)
	case reflect.Array:
		c.array(v, offset)
	case reflect.Map:
		switch {
		case refusesKeys(t):
			c.call(offset, refuseType(t))
		case v.tag.Written:
			c.call(offset, c.planTaggedMap(v).encode)
		case c.Config.V2 && !c.hasUsualKeys(t):
			c.call(offset, leaveToStandard(v))
		default:
			c.nilableCall(offset, c.planMap(v).encode, c.NilMapAsEmpty)
		}
	case reflect.Interface:
		in := c.emit(c.interfaceOp(t), offset, c.interfaceDetails(t))
		in.traits = c.nilSliceTraits()
	default:
		c.call(offset, refuseType(t))
	}
}

// canQuote reports whether json/v2 lets a kind have the "string" tag option. A
// pointer hands it on, and what has no form in JSON fails for that reason.
func canQuote(k reflect.Kind) bool {
	switch k {
	case reflect.Bool, reflect.String, reflect.Struct, reflect.Slice, reflect.Array, reflect.Map, reflect.Interface:
		return false
	}
	return true
}

// scalarOp returns the op for t, if it is a boolean, a real number or a string.
func scalarOp(t reflect.Type) (op, bool) {
	switch k := t.Kind(); {
	case k == reflect.String:
		return opString, true
	case k == reflect.Bool:
		return opBool, true
	case k == reflect.Float64:
		return opFloat64, true
	case k == reflect.Float32:
		return opFloat32, true
	case k >= reflect.Int && k <= reflect.Int64:
		return [...]op{1: opInt8, 2: opInt16, 4: opInt32, 8: opInt64}[t.Size()], true
	case k >= reflect.Uint && k <= reflect.Uintptr:
		return [...]op{1: opUint8, 2: opUint16, 4: opUint32, 8: opUint64}[t.Size()], true
	}
	return 0, false
}

// plainOp returns the op for v if it is a scalar that needs nothing but that.
func (c *compiler) plainOp(v variant) (op, bool) {
	op, ok := scalarOp(v.typ)
	return op, ok && !c.quotes(v, op) && c.conversion(v) == nil
}

// quotes reports whether the scalar v is written within a string.
func (c *compiler) quotes(v variant, op op) bool {
	return v.quoted || c.QuoteNumbers && op != opString && op != opBool
}

func (c *compiler) scalar(v variant, op op, offset uintptr) {
	isFloat := op == opFloat32 || op == opFloat64
	switch quoted := c.quotes(v, op); {
	case !quoted && isFloat:
		c.emit(op, offset, &details{typ: v.typ})
	case !quoted:
		c.emit(op, offset, nil)
	case op == opString:
		c.call(offset, encodeQuotedString)
	case isFloat:
		c.call(offset, encodeQuotedFloat(v.typ))
	default:
		c.text(`"`)
		c.emit(op, offset, nil)
		c.text(`"`)
	}
}

// pointer compiles a pointer to the variant to. t is the pointer's type, or nil
// for one that the encoder has made itself, which cannot be part of a cycle.
func (c *compiler) pointer(t reflect.Type, to variant, offset uintptr) {
	if op, ok := c.plainOp(to); ok {
		c.emit(opDeref, offset, &details{typ: to.typ}).inner = op
		return
	}
	convert := c.conversion(to)
	switch isInterface := to.typ.Kind() == reflect.Interface; {
	case convert != nil && !c.mayReenter(to) && !to.tag.Written:
		c.nilableCall(offset, func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			target := *(*unsafe.Pointer)(p)
			if target == nil {
				return append(b, "null"...)
			}
			return convert(e, b, target)
		}, false)
	case convert == nil && isInterface && t == nil:
		in := c.emit(opDeref, offset, c.interfaceDetails(to.typ))
		in.inner, in.traits = c.interfaceOp(to.typ), c.nilSliceTraits()
	default:
		c.emit(opPointer, offset, &details{target: link{variant: to}, typ: t})
	}
}

// nilableCall is call for what can be nil. Unless nil is to be written as empty,
// the kernel writes null for it without the call.
func (c *compiler) nilableCall(offset uintptr, f encodeFunc, nilAsEmpty bool) {
	in := c.call(offset, f)
	if !nilAsEmpty {
		in.traits = nilIsNull
	}
}

func (c *compiler) nilSliceTraits() traits {
	if c.NilSliceAsEmpty {
		return nilIsEmpty
	}
	return 0
}

// isBase64 reports whether a slice or array of the given elements is written as a string.
func (c *compiler) isBase64(elem reflect.Type) bool {
	if c.NamedBytesAsList {
		return elem == reflect.TypeFor[byte]()
	}
	return elem.Kind() == reflect.Uint8 && c.Config.Marshals(elem, true) == method.None
}

func (c *compiler) slice(v variant, offset uintptr) {
	elem := v.within(v.typ.Elem(), true, element)
	if c.isBase64(elem.typ) {
		c.nilableCall(offset, encodeByteSlice, c.NilSliceAsEmpty)
		return
	}
	if convert := c.conversion(elem); convert != nil && !c.indented() {
		c.nilableCall(offset, encodeListBy(convert, v.typ, elem), c.NilSliceAsEmpty)
		return
	}
	in := c.emit(opSlice, offset, &details{target: link{variant: elem}, typ: v.typ})
	in.traits = c.nilSliceTraits()
	if op, ok := c.plainOp(elem); ok && op == opInt64 && !c.indented() {
		in.traits |= int64List
	}
}

func (c *compiler) array(v variant, offset uintptr) {
	elem, n := v.within(v.typ.Elem(), v.addressable, element), v.typ.Len()
	elem.borrowed = v.borrowed
	switch {
	case c.ByteArraysAsBase64 && c.isBase64(elem.typ):
		c.call(offset, func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			return e.appendBase64(b, unsafe.Slice((*byte)(p), n))
		})
	case n == 0:
		c.text("[]")
	default:
		c.emit(opArray, offset, &details{target: link{variant: elem}, count: n})
	}
}

// optional compiles a json.Optional: its value if it is set, and else null.
func (c *compiler) optional(v variant, offset uintptr) {
	value, state := v.typ.Field(0), v.typ.Field(1)
	c.emit(opOptional, offset+state.Offset, nil)
	test := len(c.code) - 1
	inner := v.within(value.Type, v.addressable, single)
	inner.borrowed = !v.addressable // as the copy that Optional's own methods point to
	inner.quoted = v.quoted && c.Config.V2
	c.value(inner, offset+value.Offset)
	c.flush()
	c.jumpHere(test)
}

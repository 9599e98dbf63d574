package encode

import (
	"bytes"
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// This file has the tag options omitempty and omitzero. Each function that
// takes a body, which compiles a member, returns one that may leave it out.

// canTestEmpty reports whether omitempty can leave v out by looking at its Go value.
func (c *compiler) canTestEmpty(v variant) bool {
	t := v.typ
	if c.OmitEmptyJSON && c.isCustom(t) {
		return false // only its output can tell
	}
	switch t.Kind() {
	case reflect.String, reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		return true
	case reflect.Array:
		return t.Len() == 0
	}
	return layout.Scalar(t.Kind()) && !c.OmitEmptyJSON
}

// isCustom reports whether json/v2 takes t for a type that may write itself.
func (c *compiler) isCustom(t reflect.Type) bool {
	return c.funcFor(t) >= 0 || t.Kind() != reflect.Interface && c.Config.Marshals(t, true) != method.None
}

// mayWriteEmpty reports whether v may come out as null, "", [] or {} although
// omitEmpty has let it pass.
func (c *compiler) mayWriteEmpty(v variant) bool {
	t := v.typ
	switch {
	case t == reflect.TypeFor[time.Time]():
		return c.funcFor(t) >= 0
	case c.isCustom(t):
		return true
	case t.Kind() == reflect.Pointer:
		k := t.Elem().Kind()
		return k == reflect.String || !layout.Scalar(k) || c.isCustom(t.Elem())
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Interface
}

// omitEmpty leaves out a field that is nil, false, 0 or of length zero.
func (c *compiler) omitEmpty(t reflect.Type, offset uintptr, body func()) func() {
	switch t.Kind() {
	case reflect.Array:
		return func() {}
	case reflect.Slice:
		return func() { c.skipIfZero(offset+wordSize, bitsOf(^0), body) }
	case reflect.Map:
		isEmpty := func(p unsafe.Pointer) bool { return mapLen(*(*unsafe.Pointer)(p)) == 0 }
		return c.omitZeroBits(t, offset, func() { c.skipIf(offset, isEmpty, body) })
	}
	return c.omitZeroBits(t, offset, body)
}

// dropIfEmpty takes a member back if its value comes out empty.
func (c *compiler) dropIfEmpty(keyLength int, body func()) func() {
	return func() {
		body()
		c.emit(opDropEmpty, 0, &details{keyLength: keyLength})
	}
}

// mayEndEmpty reports whether a value that ends in the given bytes may be empty.
func mayEndEmpty(end [2]byte) bool {
	switch string(end[:]) {
	case `ll`, `""`, `[]`, `{}`:
		return true
	}
	return false
}

// dropEmptyMember takes the last member off b if its value is empty.
func (e *Encoder) dropEmptyMember(b []byte, keyLength int) []byte {
	valueLength := 2
	switch end := [2]byte(b[len(b)-2:]); {
	case !mayEndEmpty(end) || bytes.HasSuffix(b, []byte(`\""`)):
		return b
	case end[0] == 'l':
		valueLength = len("null")
	}
	b = b[:len(b)-valueLength-keyLength]
	if e.style&Indented != 0 {
		b = b[:len(b)-e.Margin.Width(e.level)]
	}
	return bytes.TrimSuffix(b, []byte(","))
}

// omitZero leaves out a field that is zero, or whose IsZero method says so.
func (c *compiler) omitZero(v variant, offset uintptr, body func()) func() {
	t := v.typ
	skipIf := func(isZero func(unsafe.Pointer) bool) func() {
		return func() { c.skipIf(offset, isZero, body) }
	}
	switch k := t.Kind(); {
	case layout.IsOptional(t):
		return func() { c.skipIfZero(offset+t.Field(1).Offset, bitsOf(^uint8(0)), body) }
	case k == reflect.Pointer && layout.Implements[layout.Zeroer](t):
		pointer := mem.PointerTo(t.Elem())
		return c.omitZeroBits(t, offset, skipIf(func(p unsafe.Pointer) bool {
			target := *(*unsafe.Pointer)(p)
			return target == nil || mem.Join(pointer, target).(layout.Zeroer).IsZero()
		}))
	case k == reflect.Interface && layout.Implements[layout.Zeroer](t):
		return skipIf(func(p unsafe.Pointer) bool {
			held := loadInterface(p)
			return held == nil || isNilPointer(held) || held.(layout.Zeroer).IsZero()
		})
	case k != reflect.Interface && k != reflect.Pointer && layout.Implements[layout.Zeroer](reflect.PointerTo(t)):
		r := newReceiver(v, layout.Implements[layout.Zeroer](t))
		return skipIf(func(p unsafe.Pointer) bool { return r.at(p).(layout.Zeroer).IsZero() })
	case k == reflect.Struct || k == reflect.Array || k == reflect.Complex64 || k == reflect.Complex128:
		return skipIf(func(p unsafe.Pointer) bool { return reflect.NewAt(t, p).Elem().IsZero() })
	}
	return c.omitZeroBits(t, offset, body)
}

// omitZeroBits is omitZero for a scalar, or for what can be nil.
func (c *compiler) omitZeroBits(t reflect.Type, offset uintptr, body func()) func() {
	bits := bitsOf(^uint64(0))[:min(t.Size(), 8)]
	switch t.Kind() {
	case reflect.String:
		offset, bits = offset+wordSize, bitsOf(^0)
	case reflect.Slice, reflect.Interface:
		bits = bitsOf(^0)
	case reflect.Float32: // negative zero is zero too
		bits = bitsOf(^uint32(0) >> 1)
	case reflect.Float64:
		bits = bitsOf(^uint64(0) >> 1)
	}
	return func() { c.skipIfZero(offset, bits, body) }
}

package encode

import (
	"encoding/json"
	"reflect"
	"slices"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A field is a struct field and the way to it.
type field struct {
	*layout.Field
	hops   []layout.Hop
	offset uintptr
	rest   bool // it holds unknown members
}

// filling is what is known about an object's members so far.
type filling uint8

const (
	empty filling = iota
	perhapsEmpty
	filled
)

func (c *compiler) object(v variant, offset uintptr) {
	s := c.Config.Struct(v.typ)
	if s.Refusal != "" {
		c.call(offset, failWith(&json.UnsupportedValueError{Str: s.Refusal}))
		return
	}
	fields := make([]field, 0, len(s.Fields)+1)
	for i := range s.Fields {
		fields = append(fields, field{Field: &s.Fields[i]})
	}
	if s.Rest != nil {
		fields = append(fields, field{Field: s.Rest, rest: true})
	}
	for i := range fields {
		fields[i].hops, fields[i].offset = layout.Locate(v.typ, fields[i].Index)
	}
	c.code, c.steps = slices.Grow(c.code, len(fields)+2), slices.Grow(c.steps, len(fields)+2)

	c.text("{")
	c.depth++
	state := c.fields(fields, offset, v.addressable, empty)
	if c.depth--; c.indented() && state != empty {
		c.setLead(vector.LeadNewline | vector.LeadClose)
	}
	c.text("}")
}

// fields compiles the members of the struct at base.
func (c *compiler) fields(fields []field, base uintptr, addressable bool, state filling) filling {
	for len(fields) > 0 {
		f, n := fields[0], 1
		switch v := (variant{typ: f.Type, format: f.Format, addressable: addressable, quoted: f.Quoted}); {
		case len(f.hops) > 0:
			for n < len(fields) && len(fields[n].hops) > 0 && fields[n].hops[0] == f.hops[0] {
				n++
			}
			c.embedded(fields[:n], base, state)
			state = max(state, perhapsEmpty)
		case f.rest:
			c.flush()
			c.call(base+f.offset, c.rest(v))
			state = max(state, perhapsEmpty)
		default:
			state = c.field(f, v, base+f.offset, state)
		}
		fields = fields[n:]
	}
	return state
}

// embedded compiles the fields behind one embedded pointer into a program of their own.
func (c *compiler) embedded(fields []field, base uintptr, state filling) {
	hop := fields[0].hops[0]
	for i := range fields {
		fields[i].hops = fields[i].hops[1:]
	}
	inner := compiler{builder{size: hop.Target.Size()}, c.Engine, c.style}
	inner.fields(fields, 0, true, state)
	sub := new(link)
	sub.prog.Store(inner.finish())
	c.ifNonZero(base+hop.Offset, pattern(^uintptr(0)), func() { c.emit(vector.OpPointer, base+hop.Offset, step{sub: sub}) })
}

func (c *compiler) field(f field, v variant, offset uintptr, state filling) filling {
	body := func() {
		var lead vector.Lead
		if c.indented() {
			lead = vector.LeadNewline
		}
		if state == perhapsEmpty || state == filled && c.indented() {
			lead |= vector.LeadComma
		}
		if lead != 0 {
			c.setLead(lead)
		} else if state == filled {
			c.text(",")
		}
		c.literal = wire.AppendString(c.literal, f.Name, c.style.escaping())
		c.colon()
		c.value(v, offset)
	}
	omitEmpty := f.OmitEmpty && mayBeEmpty(f.Type)
	if !omitEmpty && !f.OmitZero {
		body()
		return filled
	}
	if f.OmitZero {
		body = c.omitZero(v, offset, body)
	}
	if omitEmpty {
		body = c.omitEmpty(f.Type, offset, body)
	}
	body()
	return max(state, perhapsEmpty)
}

func mayBeEmpty(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		return true
	case reflect.Array:
		return t.Len() == 0
	}
	return layout.Scalar(t.Kind())
}

// omitEmpty returns body made to leave out an empty field.
func (c *compiler) omitEmpty(t reflect.Type, offset uintptr, body func()) func() {
	switch t.Kind() {
	case reflect.Array:
		return func() {}
	case reflect.Slice:
		return func() { c.ifNonZero(offset+wordSize, pattern(^0), body) }
	case reflect.Map:
		inner := body
		body = func() { c.unless(offset, emptyMap, inner) }
	}
	return c.omitZeroBits(t, offset, body)
}

// emptyMap relies on the length of a map not depending on its types.
func emptyMap(p unsafe.Pointer) bool { return len(*(*map[string]any)(p)) == 0 }

// omitZero returns body made to leave out a field that is zero, or says that it is.
func (c *compiler) omitZero(v variant, offset uintptr, body func()) func() {
	t := v.typ
	at := func(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p).Elem() }
	var isZero func(unsafe.Pointer) bool
	switch k := t.Kind(); {
	case layout.IsOptional(t):
		return func() { c.ifNonZero(offset+t.Field(1).Offset, pattern(^uint8(0)), body) }
	case (k == reflect.Interface || k == reflect.Pointer) && layout.Implements[layout.Zeroer](t):
		isZero = func(p unsafe.Pointer) bool {
			v := reflect.ValueOf(at(p).Interface())
			return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() || v.Interface().(layout.Zeroer).IsZero()
		}
	case k != reflect.Interface && k != reflect.Pointer && layout.Implements[layout.Zeroer](reflect.PointerTo(t)):
		pointer, mustCopy := mem.PointerTo(t), !v.addressable && !layout.Implements[layout.Zeroer](t)
		isZero = func(p unsafe.Pointer) bool {
			if mustCopy {
				own := reflect.New(t)
				own.Elem().Set(at(p))
				p = own.UnsafePointer()
			}
			return mem.Join(pointer, p).(layout.Zeroer).IsZero()
		}
	case k != reflect.Array && mayBeEmpty(t):
		return c.omitZeroBits(t, offset, body)
	default:
		isZero = func(p unsafe.Pointer) bool { return at(p).IsZero() }
	}
	return func() { c.unless(offset, isZero, body) }
}

// omitZeroBits is omitZero for a scalar, or for what can be nil.
func (c *compiler) omitZeroBits(t reflect.Type, offset uintptr, body func()) func() {
	bits := pattern(^uint64(0))[:min(t.Size(), 8)]
	switch t.Kind() {
	case reflect.String:
		offset, bits = offset+wordSize, pattern(^0)
	case reflect.Slice, reflect.Interface:
		bits = pattern(^0)
	case reflect.Float32: // negative zero is zero too
		bits = pattern(^uint32(0) >> 1)
	case reflect.Float64:
		bits = pattern(^uint64(0) >> 1)
	}
	return func() { c.ifNonZero(offset, bits, body) }
}

// pattern returns the bytes of v as they lie in memory.
func pattern[T any](v T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v)) }

// ifNonZero compiles body so that it is skipped unless one of the given bits is set at an offset.
func (c *compiler) ifNonZero(offset uintptr, bits []byte, body func()) {
	c.flush()
	if c.size < 8 { // there is no word to test
		c.unless(offset, func(p unsafe.Pointer) bool {
			var set byte
			for i, b := range unsafe.Slice((*byte)(p), len(bits)) {
				set |= b & bits[i]
			}
			return set == 0
		}, body)
		return
	}

	pc := len(c.code)
	body()
	c.flush()
	if first := &c.code[pc]; first.Mask != 0 || first.Op == vector.OpSkipIf || first.Op == vector.OpArray { // its Jump or Test is taken
		c.code, c.steps = slices.Insert(c.code, pc, vector.Instr{Op: vector.OpLiteral}), slices.Insert(c.steps, pc, step{})
	}
	var mask [8]byte
	test := min(offset, c.size-8)
	copy(mask[offset-test:], bits)
	in := &c.code[pc]
	in.Test, in.Mask, in.Jump = uint32(test), mem.Load64(unsafe.Pointer(&mask), 0), uint32(len(c.code)-pc)
}

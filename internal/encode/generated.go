package encode

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A generated encoder calls, for each member of a struct, the method for its
// shape. Each writes a comma first, and the first comma then becomes the brace.
//
// It stands in for run, and not for the kernel, which is about 1.4 times as fast.

// Code is a generated encoder. It appends the members of the struct at p.
type Code = func(e *Encoder, b []byte, fields []Field, p unsafe.Pointer) []byte

// A Field is a member of a struct that generated code encodes.
// Its methods append the member from the struct at p.
type Field struct {
	key    [32]byte // `,"name":`, if it fits
	keyLen int
	offset uintptr
	mask   uint64 // as in an instruction
	test   uint32

	value encodeFunc // nil if whole has to do the work
	whole *program   // tests the field, and writes key and value
}

// An object is generated code with its fields.
type object struct {
	code   Code
	fields []Field
	plain  *program // does the same without it
	once   sync.Once
	bind   func()
}

// generated returns a function that runs the generated code for the struct v, or nil.
func (c *compiler) generated(v variant) encodeFunc {
	g := layout.GeneratedFor(v.typ)
	code, _ := g.Encode.(Code)
	if code == nil || c.indented() || len(c.Config.Converters) > 0 || vector.CanRun() {
		return nil
	}
	o, engine, style := new(object), c.Engine, c.style
	o.bind = func() {
		c := compiler{builder{size: v.typ.Size()}, engine, style}
		if fields, ok := c.bind(v, g.Members); ok {
			o.code, o.fields = code, fields
		}
		c.object(v, 0)
		o.plain = c.finish()
	}
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		if o.once.Do(o.bind); o.code == nil || e.Level+e.calls >= kernelLevel {
			return e.nest(b, o.plain, p, 1, visit{})
		}
		start := len(b)
		e.Level++
		b = o.code(e, b, o.fields, p)
		e.Level--
		if len(b) == start {
			return append(b, "{}"...)
		}
		b[start] = '{'
		return append(b, '}')
	}
}

var shapeOps = map[layout.Shape]vector.Op{layout.String: vector.OpString, layout.Int: vector.OpInt64, layout.Bool: vector.OpBool}

// bind returns the Fields for the given members, or false if the struct v has others.
func (c *compiler) bind(v variant, members []layout.Member) ([]Field, bool) {
	s := c.Config.Struct(v.typ)
	if s.Refusal != "" || s.Rest != nil || len(s.Fields) != len(members) {
		return nil, false
	}
	fields := make([]Field, len(members))
	for i, m := range members {
		from, f := field{Field: &s.Fields[i]}, &fields[i]
		from.hops, from.offset = layout.Locate(v.typ, from.Index)
		value := variant{typ: from.Type, format: from.Format, addressable: v.addressable, quoted: from.Quoted}
		key := append(wire.AppendString([]byte{','}, from.Name, c.style.escaping()), ':')
		f.keyLen, f.offset = copy(f.key[:], key), from.offset

		tests := c.tests(from, value)
		if m.Omittable {
			if len(tests) == 0 || tests[0].Mask == 0 {
				return nil, false
			}
			f.test, f.mask, tests = tests[0].Test, tests[0].Mask, tests[1:]
		}
		if want, scalar := shapeOps[m.Shape]; scalar {
			if op, ok := opFor(from.Type); !ok || op != want || from.Quoted || c.conversion(value) != nil || len(tests) > 0 {
				return nil, false
			}
		}
		if len(tests) == 0 && f.keyLen == len(key) {
			f.value = c.direct(value)
		} else {
			whole := compiler{builder{size: c.size}, c.Engine, c.style}
			whole.fields([]field{from}, 0, v.addressable, filled)
			f.whole = whole.finish()
		}
	}
	return fields, true
}

// tests returns the instructions that decide whether a field is left out. One
// without a Mask stands for a test that is not of the struct's own bits.
func (c *compiler) tests(f field, v variant) []vector.Instr {
	omitEmpty := f.OmitEmpty && mayBeEmpty(f.Type)
	if len(f.hops) > 0 || omitEmpty && f.Type.Kind() == reflect.Array {
		return make([]vector.Instr, 1)
	}
	probe := compiler{builder{size: c.size}, c.Engine, c.style}
	body := func() { probe.text(",") }
	if f.OmitZero {
		body = probe.omitZero(v, f.offset, body)
	}
	if omitEmpty {
		body = probe.omitEmpty(f.Type, f.offset, body)
	}
	body()
	return probe.code
}

// direct returns a function for v, which for the most common types runs no program.
func (c *compiler) direct(v variant) encodeFunc {
	t := v.typ
	if !layout.IsOptional(t) {
		if f := c.conversion(v); f != nil {
			return f
		}
	}
	switch op, scalar := opFor(t); {
	case v.quoted:
	case scalar && op == vector.OpString:
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte { return e.string(b, *(*string)(p)) }
	case scalar && op == vector.OpInt64:
		return func(_ *Encoder, b []byte, p unsafe.Pointer) []byte { return wire.AppendInt(b, *(*int64)(p)) }
	case scalar && op == vector.OpFloat64:
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			if f := *(*float64)(p); f-f == 0 { // finite
				return wire.AppendFloat(b, f, 64)
			}
			return e.float(b, t, p, *(*float64)(p), 64)
		}
	case scalar && op == vector.OpAny:
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte { return e.any(b, (*any)(p)) }
	case t.Kind() == reflect.Pointer && t.Name() == "" && t.Elem().Kind() != reflect.Interface:
		if c.conversion(v.within(t.Elem(), true, single)) == nil { // else the pointer has a part in errors
			return c.directPointer(v)
		}
	case t.Kind() == reflect.Slice && t.Name() == "" && t.Elem().Kind() != reflect.Uint8:
		return c.directSlice(v)
	}
	l := &link{variant: v}
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		if prog := l.prog.Load(); prog != nil && prog.only != nil {
			return prog.only(e, b, p)
		}
		return e.start(b, e.follow(l), p, 1)
	}
}

func (c *compiler) directPointer(v variant) encodeFunc {
	target := c.direct(v.within(v.typ.Elem(), true, single))
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		if p = *(*unsafe.Pointer)(p); p == nil {
			return append(b, "null"...)
		}
		return target(e, b, p)
	}
}

func (c *compiler) directSlice(v variant) encodeFunc {
	elem, size := c.direct(v.within(v.typ.Elem(), true, single)), v.typ.Elem().Size()
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		list := *(*mem.List)(p)
		if len(list) == 0 {
			return e.nothing(b, list == nil, "[]")
		}
		b = append(b, '[')
		e.Level++
		for n := 0; n < len(list) && e.err == nil; n++ {
			b = append(elem(e, e.reserve(b, 0), unsafe.Add(list.Start(), uintptr(n)*size)), ',')
		}
		e.Level--
		b[len(b)-1] = ']'
		return b
	}
}

// Present reports whether an omittable member may have to be written.
func (f *Field) Present(p unsafe.Pointer) bool { return tested(p, f.test)&f.mask != 0 }

func (f *Field) putKey(b []byte) []byte {
	mem.Copy32(mem.End(b), unsafe.Pointer(&f.key))
	return b[:len(b)+f.keyLen]
}

// Other appends a member of any shape.
func (f *Field) Other(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	switch {
	case e.err != nil:
		return b
	case f.value == nil:
		return e.start(b, f.whole, p, 1)
	}
	return f.value(e, f.putKey(e.reserve(b, 0)), unsafe.Add(p, f.offset))
}

// String appends a string.
func (f *Field) String(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	if f.whole != nil {
		return f.Other(e, b, p)
	}
	s := *(*string)(unsafe.Add(p, f.offset))
	return wire.AppendString(f.putKey(e.reserve(b, len(s)+len(s)/8)), s, e.escaping)
}

// Int appends an int or int64.
func (f *Field) Int(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	if f.whole != nil {
		return f.Other(e, b, p)
	}
	return wire.AppendInt(f.putKey(e.reserve(b, 0)), *(*int64)(unsafe.Add(p, f.offset)))
}

// Bool appends a boolean.
func (f *Field) Bool(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	if f.whole != nil {
		return f.Other(e, b, p)
	}
	b = f.putKey(e.reserve(b, 0))
	set := *(*uint8)(unsafe.Add(p, f.offset)) & 1 // by table, since no predictor could guess it
	mem.Store64(mem.End(b), 0, keywords[set])
	return b[:len(b)+len("false")-int(set)]
}

var keywords = [2]uint64{wire.False, wire.True}

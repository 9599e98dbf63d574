package encode

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// basicTypes are the types that opAny writes without a look-up.
type basicTypes struct {
	string, float64, bool, int, list mem.Type
}

func newBasicTypes() basicTypes {
	return basicTypes{mem.TypeOf(""), mem.TypeOf(0.0), mem.TypeOf(false), mem.TypeOf(0), mem.TypeOf([]any(nil))}
}

// opFor returns the op for what an interface of type t points to, or opInterface if t is not basic.
func (basics *basicTypes) opFor(t mem.Type) op {
	switch {
	case t == basics.string:
		return opString
	case t == basics.float64:
		return opFloat64
	case t == basics.bool:
		return opBool
	case t == basics.int && wordSize == 8:
		return opInt64
	case t == basics.list:
		return opSlice
	}
	return opInterface
}

// interfaceOp returns the op for the interface type t. That is opAny only if no
// setting changes how the types of decoded JSON are written.
func (c *compiler) interfaceOp(t reflect.Type) op {
	_, isUnion := c.Config.Unions[t]
	_, anyIsUnion := c.Config.Unions[reflect.TypeFor[any]()]
	if hasMethods(t) || isUnion || anyIsUnion || c.QuoteNumbers || c.checksMendedKeys() || c.conversion(variant{typ: reflect.TypeFor[any]()}) != nil {
		return opInterface
	}
	for _, basic := range []any{"", 0.0, false, 0, []any(nil), map[string]any(nil)} {
		if c.conversion(variant{typ: reflect.TypeOf(basic)}) != nil {
			return opInterface
		}
	}
	return opAny
}

func hasMethods(t reflect.Type) bool { return !reflect.TypeFor[any]().Implements(t) }

// interfaceDetails returns the details for the interface type t. The target is
// for the elements of a []any.
func (c *compiler) interfaceDetails(t reflect.Type) *details {
	elem := variant{typ: reflect.TypeFor[any](), addressable: true, role: element}
	d := &details{target: link{variant: elem}, hasMethods: hasMethods(t)}
	if union, ok := c.Config.Unions[t]; ok {
		d.union = &unionPlan{Union: union, typ: t}
	}
	return d
}

// withMethods stands for any interface that is not empty, since all are laid out alike.
type withMethods interface{ method() }

// loadInterface returns what the interface at p holds. It must not be the empty interface.
func loadInterface(p unsafe.Pointer) any { return *(*withMethods)(p) }

func isNilPointer(v any) bool {
	_, data := mem.Split(v)
	return data == nil && reflect.TypeOf(v).Kind() == reflect.Pointer
}

// stepInterface performs opAny or opInterface on the interface at p.
func (e *Encoder) stepInterface(b []byte, op op, d *details, p unsafe.Pointer) []byte {
	words := *(*[2]unsafe.Pointer)(p)
	var v any
	if d.hasMethods {
		v = loadInterface(unsafe.Pointer(&words))
	} else {
		v = *(*any)(unsafe.Pointer(&words))
	}
	typ, data := mem.Split(v)
	if op == opAny && typ == e.basics.list {
		e.follow(&d.target) // from now on the kernel can go in
	}
	if op == opAny || typ == nil {
		out, done := e.tryDecoded(b, v)
		if done {
			return out
		}
	}
	var held *heldType
	if d.union == nil {
		held = e.heldType(v)
	} else {
		held = d.union.heldType(e, v)
	}
	if held == nil {
		return e.fail(b, d.union.unlisted(v))
	}
	if !held.inWord {
		d.addCase(words[0], held.program)
	}
	return e.appendHeld(b, held, data)
}

// programFor returns the program for an interface with the given first word, or nil.
func (d *details) programFor(firstWord unsafe.Pointer) *instr {
	for c := d.cases.Load(); c != nil; c = c.next {
		if c.firstWord == firstWord {
			return c.program
		}
	}
	return nil
}

// maxCases is how many types an instruction remembers. Going through that many
// costs about as much as stopping the kernel.
const maxCases = 16

// addCase teaches the instruction a type, unless it knows it or enough others.
func (d *details) addCase(firstWord unsafe.Pointer, program *instr) {
	first, count := d.cases.Load(), 0
	for c := first; c != nil; c = c.next {
		count++
		if c.firstWord == firstWord || count == maxCases {
			return
		}
	}
	// If another goroutine comes first, the type is added when it is next met.
	d.cases.CompareAndSwap(first, &interfaceCase{firstWord, program, first})
}

// appendAny writes what an interface holds.
func (e *Encoder) appendAny(b []byte, v any) []byte {
	typ, data := mem.Split(v)
	if typ == nil {
		return append(b, "null"...)
	}
	return e.appendHeld(b, e.heldType(v), data)
}

// heldType returns the heldType for v, which is not nil.
func (e *Encoder) heldType(v any) *heldType {
	held := e.cache.held.Get(mem.TypeOf(v))
	if held == nil {
		held = e.compileHeld(reflect.TypeOf(v), mem.TypeOf(v))
	}
	return held
}

// appendHeld writes the value of an interface whose second word is given.
func (e *Encoder) appendHeld(b []byte, held *heldType, word unsafe.Pointer) []byte {
	switch {
	case held.inWord:
		// A program needs an address. The interface's own would be read a second time.
		last := len(e.words)
		e.words = append(e.words, word)
		b = e.run(b, held.program, unsafe.Pointer(&e.words[last]), 1)
		e.words[last] = nil
		e.words = e.words[:last]
		return b
	case word == nil:
		return append(b, "null"...)
	}
	return e.runWithin(b, held.program, word, 1, visit{word, 1, held.pointer})
}

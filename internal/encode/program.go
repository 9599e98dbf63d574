package encode

import (
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// A variant is a type in a certain position. Each has a program of its own.
type variant struct {
	typ         reflect.Type
	format      string // from a brisk tag
	addressable bool   // it lies in the caller's own memory, and not in a copy
	borrowed    bool   // it is not addressable, but has the methods of its pointer, on a copy
	pointedTo   bool   // it is behind an unnamed pointer, which some errors name
	quoted      bool   // under the "string" tag option
	role        role
	tag         layout.UnionTag // the member that a union adds
	declined    bool            // its MarshalJSONTo has returned errors.ErrUnsupported
}

// A role is what surrounds the value that a program is for.
type role uint8

const (
	single  role = iota
	element      // commas between the values, and a closing bracket
	member       // the values are in a map's entries: a key before each, and commas between
)

// within returns the variant for an element or target of type t.
func (v variant) within(t reflect.Type, addressable bool, r role) variant {
	return variant{typ: t, format: v.format, addressable: addressable, role: r}
}

// target returns the variant for what v, a pointer, points to.
func (v variant) target() variant {
	to := v.within(v.typ.Elem(), true, single)
	to.tag = v.tag
	to.pointedTo = v.typ.Name() == "" && layout.Marshals(to.typ, true) != method.None
	return to
}

// A programCache holds an Engine's programs for one Style.
type programCache struct {
	held     layout.Cache[heldType]
	mu       sync.Mutex // held while compiling
	programs map[variant]*instr
}

// follow returns the program that l names.
func (e *Encoder) follow(l *link) *instr {
	if program := l.program.Load(); program != nil {
		return program
	}
	return e.compileLink(l)
}

func (e *Encoder) compileLink(l *link) *instr {
	program := e.compile(l.variant)
	l.program.Store(program)
	return program
}

func (e *Encoder) compile(v variant) *instr {
	cache := e.cache
	cache.mu.Lock()
	defer cache.mu.Unlock()
	program := cache.programs[v]
	if program == nil {
		if cache.programs == nil {
			cache.programs = make(map[variant]*instr)
		}
		program = newCompiler(e.engine, e.style, v.typ.Size()).program(v)
		cache.programs[v] = program
	}
	return program
}

// A heldType says how to write a type that an interface holds, from the
// interface's second word.
type heldType struct {
	program *instr
	// pointer is the type, if it is a pointer and program is for its target.
	pointer reflect.Type
	// inWord says that the word is the value itself, and not its address.
	inWord bool
	// root is the program for what the word points to when the interface is the
	// argument of Marshal, or nil if it is no such pointer.
	root *instr
}

// compileHeld returns the heldType for t, and files it under typ.
func (e *Encoder) compileHeld(t reflect.Type, typ mem.Type) *heldType {
	held := e.newHeldType(variant{typ: t, tag: e.engine.Config.TagFor(t)})
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.cache.held.Put(typ, held)
	return held
}

func (e *Encoder) newHeldType(v variant) *heldType {
	t, held := v.typ, new(heldType)
	switch {
	case t.Kind() != reflect.Pointer:
		held.program, held.inWord = e.compile(v), mem.PointerShaped(t)
		if !held.inWord {
			held.root = held.program
		}
	case newCompiler(e.engine, e.style, 0).conversion(v) == nil:
		held.program, held.pointer = e.compile(v.target()), t
		held.root = held.program
	default:
		held.program, held.inWord = e.compile(v), true
		if e.engine.Config.V2 { // it follows the argument before it looks for a function
			held.root = e.compile(v.target())
		}
	}
	return held
}

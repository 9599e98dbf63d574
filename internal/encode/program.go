package encode

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// A program encodes one value, or each of a list of them.
type program struct {
	code   []vector.Instr
	steps  []step     // for each instruction, what only Go needs
	stride uintptr    // between the values of a list
	inWord bool       // an interface holds the value itself and not its address
	only   encodeFunc // set if the program is just one call
}

type step struct {
	kernel bool // the kernel is likely to get far enough from here to pay for its call
	call   encodeFunc
	skip   func(field unsafe.Pointer) bool
	sub    *link
	holder reflect.Type // the pointer or slice that leads to sub
	scalar reflect.Type // for errors
}

// An encodeFunc appends the value at p to b, which has room for any number. If
// it fails it sets e.err.
type encodeFunc func(e *Encoder, b []byte, p unsafe.Pointer) []byte

// A variant is a type in a certain position.
type variant struct {
	typ         reflect.Type
	format      string // from a brisk tag
	addressable bool   // the methods of its pointer count
	pointedTo   bool   // before V2: it is behind a *typ, which errors name
	quoted      bool   // under the "string" option
	role        role
}

// A role is what surrounds the value that a program is for.
type role uint8

const (
	single  role = iota
	element      // commas between, and a closing bracket
	member       // the value is in a map's entry: a key before, commas between and a closing brace
)

// within returns the variant for an element or field of type t.
func (v variant) within(t reflect.Type, addressable bool, r role) variant {
	return variant{typ: t, format: v.format, addressable: addressable, role: r}
}

// A link names a program, and holds it once it has been needed.
type link struct {
	variant
	prog atomic.Pointer[program]
}

func (e *Encoder) follow(l *link) *program {
	if prog := l.prog.Load(); prog != nil {
		return prog
	}
	prog := e.compile(l.variant)
	l.prog.Store(prog)
	return prog
}

// compileHeld returns the program for the type that v holds, and files it.
func (e *Encoder) compileHeld(v any) *program {
	t, d := reflect.TypeOf(v), &e.engine.dialects[e.style]
	prog := e.compile(variant{typ: t})
	root := prog
	if t.Kind() == reflect.Pointer && e.engine.Config.Converters[t].Append == nil {
		root = e.compile(variant{typ: t.Elem(), addressable: true, pointedTo: namedInErrors(t)})
	} else if prog.inWord {
		root = nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.held.Put(mem.TypeOf(v), prog); root != nil {
		d.roots.Put(mem.TypeOf(v), root)
	}
	return prog
}

func (e *Encoder) compile(v variant) *program {
	d := &e.engine.dialects[e.style]
	d.mu.Lock()
	defer d.mu.Unlock()
	prog := d.programs[v]
	if prog == nil {
		if d.programs == nil {
			d.programs = make(map[variant]*program)
		}
		c := compiler{builder: builder{size: v.typ.Size()}, Engine: e.engine, style: e.style}
		prog = c.program(v)
		d.programs[v] = prog
	}
	return prog
}

// A builder collects instructions. It holds text back, so that all that comes
// before a field lands in one literal.
type builder struct {
	code  []vector.Instr
	steps []step
	size  uintptr // of the value
	depth int     // arrays and objects open

	lead      vector.Lead
	leadDepth int
	literal   []byte
}

func (b *builder) text(s string) { b.literal = append(b.literal, s...) }

// setLead starts a new instruction with the given lead.
func (b *builder) setLead(lead vector.Lead) {
	b.flush()
	b.lead, b.leadDepth = lead, b.depth
}

func (b *builder) flush() {
	if b.lead != 0 || len(b.literal) > 0 {
		b.emit(vector.OpLiteral, 0, step{})
	}
}

// emit adds an instruction, which takes up the text held back, and returns it.
func (b *builder) emit(op vector.Op, offset uintptr, st step) *vector.Instr {
	for rest := b.literal; ; {
		b.code = append(b.code, vector.Instr{Op: vector.OpLiteral, Lead: b.lead, Depth: uint8(b.depth)})
		in := &b.code[len(b.code)-1]
		if b.lead != 0 {
			in.Depth = uint8(b.leadDepth) // the literal may have opened an object since
		}
		n := copy(in.Literal[:], rest)
		if in.Len, rest, b.lead = uint8(n), rest[n:], 0; len(rest) == 0 {
			in.Op, in.Offset = op, uint32(offset)
			b.steps, b.literal = append(b.steps, st), b.literal[:0]
			return in
		}
		b.steps = append(b.steps, step{})
	}
}

func (b *builder) call(offset uintptr, f encodeFunc) *vector.Instr {
	return b.emit(vector.OpCall, offset, step{call: f})
}

// finish ends the program.
func (c *compiler) finish() *program {
	b := &c.builder
	for pc := range b.code {
		in := &b.code[pc]
		if in.Op == vector.OpAny || in.Inner == vector.OpAny {
			elem := variant{typ: reflect.TypeFor[any](), addressable: true, role: element}
			b.steps[pc].sub, b.steps[pc].holder = &link{variant: elem}, reflect.TypeFor[[]any]()
		}
		if c.NilAsEmpty {
			in.Traits |= vector.NilIsEmpty
		}
	}
	b.emit(vector.OpReturn, 0, step{})
	prog := &program{code: b.code, steps: b.steps, stride: b.size}
	if first := &b.code[0]; len(b.code) == 2 && first.Op == vector.OpCall && first.Mask == 0 && first.Offset == 0 && first.Len == 0 && b.code[1].Len == 0 {
		prog.only = b.steps[0].call
	}
	for range 2 { // the second time, OpNext knows about the start
		for pc := len(b.code) - 2; pc >= 0; pc-- {
			switch in, st := &b.code[pc], &b.steps[pc]; in.Op {
			case vector.OpLiteral:
				st.kernel = b.steps[pc+1].kernel
			case vector.OpNext:
				st.kernel = b.steps[0].kernel
			case vector.OpCall, vector.OpSkipIf:
				st.kernel = in.Mask != 0 && b.steps[pc+int(in.Jump)].kernel
			default:
				st.kernel = true
			}
		}
	}
	return prog
}

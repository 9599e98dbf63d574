package encode

import (
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// A frame is a place in a program.
type frame struct {
	in    *instr
	value unsafe.Pointer // what the program runs on
	left  int            // how many more values follow it in a list
}

// A machine is the state of a running program. Beside it, run keeps the frames
// of the callers, the programs that led to this one.
//
// Those hold the very pointers that were loaded on the way down, so nothing is
// loaded twice, and a pointer that another goroutine swaps meanwhile does no
// harm. Both live on the goroutine's stack. There the collector sees their
// pointers, and the kernel can store them without write barriers.
type machine struct {
	frame     // its instruction is nil once the program has returned
	depth int // callers in use
}

// maxCallers is how many programs deep one machine goes. Then a new one takes
// over. More would cost each call of run the time to zero them.
const maxCallers = 12

// run performs a program on the n values that start at first.
//
// The kernel, or its twin in Go, performs the common instructions. It stops
// before one that it cannot finish, such as a map or a user's method; step then
// does that one, and the kernel goes on from the same machine.
func (e *Encoder) run(b []byte, program *instr, first unsafe.Pointer, n int) []byte {
	if program.traits&wholeProgram != 0 {
		return program.details.call(e, e.reserve(b, 0), first)
	}
	m := machine{frame: frame{program, first, n - 1}}
	var callers []frame
	if program.traits&leadsNowhere == 0 && !e.checksEachStep() {
		callers = make([]frame, maxCallers)
	}
	level := e.level
	for {
		onlyClosingText := m.in.op == opReturn && m.depth == 0 && m.in.lead == 0
		if onlyClosingText {
			return m.in.appendLiteral(e.reserve(b, 0))
		}
		if e.useKernel {
			b = b[:runKernel(e, &m, callers, b)]
		} else {
			b = b[:runInGo(e, &m, callers, b)]
		}
		if m.in == nil {
			return b
		}
		b = e.step(&m, b)
		for m.in.isCertainCall() && !e.failed() { // the kernel would only stop again
			b = e.step(&m, b)
		}
		if e.failed() {
			e.level = level
			return b
		}
	}
}

// step performs the instruction at which the machine has stopped, and moves on.
// If all that was lacking is room, it provides that and leaves the machine as it is.
func (e *Encoder) step(m *machine, b []byte) []byte {
	in := m.in
	margin := 0
	if in.lead&leadNewline != 0 {
		margin = e.Margin.Extend(e.level + int(in.depth))
	}
	b = e.reserve(b, margin)

	op := in.op
	if op == opDeref {
		op = in.inner
	}
	if needsOnlyRoom>>op&1 != 0 {
		return b
	}
	field, details := in.field(m.value), in.details
	if op == opCall || op == opSkipIf {
		if details.skip != nil && details.skip(field) {
			m.in = in.jumpTarget()
			return b
		}
	}
	m.in = in.next()

	if in.lead != 0 {
		b = e.appendLead(b, in.lead, int(in.depth))
	}
	b = in.appendLiteral(b)
	if in.op == opDeref {
		field = *(*unsafe.Pointer)(field)
		if field == nil {
			return append(b, "null"...)
		}
	}

	e.level += int(in.depth)
	switch op {
	case opCall:
		b = details.call(e, b, field)
	case opString:
		b = e.appendHardString(b, *(*string)(field))
	case opFloat64, opFloat32:
		b = e.appendFloat(b, details.typ, field)
	case opAny, opInterface:
		b = e.stepInterface(b, op, details, field)
	case opPointer, opSlice, opArray, opInline:
		b = e.stepDown(b, in, field)
	case opDropEmpty:
		b = e.dropEmptyMember(b, details.keyLength)
	}
	e.level -= int(in.depth)
	return b
}

// needsOnlyRoom has a bit for each op that the kernel can always finish, given room.
const needsOnlyRoom = uint32(1<<opInt64 | 1<<opBool | 1<<opLiteral | 1<<opNext | 1<<opReturn | 1<<opOptional |
	1<<opUint64 | 1<<opInt32 | 1<<opUint32 | 1<<opInt16 | 1<<opUint16 | 1<<opInt8 | 1<<opUint8)

// roomPerSmallInt is what the kernel wants for each element of an int64List: eight digits and a comma.
const roomPerSmallInt = 9

// stepDown runs the program for what a field holds on a machine of its own. That
// is for a program's first use, and for values that lie too deep for one machine.
func (e *Encoder) stepDown(b []byte, in *instr, field unsafe.Pointer) []byte {
	first, n := field, 1
	switch in.op {
	case opPointer:
		first = *(*unsafe.Pointer)(field)
		if first == nil && in.traits&nilIsNothing != 0 {
			return b
		}
		if first == nil {
			return append(b, "null"...)
		}
	case opSlice:
		list := *(*mem.List)(field)
		if len(list) == 0 {
			return appendNullOr(b, "[]", list == nil && in.traits&nilIsEmpty == 0)
		}
		first, n = list.Start(), len(list)
		if in.traits&int64List != 0 { // so that the kernel has room for the next such list
			b = e.reserve(b, roomPerSmallInt*min(n, maxOwnSize/16))
		}
		b = append(b, '[')
	case opArray:
		n = in.details.count
		b = append(b, '[')
	}
	v := visit{first, n, in.details.typ}
	return e.runWithin(b, e.follow(&in.details.target), first, n, v)
}

// appendNullOr appends null if isNull, and else text.
func appendNullOr(b []byte, text string, isNull bool) []byte {
	if isNull {
		return append(b, "null"...)
	}
	return append(b, text...)
}

// appendLead appends what a lead asks for, depth levels below e.level.
func (e *Encoder) appendLead(b []byte, l lead, depth int) []byte {
	justOpened := b[len(b)-1] == '{'
	if l&leadComma != 0 && !justOpened {
		b = append(b, ',')
	}
	if l&leadNewline != 0 && (!justOpened || l&leadClose == 0) {
		b = e.Margin.Append(b, e.level+depth)
	}
	return b
}

// appendNewline starts a line at e.level, if the output is indented.
func (e *Encoder) appendNewline(b []byte) []byte {
	if e.style&Indented != 0 {
		b = e.Margin.Append(b, e.level)
	}
	return b
}

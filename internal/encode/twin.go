package encode

import (
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// runInGo is the twin of runKernel. It runs m, appends to b, and returns b's
// new length. It stops before an instruction that it cannot finish, or has no
// room for, and leaves nothing of that one in the output.
//
// One loop with few variables lets the compiler keep them in registers. Each
// instruction may write up to vector.Slack bytes past limit unchecked.
func runInGo(e *Encoder, m *machine, callers []frame, b []byte) int {
	if cap(b)-len(b) < vector.Slack {
		return len(b)
	}
	var (
		in, value = m.in, m.value
		out       = mem.End(b)
		limit     = unsafe.Add(mem.Start(b), cap(b)-vector.Slack-1)
		undo      unsafe.Pointer // out, before the instruction
		field     unsafe.Pointer
		op        op

		signed   int64  // for the label of that name
		unsigned uint64 // likewise
		program  *instr // for enter, with field and left
		left     int
	)
	goto test

next:
	in = in.next()
test:
	if in.mask != 0 && in.omits(value) {
		if in.traits&startsFour != 0 && in.omitsNextThree(value) {
			in = (*instr)(unsafe.Add(unsafe.Pointer(in), 4*in.jump))
			goto test
		}
		if in.jump == instrSize { // a branch, so that the next test need not wait for this load
			goto next
		}
		in = in.jumpTarget()
		goto test
	}
	undo = out
	if uintptr(out) > uintptr(limit) {
		goto stop
	}
	if in.lead == leadComma {
		justOpened := *(*byte)(unsafe.Add(out, -1)) == '{'
		*(*byte)(out) = ','
		out = unsafe.Add(out, mem.Bit(!justOpened))
	} else if in.lead != 0 {
		out = e.putLead(out, limit, in)
		if out == nil {
			goto stop
		}
	}
	mem.Copy32(out, unsafe.Pointer(&in.literal))
	out = unsafe.Add(out, in.length)
	op = in.op
	if op == opNext { // its field may lie past the end of the list
		if m.left == 0 {
			goto next
		}
		m.left--
		out = put(out, ',', 1)
		in, value = in.jumpTarget(), in.field(value)
		goto test
	}
	field = in.field(value)

perform:
	switch op {
	case opString:
		n := e.escaping.TryQuote(out, roomBetween(out, limit), *(*string)(field))
		if n < 0 {
			goto stop
		}
		out = unsafe.Add(out, n)
	case opBool:
		isTrue := int(*(*uint8)(field) & 1) // by table, since no predictor could guess it
		out = put(out, keywords[isTrue], len("false")-isTrue)
	case opInt64:
		signed = *(*int64)(field)
		goto signed
	case opInt32:
		signed = int64(*(*int32)(field))
		goto signed
	case opInt16:
		signed = int64(*(*int16)(field))
		goto signed
	case opInt8:
		signed = int64(*(*int8)(field))
		goto signed
	case opUint64:
		unsigned = *(*uint64)(field)
		goto unsigned
	case opUint32:
		unsigned = uint64(*(*uint32)(field))
		goto unsigned
	case opUint16:
		unsigned = uint64(*(*uint16)(field))
		goto unsigned
	case opUint8:
		unsigned = uint64(*(*uint8)(field))
		goto unsigned
	case opFloat64:
		f := *(*float64)(field)
		if !isFinite(f) {
			goto stop
		}
		out = unsafe.Add(out, wire.PutFloat(out, f, 64))
	case opFloat32:
		f := float64(*(*float32)(field))
		if !isFinite(f) {
			goto stop
		}
		out = unsafe.Add(out, wire.PutFloat(out, f, 32))

	case opLiteral:
	case opReturn:
		if m.depth == 0 {
			in, undo = nil, out
			goto stop
		}
		m.depth--
		caller := &callers[m.depth]
		in, value, m.left = caller.in, caller.value, caller.left
		e.level -= int(in.depth)

	case opDeref:
		op, field = in.inner, *(*unsafe.Pointer)(field)
		if field == nil {
			goto null
		}
		goto perform
	case opPointer:
		field = *(*unsafe.Pointer)(field)
		if field != nil {
			program, left = in.details.target.program.Load(), 0
			goto enter
		}
		if in.traits&nilIsNothing == 0 {
			goto null
		}
	case opSlice:
		list := *(*mem.List)(field)
		if len(list) > 0 && in.traits&int64List != 0 {
			end := putInt64s(out, limit, unsafe.Slice((*int64)(list.Start()), len(list)))
			if end != nil {
				out = end
				goto next
			}
		}
		if len(list) > 0 {
			out = put(out, '[', 1)
			program, field, left = in.details.target.program.Load(), list.Start(), len(list)-1
			goto enter
		}
		if list == nil && in.traits&nilIsEmpty == 0 {
			goto null
		}
		out = put(out, '['|']'<<8, 2)
	case opArray:
		out = put(out, '[', 1)
		program, left = in.details.target.program.Load(), in.details.count-1
		goto enter
	case opInline:
		program, left = in.details.target.program.Load(), 0
		goto enter

	case opAny, opInterface:
		words := *(*[2]unsafe.Pointer)(field)
		field = words[1]
		if words[0] == nil {
			goto null
		}
		if op == opAny {
			op = e.basics.opFor(mem.Type(words[0]))
			if op != opInterface {
				goto perform
			}
		}
		if field == nil {
			goto stop
		}
		program, left = in.details.programFor(words[0]), 0
		goto enter
	case opOptional:
		if *(*uint8)(field) != layout.Set {
			out = put(out, wordNull, len("null"))
			in = in.jumpTarget()
			goto test
		}
	case opDropEmpty:
		if mayEndEmpty(*(*[2]byte)(unsafe.Add(out, -2))) {
			goto stop
		}
	default: // opCall and opSkipIf
		if in.traits&nilIsNull == 0 || *(*unsafe.Pointer)(field) != nil {
			goto stop
		}
		goto null
	}
	goto next

null:
	out = put(out, wordNull, len("null"))
	goto next

signed:
	if signed < 0 {
		out = unsafe.Add(out, wire.PutInt(out, signed))
		goto next
	}
	unsigned = uint64(signed)
unsigned:
	if unsigned < 1e8 {
		out = unsafe.Add(out, wire.PutSmallUint(out, unsigned))
	} else {
		out = unsafe.Add(out, wire.PutUint(out, unsigned))
	}
	goto next

enter: // run program on the value at field, and on left more
	if program == nil || m.depth == len(callers) {
		goto stop
	}
	callers[m.depth] = frame{in, value, m.left}
	m.depth++
	e.level += int(in.depth)
	in, value, m.left = program, field, left
	goto test

stop:
	m.in, m.value = in, value
	return roomBetween(mem.Start(b), undo)
}

// putLead writes an instruction's lead, and returns the address after it, or nil if that is past limit.
func (e *Encoder) putLead(out, limit unsafe.Pointer, in *instr) unsafe.Pointer {
	room := roomBetween(out, limit)
	if e.Margin.Width(e.level+int(in.depth)) > room {
		return nil
	}
	fromLastByte := unsafe.Slice((*byte)(unsafe.Add(out, -1)), room+vector.Slack)
	return mem.End(e.appendLead(fromLastByte[:1], in.lead, int(in.depth)))
}

// putInt64s writes a list that is not empty, and returns the address after it,
// or nil if it gets past limit.
func putInt64s(out, limit unsafe.Pointer, list []int64) unsafe.Pointer {
	start := out
	for _, v := range list {
		if uintptr(out) > uintptr(limit) {
			return nil
		}
		*(*byte)(out) = ','
		out = unsafe.Add(out, 1)
		if uint64(v) < 1e8 {
			out = unsafe.Add(out, wire.PutSmallUint(out, uint64(v)))
		} else {
			out = unsafe.Add(out, wire.PutInt(out, v))
		}
	}
	*(*byte)(start) = '['
	return put(out, ']', 1)
}

// put writes the first n bytes of a word, and returns the address after them.
func put(out unsafe.Pointer, word uint64, n int) unsafe.Pointer {
	mem.Store64(out, 0, word)
	return unsafe.Add(out, n)
}

// roomBetween returns the distance between two addresses in the output.
func roomBetween(from, to unsafe.Pointer) int { return int(uintptr(to) - uintptr(from)) }

const wordNull = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24

var keywords = [2]uint64{wire.False, wire.True}

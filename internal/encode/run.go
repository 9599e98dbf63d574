package encode

import (
	"strconv"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// start is the quick attempt at run.
func (e *Encoder) start(b []byte, prog *program, first unsafe.Pointer, n int) []byte {
	if e.resumed < e.Stopped {
		return e.run(b, prog, first, n)
	}
	if prog.only != nil {
		return prog.only(e, b, first)
	}
	if e.useKernel && prog.steps[0].kernel {
		if b, e.resumed = e.Run(b, &prog.code[0], 0, first, n-1), 0; e.Stopped == 0 {
			return b
		}
	}
	return e.run(b, prog, first, n)
}

// run performs prog on the n values that start at first. It hands over to the
// kernel where that pays, and does whichever instruction the kernel stops at.
// Without a kernel it does them all.
//
// The kernel may stop several programs deep. Then the calls of run that would
// have led there are made, and each takes up one frame of the kernel's path.
func (e *Encoder) run(b []byte, prog *program, first unsafe.Pointer, n int) []byte {
	for pc, p, left := 0, first, n-1; ; pc++ {
		if e.useKernel && e.resumed == e.Stopped && prog.steps[pc].kernel {
			b, e.resumed = e.Run(b, &prog.code[0], pc, p, left), 0
			if e.Stopped == 0 {
				return b
			}
		}
		begun := false
		if e.resumed < e.Stopped {
			frame := e.Path[e.resumed]
			pc, left = frame.Instr, frame.Left
			p = unsafe.Add(first, uintptr(n-1-left)*prog.stride)
			e.resumed++
			begun = e.resumed < e.Stopped
		}

		in := &prog.code[pc]
		if !begun {
			if in.Mask != 0 && tested(p, in.Test)&in.Mask == 0 {
				pc += int(in.Jump) - 1
				continue
			}
			if in.Lead != 0 {
				b = e.lead(b, in.Lead, int(in.Depth))
			}
			b = e.reserve(b, 0)
			mem.Copy32(mem.End(b), unsafe.Pointer(&in.Literal))
			b = b[:len(b)+int(in.Len)]
		}

		op := in.Op
		switch op {
		case vector.OpLiteral:
			continue
		case vector.OpReturn:
			return b
		case vector.OpNext:
			if left > 0 {
				b, pc, p, left = append(b, ','), -1, unsafe.Add(p, prog.stride), left-1
			}
			continue
		}
		field := unsafe.Add(p, in.Offset)
		if op == vector.OpDeref {
			if op, field = in.Inner, *(*unsafe.Pointer)(field); field == nil {
				b = append(b, "null"...)
				continue
			}
		}
		switch op {
		case vector.OpString:
			b = e.string(b, *(*string)(field))
		case vector.OpInt64:
			b = wire.AppendInt(b, *(*int64)(field))
		case vector.OpBool:
			b = strconv.AppendBool(b, *(*bool)(field))
		case vector.OpUint64, vector.OpInt32, vector.OpUint32, vector.OpInt16, vector.OpUint16, vector.OpInt8, vector.OpUint8:
			b = appendInteger(b, op, field)
		case vector.OpSkipIf:
			if prog.steps[pc].skip(field) {
				pc += int(in.Jump) - 1
			}
		default:
			e.Level += int(in.Depth)
			switch st := &prog.steps[pc]; op {
			case vector.OpFloat64:
				b = e.float(b, st.scalar, field, *(*float64)(field), 64)
			case vector.OpFloat32:
				b = e.float(b, st.scalar, field, float64(*(*float32)(field)), 32)
			case vector.OpCall:
				b = st.call(e, b, field)
			case vector.OpAny:
				if typ, list := mem.Split(*(*any)(field)); typ == e.List && (begun || !holdsMaps(*(*[]any)(list))) {
					b = e.descend(b, in, vector.OpSlice, st, list, begun)
				} else {
					b = e.any(b, (*any)(field))
				}
			default:
				b = e.descend(b, in, op, st, field, begun)
			}
			if e.Level -= int(in.Depth); e.err != nil {
				return b
			}
		}
	}
}

// tested loads the word for an instruction's Mask. The bytes that the mask
// drops may belong to a field that another goroutine is free to write.
//
//go:norace
func tested(p unsafe.Pointer, offset uint32) uint64 {
	bytes := *(*[8]byte)(unsafe.Add(p, offset))
	return mem.Load64(unsafe.Pointer(&bytes), 0)
}

func (e *Encoder) lead(b []byte, lead vector.Lead, depth int) []byte {
	opened := len(b) > 0 && b[len(b)-1] == '{'
	if lead&vector.LeadComma != 0 && !opened {
		b = append(b, ',')
	}
	if lead&vector.LeadNewline != 0 && (!opened || lead&vector.LeadClose == 0) {
		b = e.Margin.Append(b, e.Level+depth)
	}
	return b
}

// descend runs the program for what a field holds. If begun, the kernel has
// opened it already.
func (e *Encoder) descend(b []byte, in *vector.Instr, op vector.Op, st *step, field unsafe.Pointer, begun bool) []byte {
	first, n := field, 1
	switch op {
	case vector.OpPointer:
		if first = *(*unsafe.Pointer)(field); first == nil {
			return append(b, "null"...)
		}
	case vector.OpSlice:
		list := *(*mem.List)(field)
		if first, n = list.Start(), len(list); list == nil && in.Traits&vector.NilIsEmpty == 0 {
			return append(b, "null"...)
		} else if n == 0 {
			return append(b, "[]"...)
		}
	case vector.OpArray:
		n = int(in.Test)
	}
	if !begun && (op == vector.OpSlice || op == vector.OpArray) {
		b = append(b, '[')
	}
	prog := e.follow(st.sub)
	if in.Sub.Load() == nil {
		in.Sub.Store(&prog.code[0])
	}
	return e.nest(b, prog, first, n, visit{st.holder, first, n})
}

func (e *Encoder) string(b []byte, s string) []byte {
	return wire.AppendString(e.reserve(b, len(s)+len(s)/8), s, e.escaping)
}

func appendInteger(b []byte, op vector.Op, p unsafe.Pointer) []byte {
	switch op {
	case vector.OpInt32:
		return wire.AppendInt(b, int64(*(*int32)(p)))
	case vector.OpInt16:
		return wire.AppendInt(b, int64(*(*int16)(p)))
	case vector.OpInt8:
		return wire.AppendInt(b, int64(*(*int8)(p)))
	case vector.OpUint64:
		return wire.AppendUint(b, *(*uint64)(p))
	case vector.OpUint32:
		return wire.AppendUint(b, uint64(*(*uint32)(p)))
	case vector.OpUint16:
		return wire.AppendUint(b, uint64(*(*uint16)(p)))
	}
	return wire.AppendUint(b, uint64(*(*uint8)(p)))
}

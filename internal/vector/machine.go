package vector

import (
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// An Instr is one step in encoding a value. In order, it tests whether its field
// is left out, writes what Lead asks for, writes its literal, and performs Op on
// the field. A program is an array of them that ends in OpReturn.
//
// Package encode compiles programs and can run all of them. [Machine.Run] runs
// their common steps without leaving assembly.
type Instr struct {
	Literal [MaxLiteral]byte
	Len     uint8 // of the literal
	Traits  Traits

	// If Mask is not zero and shares no bit with the word at offset Test, the
	// field is left out: the program moves on by Jump instructions.
	Mask uint64
	Test uint32
	Jump uint32

	Offset uint32 // of the field within the value
	Op     Op
	Inner  Op // what OpDeref performs
	Lead   Lead
	Depth  uint8 // how many arrays and objects of this program are open

	Sub atomic.Pointer[Instr] // the program for what the field holds, once compiled
}

// MaxLiteral is the length of the longest literal. The kernel copies it as one vector.
const MaxLiteral = 30

// An Op is what an instruction does with its field.
type Op uint8

// The kernel finds an Op by comparisons that rely on this order.
const (
	OpString Op = iota
	OpInt64
	OpBool
	OpLiteral // nothing more
	OpNext    // if a list has more elements, write a comma, step Offset bytes on and go back by Jump
	OpReturn
	OpSlice   // write null, [] or [ and run Sub on each element
	OpPointer // write null or run Sub on the target
	OpDeref   // write null or perform Inner, a scalar, on the target
	OpAny     // write what the interface holds; Sub is for the elements of a []any
	OpFloat64
	OpFloat32
	OpArray  // write [ and run Sub on each of Test elements
	OpInline // run Sub on the field
	OpUint64
	OpInt32
	OpUint32
	OpInt16
	OpUint16
	OpInt8
	OpUint8
	OpCall   // call a function to write the field
	OpSkipIf // call a function to learn whether to move on by Jump
)

// Traits are further facts about a field.
type Traits uint8

// The bits of Traits.
const (
	NilIsEmpty Traits = 1 << iota // OpSlice and OpAny: a nil slice is written as []
	NilIsNull                     // OpCall: the field is null if its first word is zero
	Int64List                     // OpSlice: Sub writes just an int64 and a comma
)

// Lead is what comes before an instruction's literal.
type Lead uint8

// The bits of a Lead. Nothing but an opening brace ends in that character, so
// the last byte written tells whether an object has members yet.
const (
	LeadComma   Lead = 1 << iota // a comma, unless an object has just opened
	LeadNewline                  // a line break and indentation
	LeadClose                    // with LeadNewline: none if an object has just opened
)

// MaxFrames is how many programs deep the kernel goes before it stops.
const MaxFrames = 32

// A Frame is where one program stopped.
type Frame struct {
	Instr int // index in the program
	Left  int // elements of its list after the current one
}

// A Machine holds the settings and the stopping place of the encoding kernel.
type Machine struct {
	Escaping Escaping // first, so that the kernel has one address for both

	Margin Margin // when indenting
	Level  int    // arrays and objects open around the running program

	// The types that OpAny knows.
	String, Float64, Bool, Int, List mem.Type

	// Path[:Stopped] leads to the instruction that Run left undone. Each frame
	// before the last is within the Sub of its instruction.
	Stopped int
	Path    [MaxFrames]Frame
}

// CanRun reports whether [Machine.Run] may be called.
func CanRun() bool { return hasMachine && Enabled }

// Run continues program at instruction pc on the value at p, which left more
// follow in a list, and appends to dst. It sets Stopped to zero if the program
// returned. It stops before whatever it cannot do, or has no room for in dst.
func (m *Machine) Run(dst []byte, program *Instr, pc int, p unsafe.Pointer, left int) []byte {
	return dst[:runKernel(m, dst, program, pc, p, left)]
}

package encode

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// An instr is one step in encoding a value. In order, it
//
//  1. tests whether its field is left out,
//  2. writes the comma and line break that lead asks for,
//  3. writes its literal, such as `,"name":`, and
//  4. performs op on the field.
//
// A program is an array of instructions that ends in opReturn, and is known by
// the address of the first. On 64-bit machines an instr fills one cache line.
type instr struct {
	literal [maxLiteral]byte
	length  uint8 // of the literal
	traits  traits

	// If mask is not zero, and shares no bit with the word at the offset tested,
	// the field is left out and the program jumps.
	mask   uint64
	tested uint32
	jump   int32 // in bytes, from this instruction

	offset uint32 // of the field within the value
	op     op
	inner  op // what opDeref performs
	lead   lead
	depth  uint8 // how many arrays and objects of this program are open

	details *details // nil for the ops that need none
}

const (
	// maxLiteral is the length of the longest literal, which is copied as 32 bytes.
	maxLiteral = 30
	instrSize  = int32(unsafe.Sizeof(instr{}))
)

func (in *instr) next() *instr       { return (*instr)(unsafe.Add(unsafe.Pointer(in), instrSize)) }
func (in *instr) jumpTarget() *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), in.jump)) }

// field returns the address of the instruction's field in the value that the program runs on.
func (in *instr) field(value unsafe.Pointer) unsafe.Pointer { return unsafe.Add(value, in.offset) }

// appendLiteral appends the literal to b, which has room for 32 bytes.
func (in *instr) appendLiteral(b []byte) []byte {
	mem.Copy32(mem.End(b), unsafe.Pointer(&in.literal))
	return b[:len(b)+int(in.length)]
}

// omits reports whether the mask, which is not zero, leaves the field out. The
// bytes that it drops may belong to a field that another goroutine is free to write.
func (in *instr) omits(value unsafe.Pointer) bool {
	return mem.LoadShared64(value, int(in.tested))&in.mask == 0
}

// isCertainCall reports whether the instruction calls a function, whatever its field holds.
func (in *instr) isCertainCall() bool {
	return (in.op == opCall || in.op == opSkipIf) && in.mask == 0 && in.traits&nilIsNull == 0
}

// omitsNextThree reports whether the three fields after that of a startsFour are left out as well.
func (in *instr) omitsNextThree(value unsafe.Pointer) bool {
	words := unsafe.Add(value, in.tested)
	return mem.LoadShared64(words, 8)|mem.LoadShared64(words, 16)|mem.LoadShared64(words, 24) == 0
}

// An op is what an instruction does with its field.
type op uint8

// The kernel finds an op by comparisons that rely on this order.
const (
	opString op = iota
	opInt64
	opBool
	opLiteral // nothing more
	opNext    // if the list has more elements, write a comma, move offset bytes on, and jump back
	opReturn
	opSlice   // write null or [], or else [ and run the target's program on the elements
	opPointer // write null, or run the target's program
	opDeref   // write null, or perform inner, a scalar or opAny, on what the field points to
	opAny     // write the basic value that an empty interface holds, or go on as opInterface
	opFloat64
	opFloat32
	opArray  // write [ and run the target's program on the elements
	opInline // run the target's program on the field itself
	opUint64
	opInt32
	opUint32
	opInt16
	opUint16
	opInt8
	opUint8
	opCall      // call a function to write the field
	opSkipIf    // call a function to learn whether to jump
	opInterface // write null, or run the program for the type that the interface holds
	opOptional  // unless the field, the state of an Optional, says that it is set, write null and jump
	opDropEmpty // take the member back if its value was null, "", [] or {}
)

// traits are further facts about an instruction.
type traits uint8

const (
	nilIsEmpty   traits = 1 << iota // opSlice and opAny: a nil slice is written as []
	nilIsNull                       // opCall: the field is null if its first word is zero
	nilIsNothing                    // opPointer: the pointer is embedded, so nil has no members
	int64List                       // opSlice: the target's program writes just an int64 and a comma
	startsFour                      // this and the next three fields are alike in their jump, and test four whole words in a row
	leadsNowhere                    // the first of a program: no instruction runs another program
	wholeProgram                    // the first of a program: details.call does all of it
)

// A lead is what comes before an instruction's literal, where that is not known
// when compiling.
type lead uint8

// Nothing but an opening brace ends in that character, so the last byte written
// tells whether an object has members yet.
const (
	leadComma   lead = 1 << iota // a comma, unless an object has just opened
	leadNewline                  // a line break and indentation
	leadClose                    // with leadNewline: none if an object has just opened
)

// details hold what does not fit in an instruction. Each op uses a few of them.
type details struct {
	target link                          // what a pointer, slice or array holds
	cases  atomic.Pointer[interfaceCase] // the types that an interface has been seen to hold
	count  int                           // the elements of an array

	typ        reflect.Type // of the field, for errors
	hasMethods bool         // the interface is not the empty one
	union      *unionPlan   // the interface is a tagged union
	keyLength  int          // for opDropEmpty, with the quotes, colon and space

	call encodeFunc
	skip func(field unsafe.Pointer) bool // for opSkipIf; may also be set for opCall
}

// An encodeFunc appends the value at p to b, which has room for any number. If
// it fails it calls [Encoder.fail], and appends nothing after that.
type encodeFunc func(e *Encoder, b []byte, p unsafe.Pointer) []byte

// A link names a program, and holds it once it has been needed.
type link struct {
	program atomic.Pointer[instr]
	variant variant
}

// An interfaceCase lets a program go through an interface without a look-up.
// The cases of one instruction form a list that only grows.
type interfaceCase struct {
	firstWord unsafe.Pointer // of an interface that holds the type
	program   *instr         // for what the second word points to
	next      *interfaceCase
}

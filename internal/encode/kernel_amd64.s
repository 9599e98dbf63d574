//go:build !purego && !noencodekernel && !race

#include "go_asm.h"
#include "textflag.h"
#include "../vector/macros_amd64.h"
#include "digits_amd64.h"

// The names that those macros and vector's routine go by.
#define Escaping_Marks escaping_Marks
#define Escaping_Also  escaping_Also
#define Escaping_Below escaping_Below
#define ESCAPE github·com∕briskgo∕brisk∕internal∕vector·escape(SB)

// The registers of runKernel:
#define IN      R8  // the instruction
#define VALUE   R9  // the value that the program runs on
#define LEFT    R10 // how many values follow it in its list
#define LIMIT   R11 // where the output stops, with Slack to spare
#define ENCODER R12 // which starts with its Escaping
#define CALLER  R13 // the first unused frame in callers
#define UNDO    R14 // the end of the output before the instruction
//              DI     the end of the output
//              SI     the instruction's field, and then what that leads to
//              DX     the op, until it is found
//              AX, BX, CX, Y0 to Y12: scratch
//              Y13 to Y15: the Escaping, as LOAD_ESCAPING leaves it

// The bounds of CALLER are on the stack.
#define FIRST_CALLER 0(SP)
#define CALLER_LIMIT 8(SP)

// TO_RESULT is the distance from the output to where its copy is likely to go.
#define TO_RESULT 16(SP)

// UNPACK writes the sign of the float whose bits are in AX, and leaves it as
// putFraction takes it. It stops at what is not normal or must be whole, and at
// the powers of two below 2^least, which have too many digits.
#define UNPACK(width, sign, bias, least) \
	MOVB  $'-', (DI)            \
	BTRQ  $sign, AX             \
	ADCQ  $0, DI                \
	MOVQ  AX, BX                \
	SHRQ  $width, BX            \
	LEAL  -1(BX), CX            \
	CMPL  CX, $(bias+width-1)   \
	JCC   stop                  \
	SUBQ  $(bias+width), BX     \
	SHLQ  $(64-width), AX       \
	SHRQ  $(64-width), AX       \
	MOVQ  AX, CX                \
	BTSQ  $width, AX            \
	TESTQ CX, CX                \
	JNZ   unpacked              \
	CMPQ  BX, $(least-width)    \
	JLT   stop

// func runKernel(e *Encoder, m *machine, callers []frame, b []byte) int
//
// The only pointers that it stores go to m and callers, which are on the caller's stack.
TEXT ·runKernel(SB), NOSPLIT, $24-72
	MOVQ e+0(FP), ENCODER

	// One call has room for the widest margin, so that it always gets somewhere.
	MOVQ    b_len+48(FP), DI
	MOVQ    b_cap+56(FP), LIMIT
	SUBQ    $const_slack, LIMIT
	LEAQ    const_maxBytesPerCall(DI), AX
	ADDQ    (Encoder_Margin+margin_text+8)(ENCODER), AX
	CMPQ    AX, LIMIT
	CMOVQLT AX, LIMIT
	MOVQ    b_base+40(FP), AX
	ADDQ    AX, DI
	ADDQ    AX, LIMIT

	MOVQ    (Encoder_buffers+buffers_nextResult)(ENCODER), BX
	TESTQ   BX, BX
	CMOVQEQ AX, BX
	SUBQ    AX, BX
	MOVQ    BX, TO_RESULT

	MOVQ   m+8(FP), BX
	MOVQ   frame_in(BX), IN
	MOVQ   frame_value(BX), VALUE
	MOVQ   frame_left(BX), LEFT
	MOVQ   callers_base+16(FP), AX
	MOVQ   AX, FIRST_CALLER
	IMUL3Q $frame__size, machine_depth(BX), CALLER
	ADDQ   AX, CALLER
	MOVQ   callers_len+24(FP), CX
	IMUL3Q $frame__size, CX, CX
	ADDQ   AX, CX
	MOVQ   CX, CALLER_LIMIT
	LOAD_ESCAPING
	JMP     test

	PCALIGN $64

next:
	ADDQ $instr__size, IN

test:
	MOVQ   instr_mask(IN), AX
	TESTQ  AX, AX
	JZ     present
	MOVL   instr_tested(IN), BX
	TESTQ  AX, (VALUE)(BX*1)
	JNZ    present

	TESTB $const_startsFour, instr_traits(IN)
	JNZ   four

	// The usual jumps are branches, so that the next test need not wait for a load.
omitted:
	CMPL instr_jump(IN), $instr__size
	JEQ  next
	CMPL instr_jump(IN), $(2*instr__size)
	JNE  jump
	ADDQ $(2*instr__size), IN
	JMP  test

four:
	MOVQ    8(VALUE)(BX*1), AX
	ORQ     16(VALUE)(BX*1), AX
	ORQ     24(VALUE)(BX*1), AX
	JNZ     omitted
	CMPL    instr_jump(IN), $instr__size
	JNE     fourLong
	ADDQ    $(4*instr__size), IN
	JMP     test

fourLong:
	MOVLQSX instr_jump(IN), AX
	LEAQ    (IN)(AX*4), IN
	JMP     test

jump:
	MOVLQSX instr_jump(IN), AX
	ADDQ    AX, IN
	JMP     test

present:
	MOVQ DI, UNDO
	CMPQ DI, LIMIT
	JHI  stop

	MOVQ       TO_RESULT, AX
	PREFETCHT0 (DI)(AX*1)

	CMPB instr_lead(IN), $0
	JNE  lead

literal:
	VMOVDQU instr_literal(IN), Y0
	VMOVDQU Y0, (DI)
	MOVBLZX instr_length(IN), AX
	ADDQ    AX, DI
	MOVL    instr_offset(IN), SI
	ADDQ    VALUE, SI
	MOVBLZX instr_op(IN), DX

perform:
	CMPL DX, $const_opInt64
	JHI  other
	JEQ  int64

string:
	// A short string with nothing to escape needs no call.
	MOVQ      8(SI), CX
	MOVQ      (SI), SI
	MOVB      $'"', (DI)
	INCQ      DI
	LEAQ      -1(CX), AX
	CMPQ      AX, $32
	JCC       longString
	NEAR_PAGE_END(SI, AX, hardString)
	VMOVDQU   (SI), Y0
	VMOVDQU   Y0, (DI)
	CLASSIFY(Y0, Y0, Y13, Y1, Y2)
	VPMOVMSKB Y1, AX
	BZHIL     CX, AX, AX
	JNZ       hardString
	MOVB      $'"', (DI)(CX*1)
	LEAQ      1(DI)(CX*1), DI
	JMP       next

longString:
	TESTQ CX, CX
	JZ    endString

hardString:
	CALL  ESCAPE
	TESTL AX, AX
	JNZ   stop

endString:
	MOVB $'"', (DI)
	INCQ DI
	JMP  next

int64:
	MOVQ (SI), AX

signed:
	TESTQ AX, AX
	JS    negative

unsigned:
	MOVQ QUADS, SI
	CMPQ AX, $100000000
	JCC  longNumber
	PUT_LEADING
	JMP  next

negative:
	MOVB $'-', (DI)
	INCQ DI
	NEGQ AX
	JMP  unsigned

longNumber:
	SPLIT(BX)
	CMPQ AX, $100000000
	JCC  longestNumber
	PUT_LEADING
	PUT_EIGHT(BX)
	JMP  next

longestNumber:
	SPLIT(UNDO) // nothing will be undone
	PUT_LEADING
	PUT_EIGHT(UNDO)
	PUT_EIGHT(BX)
	JMP next

other:
	CMPL DX, $const_opNext
	JHI  nested
	JEQ  element
	CMPL DX, $const_opLiteral
	JEQ  next

bool:
	MOVBLZX (SI), AX
	MOVL    $0x736c6166, BX // fals
	MOVL    $0x65757274, CX // true
	TESTL   AX, AX
	CMOVLNE CX, BX
	MOVL    BX, (DI)
	MOVB    $'e', 4(DI)
	ADDQ    $5, DI
	SUBQ    AX, DI
	JMP     next

element:
	TESTQ LEFT, LEFT
	JZ    next
	DECQ  LEFT
	MOVQ  SI, VALUE
	MOVB  $',', (DI)
	INCQ  DI
	MOVLQSX instr_jump(IN), AX
	ADDQ  AX, IN
	JMP   test

nested:
	CMPL DX, $const_opPointer
	JHI  rare
	JEQ  pointer
	CMPL DX, $const_opSlice
	JEQ  slice

	// opReturn
	CMPQ    CALLER, FIRST_CALLER
	JEQ     finished
	SUBQ    $frame__size, CALLER
	MOVQ    frame_in(CALLER), IN
	MOVQ    frame_value(CALLER), VALUE
	MOVQ    frame_left(CALLER), LEFT
	MOVBLZX instr_depth(IN), AX
	SUBQ    AX, Encoder_level(ENCODER)
	JMP     next

slice:
	MOVQ  8(SI), CX
	MOVQ  (SI), SI
	TESTQ CX, CX
	JNZ   filled
	MOVBLZX instr_traits(IN), AX
	ANDL  $const_nilIsEmpty, AX
	ORQ   AX, SI
	JZ    null
	MOVW  $0x5d5b, (DI) // []
	ADDQ  $2, DI
	JMP   next

	// Integers need no frame while there is room, and none is long or negative.
filled:
	TESTB  $const_int64List, instr_traits(IN)
	JZ     list
	IMUL3Q $const_roomPerSmallInt, CX, AX
	ADDQ   DI, AX
	CMPQ   AX, LIMIT
	JHI    stop
	LEAQ   (SI)(CX*8), BX
	VMOVQ  LEFT, X3
	MOVQ   CX, LEFT
	NEGQ   LEFT
	MOVQ   QUADS, SI
	MOVB   $'[', (DI)
	PCALIGN $32

integer:
	MOVQ (BX)(LEFT*8), AX
	INCQ DI
	CMPQ AX, $100000000
	JCC  mixed
	PUT_LEADING
	MOVB $',', (DI)
	INCQ LEFT
	JNZ  integer
	MOVB $']', (DI)
	INCQ DI
	VMOVQ X3, LEFT
	JMP  next

	// The elements' program does the rest.
mixed:
	LEAQ  (BX)(LEFT*8), SI
	MOVQ  LEFT, CX
	NOTQ  CX
	VMOVQ X3, LEFT
	JMP   enter

array:
	MOVQ instr_details(IN), CX
	MOVQ details_count(CX), CX

list:
	MOVB $'[', (DI)
	INCQ DI
	DECQ CX
	JMP  enter

pointer:
	MOVQ  (SI), SI
	TESTQ SI, SI
	JZ    nilPointer

inline:
	XORL CX, CX

	// Run the target's program on the value at SI and CX more.
enter:
	MOVQ  instr_details(IN), BX
	MOVQ  (details_target+link_program)(BX), BX
	TESTQ BX, BX
	JZ    stop

	// The same for the program at BX.
enterProgram:
	CMPQ    CALLER, CALLER_LIMIT
	JEQ     stop
	MOVQ    IN, frame_in(CALLER)
	MOVQ    VALUE, frame_value(CALLER)
	MOVQ    LEFT, frame_left(CALLER)
	ADDQ    $frame__size, CALLER
	MOVBLZX instr_depth(IN), AX
	ADDQ    AX, Encoder_level(ENCODER)
	MOVQ    BX, IN
	MOVQ    SI, VALUE
	MOVQ    CX, LEFT
	JMP     test

nilPointer:
	TESTB $const_nilIsNothing, instr_traits(IN)
	JZ    null
	JMP   next

rare:
	CMPL    DX, $const_opAny
	JHI     rarer
	JEQ     any
	MOVQ    (SI), SI // opDeref
	MOVBLZX instr_inner(IN), DX
	TESTQ   SI, SI
	JNZ     perform

null:
	MOVL $const_wordNull, (DI)
	ADDQ $4, DI
	JMP  next

any:
	MOVQ  (SI), AX
	MOVQ  8(SI), SI
	TESTQ AX, AX
	JZ    null
	CMPQ  AX, (Encoder_basics+basicTypes_string)(ENCODER)
	JEQ   string
	CMPQ  AX, (Encoder_basics+basicTypes_float64)(ENCODER)
	JEQ   float64
	CMPQ  AX, (Encoder_basics+basicTypes_bool)(ENCODER)
	JEQ   bool
	CMPQ  AX, (Encoder_basics+basicTypes_int)(ENCODER)
	JEQ   int64
	CMPQ  AX, (Encoder_basics+basicTypes_list)(ENCODER)
	JEQ   slice

	// Look for the first word AX among the cases. SI is the second word.
findCase:
	TESTQ SI, SI
	JZ    stop
	MOVQ  instr_details(IN), CX
	MOVQ  details_cases(CX), CX

nextCase:
	TESTQ CX, CX
	JZ    stop
	MOVQ  interfaceCase_program(CX), BX
	CMPQ  AX, interfaceCase_firstWord(CX)
	MOVQ  interfaceCase_next(CX), CX
	JNE   nextCase
	XORL  CX, CX
	JMP   enterProgram

rarest:
	CMPL  DX, $const_opOptional
	JHI   dropEmpty
	JEQ   optional
	CMPL  DX, $const_opSkipIf
	JEQ   stop
	MOVQ  (SI), AX // opInterface
	MOVQ  8(SI), SI
	TESTQ AX, AX
	JZ    null
	JMP   findCase

optional:
	CMPB (SI), $const_optionalIsSet
	JEQ  next
	MOVL $const_wordNull, (DI)
	ADDQ $4, DI
	JMP  jump

dropEmpty:
	MOVWLZX -2(DI), AX
	CMPL    AX, $0x2222 // ""
	JEQ     stop
	CMPL    AX, $0x6c6c // ll
	JEQ     stop
	ORL     $0x2020, AX
	CMPL    AX, $0x7d7b // {} or []
	JEQ     stop
	JMP     next

call:
	TESTB $const_nilIsNull, instr_traits(IN)
	JZ    stop
	CMPQ  (SI), $0
	JEQ   null
	JMP   stop

	// A whole number below 2⁵³ prints as the integer does. Comparing bits
	// keeps negative zero out.
float64:
	VCVTTSD2SIQ (SI), AX
	VCVTSI2SDQ  AX, X13, X0
	VMOVQ       X0, BX
	CMPQ        BX, (SI)
	JNE         fraction
	MOVQ        AX, BX
	SARQ        $53, BX
	INCQ        BX
	CMPQ        BX, $1
	JLS         signed
	JMP         stop

fraction:
	MOVQ (SI), AX
	UNPACK(52, 63, 1023, -20)

unpacked:
	CALL  ·putFraction(SB)
	TESTL AX, AX
	JZ    next
	JMP   stop

float32:
	VCVTTSS2SIQ (SI), AX
	VCVTSI2SSQ  AX, X13, X0
	VMOVD       X0, BX
	CMPL        BX, (SI)
	JNE         fraction32
	LEAQ        (1<<24)(AX), BX
	CMPQ        BX, $(2<<24)
	JLS         signed
	JMP         stop

fraction32:
	MOVL  (SI), AX
	UNPACK(23, 31, 127, -8)
	JMP   unpacked

rarer:
	CMPL    DX, $const_opCall
	JHI     rarest
	JEQ     call
	CMPL    DX, $const_opFloat32
	JLT     float64
	JEQ     float32
	CMPL    DX, $const_opArray
	JEQ     array
	CMPL    DX, $const_opUint64
	JLT     inline
	JHI     narrow
	MOVQ    (SI), AX
	JMP     unsigned

narrow:
	CMPL    DX, $const_opUint32
	JHI     narrower
	MOVLQSX (SI), AX
	JLT     signed
	MOVL    AX, AX
	JMP     unsigned

narrower:
	CMPL    DX, $const_opUint16
	JHI     narrowest
	MOVWQSX (SI), AX
	JLT     signed
	MOVWLZX AX, AX
	JMP     unsigned

narrowest:
	CMPL    DX, $const_opUint8
	MOVBQSX (SI), AX
	JLT     signed
	MOVBLZX AX, AX
	JMP     unsigned

lead:
	MOVBLZX instr_lead(IN), DX
	CMPB    -1(DI), $'{'
	JEQ     opened
	MOVB    $',', (DI)
	MOVL    DX, AX
	ANDL    $const_leadComma, AX
	ADDQ    AX, DI
	TESTL   $const_leadNewline, DX
	JZ      literal

newline:
	MOVBLZX instr_depth(IN), CX
	ADDQ    Encoder_level(ENCODER), CX
	IMULQ   (Encoder_Margin+margin_indent+8)(ENCODER), CX
	ADDQ    (Encoder_Margin+margin_prefix)(ENCODER), CX
	CMPQ    CX, (Encoder_Margin+margin_text+8)(ENCODER)
	JHI     stop
	MOVQ    (Encoder_Margin+margin_text)(ENCODER), SI
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (DI)
	CMPQ    CX, $32
	JHI     wideMargin
	ADDQ    CX, DI
	JMP     literal

wideMargin:
	LEAQ (DI)(CX*1), BX
	CMPQ BX, LIMIT
	JHI  stop

margin:
	ADDQ    $32, SI
	ADDQ    $32, DI
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (DI)
	LEAQ    32(DI), AX
	CMPQ    AX, BX
	JCS     margin
	MOVQ    BX, DI
	JMP     literal

opened:
	ANDL $(const_leadNewline|const_leadClose), DX
	CMPL DX, $const_leadNewline
	JEQ  newline
	JMP  literal

finished:
	XORL IN, IN
	MOVQ DI, UNDO

stop:
	MOVQ   m+8(FP), BX
	MOVQ   IN, frame_in(BX)
	MOVQ   VALUE, frame_value(BX)
	MOVQ   LEFT, frame_left(BX)
	SUBQ   FIRST_CALLER, CALLER
	IMUL3Q $(65536/frame__size+1), CALLER, CALLER // divides by the size, with the shift
	SHRQ   $16, CALLER
	MOVQ   CALLER, machine_depth(BX)
	SUBQ   b_base+40(FP), UNDO
	MOVQ   UNDO, ret+64(FP)
	VZEROUPPER
	RET

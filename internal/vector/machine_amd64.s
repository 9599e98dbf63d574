//go:build !purego

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"
#include "macros_amd64.h"
#include "digits_amd64.h"

// The registers of the machine. SI addresses the current field.
#define IN    R8  // the instruction
#define VALUE R9  // the value that the program runs on
#define LEFT  R10 // how many values follow it
#define LIMIT R11 // for DI, the output
#define M     R12
#define FRAME R13
#define START R14 // DI before the instruction, to undo it

// A frame lives on this function's stack, and ends with the call. The last
// three words are saved while a Sub runs.
#define frame_program 0
#define frame_level   8
#define frame_in      16
#define frame_value   24
#define frame_left    32
#define frame_size    40
#define frames_size   (frame_size*const_MaxFrames)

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

// func runKernel(m *Machine, dst []byte, program *Instr, pc int, p unsafe.Pointer, left int) int
TEXT ·runKernel(SB), 0, $1280-72
	NO_LOCAL_POINTERS
	MOVQ    m+0(FP), M
	MOVQ    dst_len+16(FP), DI
	MOVQ    dst_cap+24(FP), LIMIT
	SUBQ    $const_Slack, LIMIT
	LEAQ    const_stint(DI), AX
	CMPQ    AX, LIMIT
	CMOVQLT AX, LIMIT
	MOVQ    dst_base+8(FP), AX
	ADDQ    AX, DI
	ADDQ    AX, LIMIT
	MOVQ    SP, FRAME
	MOVQ    program+32(FP), AX
	MOVQ    AX, frame_program(FRAME)
	MOVQ    pc+40(FP), IN
	IMUL3Q  $Instr__size, IN, IN
	ADDQ    AX, IN
	MOVQ    Machine_Level(M), AX
	MOVQ    AX, frame_level(FRAME)
	MOVQ    p+48(FP), VALUE
	MOVQ    left+56(FP), LEFT
	LOAD_ESCAPING
	JMP     step

	PCALIGN $64

next:
	ADDQ $Instr__size, IN

step:
	MOVQ   Instr_Mask(IN), AX
	TESTQ  AX, AX
	JZ     present
	MOVL   Instr_Test(IN), BX
	TESTQ  AX, (VALUE)(BX*1)
	JNZ    present
	CMPL   Instr_Jump(IN), $1 // a branch, so that the next test need not wait for this load
	JEQ    next
	MOVL   Instr_Jump(IN), AX
	IMUL3Q $Instr__size, AX, AX
	ADDQ   AX, IN
	JMP    step

present:
	MOVQ DI, START
	CMPQ DI, LIMIT
	JHI  stop
	CMPB Instr_Lead(IN), $0
	JNE  lead

literal:
	VMOVDQU Instr_Literal(IN), Y0
	VMOVDQU Y0, (DI)
	MOVBLZX Instr_Len(IN), AX
	ADDQ    AX, DI
	MOVL    Instr_Offset(IN), SI
	ADDQ    VALUE, SI
	MOVBLZX Instr_Op(IN), DX

perform:
	CMPL DX, $const_OpInt64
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
	CALL  ·escape(SB)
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
	SPLIT(START) // nothing will be undone
	PUT_LEADING
	PUT_EIGHT(START)
	PUT_EIGHT(BX)
	JMP next

other:
	CMPL DX, $const_OpNext
	JHI  nested
	JEQ  element
	CMPL DX, $const_OpLiteral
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
	MOVQ  frame_program(FRAME), IN
	JMP   step

nested:
	CMPL DX, $const_OpPointer
	JHI  rare
	JEQ  pointer
	CMPL DX, $const_OpSlice
	JEQ  slice

	// OpReturn
	CMPQ FRAME, SP
	JEQ  finished
	SUBQ $frame_size, FRAME
	MOVQ frame_in(FRAME), IN
	MOVQ frame_value(FRAME), VALUE
	MOVQ frame_left(FRAME), LEFT
	JMP  next

slice:
	MOVQ  8(SI), CX
	MOVQ  (SI), SI
	TESTQ CX, CX
	JNZ   filled
	MOVBLZX Instr_Traits(IN), AX
	ANDL  $const_NilIsEmpty, AX
	ORQ   AX, SI
	JZ    null
	MOVW  $0x5d5b, (DI) // []
	ADDQ  $2, DI
	JMP   next

	// Integers need no frame while there is room, and none is long or negative.
filled:
	TESTB  $const_Int64List, Instr_Traits(IN)
	JZ     list
	IMUL3Q $9, CX, AX
	ADDQ   DI, AX
	CMPQ   AX, LIMIT
	JHI    list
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

	// Sub does the rest.
mixed:
	LEAQ  (BX)(LEFT*8), SI
	MOVQ  LEFT, CX
	NOTQ  CX
	VMOVQ X3, LEFT
	JMP   enter

array:
	MOVL Instr_Test(IN), CX

list:
	MOVB $'[', (DI)
	INCQ DI
	DECQ CX
	JMP  enter

pointer:
	MOVQ  (SI), SI
	TESTQ SI, SI
	JZ    null

inline:
	XORL CX, CX

	// Run Sub on the value at SI and CX more.
enter:
	MOVQ    Instr_Sub(IN), BX
	TESTQ   BX, BX
	JZ      stop
	LEAQ    (frames_size-frame_size)(SP), AX
	CMPQ    FRAME, AX
	JEQ     stop
	MOVQ    IN, frame_in(FRAME)
	MOVQ    VALUE, frame_value(FRAME)
	MOVQ    LEFT, frame_left(FRAME)
	MOVBLZX Instr_Depth(IN), AX
	ADDQ    frame_level(FRAME), AX
	ADDQ    $frame_size, FRAME
	MOVQ    AX, frame_level(FRAME)
	MOVQ    BX, frame_program(FRAME)
	MOVQ    BX, IN
	MOVQ    SI, VALUE
	MOVQ    CX, LEFT
	JMP     step

rare:
	CMPL    DX, $const_OpAny
	JHI     rarer
	JEQ     any
	MOVQ    (SI), SI // OpDeref
	MOVBLZX Instr_Inner(IN), DX
	TESTQ   SI, SI
	JNZ     perform

null:
	MOVL $0x6c6c756e, (DI)
	ADDQ $4, DI
	JMP  next

any:
	MOVQ  (SI), AX
	MOVQ  8(SI), SI
	TESTQ AX, AX
	JZ    null
	CMPQ  AX, Machine_String(M)
	JEQ   string
	CMPQ  AX, Machine_Float64(M)
	JEQ   float64
	CMPQ  AX, Machine_Bool(M)
	JEQ   bool
	CMPQ  AX, Machine_Int(M)
	JEQ   int64
	CMPQ  AX, Machine_List(M)
	JEQ   slice
	JMP   stop

call:
	TESTB $const_NilIsNull, Instr_Traits(IN)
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
	CMPL    DX, $const_OpCall
	JCC     call
	CMPL    DX, $const_OpFloat32
	JLT     float64
	JEQ     float32
	CMPL    DX, $const_OpArray
	JEQ     array
	CMPL    DX, $const_OpUint64
	JLT     inline
	JHI     narrow
	MOVQ    (SI), AX
	JMP     unsigned

narrow:
	CMPL    DX, $const_OpUint32
	JHI     narrower
	MOVLQSX (SI), AX
	JLT     signed
	MOVL    AX, AX
	JMP     unsigned

narrower:
	CMPL    DX, $const_OpUint16
	JHI     narrowest
	MOVWQSX (SI), AX
	JLT     signed
	MOVWLZX AX, AX
	JMP     unsigned

narrowest:
	CMPL    DX, $const_OpUint8
	MOVBQSX (SI), AX
	JLT     signed
	MOVBLZX AX, AX
	JMP     unsigned

lead:
	MOVBLZX Instr_Lead(IN), DX
	CMPB    -1(DI), $'{'
	JEQ     opened
	MOVB    $',', (DI)
	MOVL    DX, AX
	ANDL    $const_LeadComma, AX
	ADDQ    AX, DI
	TESTL   $const_LeadNewline, DX
	JZ      literal

newline:
	MOVBLZX Instr_Depth(IN), CX
	ADDQ    frame_level(FRAME), CX
	IMULQ   (Machine_Margin+Margin_indent+8)(M), CX
	ADDQ    (Machine_Margin+Margin_prefix)(M), CX
	CMPQ    CX, (Machine_Margin+Margin_text+8)(M)
	JHI     stop
	MOVQ    (Machine_Margin+Margin_text)(M), SI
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
	ANDL $(const_LeadNewline|const_LeadClose), DX
	CMPL DX, $const_LeadNewline
	JEQ  newline
	JMP  literal

	// Undo the instruction, and report the frames as indexes.
stop:
	MOVQ START, DI
	MOVQ IN, frame_in(FRAME)
	MOVQ LEFT, frame_left(FRAME)
	MOVQ SP, SI
	LEAQ Machine_Path(M), BX
	XORL CX, CX

report:
	MOVQ frame_in(SI), AX
	SUBQ frame_program(SI), AX
	SHRQ $6, AX                 // an Instr has 64 bytes
	MOVQ AX, Frame_Instr(BX)
	MOVQ frame_left(SI), AX
	MOVQ AX, Frame_Left(BX)
	INCQ CX
	ADDQ $Frame__size, BX
	ADDQ $frame_size, SI
	CMPQ SI, FRAME
	JLS  report
	JMP  leave

finished:
	XORL CX, CX

leave:
	MOVQ CX, Machine_Stopped(M)
	SUBQ dst_base+8(FP), DI
	MOVQ DI, ret+64(FP)
	VZEROUPPER
	RET

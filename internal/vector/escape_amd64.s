//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_amd64.h"

SPLAT(spaces, 0x2020202020202020)
SPLAT(backslashes, 0x5c5c5c5c5c5c5c5c)
SPLAT(x80, 0x8080808080808080)

DATA  hex<>+0(SB)/16, $"0123456789abcdef"
GLOBL hex<>(SB), RODATA|NOPTR, $16

// escape writes the CX bytes at SI, at least one, to DI and moves DI on. It
// expects LOAD_ESCAPING, and the limit for DI in R11. It leaves AX zero, or
// else has declined as escapeKernel does. It uses BX, DX and Y0 to Y12.
//
// Each vector is stored before it is examined. After a byte that needs an
// escape, the next vector starts at the byte that follows.
TEXT ·escape(SB), NOSPLIT|NOFRAME, $0-0
	VPXOR   Y12, Y12, Y12 // once the UTF-8 is checked, these two make
	VMOVDQA Y13, Y11      // the comparison with a space unsigned

room:
	LEAQ (DI)(CX*1), AX
	CMPQ AX, R11
	JHI  decline

next:
	CMPQ    CX, $32
	JLS     last
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (DI)
	VPXOR   Y0, Y12, Y3
	CLASSIFY(Y0, Y3, Y11, Y1, Y2)
	VPMOVMSKB Y1, AX
	TESTL   AX, AX
	JNZ     found
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $32, CX
	JMP     next

last:
	NEAR_PAGE_END(SI, AX, edge)

whole:
	VMOVDQU (SI), Y0

loaded:
	VMOVDQU   Y0, (DI)
	VPXOR     Y0, Y12, Y3
	CLASSIFY(Y0, Y3, Y11, Y1, Y2)
	VPMOVMSKB Y1, AX
	BZHIL     CX, AX, AX
	JNZ       found
	ADDQ      CX, DI
	RET

found:
	TZCNTL  AX, AX
	ADDQ    AX, SI
	ADDQ    AX, DI
	SUBQ    AX, CX
	MOVBLZX (SI), AX
	CMPL    AX, $0x80
	JCC     unicode
	MOVL    AX, BX
	CMPL    AX, $'"'
	JEQ     letter
	CMPL    AX, $'\\'
	JEQ     letter
	CMPL    AX, $' '
	JCC     number
	MOVQ    Escaping_Controls(R12), BX
	MOVBLZX (BX)(AX*1), BX
	CMPL    BX, $'u'
	JEQ     number

letter:
	MOVB $'\\', (DI)
	MOVB BX, 1(DI)
	ADDQ $2, DI

escaped:
	INCQ SI
	DECQ CX
	JNZ  room
	XORL AX, AX
	RET

number:
	MOVL    $0x3030755c, (DI) // \u00
	LEAQ    hex<>(SB), DX
	MOVL    AX, BX
	SHRL    $4, BX
	ANDL    $15, AX
	MOVBLZX (DX)(BX*1), BX
	MOVBLZX (DX)(AX*1), AX
	MOVB    BX, 4(DI)
	MOVB    AX, 5(DI)
	ADDQ    $6, DI
	JMP     escaped

unicode:
	CALL    ·checkUTF8(SB)
	VPOR    Y9, Y10, Y10
	VPTEST  Y10, Y10
	JNZ     decline
	VMOVDQU x80<>(SB), Y12
	VPXOR   Y12, Y13, Y11
	JMP     next

edge:
	CMPQ CX, $32
	JEQ  whole
	LOAD_TAIL(SI, CX, AX)
	JMP  loaded

decline:
	MOVL $1, AX
	RET

// func escapeKernel(e *Escaping, dst unsafe.Pointer, room int, s string) int
TEXT ·escapeKernel(SB), NOSPLIT, $0-48
	MOVQ    e+0(FP), R12
	MOVQ    dst+8(FP), DI
	MOVQ    room+16(FP), R11
	MOVQ    s_base+24(FP), SI
	MOVQ    s_len+32(FP), CX
	ADDQ    DI, R11
	LOAD_ESCAPING
	CALL    ·escape(SB)
	SUBQ    dst+8(FP), DI
	NEGQ    AX
	ORQ     AX, DI
	MOVQ    DI, ret+40(FP)
	VZEROUPPER
	RET

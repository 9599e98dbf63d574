//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_amd64.h"

SPLAT(x80, 0x8080808080808080)
SPLAT(xe2, 0xe2e2e2e2e2e2e2e2)

// HAS_SEPARATORS is set once the text is known to have a U+2028 or U+2029 to
// escape. The stack below it is for a text near the end of a page.
#define HAS_SEPARATORS 184(SP)

// escape writes a string that is not empty, without quotes. The encoder's kernel calls it too.
//
//	SI, CX      in: the text and its length
//	DI          in: the output; out: its new end
//	R11         in: the limit for DI
//	R12         in: the Escaping
//	Y13 to Y15  in: as LOAD_ESCAPING leaves them
//	AX          out: zero, or else it has declined as escapeKernel does
//	BX, DX, Y0 to Y12  scratch
//
// Each block is stored before it is examined. For each byte that needs an
// escape, what follows is stored again further on, and DI moves by the difference.
TEXT ·escape(SB), NOSPLIT, $192-0
	MOVB    $0, HAS_SEPARATORS
	VPXOR   Y12, Y12, Y12 // once the UTF-8 is checked, these two make
	VMOVDQA Y13, Y11      // the comparison with Below unsigned

next:
	LEAQ (DI)(CX*1), AX
	CMPQ AX, R11
	JHI  decline
	CMPQ CX, $(2*const_Block)
	JCC  readable
	LEAL -1(SI)(CX*1), AX // a block may be loaded from just after the text
	ANDL $4095, AX
	CMPL AX, $(4096-const_Block)
	JCC  edge

readable:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y4
	VMOVDQU   Y0, (DI)
	VMOVDQU   Y4, 32(DI)
	VPXOR     Y0, Y12, Y3
	CLASSIFY(Y0, Y3, Y11, Y1, Y2)
	VPMOVMSKB Y1, AX
	VPXOR     Y4, Y12, Y3
	CLASSIFY(Y4, Y3, Y11, Y1, Y2)
	VPMOVMSKB Y1, BX
	CMPB      HAS_SEPARATORS, $0
	JNE       markSeparators

marked:
	SHLQ      $32, BX
	CMPQ      CX, $const_Block
	JLS       last
	ORQ       BX, AX
	JNZ       found

written:
	ADDQ $const_Block, SI
	ADDQ $const_Block, DI
	SUBQ $const_Block, CX
	JGT  next
	ADDQ CX, DI
	RET

last:
	ORQ   BX, AX
	BZHIQ CX, AX, AX
	JNZ   found
	ADDQ  CX, DI
	RET

found:
	VMOVQ CX, X5
	MOVQ  Escaping_Table(R12), CX

each:
	TZCNTQ  AX, BX
	MOVBLZX (SI)(BX*1), DX
	TESTB   DX, DX
	JS      unicode
	MOVQ    (CX)(DX*8), DX
	VMOVDQU 1(SI)(BX*1), Y0
	VMOVDQU 33(SI)(BX*1), Y4
	MOVQ    DX, (DI)(BX*1)
	SHRQ    $56, DX
	ADDQ    DX, DI
	CMPQ    DI, R11
	JHI     decline
	VMOVDQU Y0, 1(DI)(BX*1)
	VMOVDQU Y4, 33(DI)(BX*1)

passed:
	BLSRQ AX, AX
	JNZ   each
	VMOVQ X5, CX
	JMP   written

	// Both separators start with E2, as some other characters do.
markSeparators:
	VPCMPEQB  xe2<>(SB), Y0, Y1
	VPMOVMSKB Y1, DX
	ORL       DX, AX
	VPCMPEQB  xe2<>(SB), Y4, Y1
	VPMOVMSKB Y1, DX
	ORL       DX, BX
	JMP       marked

separator:
	MOVL  (SI)(BX*1), DX
	ANDL  $0xfeffff, DX
	CMPL  DX, $0xa880e2
	JNE   passed
	MOVL  $0x3032755c, (DI)(BX*1) // \u20
	MOVB  $'2', 4(DI)(BX*1)
	MOVB  2(SI)(BX*1), DX
	SUBB  $(0xa8-'8'), DX
	MOVB  DX, 5(DI)(BX*1)
	LEAQ  6(DI)(BX*1), DI
	ADDQ  $3, BX
	ADDQ  BX, SI
	XORL  AX, AX
	VMOVQ X5, CX
	SUBQ  BX, CX
	JNZ   next
	RET

unicode:
	CMPB    HAS_SEPARATORS, $0
	JNE     separator
	VMOVQ   X5, CX
	ADDQ    BX, SI
	ADDQ    BX, DI
	SUBQ    BX, CX
	CALL    ·checkUTF8(SB)
	VPTEST  Y10, Y10
	JNZ     decline
	VPTEST  Y9, Y9
	SETNE   AX
	CMPB    AX, Escaping_KeepSeparators(R12)
	SETHI   HAS_SEPARATORS
	VMOVDQU x80<>(SB), Y12
	VPXOR   Y12, Y13, Y11
	JMP     next

	// The rest of a text that ends near the end of a page moves to the stack.
edge:
	MOVQ DI, DX
	MOVQ CX, BX
	MOVQ SP, DI
	REP
	MOVSB
	MOVQ SP, SI
	MOVQ DX, DI
	MOVQ BX, CX
	JMP  readable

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

//go:build !purego

#include "textflag.h"

// func sortKernel(dst *int64, words []int64)
//
// A word's place is the number of words below it. Eight are counted at a time.
TEXT ·sortKernel(SB), NOSPLIT, $64-32
	MOVQ dst+0(FP), DI
	MOVQ words_base+8(FP), SI
	MOVQ words_len+16(FP), CX
	XORL R8, R8

group:
	VMOVDQU (SI)(R8*8), Y0
	VMOVDQU 32(SI)(R8*8), Y1
	VPXOR   Y2, Y2, Y2
	VPXOR   Y3, Y3, Y3
	XORL    AX, AX
	PCALIGN $32

count:
	VPBROADCASTQ (SI)(AX*8), Y4
	VPCMPGTQ     Y4, Y0, Y5
	VPCMPGTQ     Y4, Y1, Y6
	VPSUBQ       Y5, Y2, Y2
	VPSUBQ       Y6, Y3, Y3
	INCQ         AX
	CMPQ         AX, CX
	JLT          count

	VMOVDQU Y2, (SP)
	VMOVDQU Y3, 32(SP)
	XORL    AX, AX

place:
	MOVQ (SP)(AX*8), BX
	MOVQ (SI)(R8*8), DX
	MOVQ DX, (DI)(BX*8)
	INCQ R8
	CMPQ R8, CX
	JEQ  done
	INCQ AX
	CMPQ AX, $8
	JLT  place
	JMP  group

done:
	VZEROUPPER
	RET

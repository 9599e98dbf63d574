//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

SPLAT(twos, 0x0202020202020202)
SPLAT(spaces, 0x2020202020202020)
SPLAT(backslashes, 0x5c5c5c5c5c5c5c5c)

// Each white space character, at the index of its low four bits.
TABLE(blanks, 0x0000000000000020, 0x00000d00000a0900)

// MARK writes the bits for one vector. Flipping bit 1 turns a quote into a
// space and leaves control bytes below it, so that one comparison finds both.
#define MARK(in, out) \
	VMOVDQU   in(SI), Y0  \
	VMOVDQU   Y0, in(BX)  \
	VPOR      Y0, Y11, Y11 \
	VPXOR     Y0, Y12, Y1 \
	VPMINUB   Y1, Y13, Y2 \
	VPCMPEQB  Y1, Y2, Y1  \
	VPCMPEQB  Y0, Y14, Y2 \
	VPOR      Y1, Y2, Y1  \
	VPMOVMSKB Y1, AX      \
	MOVL      AX, out(DI) \
	VPSHUFB   Y0, Y15, Y1 \
	VPCMPEQB  Y0, Y1, Y1  \
	VPMOVMSKB Y1, AX      \
	NOTL      AX          \
	MOVL      AX, out(DX)

// func markKernel(text []byte, stops, tokens, dst *byte) (ascii bool)
TEXT ·markKernel(SB), NOSPLIT, $0-49
	MOVQ    text_base+0(FP), SI
	MOVQ    text_len+8(FP), CX
	MOVQ    stops+24(FP), DI
	MOVQ    tokens+32(FP), DX
	MOVQ    dst+40(FP), BX
	VPXOR   Y11, Y11, Y11
	VMOVDQU twos<>(SB), Y12
	VMOVDQU spaces<>(SB), Y13
	VMOVDQU backslashes<>(SB), Y14
	VMOVDQU blanks<>(SB), Y15
	PCALIGN $32

block:
	MARK(0, 0)
	MARK(32, 4)
	ADDQ $64, SI
	ADDQ $64, BX
	ADDQ $8, DI
	ADDQ $8, DX
	SUBQ $64, CX
	JHI  block

	VPMOVMSKB Y11, AX
	TESTL     AX, AX
	SETEQ     ascii+48(FP)
	VZEROUPPER
	RET

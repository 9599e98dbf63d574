//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// As signed bytes, all but continuations are greater than this.
SPLAT(lastContinuation, 0xbfbfbfbfbfbfbfbf)

// func countKernel(text []byte) int
//
//	SI  the next block of text      Y0, Y1  its halves, and then -1 for each start
//	CX  how many bytes are left     Y2      the count so far, in four parts
//	AX  the result                  Y3      lastContinuation
//	                                Y4      zero
TEXT ·countKernel(SB), NOSPLIT, $0-32
	MOVQ    text_base+0(FP), SI
	MOVQ    text_len+8(FP), CX
	VMOVDQU lastContinuation<>(SB), Y3
	VPXOR   Y2, Y2, Y2
	VPXOR   Y4, Y4, Y4

block:
	VMOVDQU  (SI), Y0
	VMOVDQU  32(SI), Y1
	VPCMPGTB Y3, Y0, Y0
	VPCMPGTB Y3, Y1, Y1
	VPADDB   Y1, Y0, Y0
	VPABSB   Y0, Y0
	VPSADBW  Y4, Y0, Y0 // adds up each eight bytes
	VPADDQ   Y0, Y2, Y2
	ADDQ     $64, SI
	SUBQ     $64, CX
	JGT      block

	VEXTRACTI128 $1, Y2, X0
	VPADDQ       X0, X2, X2
	VPSRLDQ      $8, X2, X0
	VPADDQ       X0, X2, X2
	VMOVQ        X2, AX
	MOVQ         AX, ret+24(FP)
	VZEROUPPER
	RET

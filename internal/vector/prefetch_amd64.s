//go:build !purego

#include "textflag.h"

// func prefetch(p unsafe.Pointer, n int)
//
// It fetches n bytes, from two objects or four lines after p, whichever is further.
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ    n+8(FP), CX
	LEAQ    (CX)(CX*1), AX
	MOVL    $256, BX
	CMPQ    AX, BX
	CMOVQLT BX, AX
	ADDQ    p+0(FP), AX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	SUBQ       $64, CX
	JGT        line
	RET

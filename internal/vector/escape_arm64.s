//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_arm64.h"

// R1 bytes are left at R0, to be written at R2, whose limit is R3.
//
// Each vector is stored before it is examined. After a byte that needs an
// escape, the next vector starts at the byte that follows.
//
// func escapeKernel(e *Escaping, dst unsafe.Pointer, room int, s string) int
TEXT ·escapeKernel(SB), NOSPLIT, $0-48
	MOVD  e+0(FP), R4
	MOVD  dst+8(FP), R2
	MOVD  room+16(FP), R3
	MOVD  s_base+24(FP), R0
	MOVD  s_len+32(FP), R1
	ADD   R2, R3
	FMOVQ Escaping_Marks(R4), F27
	MOVBU Escaping_Also(R4), R5
	VDUP  R5, V28.B16
	MOVBU Escaping_Below(R4), R5
	SUB   $1, R5
	VDUP  R5, V29.B16
	MOVD  Escaping_Table(R4), R4
	VMOVI $0x80, V30.B16 // zero once the UTF-8 is checked
	VMOVI $15, V31.B16

room:
	ADD R1, R2, R5
	CMP R3, R5
	BHI decline

next:
	CMP  $16, R1
	BLO  tail
	VLD1 (R0), [V0.B16]

loaded:
	VST1   [V0.B16], (R2)
	AMONG(V0, V27, V1)
	VCMEQ  V0.B16, V28.B16, V2.B16
	AT_MOST(V0, V29, V3)
	VCMTST V0.B16, V30.B16, V4.B16
	VORR   V2.B16, V1.B16, V1.B16
	VORR   V4.B16, V3.B16, V3.B16
	VORR   V3.B16, V1.B16, V1.B16
	VMOV   V1.D[0], R5
	VMOV   V1.D[1], R6
	ORR    R5, R6, R7
	CBNZ   R7, found
	ADD    $16, R0
	ADD    $16, R2
	SUB    $16, R1
	B      next

	// The zeros that follow the text count as control bytes, and so end the loop.
tail:
	CBZ R1, done
	LOAD_TAIL(R0, R1)
	B   loaded

found:
	CMP   $0, R5
	CSEL  NE, R5, R6, R5
	CSET  EQ, R6
	RBIT  R5, R5
	CLZ   R5, R5
	ADD   R6<<6, R5
	LSR   $3, R5
	ADD   R5, R0
	ADD   R5, R2
	SUBS  R5, R1
	BEQ   done
	MOVBU (R0), R5
	TBNZ  $7, R5, unicode
	ADD   $1, R0
	SUB   $1, R1
	MOVD  (R4)(R5<<3), R6
	MOVD  R6, (R2)
	ADD   R6>>56, R2
	ADD   $1, R2
	B     room

unicode:
	CALL  ·checkUTF8(SB)
	VMOVI $0, V30.B16
	VORR  V9.B16, V10.B16, V10.B16
	FOLD(V10, R5)
	CBZ   R5, next

decline:
	MOVD $-1, R5
	MOVD R5, ret+40(FP)
	RET

done:
	MOVD dst+8(FP), R5
	SUB  R5, R2
	MOVD R2, ret+40(FP)
	RET

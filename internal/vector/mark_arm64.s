//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

// MARK gives each stop and each white space byte of in the weight of its bit.
// Flipping bit 1 turns a quote into a space and leaves control bytes below it,
// so that one comparison finds both.
#define MARK(in, stops, blanks) \
	VORR  in.B16, V25.B16, V25.B16       \
	VEOR  in.B16, V26.B16, V12.B16       \
	AT_MOST(V12, V27, stops)             \
	VCMEQ in.B16, V28.B16, V12.B16       \
	VORR  V12.B16, stops.B16, stops.B16  \
	VAND  V30.B16, stops.B16, stops.B16  \
	AMONG(in, V29, blanks)               \
	VAND  V30.B16, blanks.B16, blanks.B16

// QUARTER adds the bytes of four vectors in fours, into a.
#define QUARTER(a, b, c, d) \
	VADDP b.B16, a.B16, a.B16 \
	VADDP d.B16, c.B16, c.B16 \
	VADDP c.B16, a.B16, a.B16

// func markKernel(text []byte, stops, tokens, dst *byte) (ascii bool)
//
// The length of text is a positive multiple of 64.
//
//	R0      the next block of text        V0-V3    a block
//	R1      how many bytes are left       V4-V7    its stops, a byte for each
//	R2      where its stops go            V8-V11   its white space, a byte for each
//	R3      where its tokens go           V25      all the text, ORed together
//	R6      where its copy goes           V26-V29  bytes to compare with
//	R4, R5  its stops and tokens          V30      the weight of each byte's bit
//	R9, V12: scratch                      V31      15 in each byte
TEXT ·markKernel(SB), NOSPLIT, $0-49
	MOVD  text_base+0(FP), R0
	MOVD  text_len+8(FP), R1
	MOVD  stops+24(FP), R2
	MOVD  tokens+32(FP), R3
	MOVD  dst+40(FP), R6
	VMOVI $0, V25.B16
	VMOVI $2, V26.B16
	VMOVI $' ', V27.B16
	VMOVI $'\\', V28.B16
	VMOVQ $0x0000000000000020, $0x00000d00000a0900, V29 // white space
	VMOVQ $0x8040201008040201, $0x8040201008040201, V30
	VMOVI $15, V31.B16

block:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R6)
	MARK(V0, V4, V8)
	MARK(V1, V5, V9)
	MARK(V2, V6, V10)
	MARK(V3, V7, V11)
	QUARTER(V4, V5, V6, V7)
	QUARTER(V8, V9, V10, V11)
	VADDP  V8.B16, V4.B16, V4.B16
	VMOV   V4.D[0], R4
	VMOV   V4.D[1], R5
	MVN    R5, R5
	MOVD.P R4, 8(R2)
	MOVD.P R5, 8(R3)
	SUBS   $64, R1
	BHI    block

	FOLD(V25, R4)
	TST  $0x8080808080808080, R4
	CSET EQ, R4
	MOVB R4, ascii+48(FP)
	RET

//go:build !purego && !noencodekernel && !race

#include "go_asm.h"
#include "textflag.h"
#include "digits_amd64.h"

// PAD appends a zero to the digits in AX if they are below a limit, and lowers their exponent BX.
#define PAD(limit) \
	LEAQ    (AX)(AX*4), CX \
	ADDQ    CX, CX         \
	MOVQ    limit, DX      \
	CMPQ    AX, DX         \
	CMOVQCS CX, AX         \
	SBBQ    $0, BX

// putFraction writes a float that is positive and no whole number.
//
//	AX, BX  in: the float is AX·2^BX, with the 53 or 24 bits of its own type in AX
//	DI      in: the output; out: its new end
//	AX      out: zero, or else it has declined, since it takes no close calls
//	BX, CX, DX, SI, X0 to X2  scratch
//
// Its twin is wire.PutFloat, where tryShortest has the same steps. Below a power
// of two the rounding interval is narrower, so those must be exact in few digits.
TEXT ·putFraction(SB), NOSPLIT|NOFRAME, $0-0
	// Scale by 10^CX, so that the interval is 1 to 10 wide, to AX and a fraction DX.
	IMUL3Q $1262611, BX, CX
	SARQ   $22, CX
	VMOVQ  CX, X0
	NEGQ   CX
	IMUL3Q $1741647, CX, DX
	SARQ   $19, DX
	LEAL   1(BX)(DX*1), BX
	SHLXQ  BX, AX, DX
	SHLQ   $4, CX
	LEAQ   POWERS, SI
	LEAQ   (-16*const_minPower)(SI)(CX*1), SI
	MULXQ  8(SI), CX, CX
	MULXQ  (SI), DX, AX
	ADDQ   CX, DX
	ADCQ   $0, AX

	// SI becomes half the width, in units of 2⁻⁶⁰.
	NEGL  BX
	ADDL  $5, BX
	SHRXQ BX, (SI), SI

	// Round to the nearest integer, kept in X1, unless that is a close call.
	LEAQ  2(DX), CX
	BTCQ  $63, CX
	CMPQ  CX, $4
	JLS   decline
	MOVQ  DX, CX
	SHRQ  $63, CX
	ADDQ  AX, CX
	VMOVQ CX, X1

	// CX becomes the multiple of ten below, and BX the distance to it.
	MOVQ  DX, BX
	MOVQ  $0x199999999999999a, DX
	MULXQ AX, CX, CX
	LEAQ  (CX)(CX*4), CX
	ADDQ  CX, CX
	SUBQ  CX, AX
	SHLQ  $60, AX
	SHRQ  $4, BX
	ORQ   AX, BX

	// Prefer that multiple or the next, if it is within the interval.
	VMOVQ   X1, AX
	MOVQ    BX, DX
	SUBQ    SI, DX
	CMOVQCS CX, AX
	ADDQ    $2, DX
	CMPQ    DX, $4
	JLS     decline
	ADDQ    $10, CX
	ADDQ    SI, BX
	MOVQ    $0xa000000000000000, DX
	SUBQ    DX, BX
	CMOVQCC CX, AX
	ADDQ    $4, BX
	CMPQ    BX, $8
	JLS     decline

	// Make the digits 17, and keep in X0 how many come before the point.
	// A float64 has 16 or 17, and a float32 from 7 to 9.
	VMOVQ   X0, BX
	CMPQ    AX, $1000000000
	JCC     wide
	PAD($10000000)
	IMUL3Q  $100000000, AX, AX
	SUBQ    $8, BX

wide:
	PAD($10000000000000000)
	ADDQ    $17, BX
	VMOVQ   BX, X0

	// The first digit goes to DX and the other sixteen to X1.
	MOVQ    QUADS, SI
	SPLIT(BX)
	VMOVQ   AX, X2
	MOVQ    BX, AX
	EIGHT
	VMOVQ   AX, X1
	VMOVQ   X2, AX
	IMUL3Q  $1441151881, AX, BX // divides by 10⁸
	SHRQ    $57, BX
	IMUL3Q  $100000000, BX, CX
	SUBQ    CX, AX
	EIGHT
	VMOVQ   AX, X2
	VPUNPCKLQDQ X1, X2, X1
	LEAL    '0'(BX), DX

	// SI counts them up to the last that is not zero.
	VPCMPGTB  zeros<>(SB), X1, X2
	VPMOVMSKB X2, SI
	LEAL      1(SI)(SI*1), SI
	BSRL      SI, SI

	VMOVQ X0, CX
	TESTQ CX, CX
	JLE   small

	// Write the sixteen one place late, then those before the point over them.
	VMOVDQU      X1, 2(DI)
	VPBROADCASTB X0, X0
	VPCMPGTB     places<>(SB), X0, X0
	VPSLLDQ      $1, X1, X2
	VPBLENDVB    X0, X1, X2, X1
	MOVB         DX, (DI)
	VMOVDQU      X1, 1(DI)
	MOVB         $'.', (DI)(CX*1)
	LEAQ         2(DI)(SI*1), DI
	XORL         AX, AX
	RET

small:
	NEGQ    CX
	CMPQ    CX, $6
	JCC     exponent
	MOVQ    $0x3030303030302e30, AX // 0.000000
	MOVQ    AX, (DI)
	ADDQ    CX, DI
	MOVB    DX, 2(DI)
	VMOVDQU X1, 3(DI)
	LEAQ    3(DI)(SI*1), DI
	XORL    AX, AX
	RET

exponent:
	MOVB    DX, (DI)
	MOVB    $'.', 1(DI)
	VMOVDQU X1, 2(DI)
	CMPQ    SI, $1          // a single digit has no point
	SBBQ    $-4, SI
	ADDQ    SI, DI
	MOVW    $0x2d65, -2(DI) // e-
	LEAQ    1(CX), AX
	MOVQ    QUADS, SI
	PUT_LEADING
	XORL    AX, AX
	RET

decline:
	MOVL $1, AX
	RET

DATA  zeros<>+0(SB)/16, $"0000000000000000"
GLOBL zeros<>(SB), RODATA|NOPTR, $16

DATA  places<>+0(SB)/8, $0x0807060504030201
DATA  places<>+8(SB)/8, $0x100f0e0d0c0b0a09
GLOBL places<>(SB), RODATA|NOPTR, $16

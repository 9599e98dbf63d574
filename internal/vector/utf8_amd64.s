//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// The method of Keiser and Lemire, "Validating UTF-8 in less than one
// instruction per byte". Three tables give the faults that a pair of bytes may
// have, going by the high and low half of the first and the high half of the
// second. A fault that all three allow is real. The bits are: 0 too short,
// 1 too long, 2 overlong in three bytes, 3 too large, 4 surrogate, 5 overlong
// in two, 6 overlong in four or too large, 7 two continuations.
TABLE(firstHigh, 0x0202020202020202, 0x4915012180808080)
TABLE(firstLow, 0xcbcbcb8b8383a3e7, 0xcbcbdbcbcbcbcbcb)
TABLE(secondHigh, 0x0101010101010101, 0x01010101babaaee6)

SPLAT(x01, 0x0101010101010101)
SPLAT(x0f, 0x0f0f0f0f0f0f0f0f)
SPLAT(x60, 0x6060606060606060)
SPLAT(x70, 0x7070707070707070)
SPLAT(x80, 0x8080808080808080)
SPLAT(xa9, 0xa9a9a9a9a9a9a9a9)
SPLAT(xe2, 0xe2e2e2e2e2e2e2e2)

// The bytes 0 to 31.
DATA  indexes<>+0(SB)/8, $0x0706050403020100
DATA  indexes<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA  indexes<>+16(SB)/8, $0x1716151413121110
DATA  indexes<>+24(SB)/8, $0x1f1e1d1c1b1a1918
GLOBL indexes<>(SB), RODATA|NOPTR, $32

// checkUTF8 looks at the CX bytes at SI, and leaves both registers alone. It
// makes Y10 non-zero if they are invalid, and Y9 if they have U+2028 or U+2029.
// It uses AX, BX, DX, Y0 to Y10, Z16 to Z24, K1, K2, and 64 bytes of scratch at DI.
//
//	BX     the next vector of text                    Y5, Y6  firstLow and firstHigh
//	DX     how many bytes are left                    Y7      15 in each byte
//	Y0     that vector                                Y8      the vector before
//	Y1-Y3  the bytes one to three places back         AX, Y4  scratch
TEXT ·checkUTF8(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ    SI, BX
	MOVQ    CX, DX
	CMPB    ·wide(SB), $0
	JEQ     narrow
	JMP     ·checkUTF8Wide(SB)

narrow:
	VPXOR   Y10, Y10, Y10
	VPXOR   Y9, Y9, Y9
	VPXOR   Y8, Y8, Y8
	VMOVDQU x0f<>(SB), Y7
	VMOVDQU firstHigh<>(SB), Y6
	VMOVDQU firstLow<>(SB), Y5

next:
	CMPQ    DX, $32
	JLT     tail
	VMOVDQU (BX), Y0

loaded:
	VPOR      Y0, Y8, Y1
	VPMOVMSKB Y1, AX
	TESTL     AX, AX
	JZ        checked

	// Y1, Y2 and Y3 hold the bytes one, two and three places back.
	VPERM2I128 $0x21, Y0, Y8, Y3
	VPALIGNR   $15, Y3, Y0, Y1
	VPALIGNR   $14, Y3, Y0, Y2
	VPALIGNR   $13, Y3, Y0, Y3

	// Two continuations are right just after the lead of a long character.
	VPSUBUSB x70<>(SB), Y3, Y3
	VPSUBUSB x60<>(SB), Y2, Y4
	VPOR     Y4, Y3, Y3
	VPAND    x80<>(SB), Y3, Y3

	VPCMPEQB xe2<>(SB), Y2, Y2
	VPCMPEQB x80<>(SB), Y1, Y4
	VPAND    Y4, Y2, Y2
	VPOR     x01<>(SB), Y0, Y4
	VPCMPEQB xa9<>(SB), Y4, Y4
	VPAND    Y4, Y2, Y2
	VPOR     Y2, Y9, Y9

	VPSRLW  $4, Y1, Y2
	VPAND   Y7, Y2, Y2
	VPSHUFB Y2, Y6, Y2
	VPAND   Y7, Y1, Y1
	VPSHUFB Y1, Y5, Y1
	VPAND   Y2, Y1, Y1
	VPSRLW  $4, Y0, Y2
	VPAND   Y7, Y2, Y2
	VMOVDQU secondHigh<>(SB), Y4
	VPSHUFB Y2, Y4, Y2
	VPAND   Y2, Y1, Y1
	VPXOR   Y3, Y1, Y1
	VPOR    Y1, Y10, Y10

checked:
	VMOVDQA Y0, Y8
	ADDQ    $32, BX
	SUBQ    $32, DX
	JGE     next
	RET

	// The last vector is filled with zeros, which expose a cut character.
tail:
	VPXOR   Y0, Y0, Y0
	TESTQ   DX, DX
	JZ      loaded
	NEAR_PAGE_END(BX, AX, edge)
	VMOVDQU (BX), Y0

trim:
	VMOVD        DX, X1
	VPBROADCASTB X1, Y1
	VPCMPGTB     indexes<>(SB), Y1, Y1
	VPAND        Y1, Y0, Y0
	JMP          loaded

edge:
	LOAD_TAIL(BX, DX, AX)
	JMP trim

// checkUTF8Wide is the rest of checkUTF8 with AVX-512, which is twice as fast.
// VPERMB ignores the upper half of an index if a table is repeated four times.
//
//	BX, DX, Z0-Z4, Z8  as in checkUTF8                Z16-Z18  the three tables
//	Z10                the faults so far              Z19-Z24  bytes to compare with
//	K2                 U+2028 and U+2029 so far       AX, K1   scratch
TEXT ·checkUTF8Wide(SB), NOSPLIT|NOFRAME, $0-0
	VBROADCASTI32X4 firstHigh<>(SB), Z16
	VBROADCASTI32X4 firstLow<>(SB), Z17
	VBROADCASTI32X4 secondHigh<>(SB), Z18
	VPBROADCASTD    x60<>(SB), Z19
	VPBROADCASTD    x70<>(SB), Z20
	VPBROADCASTD    x80<>(SB), Z21
	VPBROADCASTD    xa9<>(SB), Z22
	VPBROADCASTD    xe2<>(SB), Z23
	VPBROADCASTD    x01<>(SB), Z24
	VPXOR           Y10, Y10, Y10
	VPXOR           Y8, Y8, Y8
	KXORQ           K2, K2, K2

next:
	CMPQ      DX, $64
	JLT       tail
	VMOVDQU64 (BX), Z0

loaded:
	VALIGNQ  $6, Z8, Z0, Z3
	VPALIGNR $15, Z3, Z0, Z1
	VPALIGNR $14, Z3, Z0, Z2
	VPALIGNR $13, Z3, Z0, Z3

	VPORQ    Z0, Z24, Z4
	VPCMPEQB Z2, Z23, K1
	VPCMPEQB Z1, Z21, K1, K1
	VPCMPEQB Z4, Z22, K1, K1
	KORQ     K1, K2, K2

	VPSUBUSB   Z20, Z3, Z3
	VPSUBUSB   Z19, Z2, Z2
	VPTERNLOGQ $0xa8, Z21, Z2, Z3 // (Z3 | Z2) & Z21
	VPSRLW     $4, Z1, Z2
	VPSRLW     $4, Z0, Z4
	VPERMB     Z16, Z2, Z2
	VPERMB     Z17, Z1, Z1
	VPERMB     Z18, Z4, Z4
	VPTERNLOGQ $0x80, Z4, Z2, Z1  // Z1 & Z2 & Z4
	VPTERNLOGQ $0xf6, Z3, Z1, Z10 // Z10 | Z1 ^ Z3

	VMOVDQA64 Z0, Z8
	ADDQ      $64, BX
	SUBQ      $64, DX
	JGE       next
	VPTESTMB  Z10, Z10, K1
	KMOVQ     K1, AX
	VMOVQ     AX, X10
	KMOVQ     K2, AX
	VMOVQ     AX, X9
	RET

tail:
	MOVQ       $-1, AX
	BZHIQ      DX, AX, AX
	KMOVQ      AX, K1
	VMOVDQU8.Z (BX), K1, Z0
	JMP        loaded

// func validUTF8Kernel(text []byte) bool
TEXT ·validUTF8Kernel(SB), NOSPLIT, $64-25
	MOVQ   text_base+0(FP), SI
	MOVQ   text_len+8(FP), CX
	MOVQ   SP, DI
	CALL   ·checkUTF8(SB)
	VPTEST Y10, Y10
	SETEQ  ret+24(FP)
	VZEROUPPER
	RET

//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

SPLAT(twos, 0x0202020202020202)
SPLAT(spaces, 0x2020202020202020)
SPLAT(backslashes, 0x5c5c5c5c5c5c5c5c)

// Each white space character, at the index of its low four bits.
TABLE(whiteSpace, 0x0000000000000020, 0x00000d00000a0900)

// A block of ones, and then one of zeros. Read from 64-n on, it keeps a block's first n bytes.
DATA  ones<>+0(SB)/8, $-1
DATA  ones<>+8(SB)/8, $-1
DATA  ones<>+16(SB)/8, $-1
DATA  ones<>+24(SB)/8, $-1
DATA  ones<>+32(SB)/8, $-1
DATA  ones<>+40(SB)/8, $-1
DATA  ones<>+48(SB)/8, $-1
DATA  ones<>+56(SB)/8, $-1
GLOBL ones<>(SB), RODATA|NOPTR, $128

// MARK copies the vector v to offset in of the block at BX, and writes its bits at
// offset out of the bitmaps. Flipping bit 1 turns a quote into a space and leaves
// control bytes below it, so that one comparison finds both.
#define MARK(v, in, out) \
	VMOVDQU   v, in(BX)   \
	VPOR      v, Y11, Y11 \
	VPXOR     v, Y12, Y1  \
	VPMINUB   Y1, Y13, Y2 \
	VPCMPEQB  Y1, Y2, Y1  \
	VPCMPEQB  v, Y14, Y2  \
	VPOR      Y1, Y2, Y1  \
	VPMOVMSKB Y1, AX      \
	MOVL      AX, out(DI) \
	VPSHUFB   v, Y15, Y1  \
	VPCMPEQB  v, Y1, Y1   \
	VPMOVMSKB Y1, AX      \
	NOTL      AX          \
	MOVL      AX, out(DX)

// MARK_WIDE is MARK for the whole block in Z16.
#define MARK_WIDE \
	VMOVDQU64 Z16, (BX)        \
	VPORQ     Z16, Z21, Z21    \
	VPXORQ    Z16, Z22, Z17    \
	VPCMPUB   $2, Z23, Z17, K1 \ // at most a space
	VPCMPEQB  Z16, Z24, K2     \
	KORQ      K1, K2, K1       \
	KMOVQ     K1, (DI)         \
	VPSHUFB   Z16, Z25, Z17    \
	VPCMPUB   $4, Z16, Z17, K2 \ // not equal
	KMOVQ     K2, (DX)

// func markKernel(text []byte, stops, tokens, dst *byte) (ascii bool)
//
//	SI  the next block of text            Y0, Y3  the two halves of a block
//	CX  how many bytes are left           Y11     all the text, ORed together
//	BX  where its copy goes               Y12     twos
//	DI  where its stops go                Y13     spaces
//	DX  where its tokens go               Y14     backslashes
//	AX, R8, Y1, Y2: scratch               Y15     whiteSpace
TEXT ·markKernel(SB), NOSPLIT, $0-49
	MOVQ    text_base+0(FP), SI
	MOVQ    text_len+8(FP), CX
	MOVQ    stops+24(FP), DI
	MOVQ    tokens+32(FP), DX
	MOVQ    dst+40(FP), BX
	CMPB    ·wide(SB), $0
	JNE     wide
	VPXOR   Y11, Y11, Y11
	VMOVDQU twos<>(SB), Y12
	VMOVDQU spaces<>(SB), Y13
	VMOVDQU backslashes<>(SB), Y14
	VMOVDQU whiteSpace<>(SB), Y15
	CMPQ    CX, $64
	JCS     tail
	PCALIGN $32

block:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y3

loaded:
	MARK(Y0, 0, 0)
	MARK(Y3, 32, 4)
	ADDQ  $64, SI
	ADDQ  $64, BX
	ADDQ  $8, DI
	ADDQ  $8, DX
	SUBQ  $64, CX
	CMPQ  CX, $64
	JGE   block
	TESTQ CX, CX
	JLT   done    // that was the last block

	// The last block is loaded whole, if that stays within the page of its
	// first byte, and else from a copy. Then all past the text is cleared.
tail:
	MOVL    SI, AX
	ANDL    $4095, AX
	CMPL    AX, $(4096-64)
	JHI     nearPageEnd
	TESTQ   CX, CX
	CMOVQEQ BX, SI         // with no bytes left, SI may be in a page that is not there

trim:
	LEAQ    ones<>+64(SB), AX
	SUBQ    CX, AX
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y3
	VPAND   (AX), Y0, Y0
	VPAND   32(AX), Y3, Y3
	JMP     loaded

	// REP MOVSB copies the CX bytes at SI to DI, and changes all three.
nearPageEnd:
	MOVQ DI, R8
	MOVQ CX, AX
	MOVQ BX, DI
	REP
	MOVSB
	MOVQ BX, SI
	MOVQ R8, DI
	MOVQ AX, CX
	JMP  trim

done:
	VPMOVMSKB Y11, AX
	TESTL     AX, AX
	SETEQ     ascii+48(FP)
	VZEROUPPER
	RET

	// With AVX-512 a block is one vector. Z16 is that, and Z21 to Z25 are as Y11 to Y15.
wide:
	VPXORQ          Z21, Z21, Z21
	VPBROADCASTD    twos<>(SB), Z22
	VPBROADCASTD    spaces<>(SB), Z23
	VPBROADCASTD    backslashes<>(SB), Z24
	VBROADCASTI32X4 whiteSpace<>(SB), Z25
	SUBQ            $64, CX
	JLT             wideTail
	PCALIGN         $32

wideBlock:
	VMOVDQU64 (SI), Z16
	MARK_WIDE
	ADDQ      $64, SI
	ADDQ      $64, BX
	ADDQ      $8, DI
	ADDQ      $8, DX
	SUBQ      $64, CX
	JGE       wideBlock

	// A masked load reads only the bytes that are left, and gives zeros for the rest.
wideTail:
	ADDQ       $64, CX
	MOVQ       $-1, AX
	BZHIQ      CX, AX, AX
	KMOVQ      AX, K1
	VMOVDQU8.Z (SI), K1, Z16
	MARK_WIDE
	VPMOVB2M   Z21, K1
	KORTESTQ   K1, K1
	SETEQ      ascii+48(FP)
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_amd64.h"

// The methods are those of Muła and Lemire, "Faster Base64 encoding and decoding
// using AVX2 instructions". Neither kernel touches a byte outside its slices.

// Bytes a, b, c become b, a, c, b: two words with two digits in each. The upper
// half of the vector is loaded four bytes early, so that it ends with the block.
DATA  triples<>+0(SB)/8, $0x0405030401020001
DATA  triples<>+8(SB)/8, $0x0a0b090a07080607
DATA  triples<>+16(SB)/8, $0x0809070805060405
DATA  triples<>+24(SB)/8, $0x0e0f0d0e0b0c0a0b
GLOBL triples<>(SB), RODATA|NOPTR, $32

// Multiplying shifts each word by its own count, and each digit to its own byte.
SPLAT(evenDigits, 0x0fc0fc000fc0fc00)
SPLAT(evenShifts, 0x0400004004000040)
SPLAT(oddDigits, 0x003f03f0003f03f0)
SPLAT(oddShifts, 0x0100001001000010)

// What to add to a digit: for A to Z, for a to z, for each of 0 to 9, for + and for /.
TABLE(toCharacter, 0xfcfcfcfcfcfc4741, 0x0000f0edfcfcfcfc)
SPLAT(lastUpper, 0x1919191919191919)
SPLAT(lastLower, 0x3333333333333333)

// func encodeBase64Kernel(dst, src []byte)
TEXT ·encodeBase64Kernel(SB), NOSPLIT, $0-48
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), DX
	MOVQ    src_base+24(FP), SI
	MOVQ    src_len+32(FP), CX
	LEAQ    -const_base64Chars(DI)(DX*1), DX // the last block
	LEAQ    -const_base64Bytes(SI)(CX*1), CX
	VMOVDQU triples<>(SB), Y8
	VMOVDQU evenDigits<>(SB), Y9
	VMOVDQU evenShifts<>(SB), Y10
	VMOVDQU oddDigits<>(SB), Y11
	VMOVDQU oddShifts<>(SB), Y12
	VMOVDQU toCharacter<>(SB), Y13
	VMOVDQU lastUpper<>(SB), Y14
	VMOVDQU lastLower<>(SB), Y15
	PCALIGN $32

block:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, 8(SI), Y0, Y0
	VPSHUFB     Y8, Y0, Y0
	VPAND       Y9, Y0, Y1
	VPMULHUW    Y10, Y1, Y1
	VPAND       Y11, Y0, Y0
	VPMULLW     Y12, Y0, Y0
	VPOR        Y1, Y0, Y0

	VPSUBUSB Y15, Y0, Y1
	VPCMPGTB Y14, Y0, Y2
	VPSUBB   Y2, Y1, Y1
	VPSHUFB  Y1, Y13, Y1
	VPADDB   Y1, Y0, Y0
	VMOVDQU  Y0, (DI)

	ADDQ $const_base64Bytes, SI
	ADDQ $const_base64Chars, DI
	CMPQ SI, CX
	JLS  block

	LEAQ -const_base64Bytes(SI), AX
	MOVQ CX, SI
	MOVQ DX, DI
	CMPQ AX, CX
	JNE  block
	VZEROUPPER
	RET

// A character's high half picks a bit for its row of ASCII: 0 for that of + and /,
// 1 for 0 to 9, 2 for A to O and a to o, 3 for P to Z and p to z, 4 for the rest.
// Its low half picks the rows that have no digit in that column.
TABLE(row, 0x0804080402011010, 0x1010101010101010)
TABLE(gaps, 0x1111111111111115, 0x1a1b1b1b1a131111)

// What to add to a character, by its row. The slash is moved to the row before.
TABLE(toDigit, 0xb9b9bfbf04131000, 0)
SPLAT(slashes, 0x2f2f2f2f2f2f2f2f)
SPLAT(x0f, 0x0f0f0f0f0f0f0f0f)

// Digits are joined in twos and then in fours, and the bytes put in order.
SPLAT(joinTwo, 0x0140014001400140)
SPLAT(joinFour, 0x0001100000011000)
TABLE(inOrder, 0x090a040506000102, 0x808080800c0d0e08)

DATA  together<>+0(SB)/8, $0x0000060504020100
GLOBL together<>(SB), RODATA|NOPTR, $8

// func decodeBase64Kernel(dst, text []byte) int
TEXT ·decodeBase64Kernel(SB), NOSPLIT, $0-56
	MOVQ      dst_base+0(FP), DI
	MOVQ      dst_len+8(FP), DX
	MOVQ      text_base+24(FP), SI
	MOVQ      text_len+32(FP), CX
	LEAQ      -const_base64Bytes(DI)(DX*1), DX // the last block
	LEAQ      -const_base64Chars(SI)(CX*1), CX
	MOVQ      SI, AX                           // how far the text is decoded
	VMOVDQU   row<>(SB), Y7
	VMOVDQU   gaps<>(SB), Y8
	VMOVDQU   toDigit<>(SB), Y9
	VMOVDQU   slashes<>(SB), Y10
	VMOVDQU   x0f<>(SB), Y11
	VMOVDQU   joinTwo<>(SB), Y12
	VMOVDQU   joinFour<>(SB), Y13
	VMOVDQU   inOrder<>(SB), Y14
	VPMOVZXBD together<>(SB), Y15
	PCALIGN   $32

block:
	VMOVDQU (SI), Y0
	VPSRLW  $4, Y0, Y1
	VPAND   Y11, Y1, Y1
	VPAND   Y11, Y0, Y2
	VPSHUFB Y1, Y7, Y3
	VPSHUFB Y2, Y8, Y2
	VPTEST  Y2, Y3
	JNZ     done

	VPCMPEQB Y10, Y0, Y2
	VPADDB   Y2, Y1, Y1
	VPSHUFB  Y1, Y9, Y1
	VPADDB   Y1, Y0, Y0

	VPMADDUBSW   Y12, Y0, Y0
	VPMADDWD     Y13, Y0, Y0
	VPSHUFB      Y14, Y0, Y0
	VPERMD       Y0, Y15, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVDQU      X0, (DI)
	VMOVQ        X1, 16(DI)

	ADDQ $const_base64Chars, SI
	ADDQ $const_base64Bytes, DI
	MOVQ SI, AX
	CMPQ SI, CX
	JLS  block

	LEAQ -const_base64Chars(SI), BX
	MOVQ CX, SI
	MOVQ DX, DI
	CMPQ BX, CX
	JNE  block

done:
	SUBQ text_base+24(FP), AX
	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define STATE(field) (Outline_outlineState+field)(DI)

// FILL sets all bytes of a vector.
#define FILL(byte, z) \
	MOVL         $(byte), AX \
	VPBROADCASTB AX, z

// HAVING gives the mask of the bytes of z that have a bit of bits.
#define HAVING(bits, z, out) \
	VPTESTMB bits, z, K1 \
	KMOVQ    K1, out

// SPREAD turns a mask of the brackets in R10 after which something holds into a
// mask of the codes before which it does. first is 1 if it holds at the start.
// The addition carries each bit as far as the next bracket.
#define SPREAD(mask, first) \
	LEAQ (first)(mask*2), mask \
	ADDQ R10, mask             \
	XORQ R10, mask

// CARRY_ON moves bit CX of mask to a field of the state.
#define CARRY_ON(mask, field) \
	SHRXQ CX, mask, R10 \
	ANDL  $1, R10       \
	MOVQ  R10, STATE(field)

// AFTER_RUN adds to the faults in R12 each code with a bit of banned that ends
// a run of digits, in BX, which comes after a code with a bit of opener.
#define AFTER_RUN(opener, banned, field) \
	HAVING(opener, Z5, AX)     \
	BZHIQ CX, AX, AX           \
	ORQ   STATE(field), AX     \
	ADDQ  BX, AX               \
	CARRY_ON(AX, field)        \
	HAVING(banned, Z4, R10)    \
	ANDQ  R10, AX              \
	ORQ   AX, R12

// A group is how many codes are checked at once. It leaves room in a word for a carry.
#define GROUP 63

// func outlineKernel(o *Outline, t *rules, text []byte) int
TEXT ·outlineKernel(SB), NOSPLIT, $16-48
	MOVQ o+0(FP), DI
	MOVQ t+8(FP), BX
	MOVQ text_base+16(FP), SI
	MOVQ text_len+24(FP), CX

	// The first pass writes the skeleton at R8, and which bytes it keeps at R9.
	// R10 is inString, R12 escaping, and K7 gathers the faults.
	LEAQ      Outline_skeleton(DI), R8
	LEAQ      Outline_kept(DI), R9
	MOVQ      STATE(outlineState_inString), R10
	MOVQ      STATE(outlineState_escaping), R12
	KXORQ     K7, K7, K7
	VPCMPEQB  X15, X15, X15
	VMOVDQU64 rules_codes(BX), Z16
	VMOVDQU64 rules_codes+64(BX), Z17
	FILL(0x22, Z18) // quote
	FILL(0x5c, Z19) // backslash
	FILL(0x20, Z20) // space, and also the bit spaced
	FILL(0x7f, Z21)
	FILL(const_spaceCode, Z22)
	FILL(const_escapable, Z23)
	FILL(const_hexDigit, Z24)
	FILL(0x75, Z25) // u
	PCALIGN $32

block:
	CMPQ      CX, $64
	JLT       tail
	VMOVDQU64 (SI), Z0
	VPCMPUB   $5, -1(SI), Z20, K4 // the byte before is at most a space

loaded:
	VPCMPEQB Z0, Z18, K1
	VPCMPEQB Z0, Z19, K2
	VPMINUB  Z0, Z21, Z1
	VPERMI2B Z17, Z16, Z1
	KMOVQ    K1, AX
	KMOVQ    K2, BX
	MOVQ     BX, DX
	ORQ      R12, DX
	JNZ      escapes

quotes:
	// Multiplying by all ones without carries gives each bit the parity of the
	// quotes up to it. That leaves in DX what follows an opening quote in its string.
	VMOVQ      AX, X2
	VPCLMULQDQ $0, X15, X2, X2
	VMOVQ      X2, DX
	XORQ       R10, DX
	MOVQ       DX, R10
	SARQ       $63, R10
	XORQ       AX, DX

	VPCMPUB     $1, Z20, Z0, K2 // control bytes
	VPCMPEQB    Z1, Z22, K3
	KMOVQ       K2, AX
	KMOVQ       K3, BX
	ANDQ        DX, AX
	JNZ         decline
	ORQ         BX, DX
	NOTQ        DX
	KMOVQ       DX, K1
	VPADDB      Z20, Z1, K4, Z1
	VPCOMPRESSB Z1, K1, Z1
	VMOVDQU64   Z1, (R8)
	MOVQ        DX, (R9)
	POPCNTQ     DX, DX
	ADDQ        DX, R8
	ADDQ        $8, R9
	ADDQ        $64, SI
	SUBQ        $64, CX
	JGT         block

	KORTESTQ K7, K7
	JNZ      decline
	MOVQ     R10, STATE(outlineState_inString)
	MOVQ     R12, STATE(outlineState_escaping)
	MOVQ     R8, skeletonEnd-8(SP)

	// The second pass checks the skeleton at SI, and writes starts at R9. R8 is the stack.
	MOVQ      t+8(FP), BX
	VMOVDQU64 rules_kinds(BX), Z16
	VMOVDQU64 rules_pairs(BX), Z17
	VMOVDQU64 rules_pairs+64(BX), Z18
	VMOVDQU64 rules_fours(BX), Z19
	VMOVDQU64 rules_fours+64(BX), Z20
	VMOVDQU64 rules_fours+128(BX), Z21
	VMOVDQU64 rules_fours+192(BX), Z22
	FILL(const_isBracket, Z23)
	FILL(const_isCloser, Z24)
	FILL(const_isCurly, Z25)
	FILL(const_isColon, Z26)
	FILL(const_isLead, Z27)
	FILL(const_isDigitOrSign, Z28)
	FILL(const_isPoint, Z29)
	FILL(const_isExponent, Z30)
	VPORQ     Z29, Z30, Z31
	LEAQ      Outline_skeleton(DI), SI
	LEAQ      Outline_starts(DI), R9
	MOVQ      STATE(outlineState_stack), R8

group:
	MOVQ    skeletonEnd-8(SP), CX
	SUBQ    SI, CX
	JLE     checked
	MOVL    $GROUP, AX
	CMPQ    CX, AX
	CMOVQGT AX, CX

	// Z0 holds the codes, and Z1 to Z3 those one to three places back.
	// R12 gathers the faults, starting with the forbidden sequences.
	VMOVDQU64  (SI), Z0
	VMOVDQU64  -1(SI), Z1
	VMOVDQU64  -2(SI), Z2
	VMOVDQU64  -3(SI), Z3
	VPERMB     Z16, Z0, Z4
	VPERMB     Z16, Z1, Z5
	HAVING(Z23, Z4, DX)
	HAVING(Z24, Z4, R14)
	HAVING(Z25, Z4, R15)
	VPERMB     Z17, Z0, Z6
	VPERMB     Z18, Z1, Z7
	VPERMB     Z19, Z0, Z0
	VPERMB     Z20, Z1, Z1
	VPERMB     Z21, Z2, Z2
	VPERMB     Z22, Z3, Z3
	VPANDQ     Z6, Z7, Z6
	VPTERNLOGQ $0x80, Z2, Z1, Z0 // Z0 & Z1 & Z2
	VPTERNLOGQ $0xf8, Z3, Z0, Z6 // Z6 | Z0 & Z3
	HAVING(Z6, Z6, R12)

	// A number has at most one point and one exponent, in that order.
	HAVING(Z28, Z4, BX)
	BZHIQ CX, BX, BX
	AFTER_RUN(Z29, Z29, outlineState_point)
	AFTER_RUN(Z30, Z31, outlineState_exponent)

	// Each bracket in DX moves the stack: R14 has the closers, and R15 the curly
	// ones. R11 marks those after which an object is open, and R13 those after
	// which no inner level is.
	MOVQ  R8, stackBefore-16(SP)
	XORL  R11, R11
	XORL  R13, R13
	BZHIQ CX, DX, DX
	KMOVQ DX, K2
	JZ    bracketed

bracket:
	BLSIQ   DX, R10
	TZCNTQ  DX, AX
	MOVQ    R8, BX
	SHRQ    $1, BX
	BTQ     AX, R15
	ADCQ    R8, R8
	JCS     decline // too deep
	TESTQ   R10, R14
	CMOVQNE BX, R8
	SHLXQ   AX, R8, BX
	ANDQ    R10, BX
	ORQ     BX, R11
	LEAQ    (R13)(R10*1), BX
	CMPQ    R8, $4
	CMOVQCS BX, R13
	XORQ    R10, DX
	JNZ     bracket

bracketed:
	KMOVQ K2, R10
	NOTQ  R10
	MOVQ  stackBefore-16(SP), AX
	CMPQ  AX, $4
	SETCS DX
	ANDL  $1, AX
	SPREAD(R11, AX)
	SPREAD(R13, DX)

	// A closer is curly just in an object.
	XORQ R11, R15
	ANDQ R14, R15
	ORQ  R15, R12

	// BX marks where members start. A colon follows just those in objects.
	HAVING(Z27, Z5, BX)
	ANDNQ BX, R14, BX
	ANDQ  BX, R11
	ADDQ  R11, R11
	ORQ   STATE(outlineState_key), R11
	CARRY_ON(R11, outlineState_key)
	HAVING(Z26, Z4, AX)
	XORQ  AX, R11
	ORQ   R11, R12

	// Of those and the closers, the outermost count. Nothing does after the final closer.
	ORQ     R14, BX
	ANDQ    R13, BX
	BZHIQ   CX, BX, BX
	ANDQ    BX, R14
	BLSMSKQ R14, AX
	ANDQ    AX, R12
	BZHIQ   CX, R12, R12
	JNZ     decline
	ANDQ    AX, BX
	JZ      noted
	LEAQ    -Outline_skeleton(SI), DX
	SUBQ    DI, DX

note:
	TZCNTQ BX, AX
	ADDL   DX, AX
	MOVW   AX, (R9)
	ADDQ   $2, R9
	BLSRQ  BX, BX
	JNZ    note

noted:
	ADDQ  $GROUP, SI
	TESTQ R14, R14
	JZ    group

checked:
	MOVQ R8, STATE(outlineState_stack)
	MOVQ skeletonEnd-8(SP), AX
	MOVL -4(AX), AX
	MOVL AX, Outline_before(DI)

	// The third pass turns start AX from a place in the skeleton to one in the
	// text. Block BX has kept the bytes R10, whose codes end at CX.
	LEAQ Outline_starts(DI), SI
	XORL AX, AX
	MOVQ $-1, BX
	XORL CX, CX

start:
	CMPQ    SI, R9
	JEQ     done
	MOVWLZX (SI), DX
	CMPL    DX, CX
	JLT     place

nextBlock:
	INCQ    BX
	MOVQ    Outline_kept(DI)(BX*8), R10
	POPCNTQ R10, R11
	ADDL    R11, CX
	CMPL    DX, CX
	JGE     nextBlock

place:
	SUBL   CX, DX
	ADDL   R11, DX
	XORL   R12, R12
	BTSQ   DX, R12
	PDEPQ  R10, R12, R12
	TZCNTQ R12, R12
	MOVL   BX, DX
	SHLL   $6, DX
	ADDL   R12, DX
	MOVW   DX, (SI)
	ADDQ   $2, SI
	INCQ   AX
	JMP    start

done:
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET

decline:
	MOVQ $-1, AX
	JMP  done

	// A masked load touches no byte outside its mask. Spaces fill the rest.
tail:
	MOVQ      $-1, AX
	BZHIQ     CX, AX, AX
	KMOVQ     AX, K1
	VMOVDQA64 Z20, Z0
	VMOVDQU8  (SI), K1, Z0
	VPCMPUB   $5, -1(SI), Z20, K1, K4
	JMP       loaded

	// A byte is escaped if an odd number of backslashes precede it. The addition
	// clears the runs that start at odd places, which flips the parity for them
	// (Langdale and Lemire, "Parsing gigabytes of JSON per second").
escapes:
	MOVL  R12, R14
	ANDL  $1, R14
	SHRL  $1, R12
	ANDNQ BX, R14, BX
	LEAQ  (R14)(BX*2), R14         // what follows a backslash
	MOVQ  $0x5555555555555555, R15
	MOVQ  R14, DX
	ORQ   R15, DX
	ANDNQ BX, DX, DX
	XORL  R13, R13
	ADDQ  DX, BX
	SETCS R13
	ADDQ  BX, BX
	XORQ  R15, BX
	ANDQ  R14, BX
	ANDNQ AX, BX, AX

	KMOVQ     BX, K1
	VPTESTNMB Z23, Z1, K1, K2
	KORQ      K2, K7, K7

	// Multiplying each u by 0b11110 marks its four digits.
	VPCMPEQB  Z0, Z25, K1, K2
	KMOVQ     K2, DX
	MOVL      $30, R15
	MULXQ     R15, BX, R15
	ORQ       R12, BX
	LEAQ      (R13)(R15*2), R12
	KMOVQ     BX, K1
	VPTESTNMB Z24, Z1, K1, K2
	KORQ      K2, K7, K7
	JMP       quotes

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// These kernels need AVX-512 with VBMI2. outline.go says how they work together.
// A mask has one bit for each byte of a vector, the first lowest.

// STATE is a field of the outlineState in the Outline at DI.
#define STATE(field) (Outline_outlineState+field)(DI)

// FIRST_CODE is the offset of a skeleton's first code in its Outline.
#define FIRST_CODE (Outline_skeleton+const_Block)

// FILL sets all bytes of a vector. It uses AX.
#define FILL(byte, z) \
	MOVL         $(byte), AX \
	VPBROADCASTB AX, z

// HAVING gives the mask of the bytes of z that have one of bits. It uses K1.
#define HAVING(bits, z, out) \
	VPTESTMB bits, z, K1 \
	KMOVQ    K1, out

// Byte n of this vector is 4n.
DATA  columns<>+0(SB)/8, $0x1c1814100c080400
DATA  columns<>+8(SB)/8, $0x3c3834302c282420
DATA  columns<>+16(SB)/8, $0x5c5854504c484440
DATA  columns<>+24(SB)/8, $0x7c7874706c686460
DATA  columns<>+32(SB)/8, $0x9c9894908c888480
DATA  columns<>+40(SB)/8, $0xbcb8b4b0aca8a4a0
DATA  columns<>+48(SB)/8, $0xdcd8d4d0ccc8c4c0
DATA  columns<>+56(SB)/8, $0xfcf8f4f0ece8e4e0
GLOBL columns<>(SB), RODATA|NOPTR, $64

// func stripKernel(o *Outline, t *rules, chunk []byte, x *Indexer) bool
//
//	DI   the Outline, which is also the start of x    Z0        a block of text
//	SI   the next block of text                       Z1        its codes
//	CX   how many bytes are left                      X15       all ones
//	R8   where the next code goes                     Z16, Z17  rules.codes
//	R9   where the next mask of kept or stops goes    Z18-Z25   bytes to compare with
//	R10  inString                                     Z26       columns
//	R11  with x, where the copy goes, or 0            Z27       the number of the block
//	R12  escaping                                     Z28       1 in each byte
//	R13  afterSpace                                   Z29       the copied text, ORed together
//	                                                  K5, K6    quotes and backslashes
//	AX, BX, DX, R14, R15, Z2, K1-K4: scratch          K7        bad escapes so far
TEXT ·stripKernel(SB), NOSPLIT, $0-49
	MOVQ o+0(FP), DI
	MOVQ t+8(FP), BX
	MOVQ chunk_base+16(FP), SI
	MOVQ chunk_len+24(FP), CX

	LEAQ      FIRST_CODE(DI), R8
	LEAQ      Outline_kept(DI), R9
	MOVQ      STATE(outlineState_inString), R10
	MOVQ      STATE(outlineState_escaping), R12
	MOVQ      STATE(outlineState_afterSpace), R13
	KXORQ     K7, K7, K7
	VPCMPEQB  X15, X15, X15
	VMOVDQU64 rules_codes(BX), Z16
	VMOVDQU64 rules_codes+64(BX), Z17
	FILL(0x22, Z18) // a quote
	FILL(0x5c, Z19) // a backslash
	FILL(0x20, Z20) // a space, and also the bit spaced
	FILL(0x7f, Z21) // the last index of rules.codes
	FILL(const_spaceCode, Z22)
	FILL(const_escapable, Z23)
	FILL(const_hexDigit, Z24)
	FILL(0x75, Z25) // u

	CMPQ      x+40(FP), $0
	JEQ       block
	MOVQ      Indexer_stops(DI), R9
	MOVQ      Indexer_copy(DI), R11
	VMOVDQU64 columns<>(SB), Z26
	VPXORQ    Z27, Z27, Z27
	VPXORQ    Z29, Z29, Z29
	FILL(1, Z28)
	PCALIGN   $64

block:
	CMPQ      CX, $64
	JLT       tail
	VMOVDQU64 (SI), Z0

loaded:
	VPCMPEQB Z0, Z18, K5
	VPCMPEQB Z0, Z19, K6
	VPMINUB  Z0, Z21, Z1
	VPERMI2B Z17, Z16, Z1
	KMOVQ    K5, AX
	KMOVQ    K6, BX
	MOVQ     BX, DX
	ORQ      R12, DX
	JNZ      escapes

quotes:
	// AX has the quotes that are not escaped. Multiplying by all ones without
	// carries gives each bit the parity of the quotes up to it. That leaves in
	// DX the bytes of each string but for its opening quote.
	VMOVQ      AX, X2
	VPCLMULQDQ $0, X15, X2, X2
	VMOVQ      X2, DX
	XORQ       R10, DX
	MOVQ       DX, R10
	SARQ       $63, R10
	XORQ       AX, DX

	// No string may hold a control byte.
	VPCMPUB $1, Z20, Z0, K2
	KMOVQ   K2, AX
	TESTQ   DX, AX
	JNZ     decline

	// Each code after white space, which is in BX, gets the bit spaced.
	VPCMPEQB Z1, Z22, K3
	KMOVQ    K3, BX
	LEAQ     (R13)(BX*2), AX
	MOVQ     BX, R13
	SHRQ     $63, R13
	KMOVQ    AX, K4
	VPADDB   Z20, Z1, K4, Z1

	// What is neither white space nor in a string is kept, and packed together.
	ORQ         BX, DX
	NOTQ        DX
	KMOVQ       DX, K1
	VPCOMPRESSB Z1, K1, Z1
	VMOVDQU64   Z1, (R8)
	CMPQ        x+40(FP), $0
	JNE         indexing
	MOVQ        DX, (R9)
	POPCNTQ     DX, DX
	ADDQ        DX, R8
	ADDQ        $8, R9
	ADDQ        $64, SI
	SUBQ        $64, CX
	JGT         block
	JMP         stripped

indexing:
	TESTQ     R11, R11
	JZ        copied
	VMOVDQU64 Z0, (R11)
	VPORQ     Z0, Z29, Z29
	KORQ      K5, K6, K3
	KMOVQ     K3, (R9)
	ADDQ      $64, R11
	ADDQ      $8, R9

copied:
	VPCOMPRESSB.Z Z26, K1, Z2
	VMOVDQU64     Z2, (Indexer_columns-FIRST_CODE)(R8)
	VMOVDQU64     Z27, (Indexer_blocks-FIRST_CODE)(R8)
	VPADDB        Z28, Z27, Z27
	POPCNTQ       DX, DX
	ADDQ          DX, R8
	ADDQ          $64, SI
	SUBQ          $64, CX
	JGT           block
	VPMOVB2M      Z29, K2
	KMOVQ         K2, AX
	ORQ           AX, Indexer_highBits(DI)

stripped:
	MOVQ     R10, STATE(outlineState_inString)
	MOVQ     R12, STATE(outlineState_escaping)
	MOVQ     R13, STATE(outlineState_afterSpace)
	LEAQ     FIRST_CODE(DI), AX
	SUBQ     AX, R8
	MOVQ     R8, STATE(outlineState_length)
	KORTESTQ K7, K7
	SETEQ    ret+48(FP)
	VZEROUPPER
	RET

decline:
	MOVB $0, ret+48(FP)
	VZEROUPPER
	RET

	// A masked load touches no byte outside its mask. Spaces fill the rest.
tail:
	MOVQ      $-1, AX
	BZHIQ     CX, AX, AX
	KMOVQ     AX, K1
	VMOVDQA64 Z20, Z0
	VMOVDQU8  (SI), K1, Z0
	JMP       loaded

	// A byte is escaped if an odd number of backslashes, which are in BX, precede
	// it. The addition clears the runs that start at odd places, which flips the
	// parity for them (Langdale and Lemire, "Parsing gigabytes of JSON per second").
escapes:
	MOVL  R12, R14
	ANDL  $1, R14
	ANDNQ BX, R14, BX              // an escaped backslash escapes nothing
	LEAQ  (R14)(BX*2), R14         // what follows a backslash
	MOVQ  $0x5555555555555555, R15 // the even places
	MOVQ  R14, DX
	ORQ   R15, DX
	ANDNQ BX, DX, DX               // runs that start at odd places
	ADDQ  DX, BX
	SBBQ  DX, DX                   // all ones if the next block starts with an escaped byte
	ADDQ  BX, BX
	XORQ  R15, BX
	ANDQ  R14, BX                  // the escaped bytes
	ANDNQ AX, BX, AX
	MOVQ  DX, R14

	KMOVQ     BX, K1
	VPTESTNMB Z23, Z1, K1, K2
	KORQ      K2, K7, K7

	// Multiplying each escaped u by 0b11110 marks its four digits. The upper half
	// of the product, in R15, has those that lie in the next block.
	VPCMPEQB  Z0, Z25, K1, K2
	KMOVQ     K2, DX
	MOVL      $30, R15
	MULXQ     R15, BX, R15
	SHRL      $1, R12
	ORQ       R12, BX
	LEAQ      (R15)(R15*1), R12
	SUBQ      R14, R12
	KMOVQ     BX, K1
	VPTESTNMB Z24, Z1, K1, K2
	KORQ      K2, K7, K7
	JMP       quotes

// A group is how many codes checkKernel takes at once. It leaves a bit in each mask for a carry.
#define GROUP 63

// CARRY_ON keeps the bit of mask that lies just past the group in a field of the state. It uses R10.
#define CARRY_ON(mask, field) \
	SHRXQ CX, mask, R10 \
	ANDL  $1, R10       \
	MOVQ  R10, STATE(field)

// AFTER_RUN finds each run of digits, which are in BX, that comes after a code
// of the kind first. If a code of the kind banned ends the run, that is a fault.
// The addition carries a bit from the start of the run to its end. It uses AX and R10.
#define AFTER_RUN(first, banned, field) \
	HAVING(first, Z5, AX)   \
	BZHIQ CX, AX, AX        \
	ORQ   STATE(field), AX  \
	ADDQ  BX, AX            \
	CARRY_ON(AX, field)     \
	HAVING(banned, Z4, R10) \
	ANDQ  R10, AX           \
	ORQ   AX, R12

// SPREAD turns a mask of the brackets after which something holds into a mask of
// the codes before which it does. first is 1 if it holds at the start, and R10
// has the codes that are no brackets. The addition carries each bit to the next bracket.
#define SPREAD(mask, first) \
	LEAQ (first)(mask*2), mask \
	ADDQ R10, mask             \
	XORQ R10, mask

// func checkKernel(o *Outline, t *rules) int
//
//	DI   the Outline                          Z0       the group's codes
//	SI   the group                            Z1-Z3    those one to three places back
//	CX   how many codes the group has         Z4, Z5   the kinds of Z0 and Z1
//	R8   the stack of open levels             Z16      rules.kinds
//	R9   where the next start goes            Z17, Z18 rules.pairs
//	R11  mask: in an object                   Z19-Z22  rules.fours
//	R12  mask: faults                         Z23-Z31  bits of the kinds
//	R13  mask: at the outermost level         K2       brackets
//	R14  mask: closers
//	R15  mask: curly brackets                 AX, BX, DX, R10, Z6, Z7, K1: scratch
TEXT ·checkKernel(SB), NOSPLIT, $16-24
	MOVQ      o+0(FP), DI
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
	LEAQ      FIRST_CODE(DI), SI
	LEAQ      Outline_starts(DI), R9
	MOVQ      STATE(outlineState_stack), R8
	MOVQ      STATE(outlineState_length), AX
	ADDQ      SI, AX
	MOVQ      AX, skeletonEnd-8(SP)
	PCALIGN   $64

group:
	MOVQ    skeletonEnd-8(SP), CX
	SUBQ    SI, CX
	JLE     checked
	MOVL    $GROUP, AX
	CMPQ    CX, AX
	CMOVQGT AX, CX

	// The first faults are the forbidden sequences.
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
	AFTER_RUN(Z29, Z29, outlineState_inFraction)
	AFTER_RUN(Z30, Z31, outlineState_inExponent)

	// Each bracket in DX moves the stack. For now R11 and R13 mark only the
	// brackets after which an object, or the outermost level, is open.
	MOVQ  R8, stackBefore-16(SP)
	XORL  R11, R11
	XORL  R13, R13
	BZHIQ CX, DX, DX
	KMOVQ DX, K2
	JZ    bracketed

bracket:
	BLSIQ   DX, R10          // the next bracket as a mask,
	TZCNTQ  DX, AX           // and as a place
	MOVQ    R8, BX
	SHRQ    $1, BX           // the stack after a closer
	BTQ     AX, R15
	ADCQ    R8, R8           // the stack after an opener
	JCS     decline          // too deep
	TESTQ   R10, R14
	CMOVQNE BX, R8
	SHLXQ   AX, R8, BX
	ANDQ    R10, BX
	ORQ     BX, R11
	LEAQ    (R13)(R10*1), BX
	CMPQ    R8, $4           // a stack below 4 has one level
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
	ORQ   STATE(outlineState_afterKey), R11
	CARRY_ON(R11, outlineState_afterKey)
	HAVING(Z26, Z4, AX)
	XORQ  AX, R11
	ORQ   R11, R12

	// Of those starts and the closers, the outermost are wanted. Nothing counts
	// after the final closer, which stays in R14: AX has the codes up to it.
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
	LEAQ    -FIRST_CODE(SI), DX
	SUBQ    DI, DX              // the group's place in the skeleton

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
	LEAQ Outline_starts(DI), AX
	SUBQ AX, R9
	SHRQ $1, R9
	MOVQ R9, ret+16(FP)
	VZEROUPPER
	RET

decline:
	MOVQ $-1, ret+16(FP)
	VZEROUPPER
	RET

// func locateKernel(o *Outline, n int)
//
//	DI  the Outline                 BX   the number of a block
//	SI  the next start              R10  the mask of the bytes that it has kept
//	R9  the end of the starts       R11  how many those are
//	DX  the start's place           CX   the place in the skeleton after them
TEXT ·locateKernel(SB), NOSPLIT, $0-16
	MOVQ o+0(FP), DI
	MOVQ n+8(FP), R9
	LEAQ Outline_starts(DI), SI
	LEAQ (SI)(R9*2), R9
	MOVQ $-1, BX
	XORL CX, CX

start:
	MOVWLZX (SI), DX
	CMPL    DX, CX
	JLT     found

nextBlock:
	INCQ    BX
	MOVQ    Outline_kept(DI)(BX*8), R10
	POPCNTQ R10, R11
	ADDL    R11, CX
	CMPL    DX, CX
	JGE     nextBlock

	// The start is the block's code number DX. PDEP moves a bit to that code's byte.
found:
	SUBL   CX, DX
	ADDL   R11, DX
	XORL   AX, AX
	BTSQ   DX, AX
	PDEPQ  R10, AX, AX
	TZCNTQ AX, AX
	MOVL   BX, DX
	SHLL   $6, DX
	ADDL   AX, DX
	MOVW   DX, (SI)
	ADDQ   $2, SI
	CMPQ   SI, R9
	JNE    start
	RET

// Double word n of this vector picks byte n of two vectors: 0x4000 + 0x0101n.
DATA  pairing<>+0(SB)/8, $0x0000410100004000
DATA  pairing<>+8(SB)/8, $0x0000430300004202
DATA  pairing<>+16(SB)/8, $0x0000450500004404
DATA  pairing<>+24(SB)/8, $0x0000470700004606
DATA  pairing<>+32(SB)/8, $0x0000490900004808
DATA  pairing<>+40(SB)/8, $0x00004b0b00004a0a
DATA  pairing<>+48(SB)/8, $0x00004d0d00004c0c
DATA  pairing<>+56(SB)/8, $0x00004f0f00004e0e
GLOBL pairing<>(SB), RODATA|NOPTR, $64

// OFFSETS writes sixteen tokens. picks pairs their columns in Z2 with their blocks in Z3.
#define OFFSETS(picks, out) \
	VMOVDQA64  picks, Z5      \
	VPERMI2B.Z Z3, Z2, K7, Z5 \
	VPSRLD     $2, Z5, Z5     \
	VPADDD     Z22, Z5, Z5    \
	VMOVDQU64  Z5, out

// func tokenKernel(x *Indexer, t *rules, tape *uint32, offset int) (tokens, brackets int)
//
//	SI   the next 64 codes                 Z0, Z1   their kinds, and those of the codes before
//	CX   how many codes are left           Z2, Z3   the columns and blocks of their tokens
//	R8   the tape                          Z16      rules.kinds
//	R9   how many tokens it has got        Z17-Z20  bits of the kinds
//	R10  x.brackets                        Z21      columns
//	R11  how many brackets it has got      Z22      the chunk's offset
//	R12  all ones                          Z23-Z26  pairing, for each sixteen tokens
//	AX, BX, DX, Z4-Z6, K1-K3: scratch      K7       the low half of each double word
TEXT ·tokenKernel(SB), NOSPLIT, $0-48
	MOVQ x+0(FP), DI
	MOVQ t+8(FP), BX
	MOVQ tape+16(FP), R8
	MOVQ offset+24(FP), DX
	LEAQ FIRST_CODE(DI), SI
	MOVQ STATE(outlineState_length), CX
	LEAQ Indexer_brackets(DI), R10
	XORL R9, R9
	XORL R11, R11
	MOVQ $-1, R12

	VMOVDQU64    rules_kinds(BX), Z16
	FILL(const_isLead|const_isColon, Z17)
	FILL(const_isCloser, Z18)
	FILL(const_isBracket, Z19)
	FILL(const_isCloser|const_isCurly, Z20)
	VMOVDQU64    columns<>(SB), Z21
	VPBROADCASTD DX, Z22
	FILL(16, Z4)
	VMOVDQU64    pairing<>(SB), Z23
	VPADDB       Z4, Z23, Z24
	VPADDB       Z4, Z24, Z25
	VPADDB       Z4, Z25, Z26
	MOVQ         $0x3333333333333333, AX
	KMOVQ        AX, K7
	PCALIGN      $64

group:
	// In valid JSON, a token is a closer or what follows an opener, comma or colon.
	VMOVDQU64 (SI), Z0
	VMOVDQU64 -1(SI), Z1
	VPERMB    Z16, Z0, Z0
	VPERMB    Z16, Z1, Z1
	VPANDQ    Z17, Z1, Z1
	VPTERNLOGQ $0xf8, Z18, Z0, Z1 // Z1 | Z0 & Z18
	MOVL      $64, AX
	CMPQ      CX, AX
	CMOVQLT   CX, AX
	BZHIQ     AX, R12, AX
	KMOVQ     AX, K1
	VPTESTMB  Z1, Z1, K1, K1

	VMOVDQU64     (Indexer_columns-FIRST_CODE)(SI), Z2
	VMOVDQU64     (Indexer_blocks-FIRST_CODE)(SI), Z3
	VPCOMPRESSB   Z2, K1, Z2
	VPCOMPRESSB   Z3, K1, Z3
	VPCOMPRESSB.Z Z0, K1, Z4
	OFFSETS(Z23, 0(R8)(R9*4))
	OFFSETS(Z24, 64(R8)(R9*4))
	OFFSETS(Z25, 128(R8)(R9*4))
	OFFSETS(Z26, 192(R8)(R9*4))

	// Z4 has the kinds of the tokens. Each bracket among them joins the list.
	VPTESTMB      Z19, Z4, K2
	VPTERNLOGQ    $0xea, Z21, Z20, Z4 // Z4 & Z20 | Z21
	VPCOMPRESSB   Z4, K2, Z4
	LEAL          (R9*4), AX
	VPBROADCASTW  AX, Z6
	VPMOVZXBW     Y4, Z5
	VEXTRACTI64X4 $1, Z4, Y4
	VPMOVZXBW     Y4, Z4
	VPADDW        Z6, Z5, Z5
	VPADDW        Z6, Z4, Z4
	VMOVDQU64     Z5, (R10)(R11*2)
	VMOVDQU64     Z4, 64(R10)(R11*2)

	KMOVQ   K1, AX
	KMOVQ   K2, BX
	POPCNTQ AX, AX
	POPCNTQ BX, BX
	ADDQ    AX, R9
	ADDQ    BX, R11
	ADDQ    $64, SI
	SUBQ    $64, CX
	JGT     group

	MOVQ R9, tokens+32(FP)
	MOVQ R11, brackets+40(FP)
	VZEROUPPER
	RET

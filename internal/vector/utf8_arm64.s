//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

// checkUTF8 looks at the R1 bytes at R0, and leaves both registers alone. It
// makes V10 non-zero if they are invalid, and V9 if they have U+2028 or U+2029.
// It uses R6 to R9 and V0 to V19, and sets each byte of V31 to 15.
//
// The method and its three tables are explained in utf8_amd64.s.
//
//	R6     the next vector of text                    V8       the vector before
//	R7     how many bytes are left                    V11-V13  the three tables
//	V0     that vector                                V14-V19  bytes to compare with
//	V1-V3  the bytes one to three places back         R8, R9, V4, V5: scratch
TEXT ·checkUTF8(SB), NOSPLIT|NOFRAME, $0-0
	MOVD  R0, R6
	MOVD  R1, R7
	VMOVI $0, V8.B16
	VMOVI $0, V9.B16
	VMOVI $0, V10.B16
	VMOVQ $0x0202020202020202, $0x4915012180808080, V11 // by the first byte's high half
	VMOVQ $0xcbcbcb8b8383a3e7, $0xcbcbdbcbcbcbcbcb, V12 // by its low half
	VMOVQ $0x0101010101010101, $0x01010101babaaee6, V13 // by the second's high half
	VMOVI $0x01, V14.B16
	VMOVI $0x80, V15.B16
	VMOVI $0xa9, V16.B16
	VMOVI $0xe0, V17.B16
	VMOVI $0xe2, V18.B16
	VMOVI $0xf0, V19.B16
	VMOVI $15, V31.B16

next:
	CMP    $16, R7
	BLT    tail
	VLD1.P 16(R6), [V0.B16]

loaded:
	VORR V0.B16, V8.B16, V1.B16
	FOLD(V1, R8)
	TST  $0x8080808080808080, R8
	BEQ  checked

	// V1, V2 and V3 hold the bytes one, two and three places back.
	VEXT $15, V0.B16, V8.B16, V1.B16
	VEXT $14, V0.B16, V8.B16, V2.B16
	VEXT $13, V0.B16, V8.B16, V3.B16

	// Two continuations are right just after the lead of a long character.
	AT_LEAST(V2, V17, V4)
	AT_LEAST(V3, V19, V5)
	VORR V4.B16, V5.B16, V3.B16
	VAND V15.B16, V3.B16, V3.B16

	VCMEQ V18.B16, V2.B16, V2.B16
	VCMEQ V15.B16, V1.B16, V4.B16
	VAND  V4.B16, V2.B16, V2.B16
	VORR  V14.B16, V0.B16, V4.B16
	VCMEQ V16.B16, V4.B16, V4.B16
	VAND  V4.B16, V2.B16, V2.B16
	VORR  V2.B16, V9.B16, V9.B16

	VUSHR $4, V1.B16, V2.B16
	VTBL  V2.B16, [V11.B16], V2.B16
	VAND  V31.B16, V1.B16, V1.B16
	VTBL  V1.B16, [V12.B16], V1.B16
	VAND  V2.B16, V1.B16, V1.B16
	VUSHR $4, V0.B16, V2.B16
	VTBL  V2.B16, [V13.B16], V2.B16
	VAND  V2.B16, V1.B16, V1.B16
	VEOR  V3.B16, V1.B16, V1.B16
	VORR  V1.B16, V10.B16, V10.B16

checked:
	VMOV V0.B16, V8.B16
	SUBS $16, R7
	BGE  next
	RET

	// The last vector is filled with zeros, which expose a cut character.
tail:
	VMOVI $0, V0.B16
	CBZ   R7, loaded
	LOAD_TAIL(R6, R7)
	B     loaded

// func validUTF8Kernel(text []byte) bool
TEXT ·validUTF8Kernel(SB), NOSPLIT, $0-25
	MOVD text_base+0(FP), R0
	MOVD text_len+8(FP), R1
	CALL ·checkUTF8(SB)
	FOLD(V10, R8)
	CMP  $0, R8
	CSET EQ, R8
	MOVB R8, ret+24(FP)
	RET

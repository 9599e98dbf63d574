// The assembler of Go 1.26 has no ordered comparison of vectors. AT_MOST and
// AT_LEAST make one from a minimum or a maximum. out must not be in.
#define AT_MOST(in, limit, out) \
	VUMIN in.B16, limit.B16, out.B16 \
	VCMEQ in.B16, out.B16, out.B16

#define AT_LEAST(in, limit, out) \
	VUMAX in.B16, limit.B16, out.B16 \
	VCMEQ in.B16, out.B16, out.B16

// AMONG finds the bytes of in that table holds at the index of their low four
// bits. It expects 15 in each byte of V31.
#define AMONG(in, table, out) \
	VAND  in.B16, V31.B16, out.B16      \
	VTBL  out.B16, [table.B16], out.B16 \
	VCMEQ in.B16, out.B16, out.B16

// FOLD sets out to the two halves of in, ORed together. It uses R9.
#define FOLD(in, out) \
	VMOV in.D[0], out \
	VMOV in.D[1], R9  \
	ORR  R9, out

// LOAD_TAIL loads the n bytes at p, from 1 to 15, into V0 and fills it with
// zeros. Near the end of a page it reads the vector that ends with them, and
// shifts that down. An index with all bits set selects a zero. It uses R8, R9
// and V1 to V3.
#define LOAD_TAIL(p, n) \
	AND   $4095, p, R9             \
	CMP   $4080, R9                \
	SUB   $16, n, R8               \
	CSEL  HI, R8, ZR, R8           \
	ADD   p, R8, R9                \
	VLD1  (R9), [V0.B16]           \
	VMOVQ $0x0706050403020100, $0x0f0e0d0c0b0a0908, V1 \
	VDUP  n, V2.B16                \
	AT_LEAST(V1, V2, V3)           \
	VDUP  R8, V2.B16               \
	VSUB  V2.B16, V1.B16, V1.B16   \
	VORR  V3.B16, V1.B16, V1.B16   \
	VTBL  V1.B16, [V0.B16], V0.B16

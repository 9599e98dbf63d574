// SPLAT defines a vector that repeats a word.
#define SPLAT(name, word) \
	DATA  name<>+0(SB)/8, $word  \
	DATA  name<>+8(SB)/8, $word  \
	DATA  name<>+16(SB)/8, $word \
	DATA  name<>+24(SB)/8, $word \
	GLOBL name<>(SB), RODATA|NOPTR, $32

// TABLE defines a vector for VPSHUFB to look sixteen bytes up in.
#define TABLE(name, low, high) \
	DATA  name<>+0(SB)/8, $low   \
	DATA  name<>+8(SB)/8, $high  \
	DATA  name<>+16(SB)/8, $low  \
	DATA  name<>+24(SB)/8, $high \
	GLOBL name<>(SB), RODATA|NOPTR, $32

// NEAR_PAGE_END jumps if a vector at address p would reach into the next page.
#define NEAR_PAGE_END(p, tmp, label) \
	MOVL p, tmp     \
	ANDL $4095, tmp \
	CMPL tmp, $4064 \
	JHI  label

// LOAD_TAIL loads the n bytes at p, fewer than 32 and near the end of a page,
// into the start of Y0. It reads the vector that ends with them and shifts it
// through 64 bytes of scratch at DI.
#define LOAD_TAIL(p, n, tmp) \
	VMOVDQU -32(p)(n*1), Y0 \
	VMOVDQU Y0, (DI)        \
	MOVQ    DI, tmp         \
	SUBQ    n, tmp          \
	VMOVDQU 32(tmp), Y0

// LOAD_ESCAPING sets the vectors that ·escape expects from the Escaping at R12.
#define LOAD_ESCAPING \
	VBROADCASTI128 Escaping_Marks(R12), Y15 \
	VPBROADCASTB   Escaping_Also(R12), Y14  \
	VPBROADCASTB   Escaping_Below(R12), Y13

// CLASSIFY sets in out all bytes of in that are to be escaped. The comparison
// with below is signed, so given Y13 it also finds all that are not ASCII.
#define CLASSIFY(in, ordered, below, out, tmp) \
	VPSHUFB  in, Y15, out        \
	VPCMPEQB in, out, out        \
	VPCMPEQB in, Y14, tmp        \
	VPOR     tmp, out, out       \
	VPCMPGTB ordered, below, tmp \
	VPOR     tmp, out, out

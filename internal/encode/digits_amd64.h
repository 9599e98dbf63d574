#define QUADS  github·com∕briskgo∕brisk∕internal∕tables·Quads(SB)
#define POWERS github·com∕briskgo∕brisk∕internal∕tables·Powers(SB)

// These macros expect the address of the quads in SI, and use AX, CX and DX.

// EIGHT replaces the number in AX, below 10⁸, by its eight digits, the first lowest.
#define EIGHT \
	IMUL3Q $109951163, AX, CX \
	SHRQ   $40, CX            \
	IMUL3L $10000, CX, DX     \
	SUBL   DX, AX             \
	MOVL   (SI)(AX*4), AX     \
	SHLQ   $32, AX            \
	MOVL   (SI)(CX*4), CX     \
	ORQ    CX, AX

// PUT_LEADING writes the number in AX, below 10⁸, without leading zeros.
#define PUT_LEADING \
	EIGHT                          \
	MOVQ   $0xf030303030303030, CX \
	XORQ   AX, CX                  \
	TZCNTQ CX, CX                  \
	ANDL   $56, CX                 \
	SHRXQ  CX, AX, AX              \
	MOVQ   AX, (DI)                \
	SHRL   $3, CX                  \
	ADDQ   $8, DI                  \
	SUBQ   CX, DI

// PUT_EIGHT writes the number in r as eight digits.
#define PUT_EIGHT(r) \
	MOVQ r, AX    \
	EIGHT         \
	MOVQ AX, (DI) \
	ADDQ $8, DI

// SPLIT divides AX by 10⁸ and leaves the remainder in r.
#define SPLIT(r) \
	MOVQ   AX, r                   \
	MOVQ   $0xabcc77118461cefd, DX \
	MULXQ  AX, CX, AX              \
	SHRQ   $26, AX                 \
	IMUL3Q $100000000, AX, CX      \
	SUBQ   CX, r

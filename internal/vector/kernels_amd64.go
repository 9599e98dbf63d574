//go:build !purego

package vector

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

const (
	family      = "AVX2"
	hasBase64   = true
	hasMarkTail = true // markKernel takes any length, and adds the zeros itself
	hasCount    = true
	hasSort     = true
	hasPrefetch = true
)

func supported() bool { return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 }

// supportsWide asks for VBMI2, which comes with the processors that AVX-512 no longer slows down.
func supportsWide() bool {
	x := &cpu.X86
	return supported() && x.HasAVX512VBMI2 && x.HasAVX512VBMI && x.HasAVX512BW && x.HasPCLMULQDQ && x.HasPOPCNT
}

//go:noescape
func markKernel(text []byte, stops, tokens, dst *byte) (ascii bool)

//go:noescape
func validUTF8Kernel(text []byte) bool

// escapeKernel returns how much it wrote, or -1 if s has invalid UTF-8.
// dst has Slack beyond room; where room is too little it uses that, or returns -1.
//
//go:noescape
func escapeKernel(e *Escaping, dst unsafe.Pointer, room int, s string) int

// countKernel counts the bytes that start a character, in one or more whole blocks.
//
//go:noescape
func countKernel(text []byte) int

//go:noescape
func sortKernel(dst *int64, words []int64)

//go:noescape
func prefetch(p unsafe.Pointer, n int)

// Only assembly calls these, with their arguments in registers.
func checkUTF8Wide() //nolint:unused // see above
func checkUTF8()     //nolint:unused // see above
func escape()        //nolint:unused // see above

// encodeBase64Kernel fills dst from src, which is groups of three bytes and at
// least one block.
//
//go:noescape
func encodeBase64Kernel(dst, src []byte)

// decodeBase64Kernel decodes text, which is groups of four characters and at least
// one block, up to the first block that has anything but digits. It returns how
// many characters that was.
//
//go:noescape
func decodeBase64Kernel(dst, text []byte) int

//go:build !purego

package vector

import "unsafe"

const family = "NEON"

// Go itself needs NEON on arm64.
func supported() bool { return true }

//go:noescape
func markKernel(text []byte, stops, tokens, dst *byte) (ascii bool)

//go:noescape
func validUTF8Kernel(text []byte) bool

// escapeKernel returns how much it wrote, or -1 if that would exceed room or s
// has invalid UTF-8, U+2028 or U+2029. dst has Slack beyond room.
//
//go:noescape
func escapeKernel(e *Escaping, dst unsafe.Pointer, room int, s string) int

// Only assembly calls this, with its arguments in registers.
func checkUTF8() //nolint:unused // see above

//go:build purego || !(amd64 || arm64)

package vector

import "unsafe"

const (
	family      = ""
	hasSort     = false
	hasMachine  = false
	hasPrefetch = false
)

func supported() bool { return false }

// With Enabled false, nothing calls these.

func markKernel([]byte, *byte, *byte, *byte) bool                      { panic("no kernel") }
func validUTF8Kernel([]byte) bool                                      { panic("no kernel") }
func escapeKernel(*Escaping, unsafe.Pointer, int, string) int          { panic("no kernel") }
func prefetch(unsafe.Pointer, int)                                     { panic("no kernel") }
func sortKernel(*int64, []int64)                                       { panic("no kernel") }
func runKernel(*Machine, []byte, *Instr, int, unsafe.Pointer, int) int { panic("no kernel") }

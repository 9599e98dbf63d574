//go:build purego || !amd64

package vector

import "unsafe"

// Only amd64 has these kernels, so nothing calls them here.

const (
	hasBase64   = false
	hasMarkTail = false
	hasCount    = false
	hasSort     = false
	hasPrefetch = false
)

func supportsWide() bool { return false }

func encodeBase64Kernel(_, _ []byte)     { panic("no kernel") }
func decodeBase64Kernel(_, _ []byte) int { panic("no kernel") }
func countKernel([]byte) int             { panic("no kernel") }
func prefetch(unsafe.Pointer, int)       { panic("no kernel") }
func sortKernel(*int64, []int64)         { panic("no kernel") }

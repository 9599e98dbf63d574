//go:build amd64 || arm64 || 386

package mem

import "unsafe"

// These processors are little-endian and need no alignment. The direct forms
// leave more of the inliner's budget to their callers than the portable ones.

// Load64 reads a little-endian word. Its 8 bytes at p+i must be readable.
func Load64(p unsafe.Pointer, i int) uint64 { return *(*uint64)(unsafe.Add(p, i)) }

// Load32 reads the first half of such a word. Its 4 bytes must be readable.
func Load32(p unsafe.Pointer, i int) uint64 { return uint64(*(*uint32)(unsafe.Add(p, i))) }

// Store64 writes a little-endian word. Its 8 bytes at p+i must be writable.
func Store64(p unsafe.Pointer, i int, w uint64) { *(*uint64)(unsafe.Add(p, i)) = w }

// LoadShared64 is Load64 for a word of which other goroutines may be writing
// some bytes. The caller must ignore those.
//
//go:norace
func LoadShared64(p unsafe.Pointer, i int) uint64 { return *(*uint64)(unsafe.Add(p, i)) }

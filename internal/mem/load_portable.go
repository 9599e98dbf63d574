//go:build !(amd64 || arm64 || 386)

package mem

import (
	"encoding/binary"
	"unsafe"
)

// Load64 reads a little-endian word. Its 8 bytes at p+i must be readable.
func Load64(p unsafe.Pointer, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, i))[:])
}

// Load32 reads the first half of such a word. Its 4 bytes must be readable.
func Load32(p unsafe.Pointer, i int) uint64 {
	return uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(p, i))[:]))
}

// Store64 writes a little-endian word. Its 8 bytes at p+i must be writable.
func Store64(p unsafe.Pointer, i int, w uint64) {
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(p, i))[:], w)
}

// LoadShared64 is Load64 for a word of which other goroutines may be writing
// some bytes. The caller must ignore those.
//
//go:norace
func LoadShared64(p unsafe.Pointer, i int) uint64 {
	word := *(*[8]byte)(unsafe.Add(p, i))
	return binary.LittleEndian.Uint64(word[:])
}

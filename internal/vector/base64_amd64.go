//go:build !purego

package vector

const hasBase64 = true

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

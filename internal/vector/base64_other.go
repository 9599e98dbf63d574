//go:build purego || !amd64

package vector

const hasBase64 = false

func encodeBase64Kernel(_, _ []byte)     { panic("no kernel") }
func decodeBase64Kernel(_, _ []byte) int { panic("no kernel") }

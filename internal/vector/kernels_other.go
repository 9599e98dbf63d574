//go:build purego || !(amd64 || arm64)

package vector

import "unsafe"

const family = ""

func supported() bool { return false }

// With Enabled false, nothing calls these.

func markKernel([]byte, *byte, *byte, *byte) bool             { panic("no kernel") }
func validUTF8Kernel([]byte) bool                             { panic("no kernel") }
func escapeKernel(*Escaping, unsafe.Pointer, int, string) int { panic("no kernel") }

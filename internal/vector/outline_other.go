//go:build !amd64 || purego

package vector

func hasOutline() bool { return false }

func outlineKernel(*Outline, *rules, []byte) int { return -1 }

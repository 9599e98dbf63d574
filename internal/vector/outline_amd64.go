//go:build !purego

package vector

import "golang.org/x/sys/cpu"

func hasOutline() bool {
	x := &cpu.X86
	return x.HasAVX512VBMI2 && x.HasAVX512VBMI && x.HasAVX512BW && x.HasPCLMULQDQ && x.HasPOPCNT
}

//go:noescape
func outlineKernel(o *Outline, t *rules, text []byte) int

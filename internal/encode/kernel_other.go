//go:build purego || noencodekernel || !amd64

package encode

// Only amd64 has the kernel. The build tag noencodekernel turns it off there and
// leaves the other kernels on, to time the twin as arm64 runs it.
const hasKernel = false

func runKernel(*Encoder, *machine, []frame, []byte) int { panic("no kernel") }

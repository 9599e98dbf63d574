//go:build purego || noencodekernel || race || !amd64

package encode

// Only amd64 has the kernel. The build tag noencodekernel turns it off there and
// leaves the other kernels on, to time the twin as arm64 runs it.
//
// The race detector cannot see what assembly loads. It would miss a user's race with
// Marshal, and report a false one for a program that another goroutine has compiled.
const hasKernel = false

func runKernel(*Encoder, *machine, []frame, []byte) int { panic("no kernel") }

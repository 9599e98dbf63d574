// Package guard gives tests memory that faults when code strays outside it.
package guard

// Edges returns two places for n bytes in memory: its start and its end.
func Edges(memory []byte, n int) [2][]byte {
	return [2][]byte{memory[:n:n], memory[len(memory)-n:]}
}

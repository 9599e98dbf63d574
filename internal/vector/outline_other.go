//go:build purego || !amd64

package vector

// CanOutline is false here, so nothing calls these.

func stripKernel(*Outline, *rules, []byte, *Indexer) bool   { panic("no kernel") }
func checkKernel(*Outline, *rules) int                      { panic("no kernel") }
func locateKernel(*Outline, int)                            { panic("no kernel") }
func tokenKernel(*Indexer, *rules, *uint32, int) (int, int) { panic("no kernel") }

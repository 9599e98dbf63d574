// Package vector holds the loops that run on vector instructions, each beside
// its twin in Go. The twin runs where the processor lacks the instructions, and
// under the purego build tag.
//
// A kernel writes only bytes and integers to its caller's memory. It may read
// past the end of a string, but never into another page.
package vector

// Enabled reports whether the kernels are in use. Only tests change it.
var Enabled = supported()

// wide reports whether the kernels may use AVX-512 as well.
var wide = supportsWide()

// longestCall is the most text for one call of a kernel, which the runtime cannot interrupt.
const longestCall = 256 << 10

// Name names the instructions in use, for reports.
func Name() string {
	if Enabled && wide {
		return "AVX-512"
	}
	if Enabled {
		return family
	}
	return "pure Go"
}

// Masks for treating a word as eight bytes.
const (
	ones  = 0x0101010101010101
	lows  = 0x7f * ones
	highs = 0x80 * ones
)

// below sets the high bit of exactly those bytes of w that are less than c,
// which is at most 0x80.
func below(w, c uint64) uint64 { return ^((w&lows + (0x80-c)*ones) | w) & highs }

// equal sets the high bit of exactly those bytes of w that are c.
func equal(w, c uint64) uint64 { return below(w^c*ones, 1) }

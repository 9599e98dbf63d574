package vector

import (
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/guard"
)

// EveryWay runs f with the twins and, if this processor has them, with the kernels.
func EveryWay(f func()) {
	defer func() { Enabled, wide = supported(), supportsWide() }()
	if Enabled, wide = false, false; supported() {
		f()
		Enabled = true
	}
	if supportsWide() {
		f()
		wide = true
	}
	f()
}

const longest = 140 // past two blocks

// placed yields text at each distance, up to a block, from the pages
// on both sides of memory. Its neighbours would change any kernel's result.
func placed(memory []byte, text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for gap := range Block + 2 {
			for _, at := range []int{gap, len(memory) - len(text) - gap} {
				for i := max(at-Block, 0); i < min(at+len(text)+Block, len(memory)); i++ {
					memory[i] = "\x80\"\xe2"[(i+gap)%3]
				}
				if copy(memory[at:], text); !yield(memory[at : at+len(text) : at+len(text)]) {
					return
				}
			}
		}
	}
}

// checkEverywhere tries check on each text, in each place.
func checkEverywhere(t *testing.T, texts iter.Seq[string], check func(*testing.T, []byte)) {
	memory := guard.Memory(t, 4096)
	for text := range texts {
		for b := range placed(memory, text) {
			check(t, b)
		}
	}
}

// pieces holds characters that need care, and then ways to be invalid.
var pieces = []string{
	`"`, `\`, "<", ">", "&", "\n", "\b", "\x00", "\x1f", " ", "\x7f", "\u0080", "é", "\u07ff", "\u0800", "世", "\u2027", "\u2028", "\u2029",
	"\ud7ff", "\ue000", "\ufffd", "\U00010000", "\U0010ffff",
	"\x80", "\xff", "\xc3", "\xc0\x80", "\xe2\x80", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x9f\x98", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80",
}

// everyLength yields texts of each length, of which some end within a character.
func everyLength(yield func(string) bool) {
	for _, unit := range []string{"abcdefg", "é", "a世", "😀", "line\n", `"`, "\x01"} {
		text := strings.Repeat(unit, longest)
		for n := range longest {
			if !yield(text[:n]) {
				return
			}
		}
	}
}

// everyOffset yields each piece at each offset, last and with text after it.
func everyOffset(yield func(string) bool) {
	for _, piece := range pieces {
		for n := range longest / 2 {
			before := strings.Repeat("a", n)
			for _, text := range []string{before + piece, before + piece + strings.Repeat("z", 40), "é" + before + piece + "z"} {
				if !yield(text) {
					return
				}
			}
		}
	}
}

// mixed returns about n bytes of text and pieces, drawn from the first few of those.
func mixed(r *rand.Rand, n int) string {
	var s strings.Builder
	for from, run := pieces[:1+r.IntN(len(pieces))], 1+r.IntN(40); s.Len() < n; {
		s.WriteString(strings.Repeat("x", r.IntN(run)))
		s.WriteString(from[r.IntN(len(from))])
	}
	return s.String()
}

// fuzz runs check on inputs that lie against a guard page.
func fuzz(f *testing.F, check func(*testing.T, []byte), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	memory := guard.Memory(f, 1<<16)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, b := range guard.Edges(memory, min(len(data), len(memory))) {
			copy(b, data)
			check(t, b)
		}
	})
}

package vector

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/testkit/guard"
)

// markChecker compares Mark with a loop over bytes. Its outputs end at guard pages.
func markChecker(t testing.TB) func(*testing.T, []byte) {
	stopsMemory, tokensMemory, copyMemory := guard.Memory(t, 8192), guard.Memory(t, 8192), guard.Memory(t, 1<<16)
	return func(t *testing.T, text []byte) {
		text = text[:min(len(text), 1<<15)]
		padded := append(bytes.Clone(text), make([]byte, Block-len(text)%Block)...)
		n := len(padded) / 8
		wantStops, wantTokens, wantASCII := make([]byte, n), make([]byte, n), true
		for i, c := range padded {
			if c < ' ' || c == '"' || c == '\\' {
				wantStops[i/8] |= 1 << (i % 8)
			}
			if c != ' ' && c != '\t' && c != '\r' && c != '\n' {
				wantTokens[i/8] |= 1 << (i % 8)
			}
			wantASCII = wantASCII && c < utf8.RuneSelf
		}
		EveryWay(func() {
			stops, tokens := guard.Edges(stopsMemory, n)[1], guard.Edges(tokensMemory, n)[1]
			for i := range n {
				stops[i], tokens[i] = ^wantStops[i], ^wantTokens[i]
			}
			copied := guard.Edges(copyMemory, len(padded))[1]
			for i := range copied {
				copied[i] = 0xff
			}
			if ascii := Mark(copied, text, stops, tokens); ascii != wantASCII || !bytes.Equal(copied, padded) || !bytes.Equal(stops, wantStops) || !bytes.Equal(tokens, wantTokens) {
				t.Fatalf("%s: Mark(%q) = %x, %x, %v; want %x, %x, %v", Name(), text, stops, tokens, ascii, wantStops, wantTokens, wantASCII)
			}
		})
	}
}

func TestMark(t *testing.T) {
	check := markChecker(t)
	for c := range 256 {
		for at := range 2 * Block {
			text := bytes.Repeat([]byte{"a "[at%3%2]}, 2*Block)
			text[at] = byte(c)
			check(t, text)
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	checkEverywhere(t, func(yield func(string) bool) {
		for n := 0; n <= 32*Block && yield(mixed(r, n)[:n]); n += 1 + n/(3*Block)*Block {
		}
	}, check)
}

func FuzzMark(f *testing.F) { fuzz(f, markChecker(f), strings.Repeat("{\"é\\n\":\t[1, 2]}\r\n", 8)) }

func checkValidUTF8(t *testing.T, text []byte) {
	if got := ValidUTF8(text); got != utf8.Valid(text) { // which is the twin
		t.Fatalf("%s: ValidUTF8(%q) = %v", Name(), text, got)
	}
}

func TestValidUTF8(t *testing.T) {
	checkEverywhere(t, everyLength, checkValidUTF8)
	for text := range everyOffset {
		checkValidUTF8(t, []byte(text))
	}
	// Every pair of bytes, with each number of continuations, across two vectors.
	for pair := range 1 << 16 {
		text := []byte("a run that fills all of a vector....")
		at := 29 + pair%3
		copy(text[at:], []byte{byte(pair >> 8), byte(pair), 0x80, 0xbf})
		for n := 2; n <= 4; n++ {
			checkValidUTF8(t, text[:at+n])
		}
	}
}

func FuzzValidUTF8(f *testing.F) { fuzz(f, checkValidUTF8, pieces...) }

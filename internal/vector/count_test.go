package vector

import (
	"testing"
	"unicode/utf8"
)

func TestCountCharacters(t *testing.T) {
	checkEverywhere(t, everyLength, func(t *testing.T, text []byte) {
		want := 0
		for _, c := range text {
			if utf8.RuneStart(c) {
				want++
			}
		}
		if got := CountCharacters(text); got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
	})
}

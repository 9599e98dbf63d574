package vector

import (
	"strings"
	"sync"
)

// A code stands for one byte of JSON outside the strings, or for a whole string.
// Its low five bits are an index in alphabet, which is 0 for a byte that JSON
// does not allow there.
const (
	// In alphabet, a space stands for all white space and a 1 for the digits from 1 to 9.
	alphabet  = "\x00 \"{}[],:01-+.eEtrufalsn"
	spaceCode = 1

	spaced = 1 << 5 // white space comes before the byte

	// These two serve to check escapes. A table look-up takes only six bits, and so ignores them.
	escapable = 1 << 6 // the byte may follow a backslash
	hexDigit  = 1 << 7
)

// The bits of rules.kinds.
const (
	isCloser  = 1 << iota // first, because an Indexer's list of brackets takes over these two bits
	isCurly               // { or }
	isBracket             // any of the four
	isColon
	isLead // { [ or a comma: a member or a closer comes next
	isDigitOrSign
	isPoint
	isExponent // e or E
)

// rules is the grammar of RFC 8259 as tables for the kernels.
type rules struct {
	codes [128]byte // by byte; one that is not ASCII is looked up as 127
	kinds [64]byte  // by code, like the tables below

	// Each bit of these tables stands for one forbidden sequence of two or four
	// codes. The first table has the bit for each code that can end the sequence,
	// the second for each that can come before that, and so on. So a sequence is
	// found where the AND of the look-ups is not zero.
	pairs [2][64]byte
	fours [4][64]byte
}

var (
	grammar     rules
	grammarOnce sync.Once
)

func (t *rules) build() {
	for c := range byte(len(t.codes)) {
		t.codes[c] = codeOf(c)
	}
	for bit, set := range map[byte]string{
		isCloser: "}]", isCurly: "{}", isBracket: "{}[]", isColon: ":",
		isLead: "{[,", isDigitOrSign: "01+-", isPoint: ".", isExponent: "eE",
	} {
		addSet(&t.kinds, bit, set)
	}

	// Colons, the nesting of brackets, and a second point or exponent in a number
	// depend on more than the neighbours. checkKernel sees to those.
	const starts, ends, anything = `"{[tfn01-`, ",]}", "^"
	forbid(t.pairs[:], [][]string{
		{"{[", "^]}" + starts},
		{",:", "^" + starts},
		{`"]}`, "^:" + ends},
		{"01", "^" + ends + "|01.eE"},
		{"-+.", "^|01"},
		{"t", "^|r"},
		{"rn", "^|u"},
		{"f", "^|a"},
	})
	forbid(t.fours[:], [][]string{
		// Leading zeros, and an exponent without digits.
		{anything, "[,:", "0", "01"},
		{"[,:", "-", "0", "01"},
		{anything, "01", "eE", "^|01+-"},
		// The rest of true, false and null, and what comes after them.
		{anything, "nuf", "ula", "^|l"},
		{anything, "a", "l", "^|s"},
		{anything, "rl", "us", "^|e"},
		{anything, "us", "e", "^" + ends},
		{anything, "l", "l", "^" + ends},
	})
}

func codeOf(c byte) byte {
	like := c
	switch {
	case c >= '1' && c <= '9':
		like = '1'
	case c == '\t' || c == '\n' || c == '\r':
		like = ' '
	}
	code := byte(max(strings.IndexByte(alphabet, like), 0))
	if strings.IndexByte(`"\/bfnrtu`, c) >= 0 {
		code |= escapable
	}
	if strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 {
		code |= hexDigit
	}
	return code
}

// forbid enters up to eight sequences in their tables. A sequence has a set of codes for each place.
func forbid(tables [][64]byte, sequences [][]string) {
	for n, sequence := range sequences {
		for place, set := range sequence {
			addSet(&tables[len(tables)-1-place], 1<<n, set)
		}
	}
}

// addSet sets a bit for each code in a set. A set lists letters of the alphabet.
// Those after a | count only where no white space comes before them, and a leading
// ^ turns the set into its opposite: "^|r" is all but an r that follows at once.
func addSet(table *[64]byte, bit byte, set string) {
	set, inverse := strings.CutPrefix(set, "^")
	always, unspaced, _ := strings.Cut(set, "|")
	for code, c := range []byte(alphabet) {
		listed := strings.IndexByte(always, c) >= 0
		if listed != inverse {
			table[code|spaced] |= bit
		}
		listed = listed || strings.IndexByte(unspaced, c) >= 0
		if listed != inverse {
			table[code] |= bit
		}
	}
}

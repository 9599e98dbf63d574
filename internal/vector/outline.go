package vector

import (
	"strings"
	"sync"
)

// An Outline checks the rest of an array or object and finds where its own
// members start, without a branch for each token. It only succeeds or
// declines: its twin is the Scanner of package wire, which then takes over.
//
// The kernel first strips the text to a skeleton, which has a code for each
// byte that is neither white space nor inside a string. Strings shrink to their
// opening quote, so most documents shrink to a fifth or less. Nearly all of the
// grammar is then a matter of which codes may not follow each other. The rest
// takes a stack of bits for the brackets, and additions that carry a bit along
// a run of digits.
//
//nolint:unused // the kernel uses the fields
type Outline struct {
	outlineState
	kept     [MaxOutline / Block]uint64 // which bytes are in the skeleton
	starts   [MaxOutline/2 + 2]uint16   // in the skeleton, and then in the text
	before   [4]byte                    // the end of the skeleton of the text before
	skeleton [MaxOutline + Block]byte
}

// outlineState is what one text hands on to the next.
//
//nolint:unused // the kernel uses the fields
type outlineState struct {
	inString uint64 // all ones or none
	escaping uint64 // bit 0 for an escaped byte, and above it those that must be hex digits
	stack    uint64 // under a leading 1, a bit for each open level, set for an object

	// Each is 1 if the last code is, or is in a run of digits after, such a thing.
	key, point, exponent uint64
}

const (
	// MaxOutline is the longest text for one call of Scan.
	MaxOutline = 256 * Block
	// OutlineDepth is how many more levels an Outline may enter before it declines.
	OutlineDepth = 62
)

// CanOutline reports whether an Outline may be used.
func CanOutline() bool { return Enabled && wide }

// Reset starts at a member of an object, or else at an element of an array.
func (o *Outline) Reset(object bool) {
	grammarOnce.Do(grammar.build)
	if o.outlineState = (outlineState{stack: 0b10}); object {
		o.stack = 0b11
	}
	comma := grammar.codes[',']
	o.before = [4]byte{comma, comma, comma, comma}
}

// Scan goes on with data[from:to], where from is positive. Unless that is the
// last text, its length is a multiple of Block. It returns how far after from
// each member starts, and last the final closer if that is there.
//
// It declines all bad JSON before the closer, and may for what comes after it.
func (o *Outline) Scan(data []byte, from, to int) (starts []uint16, ok bool) {
	n := outlineKernel(o, &grammar, data[from-1 : to][1:]) // it looks one byte back
	return o.starts[:max(n, 0)], n >= 0
}

// rules holds the grammar for the kernel. All but codes are indexed by code.
type rules struct {
	codes [128]byte
	kinds [64]byte
	// Each bit stands for a forbidden sequence, and is set in a table for the
	// codes that have its place in that. The first table is for the last place.
	pairs [2][64]byte
	fours [4][64]byte
}

var (
	grammar     rules
	grammarOnce sync.Once
)

// A code is an index in alphabet, or 0 for any other byte, with these bits.
const (
	spaced    = 1 << 5 // white space comes before it
	escapable = 1 << 6 // this and the next are no part of an index
	hexDigit  = 1 << 7

	// In alphabet, a space stands for all white space and a 1 for the digits from 1 to 9.
	alphabet  = "\x00 \"{}[],:01-+.eEtrufalsn"
	spaceCode = 1
)

// The bits of rules.kinds, in the order in which build sets them.
//
//nolint:unused // the kernel uses them
const (
	isBracket = 1 << iota
	isCloser
	isCurly
	isColon
	isLead // a member or a closer follows it
	isDigitOrSign
	isPoint
	isExponent
)

func (t *rules) build() {
	for c := range byte(len(t.codes)) {
		like := c
		if c >= '1' && c <= '9' {
			like = '1'
		} else if c == '\t' || c == '\n' || c == '\r' {
			like = ' '
		}
		t.codes[c] = byte(max(strings.IndexByte(alphabet, like), 0))
		if strings.IndexByte(`"\/bfnrtu`, c) >= 0 {
			t.codes[c] |= escapable
		}
		if strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 {
			t.codes[c] |= hexDigit
		}
	}
	for bit, set := range []string{"{}[]", "}]", "{}", ":", "{[,", "01+-", ".", "eE"} {
		addSet(&t.kinds, bit, set)
	}

	// A set that starts with ^ is all but what it lists. What comes after a | there
	// is listed only if no white space precedes it. The kernel checks the colons.
	const starts, ends, anything = `"{[tfn01-`, ",]}", "^"
	forbid(t.pairs[:], [][]string{
		{"{[", "^]}" + starts}, {",:", "^" + starts}, {`"]}`, "^:" + ends},
		{"01", "^" + ends + "|01.eE"}, {"-+.", "^|01"},
		{"t", "^|r"}, {"rn", "^|u"}, {"f", "^|a"},
	})
	forbid(t.fours[:], [][]string{
		{anything, "[,:", "0", "01"}, {"[,:", "-", "0", "01"}, // leading zeros
		{anything, "01", "eE", "^|01+-"},
		{anything, "nuf", "ula", "^|l"}, {anything, "a", "l", "^|s"}, {anything, "rl", "us", "^|e"},
		{anything, "us", "e", "^" + ends}, {anything, "l", "l", "^" + ends},
	})
}

func forbid(places [][64]byte, sequences [][]string) {
	for bit, sequence := range sequences {
		for n, set := range sequence {
			addSet(&places[len(places)-1-n], bit, set)
		}
	}
}

// addSet sets a bit for each code in a set.
func addSet(table *[64]byte, bit int, set string) {
	set, inverse := strings.CutPrefix(set, "^")
	always, unspaced, _ := strings.Cut(set, "|")
	for code, c := range []byte(alphabet) {
		listed := strings.IndexByte(always, c) >= 0
		if listed != inverse {
			table[code|spaced] |= 1 << bit
		}
		if (listed || strings.IndexByte(unspaced, c) >= 0) != inverse {
			table[code] |= 1 << bit
		}
	}
}

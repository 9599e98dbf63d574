package wire

import (
	"bytes"
	"math/bits"

	"github.com/briskgo/brisk/internal/failure"
)

const (
	ones      = 0x0101010101010101
	zeroChars = '0' * ones

	// maxDigits is how many digits always fit a uint64.
	maxDigits = 19
)

// continuesNumber holds the bytes that may go on a number, and the window's end.
var continuesNumber = [256]bool{
	0: true, '+': true, '-': true, '.': true, 'e': true, 'E': true,
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
}

// Number checks the number at i and returns its text, which is part of Data.
func (s *Scanner) Number(i int) (text []byte, next int) {
	if c := s.At(i); c != '-' && c-'0' > 9 {
		return nil, s.Fail(failure.ExpectedValue, i)
	}
	start := s.Offset(i)
	n, ok := NumberPrefix(s.Data[start:])
	for start+n == len(s.Data) && s.Source != nil && s.ReadMore() {
		// More digits change nothing in a long number, and skipping them keeps this linear.
		if fresh := s.Data[start+n:]; n > len("-0") && ok && len(bytes.TrimLeft(fresh, "0123456789")) == 0 {
			n += len(fresh)
		} else {
			n, ok = NumberPrefix(s.Data[start:])
		}
	}
	if !ok {
		return nil, s.Fail(failure.ExpectedValue, s.Seek(start))
	}
	return s.Data[start : start+n], s.Seek(start + n)
}

// IsNumber reports whether text is one JSON number.
func IsNumber(text []byte) bool {
	n, ok := NumberPrefix(text)
	return ok && n == len(text)
}

// NumberPrefix returns how much of text follows the grammar of a number, in
// section 6 of RFC 8259, and whether a number can end there.
func NumberPrefix(text []byte) (i int, ok bool) {
	take := func(a, b byte) bool {
		found := i < len(text) && (text[i] == a || text[i] == b)
		if found {
			i++
		}
		return found
	}
	digits := func() bool {
		from := i
		for i < len(text) && text[i]-'0' <= 9 {
			i++
		}
		return i > from
	}
	take('-', '-')
	ok = (take('0', '0') || digits()) && (!take('.', '.') || digits())
	if ok && take('e', 'E') {
		take('+', '-')
		ok = digits()
	}
	return i, ok
}

// nonDigits takes a word with '0' taken out of each byte. Its lowest set bit is
// the high bit of the first byte that was no digit.
func nonDigits(w uint64) uint64 { return ((w + 0x76*ones) | w) & (0x80 * ones) }

// leadingDigits returns the value and count of the digits that eight bytes start with.
func leadingDigits(w uint64) (v uint64, n int) {
	w ^= zeroChars
	n = bits.TrailingZeros64(nonDigits(w)) >> 3
	return joinPairs(w * toPairs[n]), n // the multiply also moves the digits to the top
}

// joinPairs takes eight digits that have been multiplied by pair. Each multiply
// joins neighbours: to pairs, to fours, and to one number.
func joinPairs(w uint64) uint64 {
	return (w >> 8 & 0x00ff00ff00ff00ff * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff) * (1 + 10000<<32) >> 32
}

const pair = 1 + 10<<8

var toPairs = [16]uint64{0, 1 << 56, pair << 48, pair << 40, pair << 32, pair << 24, pair << 16, pair << 8, pair}

func (s *Scanner) digitsEnd(i int) int {
	for ; ; i += 8 {
		if others := nonDigits(s.Word(i) ^ zeroChars); others != 0 {
			return i + bits.TrailingZeros64(others)>>3
		}
	}
}

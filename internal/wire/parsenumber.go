package wire

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/briskgo/brisk/internal/tables"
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
		return nil, Failed
	}
	start := s.Offset(i)
	n, ok := numberPrefix(s.Data[start:])
	for start+n == len(s.Data) && s.more() {
		// More digits change nothing in a long number, and skipping them keeps this linear.
		if fresh := s.Data[start+n:]; n > len("-0") && ok && len(bytes.TrimLeft(fresh, "0123456789")) == 0 {
			n += len(fresh)
		} else {
			n, ok = numberPrefix(s.Data[start:])
		}
	}
	if !ok {
		return nil, Failed
	}
	return s.Data[start : start+n], s.Seek(start + n)
}

// IsNumber reports whether text is one JSON number.
func IsNumber(text []byte) bool {
	n, ok := numberPrefix(text)
	return ok && n == len(text)
}

// numberPrefix returns how much of text follows the grammar of a number, in
// section 6 of RFC 8259, and whether a number can end there.
func numberPrefix(text []byte) (i int, ok bool) {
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

// Natural is the quick attempt at a number that is all digits. It declines by
// returning cursor 0.
func (s *Scanner) Natural(i int) (v uint64, next int) {
	first := s.Word(i)
	v, n := leadingDigits(first)
	for next = i; n == 8; {
		var part uint64
		next += 8 // a constant, so that this load need not wait for n
		part, n = leadingDigits(s.Word(next))
		v = v*tables.Tens[n] + part
	}
	next += n
	// After a leading zero, no more digits may come.
	if more := uint(next - i - 1); more >= maxDigits || more > uint(first&0xf)<<5 || continuesNumber[s.At(next)] {
		return 0, 0
	}
	return v, next
}

// Naturals is Natural for a run of short numbers that each have a comma right
// after them. It stores them in list from the nth on, and returns the new n and
// the cursor of the first value that it left.
func (s *Scanner) Naturals(list []uint64, n, i int) (_, next int) {
	for long := n + longRun; uint(n) < uint(len(list)); n++ {
		if n == long {
			return s.longNaturals(list, n, i)
		}
		first := s.Word(i)
		v, count := leadingDigits(first)
		// The last test refuses no digits at all, and more after a leading zero.
		if s.At(i+count) != ',' || s.At(i+count+1) <= ' ' || uint64(count-1) > first&0xf<<3 {
			break
		}
		list[n], i = v, i+count+1
	}
	return n, i
}

// longRun is how many numbers suggest that enough follow to pay for longNaturals'
// bitmap. They also put a whole word behind the cursor.
const longRun = 4

// byCount holds, for each count of digits, the mask of their values at the end
// of a word, and the least number that has no leading zero. None is not a number.
var byCount = [...]struct{ mask, least uint64 }{
	{0, 1}, {0x0f << 56, 0}, {0x0f0f << 48, 1e1}, {0x0f0f0f << 40, 1e2}, {0x0f0f0f0f << 32, 1e3},
	{0x0f0f0f0f0f << 24, 1e4}, {0x0f0f0f0f0f0f << 16, 1e5}, {0x0f0f0f0f0f0f0f << 8, 1e6}, {0x0f * ones, 1e7},
}

// longNaturals finds the ends of the numbers 64 bytes at a time, so that reading
// one does not wait for the one before.
func (s *Scanner) longNaturals(list []uint64, n, i int) (_, next int) {
	for base := i; base-i < len(byCount); base += 64 {
		var ends uint64
		for k := 56; k >= 0; k -= 8 { // the multiply gathers a word's high bits in its top byte
			ends = ends<<8 | nonDigits(s.Word(base+k)^zeroChars)*0x0002040810204081>>56
		}
		for ; ends != 0; ends &= ends - 1 {
			end := base + bits.TrailingZeros64(ends)
			count := uint(end - i)
			if uint(n) >= uint(len(list)) || count >= uint(len(byCount)) || s.At(end) != ',' {
				return n, s.Space(i)
			}
			v := joinPairs(s.Word(end-8) & byCount[count].mask * pair)
			if v < byCount[count].least {
				return n, s.Space(i)
			}
			list[n], n, i = v, n+1, end+1
		}
	}
	return n, i
}

// Float is the quick attempt at a number as a float64. It declines by returning cursor 0.
func (s *Scanner) Float(i int) (f float64, next int) {
	negative := int(bit(s.At(i) == '-'))
	i += negative
	v, n := leadingDigits(s.Word(i))
	if uint(n-1) > uint(s.At(i)&0xf)<<3 { // as in Naturals
		return 0, 0
	}
	fraction := 0 // its cursor
	for next = i + n; ; {
		if n < 8 {
			if fraction != 0 || s.At(next) != '.' {
				break
			}
			next++
			fraction = next
		}
		var part uint64
		part, n = leadingDigits(s.Word(next))
		if v = v*tables.Tens[n] + part; n == 8 {
			next += 8
			continue
		}
		next += n
	}

	count, exp := next-i, 0
	if fraction != 0 {
		if count, exp = count-1, fraction-next; exp == 0 {
			return 0, 0
		}
		for ; count > maxDigits && (s.At(i) == '0' || s.At(i) == '.'); i++ {
			count -= int(bit(s.At(i) == '0')) // leading zeros take no room
		}
	}
	sign := uint64(negative) << 63
	if continuesNumber[s.At(next)] {
		var more int
		if more, next = s.exponent(next); next == 0 {
			return 0, 0
		}
		exp += more
	}
	if count > maxDigits {
		if b, ok := s.scaleLong(i, exp+count-maxDigits); ok {
			return math.Float64frombits(b | sign), next
		}
		return 0, 0
	}

	// Clinger's case: both operands are exact, so the result is rounded once.
	if v < 1<<53 && uint(-exp) < uint(len(exactTens)) {
		return math.Float64frombits(math.Float64bits(float64(int64(v))/exactTens[-exp]) | sign), next
	}
	b, ok := scale(v, exp)
	if !ok {
		return 0, 0
	}
	return math.Float64frombits(b | sign), next
}

// scaleLong is scale for the first maxDigits digits at i, which more follow.
// Those do not matter if the next larger number gives the same float.
func (s *Scanner) scaleLong(i, exp int) (uint64, bool) {
	var v uint64
	for n := 0; n < maxDigits; i++ {
		if c := s.At(i); c != '.' {
			v, n = 10*v+uint64(c-'0'), n+1
		}
	}
	low, lowOK := scale(v, exp)
	high, highOK := scale(v+1, exp)
	return low, lowOK && highOK && low == high
}

var exactTens = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

func (s *Scanner) exponent(i int) (exp, next int) {
	if s.At(i)|0x20 != 'e' {
		return 0, 0
	}
	sign := 1
	if i++; s.At(i) == '-' {
		sign, i = -1, i+1
	} else if s.At(i) == '+' {
		i++
	}
	v, n := leadingDigits(s.Word(i))
	if n == 0 || continuesNumber[s.At(i+n)] {
		return 0, 0
	}
	return sign * int(v), i + n
}

// log2Ten returns the floor of k·log₂10, for k within the table of powers.
func log2Ten(k int) int { return k * 1741647 >> 19 }

// scale returns the bits of the float64 nearest to v·10^exp, by the method of
// Eisel and Lemire. It declines what is not normal or too close to call.
func scale(v uint64, exp int) (uint64, bool) {
	if v == 0 || exp < tables.MinPower || exp > tables.MaxPower {
		return 0, v == 0
	}
	zeros := bits.LeadingZeros64(v)
	v <<= zeros & 63
	power := &tables.Powers[exp-tables.MinPower]
	hi, lo := bits.Mul64(v, power.Hi)
	below, _ := bits.Mul64(v, power.Lo)
	lo, carry := bits.Add64(lo, below, 0)
	hi += carry

	// The product is short of the truth by less than two units of lo.
	top := hi >> 63
	mantissa := hi >> ((top + 9) & 63) // 53 bits and one to round by
	if rest := hi & 0x1ff; lo+2 <= 2 && (lo != 0 && rest == 0x1ff || lo == 0 && rest == 0 && mantissa&3 == 1) {
		return 0, false
	}
	exponent := uint64(log2Ten(exp)+63+1023-zeros) + top
	if exponent-1 >= 0x7fd {
		return 0, false
	}
	// The leading bit adds one to the exponent, or two if rounding carries.
	return (exponent-1)<<52 + (mantissa+1)>>1, true
}

// Narrow returns the float32 nearest to the number that f is nearest to. It
// declines where rounding twice might differ, or the result is not normal.
func Narrow(f float64) (float32, bool) {
	const dropped = 52 - 23
	halfway := math.Float64bits(f)&(1<<dropped-1) == 1<<(dropped-1)
	size := math.Abs(f)
	return float32(f), !halfway && size <= math.MaxFloat32 && (size >= 0x1p-126 || f == 0)
}

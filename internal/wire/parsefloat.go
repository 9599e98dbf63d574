package wire

import (
	"math"
	"math/bits"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/tables"
)

// TryFloat is the quick attempt at a number as a float64. It declines by returning cursor 0.
func (p Padded) TryFloat(i int) (f float64, next int) {
	var sign uint64
	if p.At(i) == '-' { // as a branch, so that the next load need not wait for this one
		sign = 1 << 63
		i++
	}
	w := p.Word(i) ^ zeroChars
	others := nonDigits(w)
	n := bits.TrailingZeros64(others) >> 3
	if uint(n-1) > uint(p.At(i)&0xf)<<3 { // as in TryUints
		return 0, 0
	}

	// A number such as 19.99 ends within this word. With its point squeezed out, it is one run of digits.
	end := bits.TrailingZeros64(others&(others-1)) >> 3
	if end < 8 && p.At(i+n) == '.' && end > n+1 && !continuesNumber[p.At(i+end)] {
		whole := mem.LowBytes(n)
		v := joinPairs((w&whole | w>>8&^whole) * toPairs[end-1])
		return divide(v, end-n-1, sign), i + end
	}

	v := joinPairs(w * toPairs[n])
	fraction := 0 // its cursor
	for next = i + n; ; {
		if n < 8 {
			if fraction != 0 || p.At(next) != '.' {
				break
			}
			next++
			fraction = next
		}
		var part uint64
		part, n = leadingDigits(p.Word(next))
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
		for ; count > maxDigits && (p.At(i) == '0' || p.At(i) == '.'); i++ {
			count -= int(mem.Bit(p.At(i) == '0')) // leading zeros take no room
		}
	}
	if continuesNumber[p.At(next)] {
		var more int
		if more, next = p.exponent(next); next == 0 {
			return 0, 0
		}
		exp += more
	}
	if count > maxDigits {
		if b, ok := p.scaleLong(i, exp+count-maxDigits); ok {
			return math.Float64frombits(b | sign), next
		}
		return 0, 0
	}

	if v < 1<<53 && uint(-exp) < uint(len(exactTens)) {
		return divide(v, -exp, sign), next
	}
	b, ok := scale(v, exp)
	if !ok {
		return 0, 0
	}
	return math.Float64frombits(b | sign), next
}

// divide returns v/10^places with a sign bit. This is Clinger's case: both operands
// must be exact, so that the result is rounded once.
func divide(v uint64, places int, sign uint64) float64 {
	return math.Float64frombits(math.Float64bits(float64(int64(v))/exactTens[places]) | sign)
}

// scaleLong is scale for the first maxDigits digits at i, which more follow.
// Those do not matter if the next larger number gives the same float.
func (p Padded) scaleLong(i, exp int) (uint64, bool) {
	var v uint64
	for n := 0; n < maxDigits; i++ {
		if c := p.At(i); c != '.' {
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

func (p Padded) exponent(i int) (exp, next int) {
	if p.At(i)|0x20 != 'e' {
		return 0, 0
	}
	sign := 1
	if i++; p.At(i) == '-' {
		sign, i = -1, i+1
	} else if p.At(i) == '+' {
		i++
	}
	v, n := leadingDigits(p.Word(i))
	if n == 0 || continuesNumber[p.At(i+n)] {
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

package wire

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/tables"
)

// NumberRoom covers the longest number and the whole words stored around it.
// The functions named Put need that much room at their address.
const NumberRoom = 49

// eight returns the eight digits of v, which is below 10⁸, the first lowest.
func eight(v uint64) uint64 {
	quads := unsafe.Pointer(unsafe.StringData(tables.Quads))
	return mem.Load32(quads, int(uint32(v)/1e4*4)) | mem.Load32(quads, int(uint32(v)%1e4*4))<<32
}

// AppendInt appends v in decimal.
func AppendInt(dst []byte, v int64) []byte {
	dst = slices.Grow(dst, NumberRoom)
	return dst[:len(dst)+PutInt(mem.End(dst), v)]
}

// PutInt writes v in decimal, and returns its length.
func PutInt(out unsafe.Pointer, v int64) int {
	if v >= 0 {
		return PutUint(out, uint64(v))
	}
	*(*byte)(out) = '-'
	return 1 + PutUint(unsafe.Add(out, 1), -uint64(v))
}

// AppendUint appends v in decimal.
func AppendUint(dst []byte, v uint64) []byte {
	dst = slices.Grow(dst, NumberRoom)
	return dst[:len(dst)+PutUint(mem.End(dst), v)]
}

// PutSmallUint is the inlined part of [PutUint], for v below 10⁸.
func PutSmallUint(out unsafe.Pointer, v uint64) int {
	v = eight(v)
	zeroBits := bits.TrailingZeros64(v^leadingZeros) & 56
	mem.Store64(out, 0, v>>zeroBits)
	return 8 - zeroBits>>3
}

// leadingZeros matches zeros in all places but the last, whose digit always stays.
const leadingZeros = zeroChars ^ 1<<62

// PutUint writes v in decimal, and returns its length.
func PutUint(out unsafe.Pointer, v uint64) int {
	switch {
	case v < 1e8:
		return PutSmallUint(out, v)
	case v < 1e16:
		n := PutSmallUint(out, v/1e8)
		mem.Store64(out, n, eight(v%1e8))
		return n + 8
	}
	n := PutSmallUint(out, v/1e16)
	mem.Store64(out, n, eight(v/1e8%1e8))
	mem.Store64(out, n+8, eight(v%1e8))
	return n + 16
}

// AppendFloat appends the finite f with the fewest digits that read back as it
// in a float of the given size, laid out as encoding/json does.
func AppendFloat(dst []byte, f float64, size int) []byte {
	dst = slices.Grow(dst, NumberRoom)
	return dst[:len(dst)+PutFloat(mem.End(dst), f, size)]
}

// PutFloat writes what [AppendFloat] appends, and returns its length.
func PutFloat(out unsafe.Pointer, f float64, size int) int {
	b := math.Float64bits(f)
	sign := int(b >> 63)
	*(*byte)(out) = '-'
	out = unsafe.Add(out, sign)

	// Take the float apart into c·2^q.
	width, bias := 52, 1075
	b &^= 1 << 63
	if size == 32 {
		width, bias = 23, 150
		b = uint64(math.Float32bits(float32(f)) &^ (1 << 31))
	}
	c, q := b&(1<<(width&63)-1), int(b>>(width&63))
	lopsided := c == 0 && q > 1 // the float below is closer than the one above
	switch {
	case q != 0:
		c |= 1 << (width & 63)
	case c == 0:
		*(*byte)(out) = '0'
		return sign + 1
	default: // subnormal
		q = 1
	}
	q -= bias

	if q <= 0 && bits.TrailingZeros64(c) >= -q { // a whole number
		return sign + PutUint(out, c>>(-q&63))
	}
	if lopsided && q == -12-23 && size == 32 {
		// 2⁻¹² lies midway between two candidates, and Go versions choose differently.
		return sign + len(strconv.AppendFloat((*[NumberRoom - 1]byte)(out)[:0], 0x1p-12, 'f', -1, 32))
	}
	v, exp, ok := tryShortest(c, q)
	if !ok || lopsided {
		v, exp = shortest(c, q, lopsided)
	}
	return sign + putDecimal(out, v, exp)
}

// tryShortest is the quick attempt at shortest, for a float that is not
// lopsided. It scales only the float, adds half the width of its rounding
// interval to find the ends, and declines where those calls are close.
func tryShortest(c uint64, q int) (v uint64, exp int, ok bool) {
	exp = q * 1262611 >> 22 // the floor of q·log₁₀2
	shift := (q + log2Ten(-exp) + 1) & 63
	power := &tables.Powers[-exp-tables.MinPower]
	rest, _ := bits.Mul64(c<<shift, power.Lo)
	whole, fraction := bits.Mul64(c<<shift, power.Hi)
	fraction, carry := bits.Add64(fraction, rest, 0)
	whole += carry

	// Distances are in units of 2⁻⁶⁰.
	ten := whole / 10 * 10
	aboveTen := (whole-ten)<<60 | fraction>>4
	halfWidth := power.Hi >> ((5 - shift) & 63)
	v = whole + fraction>>63
	if aboveTen < halfWidth {
		v = ten
	}
	if aboveTen+halfWidth >= 10<<60 {
		v = ten + 10
	}
	ok = (fraction+2)^1<<63 > 4 && aboveTen-halfWidth+2 > 4 && aboveTen+halfWidth-10<<60+4 > 8
	return v, exp, ok
}

// shortest returns the shortest v·10^exp that rounds to the float c·2^q, and of
// those the closest. It is Giulietti's Schubfach method: scaled so that the
// float's rounding interval is 1 to 10 wide, that holds at most one multiple
// of ten, and else one of the two integers next to the float.
func shortest(c uint64, q int, lopsided bool) (v uint64, exp int) {
	exp, below := q*1262611>>22, uint64(2) // the floor of q·log₁₀2
	if lopsided {
		exp, below = (q*1262611-524031)>>22, 1
	}
	shift := (q + log2Ten(-exp) + 1) & 63
	power := tables.Powers[-exp-tables.MinPower]
	// In quarters, with the lowest bit set if inexact.
	scaled := func(x uint64) uint64 {
		hi, lo := bits.Mul64(x<<shift, power.Hi)
		rest, _ := bits.Mul64(x<<shift, power.Lo+1)
		lo, carry := bits.Add64(lo, rest, 0)
		return (hi + carry) | mem.Bit(lo > 1)
	}
	// An even float owns the ends of its interval.
	low, mid, high := scaled(4*c-below)+c&1, scaled(4*c), scaled(4*c+2)-c&1

	// The choices are arithmetic, since no predictor could guess them.
	floor := mid / 4
	down, up := mem.Bit(low <= 4*floor), mem.Bit(4*floor+4 <= high)
	nearerUp := mem.Bit(mid&3+floor&1 > 2)
	v = floor + up&(down^1|nearerUp)
	ten := floor / 10 * 10
	if low <= 4*ten {
		v = ten
	}
	if 4*ten+40 <= high {
		v = ten + 10
	}
	return v, exp
}

// putDecimal writes v·10^exp, where v has 1 to 17 digits, and returns its length.
func putDecimal(out unsafe.Pointer, v uint64, exp int) int {
	// Pad the digits to 17. Those of a normal float64 are 16 or 17 already.
	point := 17 + exp // digits before the decimal point
	if v < 1e15 {
		count := bits.Len64(v) * 1233 >> 12 // log₁₀2
		count += int(mem.Bit(v >= tables.Tens[count]))
		v *= tables.Tens[17-count]
		point -= 17 - count
	}
	point -= int(mem.Bit(v < 1e16))
	if v < 1e16 {
		v *= 10
	}

	first, upper := v/1e16, v/1e8
	a, b := eight(upper-first*1e8), eight(v-upper*1e8)
	count := 1 + (bits.Len64(a^zeroChars)+7)>>3 // up to the last digit that is not 0
	if longer := 9 + (bits.Len64(b^zeroChars)+7)>>3; b != zeroChars {
		count = longer
	}
	text := (*[NumberRoom - 1]byte)(out) // a sign may have taken one byte
	put := func(at int) {
		mem.Store64(out, at, first|'0')
		mem.Store64(out, at+1, a)
		mem.Store64(out, at+9, b)
	}

	switch {
	case point <= -6 || point > 21:
		put(1)
		text[0], text[1] = text[1], '.'
		n := count + int(mem.Bit(count > 1))
		text[n], text[n+1] = 'e', '+'
		power := point - 1
		if power < 0 {
			text[n+1] = '-'
			power = -power
		}
		return n + 2 + PutSmallUint(unsafe.Add(out, n+2), uint64(power))
	case point <= 0:
		mem.Store64(out, 0, zeroChars^('0'^'.')<<8)
		put(2 - point)
		return 2 - point + count
	case point >= count:
		put(0)
		mem.Store64(out, 17, zeroChars)
		return point
	case point < 8:
		put(1)
		whole := uint64(1)<<(8*point&63) - 1
		lead := a<<8 | first | '0'
		mem.Store64(out, 0, lead&whole|lead<<8&^whole)
	default:
		put(1)
		copy(text[:point], text[1:])
	}
	text[point] = '.'
	return count + 1
}

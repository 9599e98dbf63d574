package pgjson

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/briskgo/brisk/internal/wire"
)

func appendInt2(dst, src []byte) ([]byte, bool) {
	if len(src) != 2 {
		return nil, false
	}
	return wire.AppendInt(dst, int64(int16(binary.BigEndian.Uint16(src)))), true
}

func appendInt4(dst, src []byte) ([]byte, bool) {
	if len(src) != 4 {
		return nil, false
	}
	return wire.AppendInt(dst, int64(readInt32(src))), true
}

func appendInt8(dst, src []byte) ([]byte, bool) {
	if len(src) != 8 {
		return nil, false
	}
	return wire.AppendInt(dst, readInt64(src)), true
}

func appendOID(dst, src []byte) ([]byte, bool) {
	if len(src) != 4 {
		return nil, false
	}
	return wire.AppendUint(dst, uint64(binary.BigEndian.Uint32(src))), true
}

func readInt32(src []byte) int32 { return int32(binary.BigEndian.Uint32(src)) }
func readInt64(src []byte) int64 { return int64(binary.BigEndian.Uint64(src)) }

func appendFloat4(dst, src []byte) ([]byte, bool) {
	if len(src) != 4 {
		return nil, false
	}
	return appendFloat(dst, float64(math.Float32frombits(binary.BigEndian.Uint32(src))), 32), true
}

func appendFloat8(dst, src []byte) ([]byte, bool) {
	if len(src) != 8 {
		return nil, false
	}
	return appendFloat(dst, math.Float64frombits(binary.BigEndian.Uint64(src)), 64), true
}

// appendFloat writes the server's digits in the server's layout.
func appendFloat(dst []byte, f float64, size int) []byte {
	low, high := 1e-4, 1e15 // the magnitudes that need no exponent
	if size == 32 {
		low, high = float64(float32(1e-4)), 1e6
	}
	switch abs := math.Abs(f); {
	case abs == 0x1p-12 && size == 32:
		// The one tie in which Go 1.26 does not choose the even digit.
		return strconv.AppendFloat(dst, f, 'f', 11, 64)
	case abs >= low && abs < high || abs == 0:
		return wire.AppendFloat(dst, f, size)
	case math.IsNaN(f):
		return append(dst, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	}
	// The shortest decimal that rounds to f may lie exactly halfway to the next
	// float. The server never writes that one: its 1e23 is 9.999999999999999e+22.
	start := len(dst)
	for precision := -1; ; {
		dst = strconv.AppendFloat(dst[:start], f, 'e', precision, size)
		count, halfway := isHalfway(dst[start:], f, size)
		if !halfway {
			return dst
		}
		precision = count // after the point, so one digit more
	}
}

// isHalfway reports whether a decimal near f, in the form d.ddde+dd, is the
// midpoint between f and a neighbour. It also returns the number of digits.
func isHalfway(decimal []byte, f float64, size int) (count int, halfway bool) {
	mantissa, exponent, large := bytes.Cut(decimal, []byte("e+"))
	if !large {
		return 0, false // a midpoint with a fraction is longer than f itself
	}
	var digits uint64
	for _, c := range mantissa {
		if isDigit(c) {
			digits, count = digits*10+uint64(c-'0'), count+1
		}
	}
	power := 0
	for _, c := range exponent {
		power = power*10 + int(c-'0')
	}
	power -= count - 1

	// With f = m * 2^e, the midpoints are (2m ± 1) * 2^(e-1). The decimal is
	// digits * 5^power * 2^power, so it is enough to compare their odd factors.
	width := 53
	if size == 32 {
		width = 24
	}
	fraction, _ := math.Frexp(math.Abs(f))
	twice := uint64(math.Ldexp(fraction, width+1))
	odd := digits >> bits.TrailingZeros64(digits)
	for ; power > 0 && odd <= twice; power-- {
		odd *= 5
	}
	return count, power == 0 && (odd == twice-1 || odd == twice+1)
}

// The signs of a binary numeric.
const (
	numericPositive      = 0x0000
	numericNegative      = 0x4000
	numericNaN           = 0xc000
	numericInfinity      = 0xd000
	numericMinusInfinity = 0xf000
)

// appendNumeric appends a numeric: a count of digits in base 10,000, the weight
// of the first, a sign, the number of decimals to show, and the digits.
func appendNumeric(dst, src []byte) ([]byte, bool) {
	if len(src) < 8 || len(src) != 8+2*int(binary.BigEndian.Uint16(src)) {
		return nil, false
	}
	weight := int(int16(binary.BigEndian.Uint16(src[2:])))
	scale, digits := int(binary.BigEndian.Uint16(src[6:])), src[8:]
	switch binary.BigEndian.Uint16(src[4:]) {
	case numericPositive:
	case numericNegative:
		dst = append(dst, '-')
	case numericNaN:
		return append(dst, `"NaN"`...), true
	case numericInfinity:
		return append(dst, `"Infinity"`...), true
	case numericMinusInfinity:
		return append(dst, `"-Infinity"`...), true
	default:
		return nil, false
	}
	for i := 0; i < len(digits); i += 2 {
		if binary.BigEndian.Uint16(digits[i:]) > 9999 {
			return nil, false
		}
	}
	// digit returns digit i; zeros at either end are not sent.
	digit := func(i int) uint32 {
		if i < 0 || 2*i >= len(digits) {
			return 0
		}
		return uint32(binary.BigEndian.Uint16(digits[2*i:]))
	}

	if weight < 0 {
		dst = append(dst, '0')
	} else {
		if weight > 0 && digit(0) == 0 {
			return nil, false
		}
		dst = wire.AppendUint(dst, uint64(digit(0)))
		for i := 1; i <= weight; i++ {
			dst = appendFourDigits(dst, digit(i))
		}
	}
	if scale == 0 {
		return dst, true
	}
	dst = append(dst, '.')
	end := len(dst) + scale
	for i := weight + 1; len(dst) < end; i++ {
		dst = appendFourDigits(dst, digit(i))
	}
	return dst[:end], scale < 1<<14
}

func appendTwoDigits(dst []byte, n uint32) []byte {
	return append(dst, '0'+byte(n/10), '0'+byte(n%10))
}

func appendFourDigits(dst []byte, n uint32) []byte {
	return appendTwoDigits(appendTwoDigits(dst, n/100), n%100)
}

// appendNumberText appends the text of a float or a numeric.
func appendNumberText(dst, src []byte) ([]byte, bool) {
	if wire.IsNumber(src) {
		return append(dst, src...), true
	}
	switch string(src) {
	case "NaN", "Infinity", "-Infinity":
		return append(append(append(dst, '"'), src...), '"'), true
	}
	return nil, false
}

func appendIntegerText(dst, src []byte) ([]byte, bool) {
	digits := src
	if len(digits) > 0 && digits[0] == '-' {
		digits = digits[1:]
	}
	n := len(digits)
	return append(dst, src...), countDigits(digits) == n && (n == 1 || n > 1 && digits[0] != '0')
}

// countDigits returns the number of digits that src starts with.
func countDigits(src []byte) int {
	for i, c := range src {
		if !isDigit(c) {
			return i
		}
	}
	return len(src)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

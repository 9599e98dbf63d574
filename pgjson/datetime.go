package pgjson

import (
	"bytes"
	"math"
	"time"

	"github.com/briskgo/brisk/internal/wire"
)

// Binary dates count days, and timestamps microseconds, from 2000-01-01.
const (
	microsPerSecond = 1_000_000
	secondsPerDay   = 24 * 60 * 60
	microsPerDay    = secondsPerDay * microsPerSecond
	unixTimeOf2000  = 946684800

	firstDay        = -2451545   // 4714-11-24 BC
	endOfDates      = 2145031949 // 5874898-01-01
	endOfTimestamps = 106751983  // 294277-01-01
)

// A style is one of the server's two ways to write a timestamp.
type style bool

const (
	jsonStyle style = true  // 2024-05-01T12:00:00+02:00, as to_json does
	sqlStyle  style = false // 2024-05-01 12:00:00+02, as it stands in a range
)

func appendDate(dst, src []byte) ([]byte, bool) {
	if len(src) != 4 {
		return nil, false
	}
	day := readInt32(src)
	if day < firstDay || day >= endOfDates {
		return appendInfinity(dst, day == math.MinInt32, day == math.MaxInt32)
	}
	dst, bc := appendDay(dst, int64(day))
	return appendEra(dst, bc), true
}

func appendTime(dst, src []byte) ([]byte, bool) {
	if len(src) != 8 || uint64(readInt64(src)) > microsPerDay { // 24:00:00 is allowed
		return nil, false
	}
	micros := uint64(readInt64(src))
	return appendClock(dst, micros/microsPerSecond, uint32(micros%microsPerSecond)), true
}

// appendTimetz appends a time that is followed by its offset in seconds west.
func appendTimetz(dst, src []byte) ([]byte, bool) {
	if len(src) != 12 || readInt32(src[8:]) == math.MinInt32 {
		return nil, false
	}
	// The server reads offsets of up to 16 hours, but AT TIME ZONE can make any.
	dst, ok := appendTime(dst, src[:8])
	return appendOffset(dst, -int(readInt32(src[8:])), sqlStyle), ok
}

// appendTimestamp appends a timestamptz in zone z, or a timestamp if z is nil.
func appendTimestamp(dst, src []byte, z *zone, s style) ([]byte, bool) {
	if len(src) != 8 {
		return nil, false
	}
	micros := readInt64(src)
	if micros < firstDay*microsPerDay || micros >= endOfTimestamps*microsPerDay {
		return appendInfinity(dst, micros == math.MinInt64, micros == math.MaxInt64)
	}
	seconds, fraction := floorDivide(micros, microsPerSecond)
	offset := 0
	if z != nil {
		offset = z.offset(seconds)
	}
	day, seconds := floorDivide(seconds+int64(offset), secondsPerDay)
	dst, bc := appendDay(dst, day)
	separator := byte(' ')
	if s == jsonStyle {
		separator = 'T'
	}
	dst = appendClock(append(dst, separator), uint64(seconds), uint32(fraction))
	if z != nil {
		dst = appendOffset(dst, offset, s)
	}
	return appendEra(dst, bc), true
}

func appendInfinity(dst []byte, past, future bool) ([]byte, bool) {
	if past {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...), past || future
}

// appendDay appends a Gregorian date, and reports whether its year is BC.
func appendDay(dst []byte, day int64) (_ []byte, bc bool) {
	year, month, dayOfMonth := time.Unix(unixTimeOf2000+day*secondsPerDay, 0).UTC().Date()
	bc = year <= 0
	if bc {
		year = 1 - year
	}
	if year <= 9999 {
		dst = appendFourDigits(dst, uint32(year))
	} else {
		dst = wire.AppendInt(dst, int64(year))
	}
	dst = appendTwoDigits(append(dst, '-'), uint32(month))
	return appendTwoDigits(append(dst, '-'), uint32(dayOfMonth)), bc
}

func appendEra(dst []byte, bc bool) []byte {
	if bc {
		return append(dst, " BC"...)
	}
	return dst
}

// appendClock appends hours, minutes, seconds and any microseconds.
func appendClock(dst []byte, seconds uint64, micros uint32) []byte {
	rest := uint32(seconds % 3600)
	dst = appendHours(dst, seconds/3600)
	dst = appendTwoDigits(append(dst, ':'), rest/60)
	dst = appendTwoDigits(append(dst, ':'), rest%60)
	return appendFraction(dst, micros)
}

func appendHours(dst []byte, hours uint64) []byte {
	if hours > 99 {
		return wire.AppendUint(dst, hours)
	}
	return appendTwoDigits(dst, uint32(hours))
}

func appendFraction(dst []byte, micros uint32) []byte {
	if micros == 0 {
		return dst
	}
	dst = appendFourDigits(appendTwoDigits(append(dst, '.'), micros/10000), micros%10000)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// appendOffset appends an offset in seconds east of UTC.
func appendOffset(dst []byte, offset int, s style) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	rest := uint32(offset) % 3600
	dst = appendHours(append(dst, sign), uint64(offset/3600))
	if rest != 0 || s == jsonStyle {
		dst = appendTwoDigits(append(dst, ':'), rest/60)
	}
	if rest%60 != 0 {
		dst = appendTwoDigits(append(dst, ':'), rest%60)
	}
	return dst
}

// floorDivide divides by a positive d so that the remainder is never negative.
func floorDivide(n, d int64) (quotient, remainder int64) {
	quotient, remainder = n/d, n%d
	if remainder < 0 {
		return quotient - 1, remainder + d
	}
	return quotient, remainder
}

// appendTimestampText rewrites a date, timestamp or timestamptz of DateStyle ISO
// from sqlStyle to jsonStyle.
func appendTimestampText(dst, src []byte, k kind) ([]byte, bool) {
	dst = append(dst, '"')
	if string(src) == "infinity" || string(src) == "-infinity" {
		return append(append(dst, src...), '"'), true
	}
	src, bc := bytes.CutSuffix(src, []byte(" BC"))
	start, year := len(dst), countDigits(src)
	dst = append(dst, src...)

	rest, ok := cutPattern(src[year:], "-00-00")
	if ok && k != kindDate {
		rest, ok = cutPattern(rest, " 00:00:00")
		if !ok {
			return nil, false
		}
		dst[start+year+len("-00-00")] = 'T'
		if fraction, found := cutPattern(rest, ".0"); found {
			rest = fraction[countDigits(fraction):]
		}
	}
	if ok && k == kindTimestamptz {
		if len(rest) < len("+00") || rest[0] != '+' && rest[0] != '-' || countDigits(rest[1:]) < 2 {
			return nil, false
		}
		var minutes bool
		rest, minutes = cutPattern(rest[1+countDigits(rest[1:]):], ":00")
		if minutes {
			rest, _ = cutPattern(rest, ":00")
		} else {
			dst = append(dst, ":00"...)
		}
	}
	return append(appendEra(dst, bc), '"'), ok && year >= 4 && len(rest) == 0
}

// cutPattern is like bytes.CutPrefix, but a 0 in the pattern stands for any digit.
func cutPattern(src []byte, pattern string) (rest []byte, found bool) {
	if len(src) < len(pattern) {
		return src, false
	}
	for i, c := range src[:len(pattern)] {
		if c != pattern[i] && (pattern[i] != '0' || !isDigit(c)) {
			return src, false
		}
	}
	return src[len(pattern):], true
}

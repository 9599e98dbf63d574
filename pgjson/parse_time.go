package pgjson

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/briskgo/brisk/internal/tables"
)

// parseTimestamp reads the forms of ISO 8601 that mean the same under any DateStyle:
// a date, then perhaps a time of day, then perhaps an offset. As on the server, a
// date drops the time, and a timestamp the offset. A timestamptz needs one, unless
// the connection is in UTC.
func parseTimestamp(dst, text []byte, k kind, utc bool) ([]byte, bool) {
	if string(text) == "infinity" && k == kindDate {
		return appendInt32(dst, math.MaxInt32), true
	}
	if string(text) == "infinity" { // the usual end of what is still valid
		return binary.BigEndian.AppendUint64(dst, math.MaxInt64), true
	}
	day, rest, ok := cutDate(text)
	var micros, offset int64
	if ok && len(rest) > 0 {
		separated := rest[0] == 'T' || rest[0] == ' '
		micros, rest, ok = cutClock(rest[1:])
		ok = ok && separated
	}
	hasOffset := len(rest) > 0
	if ok && hasOffset {
		offset, ok = parseOffset(rest)
	}
	switch k {
	case kindDate:
		return binary.BigEndian.AppendUint32(dst, uint32(day)), ok
	case kindTimestamptz:
		micros -= offset * microsPerSecond
		ok = ok && (hasOffset || utc)
	}
	return binary.BigEndian.AppendUint64(dst, uint64(day*microsPerDay+micros)), ok
}

func parseTime(dst, text []byte) ([]byte, bool) {
	micros, rest, ok := cutClock(text)
	return binary.BigEndian.AppendUint64(dst, uint64(micros)), ok && len(rest) == 0
}

// parseTimetz reads a time and its offset, which the binary format has in seconds west.
func parseTimetz(dst, text []byte) ([]byte, bool) {
	micros, rest, hasClock := cutClock(text)
	offset, hasOffset := parseOffset(rest)
	return appendInt32(binary.BigEndian.AppendUint64(dst, uint64(micros)), int(-offset)), hasClock && hasOffset
}

// cutDate reads 2006-01-02, and returns the days since 2000.
func cutDate(text []byte) (day int64, rest []byte, ok bool) {
	if len(text) < len("2006-01-02") || text[4] != '-' || text[7] != '-' {
		return 0, nil, false
	}
	century, years := twoDigits(text, 0), twoDigits(text, 2)
	year, month, dayOfMonth := 100*century+years, twoDigits(text, 5), twoDigits(text, 8)
	if century > 99 || years > 99 || year == 0 || month < 1 || month > 12 || dayOfMonth < 1 {
		return 0, nil, false
	}
	date := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	exists := dayOfMonth <= 28 || date.Day() == dayOfMonth // time.Date makes 30 February a day in March
	return (date.Unix() - unixTimeOf2000) / secondsPerDay, text[10:], exists
}

// cutClock reads 15:04:05 and any fraction, and returns the microseconds since midnight.
func cutClock(text []byte) (micros int64, rest []byte, ok bool) {
	if len(text) < len("15") || twoDigits(text, 0) > 23 {
		return 0, nil, false
	}
	micros, rest, ok = cutMinutesAndSeconds(text[2:])
	return int64(twoDigits(text, 0))*3600*microsPerSecond + micros, rest, ok
}

// cutMinutesAndSeconds reads :04:05 and any fraction, as microseconds.
func cutMinutesAndSeconds(text []byte) (micros int64, rest []byte, ok bool) {
	if len(text) < len(":04:05") || text[0] != ':' || text[3] != ':' {
		return 0, nil, false
	}
	minute, second := twoDigits(text, 1), twoDigits(text, 4)
	micros, rest, ok = cutFraction(text[6:])
	return int64(60*minute+second)*microsPerSecond + micros, rest, ok && minute <= 59 && second <= 59
}

// cutFraction reads a second's decimals, if there are any, as microseconds.
func cutFraction(text []byte) (micros int64, rest []byte, ok bool) {
	if len(text) == 0 || text[0] != '.' {
		return 0, text, true
	}
	digits, rest := cutDigits(text[1:])
	if len(digits) == 0 || len(digits) > 9 {
		return 0, nil, false
	}
	if len(digits) <= 6 { // so nothing is rounded
		return decimalValue(digits) * int64(tables.Tens[6-len(digits)]), rest, true
	}
	// The server reads a float, multiplies, and rounds. Ties fall as they do there
	// only with the same steps.
	fraction := float64(decimalValue(digits)) / math.Pow10(len(digits))
	return int64(math.RoundToEven(fraction * microsPerSecond)), rest, true
}

// parseOffset reads Z, +07, +0700 or +07:00, and returns the seconds east of UTC.
func parseOffset(text []byte) (seconds int64, ok bool) {
	if string(text) == "Z" {
		return 0, true
	}
	minutes := 0
	switch {
	case len(text) == len("+07"):
	case len(text) == len("+0700"):
		minutes = twoDigits(text, 3)
	case len(text) == len("+07:00") && text[3] == ':':
		minutes = twoDigits(text, 4)
	default:
		return 0, false
	}
	hours := twoDigits(text, 1)
	seconds = int64(3600*hours + 60*minutes)
	ok = hours <= 15 && minutes <= 59
	if text[0] == '-' {
		return -seconds, ok
	}
	return seconds, ok && text[0] == '+'
}

// twoDigits returns the number at an index of text, or 100 if there is none.
func twoDigits(text []byte, at int) int {
	tens, ones := text[at]-'0', text[at+1]-'0'
	if tens > 9 || ones > 9 {
		return 100
	}
	return int(10*tens + ones)
}

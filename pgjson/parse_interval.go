package pgjson

import (
	"bytes"
	"encoding/binary"
)

// An intervalUnit is a part of an interval, with its names in words and in ISO 8601.
type intervalUnit struct {
	word, short string
	letter      byte
	size        interval
}

// intervalUnits come in this order, each at most once. The last three are the time.
var intervalUnits = [...]intervalUnit{
	{"year", "yr", 'Y', interval{months: 12}},
	{"month", "mon", 'M', interval{months: 1}},
	{"day", "day", 'D', interval{days: 1}},
	{"hour", "hr", 'H', interval{micros: 3600 * microsPerSecond}},
	{"minute", "min", 'M', interval{micros: 60 * microsPerSecond}},
	{"second", "sec", 'S', interval{micros: microsPerSecond}},
}

const hourUnit, secondUnit = 3, 5 // in intervalUnits

// parseInterval reads "1 year -2 mons 3 days 04:05:06.7", "90 minutes" or "P1DT2H".
func parseInterval(dst, text []byte, s *settings) ([]byte, bool) {
	var v interval
	var ok bool
	switch {
	case len(text) == 0:
	case text[0] == 'P':
		ok = v.parseISO(text[1:])
	case text[0] != '-' || s.postgresIntervals || s.isoIntervals: // in sql_standard, that sign is for all parts
		ok = v.parseWords(text)
	}
	return v.appendBinary(dst), ok
}

func (v interval) appendBinary(dst []byte) []byte {
	dst = binary.BigEndian.AppendUint64(dst, uint64(v.micros))
	return appendInt32(appendInt32(dst, int(v.days)), int(v.months))
}

func (v *interval) parseWords(text []byte) bool {
	for unit := 0; len(text) > 0; unit++ {
		sign, count, rest, ok := cutCount(text)
		if !ok || len(rest) == 0 {
			return false
		}
		if rest[0] == ':' && unit <= hourUnit {
			micros, rest, ok := cutMinutesAndSeconds(rest)
			v.micros = sign * (count*3600*microsPerSecond + micros)
			return ok && len(rest) == 0
		}
		if rest[0] != ' ' {
			return false
		}
		var word []byte
		word, text, _ = bytes.Cut(rest[1:], []byte(" "))
		for unit < len(intervalUnits) && !intervalUnits[unit].isCalled(word) {
			unit++
		}
		if unit == len(intervalUnits) {
			return false
		}
		v.add(sign*count, unit)
	}
	return true
}

func (u *intervalUnit) isCalled(word []byte) bool {
	singular := bytes.TrimSuffix(word, []byte("s"))
	return string(singular) == u.word || string(singular) == u.short
}

// parseISO reads what follows the P.
func (v *interval) parseISO(text []byte) bool {
	date, clock, _ := bytes.Cut(text, []byte("T"))
	return len(date)+len(clock) > 0 && v.parseLetters(date, 0, hourUnit) && v.parseLetters(clock, hourUnit, len(intervalUnits))
}

// parseLetters reads counts of the units from unit up to end, each before its letter.
func (v *interval) parseLetters(text []byte, unit, end int) bool {
	for ; len(text) > 0; unit++ {
		sign, count, rest, ok := cutCount(text)
		if !ok || text[0] == '+' {
			return false
		}
		fraction, afterFraction, ok := cutFraction(rest)
		if !ok || len(afterFraction) == 0 {
			return false
		}
		for unit < end && intervalUnits[unit].letter != afterFraction[0] {
			unit++
		}
		// The server rounds a longer fraction in another way here than in a clock.
		fractionLength := len(rest) - len(afterFraction)
		if unit == end || fractionLength > 0 && unit != secondUnit || fractionLength > len(".123456") {
			return false
		}
		v.add(sign*count, unit)
		v.micros += sign * fraction
		text = afterFraction[1:]
	}
	return true
}

func (v *interval) add(count int64, unit int) {
	size := intervalUnits[unit].size
	v.micros += count * size.micros
	v.days += int32(count) * size.days
	v.months += int32(count) * size.months
}

// cutCount reads an integer that is too short to overflow any part of an interval.
func cutCount(text []byte) (sign, count int64, rest []byte, ok bool) {
	sign = 1
	switch text[0] {
	case '-':
		sign, text = -1, text[1:]
	case '+':
		text = text[1:]
	}
	digits, rest := cutDigits(text)
	return sign, decimalValue(digits), rest, len(digits) > 0 && len(digits) <= 6
}

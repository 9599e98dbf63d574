package wire

import (
	"math/bits"
	"slices"
	"time"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/tables"
)

// Dates are counted in years that start in March, so that the leap day comes
// last, and from 400 years before year 0, so that nothing is negative.
const (
	secondsPerDay = 24 * 60 * 60
	daysPerEra    = 146097 // 400 years
	unixDays      = 719468 + daysPerEra

	firstSecond = -62167219200 // of year 0
	lastSecond  = 253402300799 // of year 9999
)

// AppendTime appends t as Time.MarshalJSON writes it. It reports false and
// appends nothing if RFC 3339 has no room for the year or the zone.
func AppendTime(dst []byte, t time.Time) ([]byte, bool) {
	offset := 0
	if t.Location() != time.UTC {
		_, offset = t.Zone()
	}
	local := t.Unix() + int64(offset)
	if local < firstSecond || local > lastSecond || offset <= -secondsPerDay || offset >= secondsPerDay {
		return dst, false
	}
	seconds := uint64(local + unixDays*secondsPerDay)
	days := uint32(seconds / secondsPerDay)
	clock := uint32(seconds) - days*secondsPerDay

	// The steps are Neri and Schneider's.
	quarters := 4*days + 3
	century, quarters := quarters/daysPerEra, quarters%daysPerEra|3
	year, day := 100*century+quarters/1461-400, quarters%1461/4
	month := (5*day + 461) / 153
	day -= (153*month-457)/5 - 1
	if month > 12 { // January and February belong to the next year
		year, month = year+1, month-12
	}

	dst = slices.Grow(dst, 48)
	out := mem.End(dst)
	date := eight(uint64(year*10000 + month*100 + day))
	hms := eight(uint64(clock + clock/60*(1000-60) + clock/3600*(1000000-60000))) // as hh0mm0ss
	mem.Store64(out, 0, '"'|date<<8&0xffffffff00|'-'<<40|date>>32<<48)
	mem.Store64(out, 8, '-'|date>>48<<8|'T'<<24)
	mem.Store64(out, 12, hms+(':'-'0')<<16+(':'-'0')<<40)
	dst = dst[:len(dst)+len(`"2006-01-02T15:04:05`)]

	if ns := uint64(t.Nanosecond()); ns != 0 {
		mem.Store64(out, 20, '.'|(ns/1e8|'0')<<8)
		rest := eight(ns % 1e8)
		mem.Store64(out, 22, rest)
		dst = dst[:len(dst)+2+(bits.Len64(rest^zeroChars)+7)>>3]
	}
	if offset == 0 {
		return append(dst, 'Z', '"'), true
	}
	sign, minutes := byte('+'), offset/60
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	h, m := byte(minutes/60), byte(minutes%60)
	return append(dst, sign, '0'+h/10, '0'+h%10, ':', '0'+m/10, '0'+m%10, '"'), true
}

// ParseTime is the quick attempt at Time.UnmarshalText. It declines all but
// the usual form of RFC 3339.
func ParseTime(text []byte) (time.Time, bool) {
	if len(text) < len("2006-01-02T15:04:05Z") {
		return time.Time{}, false
	}
	p := mem.Start(text)
	date, ok1 := pairs(mem.Load64(p, 0), "0000-00-", 0xff<<32|0xff<<56)
	middle, ok2 := pairs(mem.Load64(p, 8), "00T00:00", 0xff<<16|0xff<<40)
	end, ok3 := pairs(mem.Load64(p, 11), "00:00:00", 0xff<<16|0xff<<40)
	year, month, day := uint32(byte(date))*100+uint32(byte(date>>16)), uint32(byte(date>>40)), uint32(byte(middle))
	hour, minute, second := int(byte(end)), int(byte(end>>24)), int(byte(end>>48))
	if !ok1 || !ok2 || !ok3 || month-1 > 11 || day-1 >= daysIn(month, year) || hour > 23 || minute > 59 || second > 59 {
		return time.Time{}, false
	}

	rest, ns := text[19:], uint64(0)
	if rest[0] == '.' {
		n := 1
		for ; n < len(rest) && n <= 9 && rest[n]-'0' <= 9; n++ {
			ns = ns*10 + uint64(rest[n]-'0')
		}
		if n == 1 {
			return time.Time{}, false
		}
		rest, ns = rest[n:], ns*tables.Tens[10-n]
	}

	if year += 400; month < 3 {
		year, month = year-1, month+12
	}
	days := int64(year*365+year/4-year/100+year/400+(153*month-457)/5+day-1) - unixDays
	seconds := days*secondsPerDay + int64(hour*3600+minute*60+second)
	if string(rest) == "Z" {
		return time.Unix(seconds, int64(ns)).UTC(), true
	}

	offset, ok := parseZone(rest)
	if !ok {
		return time.Time{}, false
	}
	// As in time.Parse, the local zone is used if it has this offset.
	t := time.Unix(seconds-int64(offset), int64(ns))
	if _, local := t.Zone(); local != offset {
		t = t.In(time.FixedZone("", offset))
	}
	return t, true
}

// pairs checks w against a layout, which has a zero for each digit and whose
// other bytes are marked in fixed. Each byte of the result holds the number of
// two digits that starts there.
func pairs(w uint64, layout string, fixed uint64) (uint64, bool) {
	w ^= mem.Load64(mem.Start(mem.Bytes(layout)), 0)
	return w*10 + w>>8, w&fixed|nonDigits(w) == 0
}

func daysIn(month, year uint32) uint32 {
	if month != 2 {
		return 30 + (month+month/8)%2
	}
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 28
}

func parseZone(z []byte) (offset int, ok bool) {
	if len(z) != len("+07:00") || z[0] != '+' && z[0] != '-' || z[3] != ':' {
		return 0, false
	}
	h1, h2, m1, m2 := int(z[1]-'0'), int(z[2]-'0'), int(z[4]-'0'), int(z[5]-'0')
	offset = (h1*10+h2)*3600 + (m1*10+m2)*60
	ok = h2 <= 9 && m1 <= 5 && m2 <= 9 && offset < secondsPerDay
	if z[0] == '-' {
		offset = -offset
	}
	return offset, ok
}

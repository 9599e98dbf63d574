package pgjson

import (
	"regexp"
	"slices"
	"sync"
	"time"
)

// A zone gives the UTC offsets of the server's TimeZone setting.
type zone struct {
	location *time.Location // nil for UTC
	posix    bool           // one rule holds for every year
	local    bool           // it is from this machine's database, which the server's may contradict
}

// secondsPerEra is the length of 400 years, after which the calendar repeats.
const secondsPerEra = 146097 * secondsPerDay

// offset returns the seconds east of UTC at a time in seconds since 2000.
func (z *zone) offset(seconds int64) int {
	if z.location == nil {
		return 0
	}
	if z.posix {
		// Package time misapplies a rule before 1970.
		_, seconds = floorDivide(seconds, secondsPerEra)
	}
	_, offset := time.Unix(seconds+unixTimeOf2000, 0).In(z.location).Zone()
	return offset
}

// loadZone returns the zone that the server means by name, or nil if unsure. As
// the server does, it tries the zone database before the POSIX syntax.
func loadZone(name string) *zone {
	switch name {
	case "UTC", "Etc/UTC", "GMT", "Etc/GMT":
		return &zone{}
	case "", "localtime": // the server's local time is not ours
		return nil
	}
	if location, err := time.LoadLocation(name); err == nil {
		return &zone{location: location, local: true}
	}
	if slices.Contains([]string{"EST5EDT", "CST6CDT", "MST7MDT", "PST8PDT"}, name) {
		return nil // these look like rules, but are zones with a history
	}
	return posixZone(name)
}

// posixSyntax matches an abbreviation and an offset west of UTC, then perhaps
// those of summer time, and the rule for changing between them.
var posixSyntax = sync.OnceValue(func() *regexp.Regexp {
	const offset = `([-+]?\d+(?::\d+){0,2})`
	return regexp.MustCompile(`^(?:<[^>]*>|[A-Za-z]*)` + offset + `(?:(<[^>]*>|[A-Za-z]+)` + offset + `?(,.*)?)?$`)
})

// posixZone reads a zone such as "UTC+3" or "CET-1CEST,M3.5.0,M10.5.0/3".
func posixZone(name string) *zone {
	parts := posixSyntax().FindStringSubmatch(name)
	if parts == nil {
		return nil
	}
	// Package time wants three letters in an abbreviation; the server takes any number.
	rule := "STD" + parts[1]
	if parts[2] != "" {
		rule += "DST" + parts[3] + parts[4]
	}
	// Package time reads a rule only from the foot of a zone file (RFC 8536). This
	// is the smallest one: no transitions, and one unnamed type of local time.
	var block [44 + 6 + 1]byte
	copy(block[:], "TZif2")
	block[39], block[43] = 1, 1 // typecnt and charcnt
	location, err := time.LoadLocationFromTZData(name, slices.Concat(block[:], block[:], []byte("\n"+rule+"\n")))
	if err != nil {
		return nil
	}
	if abbreviation, _ := time.Unix(0, 0).In(location).Zone(); abbreviation == "" {
		return nil // the rule was not understood
	}
	return &zone{location: location, posix: true}
}

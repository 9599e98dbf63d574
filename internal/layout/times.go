package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/wire"
)

func timeConverter(format string) Converter {
	switch format {
	case Unix:
		return countedTime(time.Time.Unix, time.Second, "seconds")
	case UnixMilli:
		return countedTime(time.Time.UnixMilli, time.Millisecond, "milliseconds")
	}
	layout := namedLayout(format)
	if !isLayout(layout) {
		return refuse[time.Time](fmt.Errorf("json: time format %q is not %s, %s or a layout", format, Unix, UnixMilli))
	}
	hasOffset := strings.Contains(layout, "-07") || strings.Contains(layout, "Z07")
	hasName := strings.Contains(layout, "MST")
	hasDateAndClock := strings.Contains(layout, "06") && strings.Contains(layout, "04")
	onlyName := hasName && !hasOffset
	return Convert(func(dst []byte, t time.Time) ([]byte, error) {
		// A time is written in UTC where it would otherwise be read as another instant,
		// or not at all. A zone's name says too little: CST is in Chicago, Havana and Shanghai.
		name, offset := t.Zone()
		unnamed := name == "" || name[0] < 'A'
		if hasName && unnamed || !hasOffset && (hasName || hasDateAndClock) && (offset != 0 || name != "GMT") {
			t = t.UTC()
		}
		var text [64]byte
		return wire.AppendString(dst, string(t.AppendFormat(text[:0], layout)), &wire.Plain), nil
	}, func(data []byte) (time.Time, error) {
		text, ok := wire.Unquote(data)
		t, err := time.ParseInLocation(layout, text, time.UTC) // the machine's own zone must not matter
		if err == nil && onlyName {
			t, err = inNamedZone(t)
		}
		if !ok || err != nil {
			return t, &FormatError{TimeLike(layout), err}
		}
		return t, nil
	})
}

// mailZones holds the hours east of Greenwich of the zones that RFC 5322 names, in section 4.3.
var mailZones = [...]struct {
	name  string
	hours int
}{{"UTC", 0}, {"GMT", 0}, {"EDT", -4}, {"EST", -5}, {"CDT", -5}, {"MDT", -6}, {"MST", -7}, {"PDT", -7}, {"PST", -8}}

// inNamedZone corrects a time that was parsed with only its zone's name, which
// package time takes for UTC unless it knows better. CST is left out of
// mailZones, since China writes it too.
func inNamedZone(t time.Time) (time.Time, error) {
	name, _ := t.Zone()
	for _, zone := range mailZones {
		switch {
		case zone.name != name:
		case zone.hours == 0:
			return t, nil
		default:
			offset := zone.hours * int(time.Hour/time.Second)
			return t.Add(-time.Duration(zone.hours) * time.Hour).In(time.FixedZone(name, offset)), nil
		}
	}
	return t, fmt.Errorf("the time zone %q has no one meaning", name)
}

// namedLayout lets a tag, which cannot refer to a constant, name the usual layouts.
func namedLayout(name string) string {
	switch name {
	case "RFC3339":
		return time.RFC3339
	case "RFC3339Nano":
		return time.RFC3339Nano
	case "RFC1123":
		return time.RFC1123
	case "DateTime":
		return time.DateTime
	case "DateOnly":
		return time.DateOnly
	case "TimeOnly":
		return time.TimeOnly
	}
	return name
}

// isLayout tells a layout from a mistaken name such as "iso8601", whose digits
// package time would also take for parts of a date.
func isLayout(format string) bool {
	return slices.ContainsFunc([]string{"06", "Jan", "02", "Mon", "15", "04"}, func(part string) bool { return strings.Contains(format, part) })
}

// TimeLike describes the times in a layout by an example.
func TimeLike(layout string) string {
	return "a time such as " + strconv.Quote(time.Date(2006, time.January, 2, 15, 4, 5, 0, time.UTC).Format(layout))
}

func countedTime(count func(time.Time) int64, unit time.Duration, name string) Converter {
	perSecond := int64(time.Second / unit)
	return Convert(func(dst []byte, t time.Time) ([]byte, error) {
		return wire.AppendInt(dst, count(t)), nil
	}, func(data []byte) (time.Time, error) {
		n, err := strconv.ParseInt(string(data), 10, 64)
		if err == nil {
			return time.Unix(n/perSecond, n%perSecond*int64(unit)).UTC(), nil
		}
		t, err := parseInstant(data, unit)
		if err != nil {
			return t, &FormatError{"a number of " + name + " since 1970", err}
		}
		return t, nil
	})
}

// parseInstant reads a count of units with a fraction or an exponent. It moves
// the decimal point in the text, since a float64 would lose the nanoseconds.
func parseInstant(number []byte, unit time.Duration) (time.Time, error) {
	if !wire.IsNumber(number) {
		return time.Time{}, strconv.ErrSyntax
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, _ := strconv.ParseInt(exponent, 10, 30) // 0 if there is none, and at most 30 bits
	if unit == time.Millisecond {
		shift -= 3
	}

	const secondDigits, nanoDigits = 18, 9
	digits := strings.TrimLeft(whole+fraction, "0")
	point := len(digits) - len(fraction) + int(shift) // how many digits the seconds have
	if digits != "" && point > secondDigits {
		return time.Time{}, strconv.ErrRange
	}
	digitsAt := func(from, to int) (n int64) {
		for i := from; i < to; i++ {
			n *= 10
			if i >= 0 && i < len(digits) {
				n += int64(digits[i] - '0')
			}
		}
		return n
	}
	seconds, nanoseconds := digitsAt(point-secondDigits, point), digitsAt(point, point+nanoDigits)
	if negative {
		seconds, nanoseconds = -seconds, -nanoseconds
	}
	return time.Unix(seconds, nanoseconds).UTC(), nil
}

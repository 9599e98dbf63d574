package layout

import (
	"fmt"
	"math"
	"strconv"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/wire"
)

// The named formats. Any other format for a time is a layout of package time.
const (
	Unix      = "unix"      // a time as seconds since 1970
	UnixMilli = "unixmilli" // a time as milliseconds since 1970
	Units     = "units"     // a duration as a string such as "1.5s"
	Seconds   = "sec"       // a duration as a number of seconds
	Millis    = "milli"     // a duration as a number of milliseconds
)

// Convert makes a Converter from typed functions. Null leaves a value as it is.
func Convert[T any](appendValue func([]byte, T) ([]byte, error), parse func([]byte) (T, error)) Converter {
	return Converter{
		Append: func(dst []byte, p unsafe.Pointer) ([]byte, error) { return appendValue(dst, *(*T)(p)) },
		Parse: func(data []byte, p unsafe.Pointer) error {
			if string(data) == "null" {
				return nil
			}
			v, err := parse(data)
			if err == nil {
				*(*T)(p) = v
			}
			return err
		},
	}
}

func durationConverter(format string) Converter {
	switch format {
	case Units:
		return Convert(func(dst []byte, d time.Duration) ([]byte, error) {
			return wire.AppendString(dst, d.String(), &wire.Plain), nil
		}, func(data []byte) (time.Duration, error) {
			text, _ := wire.Unquote(data)
			d, err := time.ParseDuration(text)
			if err != nil {
				return 0, &FormatError{`a duration such as "1.5s"`, err}
			}
			return d, nil
		})
	case Seconds:
		return countedDuration(time.Second, "s", "seconds")
	case Millis:
		return countedDuration(time.Millisecond, "ms", "milliseconds")
	}
	return refuse[time.Duration](fmt.Errorf("json: duration format %q is not %s, %s or %s", format, Units, Seconds, Millis))
}

// countedDuration writes decimals and not floats, so that every duration comes back exactly.
func countedDuration(unit time.Duration, symbol, name string) Converter {
	return Convert(func(dst []byte, d time.Duration) ([]byte, error) {
		size := uint64(d)
		if d < 0 {
			dst, size = append(dst, '-'), -size
		}
		dst = wire.AppendUint(dst, size/uint64(unit))
		if rest := size % uint64(unit); rest != 0 {
			point := len(dst)
			dst = wire.AppendUint(dst, uint64(unit)+rest) // a 1, then the fraction with its leading zeros
			for dst[point] = '.'; dst[len(dst)-1] == '0'; {
				dst = dst[:len(dst)-1]
			}
		}
		return dst, nil
	}, func(data []byte) (time.Duration, error) {
		if d, err := time.ParseDuration(string(data) + symbol); err == nil {
			return d, nil
		}
		f, err := strconv.ParseFloat(string(data), 64) // for an exponent
		if f = math.Round(f * float64(unit)); err != nil || math.Abs(f) >= 1<<63 {
			return 0, &FormatError{"a number of " + name + " within 292 years", err}
		}
		return time.Duration(f), nil
	})
}

func refuse[T any](err error) Converter {
	return Convert(func([]byte, T) ([]byte, error) { return nil, err }, func([]byte) (v T, _ error) { return v, err })
}

// A FormatError says that a value is not in the format chosen for it.
type FormatError struct {
	Want  string // in words fit for whoever sent the JSON
	Cause error
}

func (e *FormatError) Error() string { return "json: expected " + e.Want }
func (e *FormatError) Unwrap() error { return e.Cause }

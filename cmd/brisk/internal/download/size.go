package download

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A Size is a number of bytes, which as a flag may have a unit.
type Size int64

const unitPrefixes = "kMGT"

// Set parses sizes such as 4096, 1.5MB, 20M and 1GiB.
func (s *Size) Set(text string) error {
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	unit, base := strings.TrimSuffix(strings.ToUpper(text[len(number):]), "B"), 1000.0
	if len(unit) == 2 && unit[1] == 'I' {
		unit, base = unit[:1], 1024
	}
	power := 0
	if unit != "" {
		power = strings.Index(strings.ToUpper(unitPrefixes), unit) + 1
	}
	n = math.Round(n * math.Pow(base, float64(power)))
	if err != nil || len(unit) != min(power, 1) || !(n >= 1 && n < math.MaxInt64) {
		return errors.New("want a size such as 4096, 500kB, 20MB or 1GiB")
	}
	*s = Size(n)
	return nil
}

// Type names the kind of flag.
func (*Size) Type() string { return "size" }

// String rounds s for people to read.
func (s Size) String() string {
	if s < 1000 {
		return strconv.Itoa(int(s)) + " B"
	}
	n, i := float64(s)/1000, 0
	for ; n >= 999.95 && i < len(unitPrefixes)-1; i++ {
		n /= 1000
	}
	return fmt.Sprintf("%.1f %cB", n, unitPrefixes[i])
}

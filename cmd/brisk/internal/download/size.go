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

// units holds each unit, in upper case and without its "B".
var units = map[string]float64{
	"": 1, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "KI": 1 << 10, "MI": 1 << 20, "GI": 1 << 30, "TI": 1 << 40,
}

// Set parses sizes such as 4096, 1.5MB, 20M and 1GiB.
func (s *Size) Set(text string) error {
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	unit, known := units[strings.TrimSuffix(strings.ToUpper(text[len(number):]), "B")]
	n *= unit
	inRange := n == 0 || n >= 1 && n < math.MaxInt64
	if err != nil || !known || !inRange {
		return errors.New("want a size such as 4096, 500kB, 20MB or 1GiB")
	}
	*s = Size(math.Round(n))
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

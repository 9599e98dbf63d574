package edit

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/text/index"
)

// equal compares a value of the document with one of a patch, by section 4.6 of RFC 6902.
//
// Where the two are equal, the time depends on want alone, unless got has far longer
// text for the same value. So that text is charged to the patch.
func (e *Editor) equal(got, want value) (bool, error) {
	first := want.firstByte()
	if first == '[' || first == '{' {
		if got.firstByte() != first {
			return false, nil
		}
		return e.equalContainers(got, want)
	}
	if got.opened != nil {
		return false, nil
	}
	text := got.text()
	return equalScalars(text, want.text()), e.charge(len(text))
}

func (e *Editor) equalContainers(got, want value) (bool, error) {
	if err := e.charge(len(got.raw)); err != nil {
		return false, err
	}
	// got and want are copies, so nothing keeps the containers that are opened here.
	defer e.closeContainers(e.containers.used)
	have, err := e.open(&got)
	if err != nil {
		return false, err
	}
	wanted, err := e.open(&want)
	if err != nil || have.length() != wanted.length() {
		return false, err
	}

	if wanted.object {
		return e.equalMembers(have, wanted)
	}
	for n := range wanted.count {
		var p, q place
		e.findElement(&p, have, n)
		e.findElement(&q, wanted, n)
		same, err := e.equal(p.peek(), q.peek())
		if !same || err != nil {
			return false, err
		}
	}
	return true, nil
}

// equalMembers compares objects of one length. wanted has no changes.
func (e *Editor) equalMembers(have, wanted *container) (bool, error) {
	for key, name := range wanted.source.Keys(wanted.opener) {
		p := findInBoth(have, wanted, name)
		if p.repeated {
			return false, fmt.Errorf("%w %q", failure.ErrDuplicateKey, name)
		}
		if !p.exists() {
			return false, nil
		}
		same, err := e.equal(p.peek(), value{source: wanted.source, token: key + 1})
		if !same || err != nil {
			return false, err
		}
	}
	return true, nil
}

// equalScalars compares the text of any value with that of a string, number or word.
func equalScalars(a, b []byte) bool {
	switch {
	case bytes.Equal(a, b):
		return true
	case a[0] == '"' && b[0] == '"':
		one, _ := index.Unquote(a)
		other, _ := index.Unquote(b)
		return one == other
	case isNumber(a) && isNumber(b):
		one, oneOK := parseDecimal(mem.String(a))
		other, otherOK := parseDecimal(mem.String(b))
		return oneOK && otherOK && one == other
	}
	return false
}

func isNumber(text []byte) bool { return text[0] == '-' || text[0] >= '0' && text[0] <= '9' }

// A decimal is a number in the one form that all its spellings share: digits times ten
// to the exponent, with no zero at either end of digits. Nothing is rounded.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

// parseDecimal reads a valid JSON number. It reports false for an exponent beyond ±2⁶¹.
func parseDecimal(number string) (d decimal, ok bool) {
	number, d.negative = strings.CutPrefix(number, "-")
	exponent := "0"
	if e := strings.IndexAny(number, "eE"); e >= 0 {
		number, exponent = number[:e], number[e+1:]
	}
	whole, fraction, _ := strings.Cut(number, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return decimal{}, true
	}
	power, err := strconv.ParseInt(exponent, 10, 62)
	d.digits = strings.TrimRight(digits, "0")
	d.exponent = power + int64(len(digits)-len(d.digits)-len(fraction))
	return d, err == nil
}

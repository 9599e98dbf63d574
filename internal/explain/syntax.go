package explain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/text"
)

func isSyntax(err error) bool {
	_, ok := errors.AsType[*json.SyntaxError](err)
	return ok || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// syntax explains the error that compat.SyntaxError gave for data.
func syntax(cause error, data []byte) Finding {
	err, ok := errors.AsType[*json.SyntaxError](cause)
	if !ok {
		return unplaced
	}
	at, message := min(max(int(err.Offset)-1, 0), len(data)), err.Error()
	for start := max(at-utf8.UTFMax+1, 0); start < at; start++ { // Go 1.27 points at a character's last byte
		if _, size := utf8.DecodeRune(data[start:]); start+size > at || !utf8.FullRune(data[start:]) {
			at = start
		}
	}
	switch before := bytes.TrimRight(data[:at], blanks); {
	case len(bytes.TrimLeft(data, blanks)) == 0:
		at, message = len(data), "expected a JSON value, found nothing"
	case compat.Unfinished(err, data):
		at, message = len(data), "the input ends before the JSON value does"
	case startsWith(data, "\ufeff"):
		at, message = 0, "the input starts with a byte-order mark, which JSON does not allow"
	case startsWith(data, "\xff\xfe", "\xfe\xff"):
		at, message = 0, "the input is UTF-16, and JSON must be UTF-8"
	case startsWith(data, "\x1f\x8b"):
		message = "the input is compressed with gzip"
	case strings.Contains(message, "exceeded max depth"):
		message = "arrays and objects nest too deeply"
	case strings.Contains(message, " escape"):
		at, message = badEscape(data), "invalid escape sequence in a string"
	case startsWith(data[at:], "NaN", "Infinity"):
		message = "JSON has no NaN or Infinity"
	case startsWith(data[at:], "//", "/*"):
		message = "JSON has no comments"
	case startsWith(data[at:], "```"):
		message = "a Markdown code fence is not JSON"
	case strings.Contains(message, "after top-level value"):
		message = "there is more after the JSON value"
	case bytes.HasSuffix(before, []byte(",")) && startsWith(data[at:], "]", "}"):
		at, message = len(before)-1, fmt.Sprintf("a comma may not come before %q", data[at])
	}
	return Finding{at, text.PointerAt(data, at), message}
}

func startsWith(data []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) })
}

// badEscape returns the offset of the first backslash that starts no valid escape.
func badEscape(data []byte) (at int) {
	for ; at+1 < len(data); at++ {
		if data[at] != '\\' {
			continue
		}
		_, err := strconv.ParseUint(string(data[at+2:min(at+6, len(data))]), 16, 16)
		if c := data[at+1]; strings.IndexByte(`"\/bfnrt`, c) < 0 && (c != 'u' || err != nil) {
			break
		}
		at++
	}
	return at
}

const blanks = " \t\r\n"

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
	"github.com/briskgo/brisk/internal/wire"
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
	at, text := min(max(int(err.Offset)-1, 0), len(data)), err.Error()
	for start := max(at-utf8.UTFMax+1, 0); start < at; start++ { // Go 1.27 points at a character's last byte
		if _, size := utf8.DecodeRune(data[start:]); start+size > at || !utf8.FullRune(data[start:]) {
			at = start
		}
	}
	switch before := bytes.TrimRight(data[:at], blanks); {
	case len(bytes.TrimLeft(data, blanks)) == 0:
		at, text = len(data), "expected a JSON value, found nothing"
	case compat.Unfinished(err, data):
		at, text = len(data), "the input ends before the JSON value does"
	case startsWith(data, "\ufeff"):
		at, text = 0, "the input starts with a byte-order mark, which JSON does not allow"
	case startsWith(data, "\xff\xfe", "\xfe\xff"):
		at, text = 0, "the input is UTF-16, and JSON must be UTF-8"
	case startsWith(data, "\x1f\x8b"):
		text = "the input is compressed with gzip"
	case strings.Contains(text, "exceeded max depth"):
		text = "arrays and objects nest too deeply"
	case strings.Contains(text, " escape"):
		at, text = badEscape(data), "invalid escape sequence in a string"
	case startsWith(data[at:], "NaN", "Infinity"):
		text = "JSON has no NaN or Infinity"
	case startsWith(data[at:], "//", "/*"):
		text = "JSON has no comments"
	case startsWith(data[at:], "```"):
		text = "a Markdown code fence is not JSON"
	case strings.Contains(text, "after top-level value"):
		text = "there is more after the JSON value"
	case bytes.HasSuffix(before, []byte(",")) && startsWith(data[at:], "]", "}"):
		at, text = len(before)-1, fmt.Sprintf("a comma may not come before %q", data[at])
	}
	return Finding{at, wire.Pointer(wire.Path(data, at)), text}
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

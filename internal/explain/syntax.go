package explain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/tables"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

func isSyntax(err error) bool {
	_, ok := errors.AsType[*json.SyntaxError](err)
	return ok || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// searchSyntax scans data for the failure behind an error of syntax. That takes
// no Go type, so such errors need no note.
func searchSyntax(err error, data []byte) (r failure.Record, start int, ok bool) {
	s := wire.Borrow(data)
	defer s.Return()
	i := s.Skip(s.SkipSpace(0))
	if i == wire.Failed {
		return s.Failure, 0, true
	}
	if s.AtEnd(i) {
		return r, 0, false
	}

	// More follows. That is the failure for Unmarshal, while a Decoder goes on.
	trailing := s.Failure
	given, _ := errors.AsType[*json.SyntaxError](err)
	own, _ := errors.AsType[*json.SyntaxError](s.SyntaxError())
	if given != nil && *given == *own {
		return trailing, 0, true
	}
	return firstFailure(s, s.Seek(trailing.Offset))
}

// describeSyntax explains a failure of syntax in data.
func describeSyntax(r failure.Record, data []byte) Finding {
	at := badByte(r, data)
	before := trimEnd(data[:at])
	var message string
	switch rest := data[at:]; {
	case len(trimStart(data)) == 0:
		message = "expected a JSON value, found nothing"
	case at == len(data):
		message = "the input ends before the JSON value does"
	case startsWith(data, text.ByteOrderMark):
		at, message = 0, "the input starts with a byte-order mark, which JSON does not allow"
	case at <= 1 && text.OtherFormat(data) != "":
		at, message = 0, text.OtherFormat(data)
	case r.Kind == failure.ExpectedStringText && rest[0] == '\\':
		message = "invalid escape sequence in a string"
	case startsWith(rest, "NaN", "Infinity"):
		message = "JSON has no NaN or Infinity"
	case startsWith(rest, "//", "/*"):
		message = "JSON has no comments"
	case startsWith(rest, "```"):
		message = "a Markdown code fence is not JSON"
	case r.Kind == failure.ExpectedEnd:
		message = "there is more after the JSON value"
	case bytes.HasSuffix(before, []byte(",")) && startsWith(rest, "]", "}"):
		at, message = len(before)-1, fmt.Sprintf("a comma may not come before %q", rest[0])
	default:
		message = r.SyntaxError(data).Error()
	}
	return Finding{at, text.PointerAt(data, at), message}
}

// badByte returns the offset of the first byte that cannot be JSON, or the length
// of data if all that is wrong is that it ends. An escape counts from its backslash.
func badByte(r failure.Record, data []byte) int {
	rest := data[r.Offset:]
	switch {
	case r.Kind == failure.ExpectedStringText && isCutOff(rest):
		return len(data)
	case r.Kind != failure.ExpectedValue:
		return r.Offset
	}
	good, _ := wire.NumberPrefix(rest)
	for _, keyword := range []string{"true", "false", "null"} {
		for n := 0; n < min(len(rest), len(keyword)) && rest[n] == keyword[n]; n++ {
			good = n + 1
		}
	}
	return r.Offset + good
}

// isCutOff reports whether the rest of a string is the start of a character or an escape.
func isCutOff(rest []byte) bool {
	if len(rest) == 0 || rest[0] >= utf8.RuneSelf {
		return !utf8.FullRune(rest)
	}
	const pair = `\uXXXX\uXXXX`
	if len(rest) >= len(pair) {
		return false
	}
	for i, c := range rest {
		if pair[i] == 'X' && tables.Hex[c] < 0 || pair[i] != 'X' && c != pair[i] {
			return false
		}
	}
	return true
}

func startsWith(data []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) })
}

// CutsKnownWord reports whether rest is only the start of a word that Describe has a message for.
func CutsKnownWord(rest []byte) bool {
	return len(rest) > 0 && slices.ContainsFunc([]string{"NaN", "Infinity", "-Infinity", "//", "```"}, func(word string) bool {
		return len(rest) < len(word) && word[:len(rest)] == string(rest)
	})
}

package failure

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// SyntaxError returns encoding/json's error for data, in which r is a failure
// of syntax or TooDeep.
//
// A SyntaxError's message is private, so only encoding/json can make one. It is
// given a few bytes that fail in the same way, and not all of data.
func (r *Record) SyntaxError(data []byte) error {
	text, shift := r.Excerpt(data)
	err := json.Unmarshal(text, new(struct{}))
	if syntax, ok := err.(*json.SyntaxError); ok { //nolint:errorlint // never wrapped
		syntax.Offset += int64(shift)
	}
	return err
}

// Excerpt returns a short text that fails as data does at r. An offset in it
// becomes one in data by adding shift.
func (r *Record) Excerpt(data []byte) (text []byte, shift int) {
	lead, start := r.Lead(data)

	// The failure lies in the token at Offset. Only a number can be long, and
	// what else counts is shorter than a pair of escapes and one character.
	const lookAhead = len(`\ud800\ud800`) + 4
	afterNumber := bytes.TrimLeft(data[r.Offset:], "+-.0123456789Ee")
	end := min(len(data)-len(afterNumber)+lookAhead, len(data))

	text = make([]byte, 0, len(lead)+end-start)
	text = append(text, lead...)
	text = append(text, data[start:end]...)
	return text, start - len(lead)
}

// startOfCutCharacter moves an offset at the end of data back over a character
// that the end has cut. A scanner that does not check UTF-8 passes over one.
func startOfCutCharacter(data []byte, offset int) int {
	for start := max(offset-utf8.UTFMax+1, 0); start < offset && offset == len(data); start++ {
		if !utf8.FullRune(data[start:]) {
			return start
		}
	}
	return offset
}

// Lead returns JSON that leaves a parser in the state that it has at start in data.
func (r *Record) Lead(data []byte) (lead string, start int) {
	switch r.Kind {
	case ExpectedColon:
		return `{""`, r.Offset
	case ExpectedCommaOrBracket:
		return `[""`, r.Offset
	case ExpectedCommaOrBrace:
		return `{"":""`, r.Offset
	case ExpectedEnd:
		return `""`, r.Offset
	case ExpectedStringText, InvalidUTF8:
		return `"`, startOfCutCharacter(data, r.Offset)
	case TooDeep:
		return strings.Repeat("[", MaxDepth), r.Offset
	}

	// A value or key was expected. The delimiter before it tells where, and is
	// kept, since some errors point at it.
	delimiter := len(bytes.TrimRight(data[:r.Offset], " \t\r\n")) - 1
	switch {
	case delimiter < 0:
		return "", r.Offset
	case data[delimiter] == ':':
		return `{""`, delimiter
	case data[delimiter] == ',' && r.Kind == ExpectedKey:
		return `{"":""`, delimiter
	case data[delimiter] == ',':
		return `[""`, delimiter
	case data[delimiter] == '[' || data[delimiter] == '{':
		return "", delimiter
	}
	return "", r.Offset // after an earlier value of a stream
}

package json

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// SnakeCase is a rule for [FieldNames]. It makes UserID user_id, HTTPServer
// http_server, and ImageURLs image_urls.
func SnakeCase(goName string) string { return strings.Join(words(goName), "_") }

// CamelCase is a rule for [FieldNames]. It makes UserID userId, HTTPServer
// httpServer, and ImageURLs imageUrls.
func CamelCase(goName string) string {
	var name strings.Builder
	for n, word := range words(goName) {
		if n > 0 {
			first, size := utf8.DecodeRuneInString(word)
			name.WriteRune(unicode.ToUpper(first))
			word = word[size:]
		}
		name.WriteString(word)
	}
	return name.String()
}

// words splits an identifier into words, in lower case.
func words(identifier string) (all []string) {
	for part := range strings.FieldsFuncSeq(identifier, func(r rune) bool { return r == '_' }) {
		letters, start := []rune(part), 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || startsWord(letters[i-1], letters[i:]) {
				all, start = append(all, strings.ToLower(string(letters[start:i]))), i
			}
		}
	}
	return all
}

// startsWord reports whether a new word starts with rest. The last capital of
// an initialism starts one if small letters follow it, unless those are a
// plural, as in IDs, or a version, as in IPv6.
func startsWord(before rune, rest []rune) bool {
	is := func(class func(rune) bool, i int) bool { return i < len(rest) && class(rest[i]) }
	switch {
	case !unicode.IsUpper(rest[0]):
		return false
	case !unicode.IsUpper(before):
		return true
	case !is(unicode.IsLower, 1):
		return false
	}
	plural, version := rest[1] == 's' && !is(unicode.IsLower, 2), rest[1] == 'v' && is(unicode.IsDigit, 2)
	return !plural && !version
}

package fetch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

// parse checks the parts of r that every kind of download uses.
func (r *Request) parse() (*url.URL, error) {
	u, err := url.Parse(escapeURL(r.URL))
	if err != nil {
		// The parser's error quotes the piece that it rejects, which may be a password.
		return nil, fmt.Errorf("%w: not a well-formed URL", ErrBadRequest)
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%w: the URL must start with http:// or https://", ErrBadRequest)
	}
	if u.Hostname() == "" {
		return nil, fmt.Errorf("%w: the URL has no host", ErrBadRequest)
	}
	if _, err := strconv.ParseUint(cmp.Or(u.Port(), "0"), 10, 16); err != nil {
		return nil, fmt.Errorf("%w: the URL's port is above 65535", ErrBadRequest)
	}
	sum, err := hex.DecodeString(r.SHA256)
	if err != nil || len(sum) != 0 && len(sum) != sha256.Size {
		return nil, fmt.Errorf("%w: a SHA-256 has 64 hexadecimal digits", ErrBadRequest)
	}
	return u, checkHeader(r.Header)
}

// hostKey returns the same string for every spelling of u's host and port.
func hostKey(u *url.URL) string {
	usual := ":80"
	if u.Scheme == "https" {
		usual = ":443"
	}
	return strings.TrimSuffix(strings.ToLower(u.Host), usual)
}

// escapeURL percent-encodes the bytes that may not stand in a URL (RFC 3986,
// section 2), and keeps the escapes that it has. Left to itself, net/url sends a
// query raw, and encodes a path that has one such byte afresh, so that "%2F"
// turns into "/". Control characters stay, for the parser to refuse.
func escapeURL(raw string) string {
	var escaped []byte
	copied := 0
	for i := range len(raw) {
		if needsEscape(raw, i) {
			escaped = append(escaped, raw[copied:i]...)
			escaped = fmt.Appendf(escaped, "%%%02X", raw[i])
			copied = i + 1
		}
	}
	if escaped == nil {
		return raw
	}
	return string(escaped) + raw[copied:]
}

func needsEscape(raw string, i int) bool {
	switch raw[i] {
	case ' ', '"', '<', '>', '\\', '^', '`', '{', '|', '}':
		return true
	case '%':
		return i+2 >= len(raw) || !isHexDigit(raw[i+1]) || !isHexDigit(raw[i+2])
	}
	return raw[i] >= utf8.RuneSelf
}

func isHexDigit(c byte) bool { return strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 }

// checkHeader refuses what cannot be sent as it stands (RFC 9110, section 5).
func checkHeader(h http.Header) error {
	notToken := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	notText := func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }
	for key, values := range h {
		if key == "" || strings.ContainsFunc(key, notToken) {
			return fmt.Errorf("%w: a header's name is malformed", ErrBadRequest)
		}
		for _, v := range values {
			if strings.ContainsFunc(v, notText) {
				return fmt.Errorf("%w: header %s has a control character", ErrBadRequest, key)
			}
		}
	}
	return nil
}

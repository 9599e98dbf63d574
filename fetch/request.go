package fetch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// parse checks the parts of r that every sink uses.
func (r *Request) parse() (*url.URL, error) {
	u, err := url.Parse(r.URL)
	if err != nil {
		// The parser quotes the piece that it rejects, which may be a password.
		if _, ok := errors.AsType[url.EscapeError](err); ok {
			return nil, fmt.Errorf("%w: the URL has a %% without two hexadecimal digits; write %%25", ErrBadRequest)
		}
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
	if sum, err := hex.DecodeString(r.SHA256); err != nil || len(sum) != 0 && len(sum) != sha256.Size {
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

// escapeSpaces does for u's query what net/http does only for its path. A bare
// space would break the request line.
func escapeSpaces(u *url.URL) { u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20") }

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

package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/briskgo/brisk/internal/limit"
)

// Causes of failure, for use with [errors.Is].
var (
	ErrBadRequest = errors.New("invalid request")
	ErrChanged    = errors.New("the file changed on the server")
	ErrChecksum   = errors.New("SHA-256 mismatch")
	ErrFolderBusy = errors.New("another run is using the folder")
	ErrNameTaken  = errors.New("the name is taken by a file that this URL did not write")
	ErrStalled    = errors.New("the server stalled")
	ErrTooLarge   = limit.ErrTooLarge
)

// An Error is the failure of one request. Its text holds no credentials, query
// strings or control characters.
type Error struct {
	URL      string // as returned by [Redact]
	Attempts int
	Err      error
}

func (e *Error) Error() string { return e.URL + ": " + e.Cause() }

func (e *Error) Unwrap() error { return e.Err }

// Cause returns the text of the error without the URL.
func (e *Error) Cause() string {
	// Errors from net/http and from callers' transports quote other URLs, such
	// as a redirect's target.
	cause := printable(secrets().ReplaceAllString(e.Err.Error(), "$1"))
	if e.Attempts > 1 {
		return fmt.Sprintf("%s (%d attempts)", cause, e.Attempts)
	}
	return cause
}

var secrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(//)[^\s"]*@|\?(?:\\.|[^\s"])+`)
})

// A StatusError is a reply whose status is not that of a download.
type StatusError struct {
	Code int

	// RetryAfter is the wait that the server asked for, or zero.
	RetryAfter time.Duration
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code)))
	if e.RetryAfter > 0 {
		text += fmt.Sprintf(", retry after %v", e.RetryAfter.Round(time.Second))
	}
	return text
}

// Redact returns a URL as it may be shown or logged: without user name,
// password, query and fragment. The URL need not be valid.
func Redact(rawURL string) string {
	scheme, rest, ok := strings.Cut(rawURL, "://")
	if ok && !strings.ContainsAny(scheme, "?#@") {
		scheme += "://"
	} else {
		scheme, rest = "", rawURL
	}
	end := len(rest)
	if i := strings.IndexAny(rest, "?#"); i >= 0 {
		end = i
	}
	start := strings.LastIndexByte(rest, '@') + 1
	if start > 0 {
		// In a valid URL the credentials end before the path. In any other, a
		// password may hold anything, so all that is before the last @ goes.
		u, err := url.Parse(rawURL)
		if err == nil && u.Host != "" {
			authority, _, _ := strings.Cut(rest[:end], "/")
			start = strings.LastIndexByte(authority, '@') + 1
		}
	}
	return printable(scheme + rest[min(start, end):end])
}

// printable replaces what could forge or garble a line of output.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= 0x80 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// withoutURL removes the layer of err that quotes the whole URL.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

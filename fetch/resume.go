package fetch

import (
	"hash/crc32"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A version identifies what a partial file is the start of.
type version struct {
	validator string // a strong ETag or date for If-Range; empty if there is none
	source    uint32 // see sourceOf
	size      int64  // -1 if unknown
}

func versionOf(resp *http.Response) version {
	validator := strongValidator(resp.Header)
	return version{validator, sourceOf(resp, validator), resp.ContentLength}
}

// strongValidator returns a value that changes whenever the bytes do, or "".
// RFC 9110 allows a date only where there is no entity tag (section 13.1.5), and
// only if the reply was made in a later second (section 8.8.2.2).
func strongValidator(h http.Header) string {
	if tag := h.Get("Etag"); tag != "" {
		if !isStrongTag(tag) {
			return ""
		}
		return tag
	}
	modified, err := http.ParseTime(h.Get("Last-Modified"))
	if err != nil {
		return ""
	}
	if sent, err := http.ParseTime(h.Get("Date")); err != nil || sent.Sub(modified) < time.Second {
		return ""
	}
	return h.Get("Last-Modified")
}

func isStrongTag(tag string) bool {
	return len(tag) > 2 && len(tag) <= maxValidator && tag[0] == '"' && tag[len(tag)-1] == '"' &&
		!strings.ContainsFunc(tag, isControl)
}

// sourceOf sums up where redirects led and how the body is encoded, since a
// validator means nothing for another resource. With an entity tag the query is
// left out, because signed links change on every visit.
func sourceOf(resp *http.Response, validator string) uint32 {
	source := resp.Header.Get("Content-Encoding")
	if resp.Request != nil { // a caller's transport may not set it
		u := resp.Request.URL
		source += " " + hostKey(u) + u.EscapedPath()
		if !isStrongTag(validator) {
			source += "?" + u.RawQuery
		}
	}
	return crc32.ChecksumIEEE([]byte(source))
}

// rangeHeader asks for the rest of v, from offset.
func (v version) rangeHeader(offset int64) http.Header {
	return http.Header{
		"Range":    {"bytes=" + strconv.FormatInt(offset, 10) + "-"},
		"If-Range": {v.validator},
	}
}

// continuedBy reports whether resp proves that it holds v's bytes from offset
// on, and returns the whole size. The status alone is no proof: some servers
// honour Range and ignore If-Range.
func (v version) continuedBy(resp *http.Response, offset int64) (size int64, ok bool) {
	validator := resp.Header.Get("Etag")
	if validator == "" {
		validator = resp.Header.Get("Last-Modified")
	}
	span, ok := parseContentRange(resp.Header.Get("Content-Range"))
	return span.size, ok && resp.StatusCode == http.StatusPartialContent &&
		validator == v.validator && sourceOf(resp, validator) == v.source &&
		span.start == offset && (v.size < 0 || span.size == v.size) &&
		(resp.ContentLength < 0 || resp.ContentLength == span.end-span.start)
}

// A byteRange is the bytes from start up to, but not including, end, out of size.
type byteRange struct{ start, end, size int64 }

// parseContentRange reads "bytes first-last/size" (RFC 9110, section 14.4). It
// refuses an unknown size, which would leave no way to tell when to stop.
func parseContentRange(s string) (byteRange, bool) {
	s, ok := strings.CutPrefix(strings.ToLower(s), "bytes ")
	firstText, s, _ := strings.Cut(s, "-")
	lastText, sizeText, _ := strings.Cut(s, "/")
	number := func(text string) int64 {
		n, err := strconv.ParseUint(text, 10, 63)
		ok = ok && err == nil
		return int64(n)
	}
	first, last, size := number(firstText), number(lastText), number(sizeText)
	if !ok || first > last || last >= size {
		return byteRange{}, false
	}
	return byteRange{first, last + 1, size}, true
}

package fetch

import (
	"cmp"
	"hash/crc32"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// A version identifies the bytes that a server sent, so that it can be asked
// later for the rest of them, or whether they have changed.
type version struct {
	validator string // an entity tag or a date; empty if there is none
	source    uint32 // see sourceSum
	size      int64  // -1 if unknown
}

// resumableVersion returns r's version with a validator that If-Range may carry:
// a strong entity tag, or a strong date if there is no tag at all (RFC 9110,
// section 13.1.5).
func resumableVersion(r *reply) version {
	v := versionOf(r)
	if r.Header.Get("Etag") != "" && !isStrongTag(v.validator) {
		v.validator = ""
	}
	return v
}

// versionOf returns r's version with any validator that tells of a change.
func versionOf(r *reply) version {
	v := version{validator: r.Header.Get("Etag"), size: r.size}
	if v.validator == "" {
		v.validator = strongDate(r.Header)
	}
	if v.validator == "" || len(v.validator) > maxValidator || strings.ContainsFunc(v.validator, isControl) {
		return version{size: r.size}
	}
	u := r.Request.URL
	v.source = v.sourceSum(r.Header.Get("Content-Encoding"), u, unsignedQuery(u))
	return v
}

// strongDate returns Last-Modified if the reply was made in a later second, so
// that any further change gets another date (RFC 9110, section 8.8.2.2).
func strongDate(h http.Header) string {
	date := h.Get("Last-Modified")
	if date == "" {
		return ""
	}
	modified, modifiedErr := http.ParseTime(date)
	sent, sentErr := http.ParseTime(h.Get("Date"))
	if modifiedErr != nil || sentErr != nil || sent.Sub(modified) < time.Second {
		return ""
	}
	return date
}

func isStrongTag(tag string) bool {
	return len(tag) > len(`""`) && tag[0] == '"' && tag[len(tag)-1] == '"'
}

// isDated reports whether v's validator is a date.
func (v version) isDated() bool {
	if v.validator == "" || strings.HasSuffix(v.validator, `"`) {
		return false // without the cost of failing to parse it
	}
	_, err := http.ParseTime(v.validator)
	return err == nil
}

// sourceSum sums up where redirects led and how the body is encoded, since a
// validator means nothing for another resource. With a strong entity tag the
// query is left out, because signed links change on every visit.
func (v version) sourceSum(encoding string, u *url.URL, query string) uint32 {
	source := encoding + " " + hostKey(u) + u.EscapedPath()
	if !isStrongTag(v.validator) {
		source += "?" + query
	}
	return crc32.ChecksumIEEE([]byte(source))
}

func unsignedQuery(u *url.URL) string { return withoutSignature(u.RawQuery, looksLikeFile(u.Path)) }

// hasSource reports whether resp, a 206 or a 304, comes from where v did.
func (v version) hasSource(resp *http.Response) bool {
	encodings := []string{resp.Header.Get("Content-Encoding")}
	if encodings[0] == "" && v.size >= 0 {
		// Neither status need repeat the encoding (RFC 9110, sections 15.3.7 and
		// 15.4.5), and only its sum is known. Another would have another size.
		encodings = append(encodings, "identity", "gzip", "br", "zstd", "deflate")
	}
	u := resp.Request.URL
	for _, query := range []string{unsignedQuery(u), u.RawQuery} { // format 1 summed the latter
		for _, encoding := range encodings {
			if v.sourceSum(encoding, u, query) == v.source {
				return true
			}
		}
	}
	return false
}

// statedBy returns resp's validator of the kind that v has, or "".
func (v version) statedBy(resp *http.Response) string {
	if v.isDated() {
		return resp.Header.Get("Last-Modified")
	}
	return resp.Header.Get("Etag")
}

// revalidationHeader asks for the body unless it is still v.
func (v version) revalidationHeader() http.Header {
	h := http.Header{}
	switch {
	case v.isDated():
		h.Set("If-Modified-Since", v.validator)
	case v.validator != "":
		h.Set("If-None-Match", v.validator)
	}
	return h
}

// confirmedBy reports whether resp, a 304, is about v. It is not if a redirect
// now leads elsewhere, or if the file was replaced by one with an older date.
func (v version) confirmedBy(resp *http.Response) bool {
	stated := cmp.Or(v.statedBy(resp), v.validator)
	weakMatch := strings.TrimPrefix(stated, "W/") == strings.TrimPrefix(v.validator, "W/") // RFC 9110, section 8.8.3.2
	return v.validator != "" && weakMatch && v.hasSource(resp)
}

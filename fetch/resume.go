package fetch

import (
	"net/http"
	"strconv"
	"strings"
)

// overlapSize is how many bytes are asked for a second time, to compare them,
// where the headers of a reply cannot prove that it continues a body.
const overlapSize = 512

// A resumePoint is the place from which the rest of a body is wanted.
type resumePoint struct {
	version version
	offset  int64
	overlap []byte // if set, the bytes just before offset
}

// start returns the first byte to ask for.
func (p resumePoint) start() int64 { return p.offset - int64(len(p.overlap)) }

func (p resumePoint) header() http.Header {
	return http.Header{
		"Range":    {"bytes=" + strconv.FormatInt(p.start(), 10) + "-"},
		"If-Range": {p.version.validator},
	}
}

// continuedBy reports whether resp's header says that it holds p's version from
// p's start on, and returns the whole size. The status alone is no proof: some
// servers honour Range and ignore If-Range.
func (p resumePoint) continuedBy(resp *http.Response) (size int64, ok bool) {
	v := p.version
	if resp.StatusCode != http.StatusPartialContent || !v.hasSource(resp) {
		return 0, false
	}
	// A 206 must repeat an entity tag, but should not repeat a date (RFC 9110,
	// section 15.3.7). The overlap is the check that remains then.
	stated := v.statedBy(resp)
	dateLeftOut := stated == "" && v.isDated()
	if stated != v.validator && !dateLeftOut {
		return 0, false
	}

	span, ok := parseContentRange(resp.Header.Get("Content-Range"))
	if !ok || span.start != p.start() || span.end <= p.offset {
		return 0, false
	}
	if resp.ContentLength >= 0 && resp.ContentLength != span.end-span.start {
		return 0, false
	}
	if span.size >= 0 && v.size >= 0 && span.size != v.size {
		return 0, false
	}
	// If neither reply has stated the size, nothing would tell when to stop.
	size = max(span.size, v.size)
	return size, span.end <= size
}

// A byteRange is the bytes from start up to, but not including, end. They are
// out of size, which is -1 if unknown.
type byteRange struct{ start, end, size int64 }

// parseContentRange reads "bytes first-last/size" (RFC 9110, section 14.4), also
// with the "=" that some servers copy from the request. The caller checks that
// the range lies within the size.
func parseContentRange(s string) (byteRange, bool) {
	s = strings.ToLower(s)
	if !strings.HasPrefix(s, "bytes ") && !strings.HasPrefix(s, "bytes=") {
		return byteRange{}, false
	}
	span, sizeText, _ := strings.Cut(s[len("bytes "):], "/")
	firstText, lastText, _ := strings.Cut(span, "-")

	const bits = 62 // so that last+1 cannot overflow
	first, firstErr := strconv.ParseUint(firstText, 10, bits)
	last, lastErr := strconv.ParseUint(lastText, 10, bits)
	if firstErr != nil || lastErr != nil || first > last {
		return byteRange{}, false
	}
	r := byteRange{start: int64(first), end: int64(last) + 1, size: -1}
	if sizeText == "*" || sizeText == "" {
		return r, true
	}
	size, err := strconv.ParseUint(sizeText, 10, bits)
	if err != nil {
		return byteRange{}, false
	}
	r.size = int64(size)
	return r, true
}

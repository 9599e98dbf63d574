package httpjson

import (
	"errors"
	"net/http"
	"slices"
	"strings"
)

const (
	jsonType        = "application/json"
	contentEncoding = "Content-Encoding"
)

var errCoding = errors.New("the content coding is not supported; use gzip or none")

// contentType is Header.Get without the cost of normalizing the key.
func contentType(h http.Header) string {
	if values := h["Content-Type"]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// mediaType returns a Content-Type in lower case and without its parameters.
func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// isJSON reports whether a Content-Type names JSON, or a type built on it
// (RFC 6839).
func isJSON(contentType string) bool {
	if contentType == jsonType {
		return true
	}
	name := mediaType(contentType)
	return name == jsonType || strings.HasSuffix(name, "+json") && strings.Contains(name, "/")
}

// jsonTypeFor returns the Content-Type to give a JSON reply: none, if w has one
// that will do.
func jsonTypeFor(w http.ResponseWriter) string {
	if declared := contentType(w.Header()); declared != "" && isJSON(declared) {
		return ""
	}
	return jsonType
}

// codingsIn returns the codings in the lines of a Content-Encoding, in the order in
// which they were applied. It leaves out "identity", and gives aliases one name.
func codingsIn(lines []string) (codings []string) {
	for _, line := range lines {
		for coding := range strings.SplitSeq(strings.ToLower(line), ",") {
			coding = strings.TrimSpace(coding)
			switch coding {
			case "", "identity":
			case "x-gzip":
				codings = append(codings, "gzip")
			default:
				codings = append(codings, coding)
			}
		}
	}
	return codings
}

func isOnlyGzip(codings []string) bool { return len(codings) == 1 && codings[0] == "gzip" }

// isGzipped interprets Content-Encoding. It refuses all but one layer of gzip.
func isGzipped(h http.Header) (gzipped bool, err error) {
	codings := codingsIn(h[contentEncoding])
	gzipped = isOnlyGzip(codings)
	if !gzipped && len(codings) > 0 {
		return false, errCoding
	}
	return gzipped, nil
}

// allowsBody reports whether a reply with this status may have content.
func allowsBody(status int) bool {
	switch status {
	case http.StatusNoContent, http.StatusResetContent, http.StatusNotModified:
		return false
	}
	return status >= http.StatusOK
}

// ownStrings returns a copy of h that shares not even its strings. Those may lie in
// an arena, and the server writes a header only after the handler has returned.
func ownStrings(h http.Header) http.Header {
	if len(h) == 0 {
		return nil
	}
	owned := make(http.Header, len(h))
	for name, values := range h {
		values = slices.Clone(values)
		for i, value := range values {
			values[i] = strings.Clone(value)
		}
		owned[strings.Clone(name)] = values
	}
	return owned
}

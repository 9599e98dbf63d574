package httpjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"

	"github.com/briskgo/brisk/json"
)

// Read decodes r's body into v. If it cannot, it answers the request with a
// problem document and returns that [*Problem]: the handler has only to return.
//
// The body must be one JSON value in UTF-8, within the [Limit]. It may have a
// byte-order mark and be gzipped. Its Content-Type, if any, must be
// application/json or end in +json. The statuses are:
//
//   - 400: the body is empty, malformed or cut short, has data after the value, or
//     does not fit v; the document says where, and lists all missing fields
//   - 408: the server's read deadline passed
//   - 413: the body is over the limit as declared, as sent or as inflated, or
//     passes [MaxInflation]; the error wraps an [*http.MaxBytesError]
//   - 415: the body has another media type, content coding or character set
//   - 422: the [Validate] option refused the value
//
// Nothing in v refers to pooled memory, even with a zero-copy [Codec].
func Read(w http.ResponseWriter, r *http.Request, v any, opts ...Option) error {
	err := Decode(r, v, opts...)
	if err == nil {
		return nil
	}
	answer := *problemFor(err) // a copy, since v's UnmarshalJSON may return a shared one
	WriteError(w, &answer)
	answer.answered = true
	return &answer
}

// Decode is like [Read], but leaves the answer to the caller. Its errors are of
// type [*Problem].
func Decode(r *http.Request, v any, opts ...Option) error {
	cfg := configure(opts)
	if problem := cfg.decodeRequest(r, targetFor(v)); problem != nil {
		return problem
	}
	return cfg.check(v)
}

func (cfg *config) decodeRequest(r *http.Request, t *target) *Problem {
	if declared := contentType(r.Header); declared != "" && !isJSON(declared) {
		return NewProblem(http.StatusUnsupportedMediaType,
			fmt.Sprintf("the Content-Type is %.100q; send %s", mediaType(declared), jsonType))
	}
	return cfg.decodeBody(body{reader: r.Body, length: r.ContentLength, header: r.Header}, t)
}

// decodeBody reads a request's body into t.
func (cfg *config) decodeBody(b body, t *target) *Problem {
	err := cfg.readBody(b, func(content []byte) error { return cfg.decodeContent(content, t) })
	if err != nil {
		return unreadable(err, b.header)
	}
	return nil
}

// decodeContent decodes a request's body that has been read and inflated. Its
// error is errNotUTF8 or a *Problem.
func (cfg *config) decodeContent(content []byte, t *target) error {
	data, err := utf8Text(content)
	if err != nil {
		return err
	}
	err = cfg.unmarshal(data, t)
	if err != nil {
		return cfg.undecodable(err, data, t)
	}
	return nil
}

// undecodable describes err, which came from decoding data into t.
func (cfg *config) undecodable(err error, data []byte, t *target) *Problem {
	if own, ok := errors.AsType[*Problem](err); ok && own != nil {
		return own
	}
	if len(bytes.TrimSpace(data)) == 0 {
		// io.EOF is what callers of a json.Decoder test for.
		return &Problem{Status: http.StatusBadRequest, Detail: "the body is empty", Err: io.EOF}
	}
	why := cfg.explain(err, data, t)
	problem := &Problem{
		Status: http.StatusBadRequest, Detail: shortDetail(why.Message), Err: err,
		Pointer: shortPointer(why.Pointer), Line: why.Line, Column: why.Column,
	}
	switch {
	case errors.Is(err, json.ErrTooLarge):
		problem.Status = http.StatusRequestEntityTooLarge
	case why.Line == 0: // the body is not to blame
		return &Problem{Status: http.StatusInternalServerError, Err: err}
	case isCutShort(err, data):
		problem.Err = cutShortError{err}
	case errors.Is(err, json.ErrMissingField):
		var faults []fault
		for _, missing := range why.All() {
			faults = append(faults, fault{missing.Message, missing.Pointer})
		}
		problem.listFaults(faults)
	}
	return problem
}

// isCutShort reports whether err arose only because data ended too soon.
func isCutShort(err error, data []byte) bool {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || syntax.Offset < int64(len(data)) {
		return false
	}
	// That offset is also the one for a bad last byte.
	err = json.NewDecoder(bytes.NewReader(data)).Decode(new(struct{}))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// A cutShortError is Unmarshal's error for a value that is cut short, and also
// io.ErrUnexpectedEOF, which callers of a json.Decoder test for.
type cutShortError struct{ error }

func (e cutShortError) Unwrap() []error { return []error{e.error, io.ErrUnexpectedEOF} }

// maxQuoted bounds the members of a problem that can repeat the body. Escaped, a
// key that came in 16 KB of gzip would otherwise make a reply of 90 MB.
const maxQuoted = 1 << 10

func shortDetail(detail string) string {
	if len(detail) <= maxQuoted {
		return detail
	}
	return strings.ToValidUTF8(detail[:maxQuoted], "") + "…"
}

// shortPointer replaces a long pointer with one for a value around it.
func shortPointer(pointer string) string {
	if len(pointer) <= maxQuoted {
		return pointer
	}
	end := strings.LastIndexByte(pointer[:maxQuoted+1], '/')
	return strings.Clone(pointer[:max(end, 0)])
}

// unreadable describes a failure to get a value from a request's body.
func unreadable(err error, header http.Header) *Problem {
	if problem, ok := err.(*Problem); ok { //nolint:errorlint // from decodeContent, and not a reader's
		return problem
	}
	problem := &Problem{Status: http.StatusBadRequest, Detail: "the body could not be read to its end", Err: err}
	overLimit, isOver := errors.AsType[*http.MaxBytesError](err)
	var refusal interface{ StatusCode() int } // from middleware that wraps the body
	switch {
	case errors.Is(err, errInflation):
		problem.Status = http.StatusRequestEntityTooLarge
		problem.Detail = fmt.Sprintf("the body inflates past %d bytes, which is too far for its size; send it uncompressed", overLimit.Limit)
	case isOver:
		problem.Status = http.StatusRequestEntityTooLarge
		problem.Detail = fmt.Sprintf("the body is larger than %d bytes", overLimit.Limit)
	case errors.Is(err, errCoding):
		problem.Status = http.StatusUnsupportedMediaType
		problem.Detail = errCoding.Error()
		problem.Header = http.Header{"Accept-Encoding": {"gzip"}} // RFC 9110, section 12.5.3
	case errors.Is(err, errGzip):
		problem.Detail = errGzip.Error()
	case errors.Is(err, errCorrupt):
		problem.Detail = errCorrupt.Error()
	case errors.Is(err, errNotUTF8):
		problem.Detail = errNotUTF8.Error()
		if declaresOtherCharset(header) {
			problem.Status = http.StatusUnsupportedMediaType
		}
	case errors.Is(err, os.ErrDeadlineExceeded):
		problem.Status = http.StatusRequestTimeout
		problem.Detail = "the body did not arrive in time"
	case errors.As(err, &refusal):
		problem.Status = refusal.StatusCode()
		problem.Detail = ""
	}
	return problem
}

func declaresOtherCharset(header http.Header) bool {
	_, params, _ := mime.ParseMediaType(contentType(header))
	charset := params["charset"]
	return charset != "" && !strings.EqualFold(charset, "utf-8")
}

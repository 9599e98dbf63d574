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
//     does not fit v; the document says where
//   - 408: the server's read deadline passed
//   - 413: the body is over the limit as declared, as sent or as inflated; the
//     error wraps an [*http.MaxBytesError]
//   - 415: the body has another media type, content coding or character set
//
// Nothing in v refers to pooled memory, even with a zero-copy [Codec].
func Read(w http.ResponseWriter, r *http.Request, v any, opts ...Option) error {
	err := Decode(r, v, opts...)
	if err == nil {
		return nil
	}
	answer := *problemFor(err) // a copy, since v's UnmarshalJSON may return a shared one
	offerCodings(w.Header(), err)
	WriteError(w, &answer)
	answer.answered = true
	return &answer
}

// Decode is like [Read], but leaves the answer to the caller. Its errors are of
// type [*Problem].
func Decode(r *http.Request, v any, opts ...Option) error {
	return configure(opts).decodeRequest(r, v)
}

func (cfg config) decodeRequest(r *http.Request, v any) error {
	if declared := contentType(r.Header); declared != "" && !isJSON(declared) {
		return NewProblem(http.StatusUnsupportedMediaType,
			fmt.Sprintf("the Content-Type is %.100q; send %s", mediaType(declared), jsonType))
	}
	return cfg.decodeBody(body{r.Body, r.ContentLength, r.Header}, v)
}

// decodeBody reads a request's body into v. Its errors are Problems.
func (cfg config) decodeBody(b body, v any) error {
	var problem *Problem
	err := b.read(cfg.limit, func(content []byte) error {
		problem = cfg.decodeContent(content, b.header, v)
		return nil
	})
	if err != nil {
		return unreadable(err, b.header)
	}
	if problem != nil {
		return problem
	}
	return nil
}

// decodeContent decodes a request's body that has been read and inflated.
func (cfg config) decodeContent(content []byte, header http.Header, v any) *Problem {
	data, err := text(content)
	if err != nil {
		return unreadable(err, header)
	}
	err = cfg.unmarshal(data, v)
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*Problem](err); ok && own != nil {
		return own
	}
	if len(bytes.TrimSpace(data)) == 0 {
		// io.EOF is what callers of a json.Decoder test for.
		return &Problem{Status: http.StatusBadRequest, Detail: "the body is empty", Err: io.EOF}
	}
	status, why := http.StatusBadRequest, cfg.codec.Explain(err, data, v)
	if errors.Is(err, json.ErrTooLarge) {
		status = http.StatusRequestEntityTooLarge
	} else if why.Line == 0 { // the body is not to blame
		return &Problem{Status: http.StatusInternalServerError, Err: err}
	}
	detail, pointer := why.Message, why.Pointer
	if len(detail) > maxQuoted {
		detail = strings.ToValidUTF8(detail[:maxQuoted], "") + "…"
	}
	if len(pointer) > maxQuoted { // point to a value around it
		pointer = strings.Clone(pointer[:max(0, strings.LastIndexByte(pointer[:maxQuoted+1], '/'))])
	}
	return &Problem{Status: status, Detail: detail, Err: err, Pointer: pointer, Line: why.Line, Column: why.Column}
}

// maxQuoted bounds the members of a problem that can repeat the body. Escaped, a
// key that came in 16 KB of gzip would otherwise make a reply of 90 MB.
const maxQuoted = 1 << 10

// unreadable describes a failure to get the text of a request's body.
func unreadable(err error, header http.Header) *Problem {
	status, detail := http.StatusBadRequest, "the body could not be read to its end"
	var refusal interface{ StatusCode() int } // from middleware that wraps the body
	switch overLimit, isOver := errors.AsType[*http.MaxBytesError](err); {
	case isOver:
		status, detail = http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %d bytes", overLimit.Limit)
	case errors.Is(err, errCoding):
		status, detail = http.StatusUnsupportedMediaType, errCoding.Error()
	case errors.Is(err, errGzip):
		detail = errGzip.Error()
	case errors.Is(err, errNotUTF8):
		detail = errNotUTF8.Error()
		_, params, _ := mime.ParseMediaType(contentType(header))
		if charset := params["charset"]; charset != "" && !strings.EqualFold(charset, "utf-8") {
			status = http.StatusUnsupportedMediaType
		}
	case errors.Is(err, os.ErrDeadlineExceeded):
		status, detail = http.StatusRequestTimeout, "the body did not arrive in time"
	case errors.As(err, &refusal):
		status, detail = refusal.StatusCode(), ""
	}
	return &Problem{Status: status, Detail: detail, Err: err}
}

// offerCodings tells a client whose coding was refused which one to use, as
// RFC 9110 section 12.5.3 asks.
func offerCodings(header interface{ Set(key, value string) }, err error) {
	if errors.Is(err, errCoding) {
		header.Set("Accept-Encoding", "gzip")
	}
}

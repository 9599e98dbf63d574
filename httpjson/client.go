package httpjson

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"

	"github.com/briskgo/brisk/json"
)

// maxUnwanted bounds the bytes read from an error reply, or only to keep a
// connection. Past it, a new connection is cheaper.
const maxUnwanted = 1 << 20

// A ResponseError is a reply whose status is not 2xx.
//
// Another service's problem is not this one's: returned from a [Handler], a
// ResponseError gives a bare 500. Return its Problem to pass that on.
type ResponseError struct {
	Status  int
	Header  http.Header
	Body    []byte   // nil if it could not be read, or is over the limit or 1 MiB
	Problem *Problem // nil unless the body is an application/problem+json document
}

// Error returns the status, with the problem's detail or the start of the body.
func (e *ResponseError) Error() string {
	text := fmt.Sprintf("httpjson: the server answered %d %s", e.Status, http.StatusText(e.Status))
	said := string(bytes.TrimSpace(e.Body))
	if e.Problem != nil {
		said = cmp.Or(e.Problem.Detail, e.Problem.Title)
	}
	if said == "" {
		return text
	}
	return fmt.Sprintf("%s: %.200q", text, said)
}

// Unwrap returns the Problem, if there is one.
func (e *ResponseError) Unwrap() error {
	if e.Problem == nil {
		return nil
	}
	return e.Problem
}

func (*ResponseError) asProblem() *Problem { return nil }

// ReadResponse decodes resp's body into v, and closes it. Up to 1 MiB that is not
// needed is read all the same, so that the connection can be used again.
//
// A status outside 2xx gives a [*ResponseError], and a body over the [Limit] an
// error that wraps [buf.ErrTooLarge]. If v is nil, or the reply can have no body
// (204, 205, or to HEAD), only the status is checked. The body is accepted in
// the same forms as by [Read], and under any Content-Type.
//
// [buf.ErrTooLarge]: https://pkg.go.dev/github.com/briskgo/brisk/buf#ErrTooLarge
func ReadResponse(resp *http.Response, v any, opts ...Option) error {
	defer finish(resp)
	cfg := configure(opts)
	content := body{resp.Body, resp.ContentLength, resp.Header}
	if resp.StatusCode < 200 || resp.StatusCode > 299 {
		return responseError(resp.StatusCode, content, cfg.limit)
	}
	if v == nil || !allowsBody(resp.StatusCode) || resp.Request != nil && resp.Request.Method == http.MethodHead {
		return nil
	}
	err := content.read(cfg.limit, func(content []byte) error {
		data, err := text(content)
		if err != nil {
			return err
		}
		return cfg.unmarshal(data, v)
	})
	if err != nil {
		return fmt.Errorf("httpjson: reading a reply of type %.100q: %w", mediaType(contentType(resp.Header)), err)
	}
	return nil
}

func finish(resp *http.Response) {
	if resp.Body == nil {
		return
	}
	// After a 101 the body is the connection itself, and has no end to wait for.
	if resp.ContentLength <= maxUnwanted && resp.StatusCode != http.StatusSwitchingProtocols {
		_, _ = io.CopyN(io.Discard, resp.Body, maxUnwanted+1) // a failure costs only the connection
	}
	resp.Body.Close()
}

func responseError(status int, content body, limit int64) *ResponseError {
	e := &ResponseError{Status: status, Header: content.header}
	if !allowsBody(status) {
		return e
	}
	if limit < 0 || limit > maxUnwanted {
		limit = maxUnwanted
	}
	// The status is the news; it is returned even if the body is unusable.
	_ = content.read(limit, func(content []byte) error {
		e.Body = bytes.Clone(content)
		return nil
	})
	if mediaType(contentType(e.Header)) == problemType {
		var problem Problem
		if data, err := text(e.Body); err == nil && json.Unmarshal(data, &problem) == nil {
			problem.Status = cmp.Or(problem.Status, status)
			e.Problem = &problem
		}
	}
	return e
}

package httpjson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/briskgo/brisk/buf"
)

const (
	// maxUnwanted bounds the bytes read from an error reply, or only to keep a
	// connection. Past it, a new connection is cheaper.
	maxUnwanted = 1 << 20
	// maxDrainTime bounds the wait for the latter, which may be a feed without end.
	maxDrainTime = time.Second
)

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

// As lets [errors.As] find the Problem, but only as a *Problem. With Unwrap,
// whatever looks for a status by a method, as echo v5 does, would pass it on.
func (e *ResponseError) As(target any) bool {
	problem, ok := target.(**Problem)
	if ok = ok && e.Problem != nil; ok {
		*problem = e.Problem
	}
	return ok
}

// ReadResponse decodes resp's body into v, and closes it. What is not needed is
// read all the same, up to 1 MiB and for up to a second, so that the connection
// can be used again.
//
// A status outside 2xx gives a [*ResponseError], and a body over the [Limit] an
// error that wraps [buf.ErrTooLarge]. If v is nil, or the reply can have no body
// (204, 205, or to HEAD), only the status is checked. The body is accepted in
// the same forms as by [Read], and under any Content-Type.
func ReadResponse(resp *http.Response, v any, opts ...Option) error {
	cfg := configure(opts)
	content := body{resp.Body, resp.ContentLength, resp.Header}
	if resp.StatusCode < 200 || resp.StatusCode > 299 {
		refusal := responseError(resp.StatusCode, content, cfg.limit)
		closeBody(resp, refusal.Body != nil)
		return refusal
	}
	ended := false
	defer func() { closeBody(resp, ended) }()
	if v == nil || !allowsBody(resp.StatusCode) || resp.Request != nil && resp.Request.Method == http.MethodHead {
		return nil
	}
	err := content.read(cfg.limit, func(content []byte) error {
		ended = true
		data, err := text(content)
		if err != nil {
			return err
		}
		return cfg.unmarshal(data, v)
	})
	if !ended && errors.Is(err, buf.ErrTooLarge) { // without the MaxBytesError, which blames a request
		err = fmt.Errorf("%w of %d bytes", buf.ErrTooLarge, cfg.limit)
	}
	if err != nil {
		return fmt.Errorf("httpjson: reading a reply of type %.100q: %w", mediaType(contentType(resp.Header)), err)
	}
	return nil
}

// closeBody first reads the rest of a body that has not ended, within bounds.
func closeBody(resp *http.Response, ended bool) {
	body := resp.Body
	if body == nil {
		return
	}
	// After a 101 the body is the connection itself, and has no end to wait for.
	if !ended && resp.ContentLength != 0 && resp.ContentLength <= maxUnwanted && resp.StatusCode != http.StatusSwitchingProtocols {
		giveUp := time.AfterFunc(maxDrainTime, func() { body.Close() })
		_, _ = io.CopyN(io.Discard, body, maxUnwanted+1) // a failure costs only the connection
		if !giveUp.Stop() {
			return
		}
	}
	body.Close()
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
		if data, err := text(e.Body); err == nil && problem.UnmarshalJSON(data) == nil {
			problem.Status = cmp.Or(problem.Status, status)
			e.Problem = &problem
		}
	}
	return e
}

package httpjson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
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
	if !ok || e.Problem == nil {
		return false
	}
	*problem = e.Problem
	return true
}

// ReadResponse decodes resp's body into v, and closes it. What is not needed is
// read all the same, up to 1 MiB and for up to a second, so that the connection
// can be used again.
//
// A status outside 2xx gives a [*ResponseError], and a body over the [Limit] an
// error that wraps [buf.ErrTooLarge]. If v is nil, or the reply can have no body
// (204, 205, or to HEAD), only the status is checked. The body is accepted in
// the same forms as by [Read], under any Content-Type and Content-Encoding.
func ReadResponse(resp *http.Response, v any, opts ...Option) error {
	cfg := configure(opts)
	cfg.maxInflation = -1 // as when net/http inflates the body
	content := body{reader: resp.Body, length: resp.ContentLength, header: resp.Header, lenient: true}
	if resp.StatusCode < 200 || resp.StatusCode > 299 {
		refusal := responseError(resp.StatusCode, content, cfg)
		closeBody(resp, refusal.Body != nil)
		return refusal
	}
	ended := false
	defer func() { closeBody(resp, ended) }()
	if v == nil || !allowsBody(resp.StatusCode) || resp.Request != nil && resp.Request.Method == http.MethodHead {
		return nil
	}
	err := cfg.readBody(content, func(content []byte) error {
		ended = true
		data, err := utf8Text(content)
		if err != nil {
			return err
		}
		return cfg.unmarshal(data, targetFor(v))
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
	switch {
	case ended, resp.ContentLength == 0, resp.ContentLength > maxUnwanted:
	case resp.StatusCode == http.StatusSwitchingProtocols: // the body is the connection, and has no end
	case resp.Uncompressed: // Go 1.26 cannot close such a body while a Read waits for its gzip header
	default:
		drainAndClose(body)
		return
	}
	body.Close()
}

// drainAndClose returns within maxDrainTime, even if closing the body does not
// interrupt a read of it.
func drainAndClose(body io.ReadCloser) {
	finished := make(chan struct{})
	closeOnce := sync.OnceFunc(func() { body.Close() })
	go func() {
		defer close(finished)
		defer func() { _ = recover() }() // a failure costs only the connection, and must not cost the program
		defer closeOnce()
		_, _ = io.CopyN(io.Discard, body, maxUnwanted+1)
	}()
	select {
	case <-finished:
	case <-time.After(maxDrainTime):
		go closeOnce()
	}
}

func responseError(status int, content body, cfg config) *ResponseError {
	e := &ResponseError{Status: status, Header: content.header}
	if !allowsBody(status) {
		return e
	}
	if cfg.limit < 0 || cfg.limit > maxUnwanted {
		cfg.limit = maxUnwanted
	}
	// The status is the news; it is returned even if the body is unusable.
	_ = cfg.readBody(content, func(content []byte) error {
		e.Body = bytes.Clone(content)
		return nil
	})
	if mediaType(contentType(e.Header)) != problemType {
		return e
	}
	data, err := utf8Text(e.Body)
	if err != nil {
		return e
	}
	var problem Problem
	if problem.UnmarshalJSON(data) == nil {
		problem.Status = cmp.Or(problem.Status, status)
		e.Problem = &problem
	}
	return e
}

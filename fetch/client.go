package fetch

import (
	"errors"
	"fmt"
	"maps"
	"net/http"

	"github.com/briskgo/brisk/fetch/internal/http1"
)

const maxRedirects = 10

// A client is the HTTP client of one run.
type client struct {
	http   http.Client
	header http.Header      // shared by requests that add nothing to it
	owned  *http1.Transport // nil if the caller supplied the transport
}

func newClient(opts *Options) *client {
	c := &client{header: http.Header{
		"User-Agent": {"brisk-fetch"},
		// Lengths, ranges and digests must all count the same bytes, so net/http
		// may not ask for gzip behind our back.
		"Accept-Encoding": {"identity"},
	}}
	mergeHeader(c.header, opts.Header)
	if opts.Client != nil {
		c.http = *opts.Client
	}
	if c.http.Transport == nil {
		c.owned = http1.NewTransport(max(100, 2*opts.Concurrency))
		c.http.Transport = c.owned
	}
	c.http.CheckRedirect = guardRedirects(c.http.CheckRedirect)
	return c
}

func (c *client) close() {
	if c.owned != nil {
		c.owned.CloseIdleConnections()
	}
}

// headerWith returns the run's header with the others laid over it.
func (c *client) headerWith(own, ranges http.Header) http.Header {
	// A cookie jar writes to the header, and a caller's transport might.
	if len(own) == 0 && len(ranges) == 0 && c.http.Jar == nil && c.owned != nil {
		return c.header
	}
	h := c.header.Clone()
	mergeHeader(h, own)
	maps.Copy(h, ranges)
	return h
}

func mergeHeader(dst, src http.Header) {
	for key, values := range src {
		dst[http.CanonicalHeaderKey(key)] = values[:len(values):len(values)]
	}
}

// A refusedRedirect is a redirect that no retry would follow either.
type refusedRedirect struct{ error }

func (e refusedRedirect) Unwrap() error { return e.error }

type redirectPolicy = func(req *http.Request, via []*http.Request) error

// guardRedirects keeps headers from leaving the origin that they were meant for,
// and then applies the caller's policy, if any.
func guardRedirects(theirs redirectPolicy) redirectPolicy {
	return func(req *http.Request, via []*http.Request) error {
		if via[0].Header.Get("Referer") == "" {
			req.Header.Del("Referer") // net/http has put the last URL there, query and all
		}
		if leftOrigin(req, via) {
			maps.DeleteFunc(req.Header, func(key string, _ []string) bool { return !isPublicHeader(key) })
		}
		switch {
		case theirs != nil:
			err := theirs(req, via)
			if err == nil || errors.Is(err, http.ErrUseLastResponse) {
				return err
			}
			return refusedRedirect{err}
		case len(via) > maxRedirects:
			return refusedRedirect{fmt.Errorf("more than %d redirects", maxRedirects)}
		case req.URL.Scheme != "http" && req.URL.Scheme != "https":
			return refusedRedirect{fmt.Errorf("redirected to a %s: URL", req.URL.Scheme)}
		}
		return nil
	}
}

// leftOrigin reports whether any hop went to another origin than the first. An
// upgrade to https on the same host does not count.
func leftOrigin(req *http.Request, via []*http.Request) bool {
	first := via[0].URL
	for _, hop := range append(via[1:len(via):len(via)], req) {
		if hostKey(hop.URL) != hostKey(first) || hop.URL.Scheme != first.Scheme && hop.URL.Scheme != "https" {
			return true
		}
	}
	return false
}

func isPublicHeader(key string) bool {
	switch key {
	case "User-Agent", "Accept", "Accept-Encoding", "Range", "If-Range":
		return true
	}
	return false
}

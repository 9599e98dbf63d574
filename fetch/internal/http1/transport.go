// Package http1 is an HTTP/1.1 transport for GET requests that does all its work
// on the caller's goroutine.
//
// Requests are written and replies parsed by net/http. What is left out is the
// two goroutines that its Transport runs for each connection, whose hand-offs
// take over a quarter of the CPU time of a small download. Reading the connection
// itself also lets this transport notice a body that runs past its stated length.
package http1

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	// maxIdleTime is below the usual time after which a gateway silently forgets
	// a connection.
	maxIdleTime = 30 * time.Second

	// maxHandshakeTime ends the handshakes that net/http carries on with after
	// their requests have been cancelled.
	maxHandshakeTime = time.Minute
)

// A Transport is an [http.RoundTripper]. Requests that it does not cover, such
// as those through a proxy, go to net/http's own.
type Transport struct {
	general *http.Transport
	tls     *tls.Config
	maxIdle int

	mu   sync.Mutex
	idle []*conn // oldest first
}

// An origin is what a connection leads to.
type origin struct{ scheme, host string }

// NewTransport returns a transport that keeps up to maxIdle unused connections.
func NewTransport(maxIdle int) *Transport {
	var protocols http.Protocols
	protocols.SetHTTP1(true) // HTTP/2 buffers up to 4 MiB for each download
	return &Transport{
		maxIdle: maxIdle,
		tls: &tls.Config{
			NextProtos:         []string{"http/1.1"},
			ClientSessionCache: tls.NewLRUClientSessionCache(maxIdle),
		},
		general: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			Protocols:              &protocols,
			TLSHandshakeTimeout:    maxHandshakeTime,
			MaxIdleConns:           maxIdle,
			MaxIdleConnsPerHost:    maxIdle,
			IdleConnTimeout:        maxIdleTime,
			MaxResponseHeaderBytes: maxHeaderBytes,
		},
	}
}

// RoundTrip sends req, on an idle connection if there is one.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !t.covers(req) {
		return t.general.RoundTrip(req)
	}
	to := origin{req.URL.Scheme, req.URL.Host}
	if c := t.takeQuiet(to); c != nil {
		// The server may be closing it at this moment, perhaps with a 408. A GET
		// is safe to send again.
		resp, err := c.roundTrip(req)
		switch {
		case err == nil && resp.StatusCode == http.StatusRequestTimeout:
			resp.Body.Close()
		case err == nil || !errors.Is(err, errNoReply):
			return resp, err
		}
	}
	raw, err := t.dial(req.Context(), req.URL)
	if err != nil {
		return nil, err
	}
	return newConn(t, to, raw).roundTrip(req)
}

func (t *Transport) covers(req *http.Request) bool {
	u := req.URL
	if !canPoll || req.Method != http.MethodGet || req.Body != nil || u.Scheme != "http" && u.Scheme != "https" {
		return false
	}
	if u.Host == "" || strings.ContainsFunc(u.Host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return false // an international name needs Punycode
	}
	proxy, err := t.general.Proxy(req)
	return proxy == nil && err == nil
}

func (t *Transport) dial(ctx context.Context, u *url.URL) (net.Conn, error) {
	port := u.Port()
	switch {
	case port != "":
	case u.Scheme == "https":
		port = "443"
	default:
		port = "80"
	}
	address := net.JoinHostPort(u.Hostname(), port)
	if u.Scheme == "http" {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	c, err := (&tls.Dialer{Config: t.tls}).DialContext(ctx, "tcp", address)
	if e, ok := errors.AsType[tls.RecordHeaderError](err); ok && string(e.RecordHeader[:]) == "HTTP/" {
		return nil, http.ErrSchemeMismatch
	}
	return c, err
}

// takeQuiet returns an idle connection that is fit for a request, or nil. Bytes
// that nobody asked for must not pass for a reply (RFC 9112, section 9.2).
func (t *Transport) takeQuiet(to origin) *conn {
	for {
		c := t.takeIdle(to)
		if c == nil || isQuiet(c.raw) {
			return c
		}
		c.close()
	}
}

// takeIdle returns the most recently used connection to an origin, or nil.
func (t *Transport) takeIdle(to origin) *conn {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, c := range slices.Backward(t.idle) {
		if c.origin == to && time.Since(c.idleSince) < maxIdleTime {
			t.idle = slices.Delete(t.idle, i, i+1)
			return c
		}
	}
	return nil
}

func (t *Transport) putIdle(c *conn) {
	c.idleSince = time.Now()
	var evicted *conn
	t.mu.Lock()
	t.idle = append(t.idle, c)
	if oldest := t.idle[0]; len(t.idle) > t.maxIdle || c.idleSince.Sub(oldest.idleSince) > maxIdleTime {
		evicted, t.idle = oldest, slices.Delete(t.idle, 0, 1)
	}
	t.mu.Unlock()
	if evicted != nil {
		evicted.close()
	}
}

// CloseIdleConnections closes the connections that no request is using.
func (t *Transport) CloseIdleConnections() {
	t.mu.Lock()
	idle := t.idle
	t.idle = nil
	t.mu.Unlock()
	for _, c := range idle {
		c.close()
	}
	t.general.CloseIdleConnections()
}

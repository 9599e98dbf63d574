package fetch

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// builtIn returns opts with the built-in transport, as adjust leaves it.
func builtIn(ctx context.Context, opts Options, adjust func(*http.Transport)) Options {
	opts = opts.withDefaults()
	transport := newTransport(ctx, &opts)
	adjust(transport)
	opts.Client = &http.Client{Transport: transport}
	return opts
}

func TestProxyRefusals(t *testing.T) {
	for code, attempts := range map[int]int{http.StatusProxyAuthRequired: 1, http.StatusForbidden: 1, http.StatusBadGateway: 5} {
		proxy := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(code) }) // it forwards nothing
		address, err := url.Parse(proxy.URL)
		must(t, err)
		opts := builtIn(t.Context(), quick, func(tr *http.Transport) { tr.Proxy = http.ProxyURL(address) })
		for _, target := range []string{"https://files.test/f", "http://files.test/f"} {
			res, err := only(t, ToMemory(t.Context(), URLs(target), opts))
			status, ok := errors.AsType[*StatusError](err)
			if !ok || status.Code != code || res.Attempts != attempts {
				t.Errorf("%s, answered by %d: got %v after %d attempts", target, code, err, res.Attempts)
			}
		}
	}
}

// A muteConn drops what it is given once mute is set, as a dead line does.
type muteConn struct {
	net.Conn
	mute atomic.Bool
}

func (c *muteConn) Write(p []byte) (int, error) {
	if c.mute.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestHTTP2LeavesADeadConnection(t *testing.T) {
	var first atomic.Pointer[muteConn]
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			t.Errorf("asked with %s", r.Proto)
		}
		if !first.Load().mute.Swap(true) {
			w = stallAfter(w, r, cutAt)
		}
		sendFile(w, r, `"1"`, oldBytes)
	}))
	s.EnableHTTP2 = true
	s.Config.ErrorLog = quietLog
	s.StartTLS()
	defer s.Close()

	opts := Options{StallTimeout: 300 * time.Millisecond, RetryDelay: 10 * time.Millisecond, Retries: 10}
	opts = builtIn(t.Context(), opts, func(tr *http.Transport) {
		tr.TLSClientConfig.RootCAs = x509.NewCertPool()
		tr.TLSClientConfig.RootCAs.AddCert(s.Certificate())
		dial := tr.DialContext
		tr.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			c := &muteConn{Conn: conn}
			first.CompareAndSwap(nil, c)
			return c, nil
		}
	})
	res, err := readStream(t, Request{URL: s.URL}, opts)
	if err != nil || !bytes.Equal(res.Body, oldBytes) {
		t.Errorf("got %d bytes, %v", len(res.Body), err)
	}
}

// Inside a chunk, net/http's Read does not return for each byte that arrives.
func TestSlowChunkIsNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size = 20
		opts := builtIn(t.Context(), once, func(tr *http.Transport) {
			tr.DialContext = func(context.Context, string, string) (net.Conn, error) {
				client, server := net.Pipe()
				go func() {
					defer server.Close()
					_, _ = server.Read(make([]byte, 4096))
					fmt.Fprintf(server, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n", size)
					for range size {
						time.Sleep(29 * time.Second)
						fmt.Fprint(server, "x")
					}
					fmt.Fprint(server, "\r\n0\r\n\r\n")
				}()
				return watchConn(t.Context(), client), nil
			}
		})
		res, err := only(t, ToMemory(t.Context(), URLs(pipeURL), opts))
		if err != nil || res.Size != size {
			t.Errorf("got %d bytes, %v", res.Size, err)
		}
	})
}

//go:build unix

package http1

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

const hello = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"

func get(ctx context.Context, t *Transport, url string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	resp, err := t.RoundTrip(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func newTransport(t *testing.T, maxIdle int) *Transport {
	transport := NewTransport(maxIdle)
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

func trust(t *Transport, s *httptest.Server) {
	t.tls.RootCAs = x509.NewCertPool()
	t.tls.RootCAs.AddCert(s.Certificate())
}

// script serves each connection the same replies, one a request, and closes it.
func script(t *testing.T, replies ...string) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			r := bufio.NewReader(c)
			for _, reply := range replies {
				if _, err := http.ReadRequest(r); err == nil {
					_, _ = io.WriteString(c, reply)
				}
			}
			c.Close()
		}
	}()
	return "http://" + l.Addr().String()
}

func TestReplies(t *testing.T) {
	for name, replies := range map[string][]string{
		"closed while idle":  {hello},
		"timed out idle":     {hello, "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n"},
		"early hints":        {"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + hello},
		"ended by closing":   {"HTTP/1.0 200 OK\r\n\r\nhello"},
		"trailing line":      {hello + "\r\n", "out of step"},
		"trailing lines":     {hello + "\r\n\r\n", "out of step"},
		"chunks and trailer": {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\nA: b\r\n\r\n", hello},
	} {
		transport, url := newTransport(t, 2), script(t, replies...)
		for i := range 3 {
			if body, err := get(t.Context(), transport, url); body != "hello" || err != nil {
				t.Errorf("%s, request %d: got %q, %v", name, i, body, err)
			}
		}
	}
}

func TestEndlessHeader(t *testing.T) {
	for _, piece := range []string{"A: b\r\n", "\r\nHTTP/1.1 100 Continue\r\n"} {
		url := script(t, "HTTP/1.1 100 Continue\r\n"+strings.Repeat(piece, 2*maxHeaderBytes/len(piece)))
		if _, err := get(t.Context(), newTransport(t, 2), url); err == nil || !strings.Contains(err.Error(), "header is longer") {
			t.Errorf("got %v", err)
		}
	}
}

func TestSurplusAfterLargeBody(t *testing.T) {
	const size = 10 * readBuffer
	client, server := net.Pipe() // hands over one write in as few reads as possible
	go func() {
		defer server.Close()
		if _, err := http.ReadRequest(bufio.NewReader(server)); err == nil {
			fmt.Fprintf(server, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", size, make([]byte, size+1))
		}
	}()
	resp, err := newConn(newTransport(t, 1), origin{}, client).roundTrip(httptest.NewRequest(http.MethodGet, "/", nil))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadFull(resp.Body, make([]byte, 2*size)); !errors.Is(err, ErrOverlong) {
		t.Errorf("got %v", err)
	}
}

func TestReadDoesNotWaitForWholeChunk(t *testing.T) {
	client, server := net.Pipe()
	defer server.Close()
	go func() {
		if _, err := http.ReadRequest(bufio.NewReader(server)); err == nil {
			fmt.Fprint(server, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nffff\r\nthe start of a chunk")
			fmt.Fprint(server, "and a little more")
		}
	}()
	resp, err := newConn(newTransport(t, 1), origin{}, client).roundTrip(httptest.NewRequest(http.MethodGet, "/", nil))
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if n, err := resp.Body.Read(make([]byte, 1000)); n == 0 || err != nil {
		t.Errorf("read %d bytes, %v", n, err)
	}
}

func TestConnectionsAreReusedAndBounded(t *testing.T) {
	peer := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RemoteAddr) })
	plain, secure := httptest.NewServer(peer), httptest.NewTLSServer(peer)
	defer plain.Close()
	defer secure.Close()
	for maxIdle, want := range map[int]int{2: 2, 1: 6} {
		transport, peers := newTransport(t, maxIdle), map[string]bool{}
		trust(transport, secure)
		for i := range 6 {
			url := []string{plain.URL, secure.URL}[i%2]
			body, err := get(t.Context(), transport, url)
			if err != nil {
				t.Fatal(err)
			}
			peers[url+body] = true
		}
		if len(peers) != want {
			t.Errorf("%d connections with room for %d, want %d", len(peers), maxIdle, want)
		}
	}
	url := strings.Replace(plain.URL, "http", "https", 1)
	if _, err := get(t.Context(), newTransport(t, 1), url); !errors.Is(err, http.ErrSchemeMismatch) {
		t.Errorf("TLS to a plain server: got %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		cancel(cause)
		<-r.Context().Done()
	}))
	defer s.Close()
	if _, err := get(ctx, newTransport(t, 1), s.URL); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestProxy(t *testing.T) {
	proxy, err := url.Parse(script(t, hello))
	if err != nil {
		t.Fatal(err)
	}
	transport := newTransport(t, 1)
	transport.general.Proxy = http.ProxyURL(proxy)
	if body, err := get(t.Context(), transport, script(t, "not through the proxy")); body != "hello" || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
}

// Bytes that arrive between two requests answer neither (RFC 9112, section 9.2).
func TestUnaskedBytesAreNoReply(t *testing.T) {
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		accepted := make(chan net.Conn, 2)
		s := start(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if c, _, err := w.(http.Hijacker).Hijack(); err == nil {
				fmt.Fprint(c, hello)
				accepted <- c
			}
		}))
		defer s.Close()
		transport := newTransport(t, 1)
		if s.TLS != nil {
			trust(transport, s)
		}
		for range 2 {
			if body, err := get(t.Context(), transport, s.URL); body != "hello" || err != nil {
				t.Fatalf("%s: got %q, %v", s.URL, body, err)
			}
			c := <-accepted
			defer c.Close()
			fmt.Fprint(c, strings.Replace(hello, "hello", "wrong", 1))
			awaitBytes(t, transport.idle[0].raw)
		}
	}
}

// awaitBytes returns once c's socket has something to read.
func awaitBytes(t *testing.T, c net.Conn) {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	socket, err := c.(*net.TCPConn).SyscallConn()
	if err == nil {
		err = socket.Read(func(fd uintptr) bool {
			n, _, _ := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
			return n > 0
		})
	}
	if err != nil {
		t.Fatal(err)
	}
}

// A corkedConn holds back what is written to it, while cork is set.
type corkedConn struct {
	net.Conn
	cork *strings.Builder
}

func (c *corkedConn) Write(p []byte) (int, error) {
	if c.cork != nil {
		return c.cork.Write(p)
	}
	return c.Conn.Write(p)
}

func TestSurplusInNextTLSRecord(t *testing.T) {
	s := httptest.NewTLSServer(nil) // for its certificate
	defer s.Close()
	client, server := net.Pipe()
	go func() {
		defer server.Close()
		corked := &corkedConn{Conn: server}
		c := tls.Server(corked, s.TLS)
		if _, err := http.ReadRequest(bufio.NewReader(c)); err == nil {
			corked.cork = new(strings.Builder)
			fmt.Fprint(c, hello)
			fmt.Fprint(c, " and more")
			fmt.Fprint(server, corked.cork)
			_, _ = io.Copy(io.Discard, server)
		}
	}()
	transport := newTransport(t, 1)
	trust(transport, s)
	transport.tls.ServerName = "127.0.0.1"
	resp, err := newConn(transport, origin{}, tls.Client(client, transport.tls)).roundTrip(httptest.NewRequest(http.MethodGet, "/", nil))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(resp.Body); !errors.Is(err, ErrOverlong) {
		t.Errorf("got %v", err)
	}
}

func TestIdleConnectionsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transport := newTransport(t, 2)
		client, server := net.Pipe()
		old := newConn(transport, origin{}, client)
		transport.putIdle(old)
		time.Sleep(maxIdleTime - time.Millisecond)
		if transport.takeIdle(origin{}) != old {
			t.Error("a connection expired early")
		}
		transport.putIdle(old)
		time.Sleep(maxIdleTime + time.Millisecond)
		if transport.takeIdle(origin{}) != nil {
			t.Error("an expired connection was used")
		}
		fresh, _ := net.Pipe()
		transport.putIdle(newConn(transport, origin{}, fresh))
		if _, err := server.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("the expired connection is not closed: %v", err)
		}
	})
}

// net/http goes on dialling after the request has been cancelled.
func TestAbandonedHandshakeEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		transport := newTransport(t, 1)
		transport.general.Proxy = http.ProxyURL(&url.URL{Scheme: "https", Host: "127.0.0.1"})
		transport.general.DialContext = func(context.Context, string, string) (net.Conn, error) { return client, nil }
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := get(ctx, transport, "http://127.0.0.1/"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		_ = server.SetDeadline(time.Now().Add(time.Hour))
		if _, err := io.Copy(io.Discard, server); err != nil {
			t.Errorf("the connection is still open: %v", err)
		}
	})
}

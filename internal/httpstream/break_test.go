package httpstream_test

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/briskgo/brisk/internal/httpstream"
)

// wrapper refuses to hijack, as gin's writer does after the first write.
type wrapper struct{ http.ResponseWriter }

func (w wrapper) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (wrapper) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return nil, nil, errors.New("already written")
}

// newServer aborts each response once proceed yields, and swallows the panic.
func newServer(t *testing.T, proceed <-chan struct{}) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if err, _ := recover().(error); !errors.Is(err, http.ErrAbortHandler) {
				t.Errorf("panicked with %v", err)
			}
		}()
		out := httpstream.Response{W: wrapper{w}, R: r, Status: http.StatusOK, OnError: func(*http.Request, error) {}}
		if err := out.Send([]byte("1\n"), false); err != nil {
			t.Error(err)
		}
		<-proceed
		out.Fail(io.ErrUnexpectedEOF, nil)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestClientSeesFailure(t *testing.T) {
	for name, start := range map[string]func(*httptest.Server){
		"HTTP/1.1": (*httptest.Server).Start,
		"TLS":      (*httptest.Server).StartTLS,
		"HTTP/2":   func(s *httptest.Server) { s.EnableHTTP2 = true; s.StartTLS() },
	} {
		t.Run(name, func(t *testing.T) {
			proceed := make(chan struct{})
			server := newServer(t, proceed)
			start(server)
			resp, err := server.Client().Get(server.URL)
			close(proceed)
			if err != nil {
				t.Fatal(err)
			}
			defer resp.Body.Close()
			if body, err := io.ReadAll(resp.Body); err == nil {
				t.Errorf("read %q without an error", body)
			}
		})
	}
}

func TestHTTP10ClientSeesFailure(t *testing.T) {
	proceed := make(chan struct{})
	close(proceed)
	server := newServer(t, proceed)
	server.Start()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n"); err != nil {
		t.Fatal(err)
	}
	if reply, err := io.ReadAll(conn); err == nil {
		t.Errorf("read %q without an error", reply)
	}
}

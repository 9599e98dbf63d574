package httpjson_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/httpjson"
)

func TestReadResponse(t *testing.T) {
	const problem = "application/problem+json"
	cases := map[string]struct {
		status                    int
		contentType, coding, body string
		wantErr                   string
	}{
		"plain":        {200, "text/plain", "", "\uFEFF" + orderText, ""},
		"gzip":         {201, "application/json", "gzip", gzipped(orderText), ""},
		"false-coding": {200, "application/json", "UTF-8", orderText, ""},
		"false-gzip":   {200, "application/json", "gzip", orderText, ""},
		"brotli":       {200, "application/json", "br", "\x0b\x01\x80{}\x03", "content coding"},
		"no-content":   {204, "", "", "", ""},
		"empty":        {200, "application/json", "", "", "unexpected end"},
		"page":         {200, "text/html", "", "<html>", `"text/html"`},
		"trailing":     {200, "application/json", "", "{} {}", "after top-level value"},
		"long":         {200, "application/json", "", strings.Repeat(" ", 100_000), buf.ErrTooLarge.Error()},
		"problem":      {409, problem, "", `{"detail":"sold\nout"}`, `409 Conflict: "sold\nout"`},
		"bad-problem":  {400, problem, "", `[`, `400 Bad Request: "["`},
		"long-error":   {502, "text/html", "", strings.Repeat("x", 100_000), "502 Bad Gateway"},
		"unchanged":    {304, "", "", "", "304 Not Modified"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := cases[r.URL.Path[1:]]
		w.Header().Set("Content-Type", c.contentType)
		w.Header().Set("Content-Encoding", c.coding)
		w.Header().Set("Client", r.RemoteAddr)
		w.WriteHeader(c.status)
		_, _ = io.WriteString(w, c.body)
	}))
	defer server.Close()
	transport := server.Client().Transport.(*http.Transport)
	transport.DisableCompression, transport.MaxConnsPerHost = true, 1

	connections := map[string]bool{}
	for name, c := range cases {
		resp, err := server.Client().Get(server.URL + "/" + name)
		if err != nil {
			t.Fatal(err)
		}
		connections[resp.Header.Get("Client")] = true
		var got order
		err = httpjson.ReadResponse(resp, &got, httpjson.Limit(1000))
		if c.wantErr == "" && (err != nil || c.body != "" && !reflect.DeepEqual(got, wantOrder)) ||
			c.wantErr != "" && (err == nil || !strings.Contains(err.Error(), c.wantErr)) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		if e, ok := errors.AsType[*httpjson.ResponseError](err); ok != (c.status > 299) || ok && e.Status != c.status {
			t.Errorf("%s: got %#v", name, err)
		}
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			t.Errorf("%s: a request is blamed by %v", name, err)
		}
		if p, ok := errors.AsType[*httpjson.Problem](err); ok != (name == "problem") || ok && p.Status != c.status {
			t.Errorf("%s: got problem %v", name, p)
		}
	}
	if len(connections) != 1 {
		t.Errorf("%d connections were used", len(connections))
	}
}

// endless is a body that never ends.
type endless struct{ closed bool }

func (*endless) Read(p []byte) (int, error) { clear(p); return len(p), nil }
func (e *endless) Close() error             { e.closed = true; return nil }

func TestReadResponseGivesUpAndCloses(t *testing.T) {
	for _, c := range []struct {
		status int
		target any
		fails  bool
	}{{200, new(order), true}, {200, nil, false}, {500, nil, true}} {
		body := new(endless)
		err := httpjson.ReadResponse(&http.Response{StatusCode: c.status, Body: body, ContentLength: -1}, c.target)
		if (err != nil) != c.fails || !body.closed {
			t.Errorf("%v: error %v, closed %v", c, err, body.closed)
		}
	}
}

func TestReadResponseToHead(t *testing.T) {
	resp := &http.Response{StatusCode: http.StatusOK, Body: http.NoBody, ContentLength: 1 << 30, Request: &http.Request{Method: http.MethodHead}}
	if err := httpjson.ReadResponse(resp, new(order)); err != nil {
		t.Error(err)
	}
}

func TestReadResponseDoesNotWaitForAnUnwantedBody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, _ := io.Pipe()
		if err := httpjson.ReadResponse(&http.Response{StatusCode: http.StatusOK, Body: silent, ContentLength: -1}, nil); err != nil {
			t.Error(err)
		}
	})
}

// A stuckBody is a body whose Close waits for its Read, which waits for the test.
type stuckBody struct{ release chan struct{} }

func (b stuckBody) Read([]byte) (int, error) { <-b.release; return 0, io.EOF }
func (b stuckBody) Close() error             { <-b.release; return nil }

func TestReadResponseDoesNotWaitForABodyThatCannotBeInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body := stuckBody{make(chan struct{})}
		defer close(body.release)
		if err := httpjson.ReadResponse(&http.Response{StatusCode: http.StatusOK, Body: body, ContentLength: -1}, nil); err != nil {
			t.Error(err)
		}
	})
}

func TestReadResponseHangsUpOnAStalledGzipReply(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer server.Close() // waits for the handler, and so for the client to hang up
	resp, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	if err := httpjson.ReadResponse(resp, nil); err != nil {
		t.Error(err)
	}
}

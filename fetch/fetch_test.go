package fetch

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/buf"
)

type getter = func(Request, Options) (Result, error)

func TestSizes(t *testing.T) {
	eachSink(t, func(t *testing.T, get getter) {
		for _, n := range []int{0, 1, 64, firstGuess, firstGuess + 1, smallFile, smallFile + 1, 1<<20 + 3} {
			for _, chunked := range []bool{false, true} {
				want := content("sizes", n)
				s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
					if chunked {
						w.(http.Flusher).Flush()
						send(w, want)
					} else {
						sendFile(w, r, "", want)
					}
				})
				var last Progress
				var received int64
				opts := Options{Progress: func(p Progress) { last, received = p, received+p.New }}
				res, err := get(Request{URL: s.URL + "/f", SHA256: strings.ToUpper(digest(want))}, opts)
				if err != nil || !bytes.Equal(res.Body, want) || res.Size != int64(n) || res.Attempts != 1 || res.Header.Get("Date") == "" {
					t.Errorf("%d bytes, chunked %v: got %d bytes in %d attempts, %v", n, chunked, res.Size, res.Attempts, err)
				}
				if last.Have != int64(n) || received != int64(n) || (last.Size < 0) != chunked {
					t.Errorf("%d bytes, chunked %v: progress ended at %+v after %d bytes", n, chunked, last, received)
				}
			}
		}
	})
}

func TestBrokenReplies(t *testing.T) {
	large := string(content("large", 300_000))
	tests := []struct {
		name, reply, want string
		attempts          int
	}{
		{"short body", "200 OK\r\nContent-Length: 10\r\n\r\nhello", "cut off after 5 of 10 bytes", 5},
		{"short large body", "200 OK\r\nContent-Length: 400000\r\n\r\n" + large, "cut off after 300000 of 400000", 5},
		{"tail as a 200", "200 OK\r\nContent-Range: bytes 5-9/10\r\nContent-Length: 5\r\n\r\nworld", errOnlyPart.Error(), 5},
		{"tail of unknown size as a 200", "200 OK\r\nContent-Range: bytes=5-9/*\r\n\r\nworld", errOnlyPart.Error(), 5},
		{"head as a 200", "200 OK\r\nContent-Range: bytes 0-4/10\r\nContent-Length: 5\r\n\r\nhello", errOnlyPart.Error(), 5},
		{"head as a 200 with no length", "200 OK\r\nContent-Range: bytes 0-4/10\r\n\r\nhello", "cut off after 5 of 10", 5},
		{"more than the range", "206 OK\r\nContent-Range: bytes 0-2/3\r\n\r\nhello", errOverlong.Error(), 5},
		{"malformed redirect", "302 Found\r\nLocation: http://[/f\r\n\r\n", "malformed URL", 1},
		{"two lengths", "200 OK\r\nContent-Length: 3\r\nContent-Length: 5\r\n\r\nhello", "Content-Length", 5},
		{"no last chunk", "200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n", "cut off after 5 bytes", 5},
		{"half a header", "200 OK\r\nContent-", "", 5},
		{"unasked range", "206 Partial Content\r\nContent-Range: bytes 0-4/10\r\nContent-Length: 5\r\n\r\nhello", "HTTP 206", 1},
		{"not yet there", "202 Accepted\r\nContent-Length: 4\r\n\r\nsoon", "HTTP 202", 1},
		{"not found", "404 Not Found\r\nContent-Length: 2\r\n\r\nno", "HTTP 404 Not Found", 1},
		{"server error", "503 Busy\r\nContent-Length: 0\r\n\r\n", "HTTP 503 Service Unavailable (5 attempts)", 5},
		{"redirect loop", "302 Found\r\nConnection: close\r\nLocation: /f\r\n\r\n", "more than 10 redirects", 1},
		{"redirect to a file", "302 Found\r\nLocation: file:///f\r\n\r\n", "redirected to a file: URL", 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) { sendRaw(w, "HTTP/1.1 "+tt.reply) })
			eachSink(t, func(t *testing.T, get getter) {
				res, err := get(Request{URL: s.URL + "/f"}, quick)
				if err == nil || !strings.Contains(err.Error(), tt.want) || res.Attempts != tt.attempts {
					t.Errorf("got %v after %d attempts, want %q after %d", err, res.Attempts, tt.want, tt.attempts)
				}
			})
		})
	}
}

func TestHarmlessContentRange(t *testing.T) {
	for _, header := range []string{
		"Content-Range: items 5-9/10\r\nContent-Length: 5",
		"Content-Range: bytes 0-5/5\r\nContent-Length: 5",
		"Content-Range: bytes 2-4/5\r\nContent-Length: 5",
		"Content-Range: bytes 0-4/5",
	} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			sendRaw(w, "HTTP/1.1 200 OK\r\n"+header+"\r\n\r\nhello")
		})
		res, err := only(t, ToMemory(t.Context(), URLs(s.URL), once))
		if err != nil || string(res.Body) != "hello" {
			t.Errorf("%q: got %q, %v", header, res.Body, err)
		}
	}
}

func TestLimitsAndDigests(t *testing.T) {
	for _, n := range []int{5000, 200_000} {
		body := content("limit", n)
		s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			if r.URL.Path == "/stated" {
				w.Header().Set("Content-Length", strconv.Itoa(n))
			}
			send(w, body)
		})
		eachSink(t, func(t *testing.T, get getter) {
			for _, url := range []string{s.URL + "/stated", s.URL + "/chunked"} {
				if res, err := get(Request{URL: url}, Options{MaxSize: int64(n)}); err != nil || !bytes.Equal(res.Body, body) {
					t.Errorf("%s at the limit: %v", url, err)
				}
				if res, err := get(Request{URL: url}, Options{MaxSize: int64(n - 1)}); !errors.Is(err, buf.ErrTooLarge) || res.Attempts != 1 {
					t.Errorf("%s over the limit: %v", url, err)
				}
				if _, err := get(Request{URL: url, SHA256: digest(nil)}, quick); !errors.Is(err, ErrChecksum) {
					t.Errorf("%s with the wrong digest: %v", url, err)
				}
			}
		})
	}
}

func TestStalls(t *testing.T) {
	body := content("stall", 1000)
	eachSink(t, func(t *testing.T, get getter) {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
			switch {
			case nth == 1 || r.URL.Path == "/silent":
				<-r.Context().Done()
			case nth == 2:
				sendFile(stallAfter(w, r, 500), r, "", body)
			default:
				sendFile(w, r, "", body)
			}
		})
		opts := Options{StallTimeout: 50 * time.Millisecond, RetryDelay: time.Millisecond, Retries: 12, Concurrency: 1}
		if res, err := get(Request{URL: s.URL + "/f"}, opts); err != nil || !bytes.Equal(res.Body, body) || res.Attempts < 3 {
			t.Errorf("got %v after %d attempts", err, res.Attempts)
		}
		opts.Retries = -1
		if _, err := get(Request{URL: s.URL + "/silent"}, opts); !errors.Is(err, ErrStalled) {
			t.Errorf("got %v, want a stall", err)
		}
	})
}

func TestBadRequests(t *testing.T) {
	eachSink(t, func(t *testing.T, get getter) {
		for _, req := range []Request{
			{},
			{URL: "host/f"},
			{URL: "ftp://host/f"},
			{URL: "http:///f"},
			{URL: "http://127.0.0.1/a\nb"},
			{URL: "http://127.0.0.1:65536/f"},
			{URL: "http://127.0.0.1/f", SHA256: "abcd"},
			{URL: "http://127.0.0.1/f", Header: http.Header{"X": {"a\r\nY: b"}}},
			{URL: "http://127.0.0.1/f", Header: http.Header{"X Y": {"a"}}},
		} {
			if res, err := get(req, quick); !errors.Is(err, ErrBadRequest) || res.Attempts != 0 {
				t.Errorf("%+v: got %v", req, err)
			}
		}
	})
}

func TestErrorPagesKeepTheConnection(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path == "/missing" {
			w.WriteHeader(http.StatusNotFound)
			w.(http.Flusher).Flush()
		}
		send(w, []byte(r.RemoteAddr))
	})
	all := collect(ToMemory(t.Context(), URLs(s.URL, s.URL+"/missing", s.URL), Options{Concurrency: 1}))
	if before, after := all[0].result.Body, all[2].result.Body; before == nil || !bytes.Equal(before, after) {
		t.Errorf("asked from %s, and then from %s", before, after)
	}
}

func TestCallersClient(t *testing.T) {
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("seen"); err != nil {
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, "/again", http.StatusFound)
			return
		}
		send(w, []byte(r.Proto))
	}))
	s.EnableHTTP2 = true
	s.Config.ErrorLog = quietLog
	s.StartTLS()
	defer s.Close()
	eachSink(t, func(t *testing.T, get getter) {
		if res, err := get(Request{URL: s.URL}, quick); err == nil || !strings.Contains(err.Error(), "certificate") || res.Attempts != 1 {
			t.Errorf("unknown certificate: got %v", err)
		}
		client := *s.Client()
		client.Jar, _ = cookiejar.New(nil)
		if res, err := get(Request{URL: s.URL}, Options{Client: &client}); err != nil || string(res.Body) != "HTTP/2.0" {
			t.Errorf("got %q, %v", res.Body, err)
		}
		refusal := errors.New("no redirects")
		client.Jar, client.CheckRedirect = nil, func(*http.Request, []*http.Request) error { return refusal }
		if res, err := get(Request{URL: s.URL}, Options{Client: &client}); !errors.Is(err, refusal) || res.Attempts != 1 {
			t.Errorf("got %v, want the client's refusal", err)
		}
	})
}

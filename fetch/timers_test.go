package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run the default timers on synctest's clock, over pipes.

const pipeURL = "http://127.0.0.1/"

type pipeListener struct{ conns chan net.Conn }

func (l pipeListener) Accept() (net.Conn, error) {
	if c, ok := <-l.conns; ok {
		return c, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error   { close(l.conns); return nil }
func (l pipeListener) Addr() net.Addr { return &net.UnixAddr{} }

// pipeTo returns default options whose requests all reach handle.
func pipeTo(t *testing.T, handle http.HandlerFunc) Options {
	l, s := pipeListener{make(chan net.Conn)}, &http.Server{Handler: handle}
	go func() { _ = s.Serve(l) }()
	t.Cleanup(func() {
		s.Close()
		time.Sleep(time.Hour) // lets the handlers end
	})
	dial := func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		l.conns <- server
		return client, nil
	}
	return Options{Client: &http.Client{Transport: &http.Transport{DialContext: dial}}}
}

func TestOnlySilenceIsAStall(t *testing.T) {
	for pause, want := range map[time.Duration]error{30*time.Second - 1: nil, 30*time.Second + 1: ErrStalled} {
		for _, path := range []string{"header", "body", "redirects"} {
			synctest.Test(t, func(t *testing.T) {
				opts := pipeTo(t, func(w http.ResponseWriter, r *http.Request) {
					if path == "body" {
						w.Header().Set("Content-Length", "3")
						for range 2 {
							send(w, []byte("x"))
							w.(http.Flusher).Flush()
							time.Sleep(pause)
						}
					} else {
						time.Sleep(pause)
					}
					if path == "redirects" && !strings.HasSuffix(r.URL.Path, "++") {
						http.Redirect(w, r, r.URL.Path+"+", http.StatusFound)
					}
					send(w, []byte("x"))
				})
				if _, err := only(t, ToMemory(t.Context(), URLs(pipeURL), opts)); !errors.Is(err, want) {
					t.Errorf("pauses of %v in the %s: got %v", pause, path, err)
				}
			})
		}
	}
}

func TestWaitingForBudgetIsNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := pipeTo(t, func(w http.ResponseWriter, r *http.Request) { sendFile(w, r, "", oldBytes) })
		opts.MemoryBudget, opts.Retries = fileSize, -1
		for _, err := range ToMemory(t.Context(), numbered(pipeURL, 2), opts) {
			must(t, err)
			time.Sleep(time.Hour)
		}
	})
}

func TestServerGivesUpDuringTheWaitForBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := pipeTo(t, func(w http.ResponseWriter, r *http.Request) {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Minute))
			sendFile(w, r, "", oldBytes)
		})
		opts.MemoryBudget, opts.Retries = fileSize, 1
		for res, err := range ToMemory(t.Context(), numbered(pipeURL, 8), opts) {
			if err != nil || !bytes.Equal(res.Body, oldBytes) {
				t.Errorf("got %d bytes, %v", len(res.Body), err)
			}
			time.Sleep(time.Hour)
		}
	})
}

func TestKeepingEverythingDoesNotHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := pipeTo(t, func(w http.ResponseWriter, r *http.Request) { sendFile(w, r, "", oldBytes) })
		opts.MemoryBudget = 3 * fileSize
		start, kept, refused := time.Now(), 0, 0
		for res, err := range ToMemory(t.Context(), numbered(pipeURL, 30), opts) {
			if errors.Is(err, ErrTooLarge) {
				refused++
				continue
			}
			must(t, err)
			kept++
			res.Keep()
		}
		if took := time.Since(start); kept != 2 || refused != 28 || took != maxKeptWait {
			t.Errorf("%d kept and %d refused, after %v", kept, refused, took)
		}
	})
}

func TestBackOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked []time.Time
		opts := pipeTo(t, func(w http.ResponseWriter, _ *http.Request) {
			asked = append(asked, time.Now())
			w.WriteHeader(http.StatusBadGateway)
		})
		opts.Retries = 10
		if res, err := only(t, ToMemory(t.Context(), URLs(pipeURL), opts)); err == nil || res.Attempts != 11 {
			t.Fatalf("got %v after %d attempts", err, res.Attempts)
		}
		for i := range opts.Retries {
			want := min(500*time.Millisecond<<i, 30*time.Second)
			if got := asked[i+1].Sub(asked[i]); (got - want).Abs() > want/2+1 {
				t.Errorf("wait %d took %v, want about %v", i, got, want)
			}
		}
	})
}

func TestSlowReaderIsNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := pipeTo(t, func(w http.ResponseWriter, r *http.Request) { sendFile(w, r, "", oldBytes) })
		opts.Retries = -1
		stream := open(t, Request{URL: pipeURL}, opts)
		for range 2 {
			time.Sleep(time.Hour)
			_, err := io.ReadFull(stream, make([]byte, fileSize/2))
			must(t, err)
		}
	})
}

func TestRetryAfterPausesTheHost(t *testing.T) {
	for _, code := range []int{http.StatusServiceUnavailable, http.StatusTooManyRequests, http.StatusForbidden, 420, 509} {
		testRetryAfter(t, code)
	}
}

func testRetryAfter(t *testing.T, code int) {
	for seconds, wantAsked := range map[int]int{300: 4, 301: 1} {
		synctest.Test(t, func(t *testing.T) {
			start, wait, asked := time.Now(), time.Duration(seconds)*time.Second, 0
			opts := pipeTo(t, func(w http.ResponseWriter, _ *http.Request) {
				if asked++; asked == 1 {
					w.Header().Set("Retry-After", strconv.Itoa(seconds))
					w.WriteHeader(code)
				} else if waited := time.Since(start); waited != wait {
					t.Errorf("asked again after %v", waited)
				}
			})
			opts.PerHost = 1
			all := collect(ToMemory(t.Context(), numbered(pipeURL, 3), opts))
			for _, o := range all {
				status, refused := errors.AsType[*StatusError](o.err)
				if seconds == 300 && o.err != nil || seconds == 301 && (!refused || status.RetryAfter != wait) {
					t.Errorf("told to wait %v: got %v", wait, o.err)
				}
			}
			if asked != wantAsked || len(all) != 3 {
				t.Errorf("told to wait %v: %d requests for %d results", wait, asked, len(all))
			}
		})
	}
}

func TestLookaheadReachesTheNextHost(t *testing.T) {
	if testing.Short() {
		t.Skip("queues 65,536 requests")
	}
	for ahead, want := range map[int]time.Duration{maxLookahead - 1: 0, maxLookahead + 1: time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			opts := pipeTo(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/other" {
					w.Header().Set("Retry-After", "120")
					w.WriteHeader(http.StatusTooManyRequests)
				}
			})
			urls := append(slices.Repeat([]string{pipeURL}, ahead), "http://127.0.0.1:81/other")
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			start := time.Now()
			for _, err := range ToMemory(ctx, URLs(urls...), opts) {
				if got := time.Since(start); got != want || (err == nil) != (want == 0) {
					t.Errorf("%d requests ahead: the first result took %v, want %v; %v", ahead, got, want, err)
				}
				break
			}
		})
	}
}

package fetch

import (
	"context"
	"errors"
	"iter"
	"math"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestConcurrencyBounds(t *testing.T) {
	var overall gauge
	var perHost [3]gauge
	var urls []string
	for i := range perHost {
		s := serve(t, func(http.ResponseWriter, *http.Request, int) {
			overall.add(1)
			perHost[i].add(1)
			eventually(t, "all workers are busy", func() bool { return overall.peak.Load() >= 5 })
			time.Sleep(time.Millisecond)
			perHost[i].add(-1)
			overall.add(-1)
		})
		for req := range numbered(s.URL+"/", 50) {
			urls = append(urls, req.URL)
		}
	}
	for i, res := range succeed(t, 150, ToMemory(t.Context(), URLs(urls...), Options{Concurrency: 5, PerHost: 2})) {
		if res.Request.URL != urls[i] {
			t.Fatalf("result %d is for %s", i, res.Request.URL)
		}
	}
	if n := overall.peak.Load(); n != 5 {
		t.Errorf("%d at once, want 5", n)
	}
	for i := range perHost {
		if n := perHost[i].peak.Load(); n > 2 {
			t.Errorf("%d at once from one host, want 2", n)
		}
	}
}

func TestSlowHostsHoldUpNobody(t *testing.T) {
	throttled := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("Retry-After", "200")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request, _ int) { <-r.Context().Done() })
	healthy := serveEcho(t)
	var urls []string
	for _, s := range []*testServer{throttled, silent, healthy} {
		for req := range numbered(s.URL+"/", 300) {
			urls = append(urls, req.URL)
		}
	}
	done := 0
	for res, err := range ToMemory(t.Context(), URLs(urls...), Options{Concurrency: 4, StallTimeout: time.Hour}) {
		if err != nil || res.Request.ID < 600 {
			t.Fatalf("request %d: %v", res.Request.ID, err)
		}
		if done++; done == 300 {
			break
		}
	}
	if n := throttled.requests.Load(); n > 3 {
		t.Errorf("the throttled host was asked %d times", n)
	}
}

func TestRetryAfterForms(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"120":                           2 * time.Minute,
		"Mon, 02 Jan 2006 15:04:35 GMT": 30 * time.Second,
		"Mon, 02 Jan 2006 15:00:00 GMT": 0,
		"99999999999999999999999":       math.MaxInt32 * time.Second,
		"-5":                            0,
		"soon":                          0,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}, "Date": {"Mon, 02 Jan 2006 15:04:05 GMT"}}); got != want {
			t.Errorf("Retry-After: %s is %v, want %v", value, got, want)
		}
	}
}

func TestLostTurnsAreFree(t *testing.T) {
	var s retryState
	for turn := range uint32(maxLostTurns) {
		s.count(true, turn+1)
	}
	if s.failures != 0 {
		t.Errorf("%d failures while the host served others", s.failures)
	}
	s.count(true, 100)
	s = retryState{failures: s.failures}
	s.count(true, 0)
	s.count(false, 1)
	if s.failures != 3 {
		t.Errorf("%d failures, want 3", s.failures)
	}
}

func TestLookaheadIsBounded(t *testing.T) {
	if !testing.Short() {
		testLookahead(t, 100, maxLookahead)
	}
	testLookahead(t, 4096, maxLookaheadURLs/4096)
}

func testLookahead(t *testing.T, urlSize int, want int64) {
	s := serve(t, func(_ http.ResponseWriter, r *http.Request, _ int) { <-r.Context().Done() })
	ctx, cancel := context.WithCancel(t.Context())
	url := (s.URL + "/" + strings.Repeat("x", urlSize))[:urlSize]
	var taken atomic.Int64
	endless := func(yield func(Request) bool) {
		for taken.Add(1); yield(Request{URL: url}); taken.Add(1) {
		}
	}
	go func() {
		eventually(t, "the queue is full", func() bool { return taken.Load() >= want })
		time.Sleep(20 * time.Millisecond)
		if n := taken.Load(); n > want+8 {
			t.Errorf("%d requests taken for 8 workers", n)
		}
		cancel()
	}()
	var results int64
	var last error
	for _, last = range ToMemory(ctx, endless, Options{StallTimeout: time.Hour}) {
		if results++; !errors.Is(last, context.Canceled) {
			t.Fatal(last)
		}
	}
	if _, ok := errors.AsType[*Error](last); ok {
		t.Errorf("the last error is %v, want one for the whole run", last)
	}
	if n := taken.Load(); results < n {
		t.Errorf("%d requests taken, %d results", n, results)
	}
}

// A crawler finds its next requests in its results.
func TestLoopFeedsIterator(t *testing.T) {
	s := serveEcho(t)
	frontier := make(chan string, 1)
	defer close(frontier)
	frontier <- "/"
	pages := func(yield func(Request) bool) {
		for path := range frontier {
			if !yield(Request{URL: s.URL + path}) {
				return
			}
		}
	}
	for res, err := range ToMemory(t.Context(), pages, quick) {
		must(t, err)
		if string(res.Body) == "/xxxxx" {
			return // while the iterator is blocked
		}
		frontier <- string(res.Body) + "x"
	}
	t.Error("the run ended early")
}

func TestLeavingLeaksNothing(t *testing.T) {
	for _, how := range []string{"break", "cancel", "panic"} {
		for _, to := range []string{"files", "memory"} {
			t.Run(how+" "+to, func(t *testing.T) { testLeaving(t, how, to) })
		}
	}
}

func testLeaving(t *testing.T, how, to string) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		switch nth % 7 {
		case 0:
			sendFile(stallAfter(w, r, cutAt), r, "", oldBytes)
		case 1:
			w.WriteHeader(http.StatusInternalServerError)
		default:
			sendFile(w, r, "", oldBytes)
		}
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dir, opts := t.TempDir(), Options{RetryDelay: time.Hour, StallTimeout: time.Hour, MemoryBudget: 10 * fileSize}
	results := ToMemory(ctx, numbered(s.URL+"/", 500), opts)
	if to == "files" {
		results = ToFiles(ctx, dir, numbered(s.URL+"/", 500), opts)
	}
	func() {
		defer func() {
			if v := recover(); (v != nil) != (how == "panic") {
				t.Errorf("recovered %v", v)
			}
		}()
		n := 0
		for _, err := range results {
			if n++; n < 10 {
				must(t, err)
				continue
			}
			switch how {
			case "break":
				return
			case "panic":
				panic(how)
			}
			cancel()
		}
	}()
	// A server's connection ends only when the client has closed it.
	eventually(t, "all goroutines and connections are gone", func() bool {
		stacks := make([]byte, 1<<20)
		text := string(stacks[:runtime.Stack(stacks, true)])
		return !strings.Contains(text, "fetch.(*runner)") && !strings.Contains(text, "http.(*conn).serve")
	})
	if _, parts := listFolder(t, dir); len(parts) > 0 {
		t.Errorf("left %q, which cannot be resumed", parts)
	}
}

func TestPanicsReachTheCaller(t *testing.T) {
	s := serveEcho(t)
	broken := func(yield func(Request) bool) {
		yield(Request{URL: s.URL})
		panic("iterator")
	}
	for want, results := range map[string]iter.Seq2[Result, error]{
		"iterator": ToMemory(t.Context(), broken, quick),
		"progress": ToFiles(t.Context(), t.TempDir(), URLs(s.URL), Options{Progress: func(Progress) { panic("progress") }}),
	} {
		func() {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("recovered %v, want %q", got, want)
				}
			}()
			collect(results)
		}()
	}
}

func TestCancelledBeforeStart(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("shutting down")
	cancel(cause)
	if _, err := only(t, ToMemory(ctx, URLs(serveEcho(t).URL), quick)); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

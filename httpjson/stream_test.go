package httpjson_test

import (
	"bufio"
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/json"
)

func TestStreamsMatchEncodingJSON(t *testing.T) {
	for _, n := range []int{0, 1, 2, 20_000} {
		items := slices.Repeat([]order{wantOrder}, n)
		array, _ := stdjson.Marshal(items)
		w := httptest.NewRecorder()
		err := httpjson.WriteArray(w, post(""), httpjson.Items(slices.Values(items)))
		if err != nil || w.Body.String() != string(array) || w.Result().Header.Get("Content-Type") != "application/json" {
			t.Errorf("array of %d: %v %.80s, %v", n, w.Header(), w.Body, err)
		}
		w = httptest.NewRecorder()
		err = httpjson.WriteNDJSON(w, post(""), httpjson.Items(slices.Values(items)), httpjson.Status(202))
		if err != nil || w.Code != 202 || w.Body.String() != strings.Repeat(orderText+"\n", n) ||
			w.Result().Header.Get("Content-Type") != "application/x-ndjson" {
			t.Errorf("%d lines: %v %.80s, %v", n, w.Header(), w.Body, err)
		}
	}
}

func TestEarlyStreamFailureIsAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // where no time passes, so nothing is sent
		gone := httpjson.NewProblem(410, "")
		w := httptest.NewRecorder()
		err := httpjson.WriteArray(w, post(""), func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, gone) })
		if !errors.Is(err, gone) || sentProblem(t, w).Status != 410 {
			t.Errorf("sent %s, %v", w.Body, err)
		}
	})
}

// serveStream serves items as NDJSON behind middleware that swallows panics. The
// channel yields what was reported, and is closed when the handler has returned.
func serveStream(t *testing.T, items func(cancel func()) iter.Seq2[float64, error]) (*http.Response, <-chan error) {
	reports := make(chan error, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(reports)
		defer func() { _ = recover() }()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		_ = httpjson.WriteNDJSON(w, r.WithContext(ctx), items(cancel), httpjson.OnError(func(_ *http.Request, err error) { reports <- err }))
	}))
	t.Cleanup(server.Close)
	resp, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { resp.Body.Close() })
	return resp, reports
}

func TestLateStreamFailureBreaksTheTransfer(t *testing.T) {
	type yielder = func(float64, error) bool
	for name, c := range map[string]struct {
		fail     func(yield yielder, cancel func())
		reported bool
	}{
		"error":       {func(yield yielder, _ func()) { yield(0, errSecret) }, true},
		"unencodable": {func(yield yielder, _ func()) { yield(math.NaN(), nil) }, true},
		"panic":       {func(yielder, func()) { panic("in the iterator") }, false},
		"silent stop": {func(_ yielder, cancel func()) { cancel() }, false},
	} {
		t.Run(name, func(t *testing.T) {
			received := make(chan struct{})
			resp, reports := serveStream(t, func(cancel func()) iter.Seq2[float64, error] {
				return func(yield yielder) {
					yield(1, nil)
					<-received // so the first item must be sent without a second
					c.fail(yield, cancel)
				}
			})
			lines := bufio.NewReader(resp.Body)
			first, _ := lines.ReadString('\n')
			close(received)
			if rest, err := io.ReadAll(lines); first != "1\n" || err == nil {
				t.Errorf("read %q, then %q, %v", first, rest, err)
			}
			if err := <-reports; (err != nil) != c.reported {
				t.Errorf("reported %v", err)
			}
		})
	}
}

func TestStreamStopsWhenTheClientLeaves(t *testing.T) {
	resp, reports := serveStream(t, func(func()) iter.Seq2[float64, error] {
		return func(yield func(float64, error) bool) {
			for yield(1, nil) {
			}
		}
	})
	resp.Body.Close()
	if err := <-reports; err != nil {
		t.Errorf("reported %v", err)
	}
}

func TestStreamWithoutContentStopsAtOnce(t *testing.T) {
	for method, status := range map[string]int{http.MethodHead: 200, http.MethodGet: 204} {
		w, taken := httptest.NewRecorder(), 0
		err := httpjson.WriteArray(w, httptest.NewRequest(method, "/", nil), func(yield func(int, error) bool) {
			for taken++; taken < 100 && yield(1, nil); taken++ {
			}
		}, httpjson.Status(status))
		if err != nil || w.Code != status || w.Body.Len() > 0 || taken != 1 {
			t.Errorf("%s took %d items, and sent %d %.20s, %v", method, taken, w.Code, w.Body, err)
		}
	}
}

type oncePanicking struct {
	http.ResponseWriter
	done bool
}

func (w *oncePanicking) Write(p []byte) (int, error) {
	if !w.done {
		w.done = true
		panic(errSecret)
	}
	return len(p), nil
}

// Nothing could recover from a panic on the timer's goroutine.
func TestWriterPanicFailsOnlyTheStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reported error
		defer func() {
			if err, _ := recover().(error); !errors.Is(err, http.ErrAbortHandler) || !strings.Contains(fmt.Sprint(reported), "hunter2") {
				t.Errorf("panicked with %v, and reported %v", err, reported)
			}
		}()
		_ = httpjson.WriteArray(&oncePanicking{ResponseWriter: httptest.NewRecorder()}, post(""), func(yield func(int, error) bool) {
			for yield(1, nil) {
				time.Sleep(time.Second)
			}
		}, httpjson.OnError(func(_ *http.Request, err error) { reported = err }))
	})
}

func TestStreamMayReadItsRequest(t *testing.T) {
	var lines strings.Builder
	for i := range 30_000 {
		fmt.Fprintln(&lines, i)
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := io.Reader(r.Body)
		switch r.URL.Path {
		case "/ignored":
			body = strings.NewReader(lines.String())
		case "/wrapped":
			w = struct{ http.ResponseWriter }{w}
		}
		_ = httpjson.WriteNDJSON(w, r, json.Lines[int](body))
	}))
	server.Config.ErrorLog = log.New(failOnWrite{t}, "", 0)
	server.Start()
	defer server.Close()

	echo := func(path string, body io.Reader) (closed bool) {
		resp, err := server.Client().Post(server.URL+path, "", body)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		if got, err := io.ReadAll(resp.Body); err != nil || string(got) != lines.String() {
			t.Errorf("%s, from a %T: got %d of %d bytes, %v", path, body, len(got), lines.Len(), err)
		}
		return resp.Close
	}
	for _, path := range []string{"/ignored", "/", "/wrapped"} {
		if echo(path, strings.NewReader(lines.String())) && path != "/wrapped" {
			t.Errorf("%s cost the connection", path)
		}
		echo(path, io.MultiReader(strings.NewReader(lines.String()))) // chunked
	}
}

type failOnWrite struct{ t *testing.T }

func (w failOnWrite) Write(p []byte) (int, error) {
	w.t.Errorf("the server logged %s", p)
	return len(p), nil
}

type panicker struct{}

func (panicker) MarshalJSON() ([]byte, error) { panic("in a method") }

// The panic comes after the batch has moved to a larger buffer and freed its first.
func TestPanicInAMethodFreesNothingTwice(t *testing.T) {
	pooltest.SettledHeap()
	func() {
		defer func() { _ = recover() }()
		item := []any{strings.Repeat("x", 10_000), panicker{}}
		_ = httpjson.WriteArray(httptest.NewRecorder(), post(""), httpjson.Items(slices.Values([]any{item})))
		t.Error("the panic was swallowed")
	}()
	if a, b := pool.Get(4<<10), pool.Get(4<<10); &a[:1][0] == &b[:1][0] {
		t.Error("two callers were given one buffer")
	}
}

func TestIteratorCannotHideALostItem(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("the stream passed for complete")
		}
	}()
	_ = httpjson.WriteArray(httptest.NewRecorder(), post(""), func(yield func(any, error) bool) {
		defer func() { _ = recover() }()
		_ = yield(1, nil) && yield(panicker{}, nil)
	})
}

// Streams share their timers, but the runtime ends a program whose timer leaves a bubble.
func TestStreamsInAndOutOfSynctest(t *testing.T) {
	sendsWhileWaiting := func(t *testing.T) {
		w := flushLog{httptest.NewRecorder(), make(chan string)}
		err := httpjson.WriteNDJSON(w, post(""), func(yield func(int, error) bool) {
			yield(1, nil)
			if got := <-w.flushes; got != "1\n" {
				t.Errorf("sent %q", got)
			}
		})
		if err != nil {
			t.Error(err)
		}
	}
	for range 2 {
		sendsWhileWaiting(t)
		synctest.Test(t, sendsWhileWaiting)
		synctest.Test(t, sendsWhileWaiting)
	}
}

func TestOneLargeValueGivesUpOnAStalledClient(t *testing.T) {
	large := strings.Repeat("x", 12<<20)
	reports := make(chan error, 1)
	options := []httpjson.Option{
		httpjson.StallTimeout(50 * time.Millisecond),
		httpjson.OnError(func(_ *http.Request, err error) { reports <- err }),
	}
	for _, handler := range []http.Handler{
		httpjson.Handler(func(context.Context, struct{}) (string, error) { return large, nil }, options...),
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { reports <- httpjson.Write(w, 200, large, options...) }),
	} {
		server := httptest.NewServer(handler)
		resp, err := server.Client().Get(server.URL)
		if err != nil {
			t.Fatal(err)
		}
		if err := <-reports; !errors.Is(err, httpstream.ErrStalled) {
			t.Errorf("reported %v", err)
		}
		resp.Body.Close()
		server.Close()
	}
}

// A discarder is a ResponseWriter that keeps no body.
type discarder struct{ http.ResponseWriter }

func (discarder) Write(p []byte) (int, error) { return len(p), nil }

func TestIdleStreamsLetGoOfALargeValue(t *testing.T) {
	const size = 2 << 20
	synctest.Test(t, func(t *testing.T) {
		w := discarder{httptest.NewRecorder()}
		before := pooltest.SettledHeap()
		idle := func() {
			time.Sleep(time.Second)
			if held := pooltest.SettledHeap() - before; held > size/2 {
				t.Errorf("an idle stream holds %d bytes", held)
			}
		}
		_ = httpjson.WriteNDJSON(w, post(""), func(yield func(string, error) bool) {
			yield(strings.Repeat("x", size), nil)
			idle()
		})
		_ = httpjson.WriteEvents(w, post(""), func(yield func(anyEvent, error) bool) {
			yield(anyEvent{Data: strings.Repeat("x", size)}, nil)
			idle()
		})
	})
}

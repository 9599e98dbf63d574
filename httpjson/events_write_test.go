package httpjson_test

import (
	"errors"
	"io"
	"iter"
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
	"github.com/briskgo/brisk/json"
)

type anyEvent = httpjson.Event[any]

func eventsOf(events ...anyEvent) iter.Seq2[anyEvent, error] {
	return httpjson.Items(slices.Values(events))
}

var quiet = httpjson.OnError(func(*http.Request, error) {})

func TestWriteEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := httptest.NewRecorder()
		err := httpjson.WriteEvents(w, post(""), eventsOf(
			anyEvent{Name: "a", ID: "1", Data: "x\n\ndata: y"},
			anyEvent{Data: json.RawMessage("[1,\r\n2]")},
		), httpjson.EndMarker())
		const want = "event: a\nid: 1\ndata: \"x\\n\\ndata: y\"\n\ndata: [1,2]\n\ndata: [DONE]\n\n"
		header := w.Result().Header
		if err != nil || w.Body.String() != want || header.Get("Content-Type") != "text/event-stream" || header.Get("Cache-Control") != "no-cache" {
			t.Errorf("sent %v %q, %v", header, w.Body, err)
		}
	})
}

func TestEventCannotForgeAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, forged := range []anyEvent{{Name: "a\n\ndata: 666"}, {Name: "a\rdata: 666"}, {ID: "1\r\ndata: 666"}, {ID: "\x00"}} {
			w := httptest.NewRecorder()
			err := httpjson.WriteEvents(w, post(""), eventsOf(anyEvent{Data: 1}, forged), httpjson.ErrorEvent("error"), quiet)
			if got := transcript(w.Body); err == nil || got != "# 1|error# map[status:500 title:Internal Server Error]" {
				t.Errorf("%q: the client read %s; %v", forged, got, err)
			}
		}
	})
}

func TestEarlyEventFailureIsAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := httptest.NewRecorder()
		err := httpjson.WriteEvents(w, post(""), func(yield func(anyEvent, error) bool) { yield(anyEvent{}, errSecret) },
			httpjson.MapError(func(error) error { return httpjson.NewProblem(404, "") }))
		if !errors.Is(err, errSecret) || sentProblem(t, w).Status != 404 {
			t.Errorf("sent %s, %v", w.Body, err)
		}
	})
}

// A timedWriter notes the longest silence between two flushes.
type timedWriter struct {
	*httptest.ResponseRecorder
	last    time.Time
	silence time.Duration
}

func (w *timedWriter) Flush() {
	w.silence = max(w.silence, time.Since(w.last))
	w.last = time.Now()
}

func TestIdleEventStreamIsKeptAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, interval := range []time.Duration{0, -1} {
			w := &timedWriter{ResponseRecorder: httptest.NewRecorder(), last: time.Now()}
			err := httpjson.WriteEvents(w, post(""), func(yield func(anyEvent, error) bool) {
				for i := range 3 {
					time.Sleep(62 * time.Second)
					yield(anyEvent{Data: i}, nil)
				}
			}, httpjson.KeepAlive(interval))
			time.Sleep(time.Hour) // the timer must be silent now
			comments := strings.Count(w.Body.String(), ":\n\n")
			if interval == 0 && (w.silence > 15*time.Second || comments > 16) || interval < 0 && comments > 0 {
				t.Errorf("KeepAlive(%d): %d comments, and a silence of %v", interval, comments, w.silence)
			}
			if got := transcript(w.Body); err != nil || got != "# 0|# 1|# 2" {
				t.Errorf("the client read %s; %v", got, err)
			}
		}
	})
}

func TestLateEventFailure(t *testing.T) {
	for name, option := range map[string]httpjson.Option{"broken": {}, "reported": httpjson.ErrorEvent("error")} {
		received := make(chan struct{})
		reports := make(chan error, 1)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_ = httpjson.WriteEvents(w, r, func(yield func(anyEvent, error) bool) {
				yield(anyEvent{Data: 1}, nil)
				<-received // so the event must be sent without a second
				yield(anyEvent{Data: math.NaN()}, nil)
			}, option, httpjson.EndMarker(), httpjson.OnError(func(_ *http.Request, err error) { reports <- err }))
		}))
		defer server.Close()
		resp, err := server.Client().Get(server.URL)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		var errs []error
		for _, err := range httpjson.Events[int](resp.Body, option) {
			errs = append(errs, err)
			if len(errs) == 1 {
				close(received)
			}
		}
		if len(errs) != 2 || errs[0] != nil || errs[1] == nil || strings.Contains(errs[1].Error(), "NaN") {
			t.Fatalf("%s: the client got %v", name, errs)
		}
		if _, ok := errors.AsType[*httpjson.EventError](errs[1]); ok != (name == "reported") {
			t.Errorf("%s: the client got %v", name, errs[1])
		}
		if err := <-reports; !strings.Contains(err.Error(), "NaN") {
			t.Errorf("%s: reported %v", name, err)
		}
	}
}

func TestEventsEndQuietlyWhenTheClientLeaves(t *testing.T) {
	returned := make(chan error)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		returned <- httpjson.WriteEvents(w, r, func(func(anyEvent, error) bool) { <-r.Context().Done() },
			httpjson.OnError(func(_ *http.Request, err error) { t.Errorf("reported %v", err) }))
	}))
	defer server.Close()
	resp, err := server.Client().Get(server.URL) // the status comes without an event
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	if err := <-returned; err == nil {
		t.Error("no error was returned")
	}
}

func TestStreamGivesUpOnAStalledClient(t *testing.T) {
	reports := make(chan error, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		event := anyEvent{Data: strings.Repeat("x", 100_000)}
		_ = httpjson.WriteEvents(w, r, func(yield func(anyEvent, error) bool) {
			for yield(event, nil) {
			}
		}, httpjson.StallTimeout(100*time.Millisecond), httpjson.OnError(func(_ *http.Request, err error) { reports <- err }))
	}))
	defer server.Close()
	resp, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if err := <-reports; !errors.Is(err, httpstream.ErrStalled) {
		t.Errorf("reported %v", err)
	}
	if _, err := io.Copy(io.Discard, resp.Body); err == nil {
		t.Error("the body ended in good order")
	}
}

package httpjson_test

import (
	"io"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/briskgo/brisk/httpjson"
)

func TestRelayEvents(t *testing.T) {
	const badGateway = "event: error\ndata: {\"status\":502,\"title\":\"Bad Gateway\"}\n\n"
	for upstream, want := range map[string]string{
		"": "",
		": ping\r\nevent: a\r\ndata: [1,\r\ndata: 2]\r\n\r\n": "event: a\ndata: [1,2]\n\n",
		"id: 1\n\ndata: 1\n\ndata: 2\n\nid\ndata: 3\n\n":      "id: 1\ndata: 1\n\ndata: 2\n\nid:\ndata: 3\n\n",
		"event: error\ndata\n\ndata: [DONE] \n\ndata: 1\n\n":  "event: error\ndata: \n\ndata: [DONE]\n\n",
		"data: 1\n\nevent: a\ndata: {\n\ndata: 2\n\n":         "data: 1\n\n" + badGateway,
		"data: 1\n\ndata: \"\xe9\"\n\n":                       "data: 1\n\n" + badGateway,
		"data: 1\n\ndata: 2\n":                                "data: 1\n\n" + badGateway,
	} {
		for _, r := range []io.Reader{strings.NewReader(upstream), iotest.OneByteReader(strings.NewReader(upstream))} {
			synctest.Test(t, func(t *testing.T) {
				w := httptest.NewRecorder()
				err := httpjson.RelayEvents(w, post(""), r, httpjson.ErrorEvent("error"), quiet)
				if w.Body.String() != want || (err != nil) != strings.HasSuffix(want, badGateway) {
					t.Errorf("%q became %q, %v", upstream, w.Body, err)
				}
			})
		}
	}
}

func TestRelayOfSomethingElseIsAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := httptest.NewRecorder()
		err := httpjson.RelayEvents(w, post(""), strings.NewReader(`{"error":"no key"}`), quiet)
		if err == nil || sentProblem(t, w).Status != 502 {
			t.Errorf("sent %s, %v", w.Body, err)
		}
	})
}

// A flushLog notes what each flush has sent.
type flushLog struct {
	*httptest.ResponseRecorder
	flushes chan string
}

func (w flushLog) Flush() { w.flushes <- string(w.Body.Next(w.Body.Len())) }

func TestRelaySendsWhatHasArrivedBeforeItWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		upstream, feed := io.Pipe()
		w := flushLog{httptest.NewRecorder(), make(chan string)}
		returned := make(chan error)
		go func() { returned <- httpjson.RelayEvents(w, post(""), upstream) }()
		for _, step := range [][2]string{{"data: 1\n\ndata: 2\n\ndata: 3", "data: 1\n\ndata: 2\n\n"}, {"\n\n", "data: 3\n\n"}} {
			_, _ = io.WriteString(feed, step[0])
			if got := <-w.flushes; got != step[1] {
				t.Errorf("%q sent %q", step[0], got)
			}
		}
		feed.Close()
		if err := <-returned; err != nil {
			t.Error(err)
		}
	})
}

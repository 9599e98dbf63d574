package relay

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// ask sends body through a proxy to upstream.
func ask(t *testing.T, body string, upstream http.HandlerFunc) *http.Response {
	t.Helper()
	back := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		upstream(w, r)
	}))
	t.Cleanup(back.Close)
	front := httptest.NewServer(&Proxy{Upstream: back.URL, Model: "small", Client: back.Client()})
	t.Cleanup(front.Close)
	resp, err := front.Client().Post(front.URL, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { resp.Body.Close() })
	return resp
}

func send(w http.ResponseWriter, text string) {
	_, _ = io.WriteString(w, text)
	w.(http.Flusher).Flush()
}

// withoutComments reads the rest of a stream but for its keep-alive comments.
func withoutComments(t *testing.T, r io.Reader) string {
	t.Helper()
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), ":\n\n", "")
}

// awaitData reads up to the end of the first line of data.
func awaitData(t *testing.T, lines *bufio.Reader) string {
	t.Helper()
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(line, "data:") {
			return line
		}
	}
}

func TestEditsTheRequestAndRelaysEachEventAtOnce(t *testing.T) {
	messages := `{"seed": 12345678901234567890, "messages": [` + strings.Repeat(`{"model": "<é\u00e9>"}, `, 50_000) + `{}], "model": `
	received := make(chan struct{})
	resp := ask(t, messages+`"large"}`, func(w http.ResponseWriter, r *http.Request) {
		if got, err := io.ReadAll(r.Body); err != nil || string(got) != messages+`"small"}` {
			t.Errorf("the upstream got %d bytes, %v", len(got), err)
		}
		send(w, "data: {\"text\":\"<a>\"}\r\n\r\n")
		<-received
		send(w, ": ping\n\nevent: usage\nid: 2\ndata: {\"tokens\":\ndata: 1}\n\ndata: [DONE]\n\n")
	})
	lines := bufio.NewReader(resp.Body)
	got := awaitData(t, lines)
	close(received)
	got += withoutComments(t, lines)
	if want := "data: {\"text\":\"<a>\"}\n\nevent: usage\nid: 2\ndata: {\"tokens\":1}\n\ndata: [DONE]\n\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestUpstreamThatStopsEarlyIsReported(t *testing.T) {
	for _, rest := range []string{"", `data: {"cu`} {
		resp := ask(t, `{}`, func(w http.ResponseWriter, _ *http.Request) { send(w, "data: 1\n\n"+rest) })
		if got := withoutComments(t, resp.Body); !strings.HasPrefix(got, "data: 1\n\nevent: error\n") || strings.Contains(got, "DONE") {
			t.Errorf("got %q", got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for body, want := range map[string]int{`{}`: 429, `[]`: 400, `{"model":`: 400} {
		resp := ask(t, body, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "later", http.StatusTooManyRequests) })
		if resp.StatusCode != want {
			t.Errorf("%s gave %d", body, resp.StatusCode)
		}
	}
}

func TestClientThatLeavesEndsTheUpstream(t *testing.T) {
	ended := make(chan struct{})
	resp := ask(t, `{}`, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		send(w, "data: 1\n\n")
		<-r.Context().Done()
		close(ended)
	})
	awaitData(t, bufio.NewReader(resp.Body))
	resp.Body.Close()
	<-ended
}

// Package relay is the sample proxy's handler.
package relay

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
)

// A Proxy passes requests to Upstream, with their "model" set to Model.
type Proxy struct {
	Upstream string
	Model    string
	Client   *http.Client
}

var relayOptions = []httpjson.Option{
	httpjson.EndMarker(),
	httpjson.ErrorEvent("error"),
	httpjson.Codec(json.New(json.NoHTMLEscape())),
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	edited, ok := p.editRequest(w, r)
	if !ok {
		return // the client has its answer
	}
	resp, err := p.forward(r, edited)
	if err != nil {
		slog.ErrorContext(r.Context(), "the upstream did not answer", "error", err)
		httpjson.WriteError(w, &httpjson.Problem{Status: http.StatusBadGateway})
		return
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK || !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		copyReply(w, resp)
		return
	}
	// If the upstream fails midway, RelayEvents tells the client and logs the cause.
	if httpjson.RelayEvents(w, r, resp.Body, relayOptions...) == nil {
		_ = httpjson.ReadResponse(resp, nil) // reads on to the end, which keeps the connection
	}
}

// requests holds memory to read requests into.
var requests = sync.Pool{New: func() any { return new(json.RawMessage) }}

// editRequest returns r's body with the model set, or else answers r.
func (p *Proxy) editRequest(w http.ResponseWriter, r *http.Request) (edited []byte, ok bool) {
	// The request may hold megabytes of messages. They are checked, but not decoded,
	// and so reach the upstream byte for byte.
	request := requests.Get().(*json.RawMessage)
	defer requests.Put(request)
	if httpjson.Read(w, r, request) != nil {
		return nil, false
	}
	edited, err := json.Set(*request, "/model", p.Model)
	if err != nil {
		httpjson.WriteError(w, httpjson.NewProblem(http.StatusBadRequest, "the body must be an object with at most one model"))
		return nil, false
	}
	return edited, true
}

func (p *Proxy) forward(r *http.Request, body []byte) (*http.Response, error) {
	// With r's context, a client that leaves ends the upstream's work too.
	request, err := http.NewRequestWithContext(r.Context(), http.MethodPost, p.Upstream, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header["Authorization"] = r.Header["Authorization"]
	return p.Client.Do(request)
}

// copyReply passes on a reply that is not a stream, such as a refusal.
func copyReply(w http.ResponseWriter, resp *http.Response) {
	w.Header()["Content-Type"] = resp.Header["Content-Type"]
	w.Header()["Retry-After"] = resp.Header["Retry-After"]
	w.WriteHeader(resp.StatusCode)
	if _, err := io.Copy(w, resp.Body); err != nil {
		panic(http.ErrAbortHandler) // so that the client does not take a part for the whole
	}
}

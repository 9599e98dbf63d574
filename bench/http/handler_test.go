package http

import (
	"bytes"
	"context"
	stdjson "encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/briskgo/brisk/examples/service/expand"
	"github.com/briskgo/brisk/httpjson"
	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
)

// services are the sample service's handler and its rivals. The first uses the
// standard library alone. The others share the sample's code between decoding and
// encoding, and so differ only in their handling of bodies and JSON.
var services = []struct {
	name    string
	handler http.Handler
}{
	{"std-only", usualHandler(stdjson.Unmarshal, withStrconv, stdjson.Marshal)},
	{"std", usualHandler(stdjson.Unmarshal, expand.Numbers, stdjson.Marshal)},
	{"sonic", usualHandler(sonic.Unmarshal, expand.Numbers, sonic.Marshal)},
	{"goccy", usualHandler(goccy.Unmarshal, expand.Numbers, goccy.Marshal)},
	{"brisk", httpjson.Handler(expand.Numbers)},
	{"brisk-arena", httpjson.Handler(expand.Numbers, httpjson.Arena())},
}

var sizes = []struct {
	name     string
	integers int
}{{"400B", 100}, {"5KB", 1275}, {"500KB", 128_500}}

func withStrconv(_ context.Context, req expand.Request) (expand.Reply, error) {
	text := make([]byte, 0, 4*len(req.Payload))
	for _, n := range req.Payload {
		text = append(strconv.AppendInt(text, int64(n), 10), ',')
	}
	return expand.Reply{TransactionID: req.TransactionID, Exp: string(text)}, nil
}

func usualHandler(
	unmarshal func([]byte, any) error,
	work func(context.Context, expand.Request) (expand.Reply, error),
	marshal func(any) ([]byte, error),
) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var req expand.Request
		body, err := io.ReadAll(r.Body)
		if err == nil {
			err = unmarshal(body, &req)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		reply, err := work(r.Context(), req)
		if err == nil {
			body, err = marshal(&reply)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	}
}

// exchange returns a request of random integers below 1000, and its reply.
func exchange(tb testing.TB, integers int) (request, reply []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	req := expand.Request{TransactionID: "7f3c9a2e"}
	for range integers {
		req.Payload = append(req.Payload, random.IntN(1000))
	}
	answer, _ := withStrconv(tb.Context(), req)
	request, _ = stdjson.Marshal(req)
	reply, _ = stdjson.Marshal(answer)
	return request, reply
}

// A recorder is a ResponseWriter that can be used again at no cost.
type recorder struct {
	bytes.Buffer
	header http.Header
}

func (r *recorder) Header() http.Header { return r.header }
func (*recorder) WriteHeader(int)       {}

// BenchmarkHandler calls each handler in process, with no server around it.
func BenchmarkHandler(b *testing.B) {
	for _, size := range sizes {
		request, reply := exchange(b, size.integers)
		for _, service := range services {
			b.Run("size="+size.name+"/lib="+service.name, func(b *testing.B) {
				body := bytes.NewReader(request)
				r := httptest.NewRequest(http.MethodPost, "/", body)
				r.Header.Set("Content-Type", "application/json")
				w := &recorder{header: http.Header{}}
				b.ReportAllocs()
				for b.Loop() {
					body.Reset(request)
					w.Reset()
					clear(w.header)
					service.handler.ServeHTTP(w, r)
				}
				if !bytes.Equal(w.Bytes(), reply) {
					b.Fatalf("got %.80s", w.Bytes())
				}
			})
		}
	}
}

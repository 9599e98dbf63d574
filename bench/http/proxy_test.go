//go:build unix

package http

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/examples/proxy/relay"
)

// TestMain lets the test binary be a proxy, so that its CPU time stands apart from
// the client's and the upstream's. It prints its URL, and serves until its input ends.
func TestMain(m *testing.M) {
	library, upstream, isProxy := strings.Cut(os.Getenv("BENCH_PROXY"), " ")
	if !isProxy {
		os.Exit(m.Run())
	}
	var handler http.Handler = &relay.Proxy{Upstream: upstream, Model: "small", Client: http.DefaultClient}
	if library == "std" {
		handler = standardProxy(upstream)
	}
	fmt.Println(httptest.NewServer(handler).URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// standardProxy is the sample proxy on encoding/json. It too decodes no more than it must.
func standardProxy(upstream string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request map[string]stdjson.RawMessage
		if err := stdjson.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request["model"] = stdjson.RawMessage(`"small"`)
		edited, _ := stdjson.Marshal(request)
		forward, _ := http.NewRequestWithContext(r.Context(), http.MethodPost, upstream, bytes.NewReader(edited))
		resp, err := http.DefaultClient.Do(forward)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer resp.Body.Close()
		w.Header().Set("Content-Type", "text/event-stream")
		for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
			data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
			if !ok {
				continue
			}
			if string(data) != "[DONE]" {
				var event stdjson.RawMessage
				if stdjson.Unmarshal(data, &event) != nil {
					panic(http.ErrAbortHandler)
				}
				data, _ = stdjson.Marshal(event)
			}
			fmt.Fprintf(w, "data: %s\n\n", data)
			w.(http.Flusher).Flush()
		}
	}
}

// conversation returns a request of about size bytes.
func conversation(size int) []byte {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	var messages []message
	for total := 0; total < size; {
		text := prose(random, 20+random.IntN(400))
		messages = append(messages, message{[]string{"user", "assistant"}[len(messages)%2], text})
		total += len(text)
	}
	request, _ := stdjson.Marshal(map[string]any{"model": "large", "stream": true, "messages": messages})
	return request
}

// BenchmarkProxy reports the CPU time of the proxy's process for each request.
func BenchmarkProxy(b *testing.B) {
	for _, c := range []struct {
		kilobytes, events int
		pause             time.Duration // after each event, so that none arrive together
	}{{1000, 100, 0}, {1000, 500, 0}, {200, 100, 0}, {200, 100, time.Millisecond}} {
		request := conversation(c.kilobytes * 1000)
		stream := append(streamOf(chunks(c.events, 1)), "data: [DONE]\n\n"...)
		upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Content-Type", "text/event-stream")
			for event := range bytes.SplitAfterSeq(stream, []byte("\n\n")) {
				_, _ = w.Write(event)
				w.(http.Flusher).Flush()
				time.Sleep(c.pause)
			}
		}))
		defer upstream.Close()
		for _, library := range []string{"std", "brisk"} {
			b.Run(fmt.Sprintf("request=%dKB,%d-events,%v-apart/lib=%s", c.kilobytes, c.events, c.pause, library), func(b *testing.B) {
				timeProxy(b, library+" "+upstream.URL, request, stream)
			})
		}
	}
}

func timeProxy(b *testing.B, setting string, request, want []byte) {
	proxy := exec.Command(os.Args[0])
	proxy.Env = append(os.Environ(), "BENCH_PROXY="+setting)
	input, _ := proxy.StdinPipe() // these fail only after Start
	output, _ := proxy.StdoutPipe()
	if err := proxy.Start(); err != nil {
		b.Fatal(err)
	}
	defer input.Close()
	var url string
	if _, err := fmt.Fscanln(output, &url); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		resp, err := http.Post(url, "application/json", bytes.NewReader(request))
		if err != nil {
			b.Fatal(err)
		}
		got, err := io.ReadAll(resp.Body)
		resp.Body.Close()
		if err != nil || !bytes.HasSuffix(got, want) {
			b.Fatalf("got %.200q, %v", got, err)
		}
	}
	input.Close()
	if err := proxy.Wait(); err != nil {
		b.Fatal(err)
	}
	used := proxy.ProcessState.UserTime() + proxy.ProcessState.SystemTime()
	b.ReportMetric(float64(used.Nanoseconds())/float64(b.N), "cpu-ns/op")
}

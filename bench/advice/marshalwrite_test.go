package advice

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
)

// Both sides encode with brisk's json, so the difference is the advice alone.
func BenchmarkMarshalWrite(b *testing.B) { runPairs(b, writePairs(b)) }
func TestMarshalWrite(t *testing.T)      { checkPairs(t, writePairs) }

// A responseWriter copies the body into memory that it reuses, as net/http's does.
type responseWriter struct {
	bytes.Buffer
	header http.Header
}

func newResponseWriter() *responseWriter { return &responseWriter{header: make(http.Header)} }

func (w *responseWriter) Header() http.Header { return w.header }
func (w *responseWriter) WriteHeader(int)     {}

func writePairs(testing.TB) []pair {
	var pairs []pair
	for _, size := range sizes {
		var v any = orders(size.orders)
		var scratch []byte
		pairs = append(pairs,
			writePair("httpjson.Write-"+size.name, true, v, func(w *responseWriter) error {
				return httpjson.Write(w, http.StatusOK, v)
			}),
			writePair("AvailableBuffer-"+size.name, false, v, func(w *responseWriter) error {
				data, err := json.Append(w.AvailableBuffer(), v)
				if err != nil {
					return err
				}
				_, err = w.Write(data)
				return err
			}),
			writePair("Append-"+size.name, false, v, func(w *responseWriter) (err error) {
				if scratch, err = json.Append(scratch[:0], v); err != nil {
					return err
				}
				_, err = w.Write(scratch)
				return err
			}),
			writePair("Encoder-"+size.name, false, v, func(w *responseWriter) error {
				return json.NewEncoder(w).Encode(v)
			}),
		)
	}
	return pairs
}

func writePair(name string, isResponse bool, v any, after func(*responseWriter) error) pair {
	w := newResponseWriter()
	fresh := func() *responseWriter {
		w.Reset()
		clear(w.header)
		return w
	}
	return pair{
		name: name,
		before: func() error {
			w := fresh()
			data, err := json.Marshal(v)
			if err != nil {
				return err
			}
			if isResponse {
				w.Header().Set("Content-Type", "application/json")
			}
			_, err = w.Write(data)
			return err
		},
		after:   func() error { return after(fresh()) },
		outcome: func() any { return strings.TrimSuffix(w.String(), "\n") },
	}
}

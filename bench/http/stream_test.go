package http

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/briskgo/brisk/httpjson"
	goccy "github.com/goccy/go-json"
)

// BenchmarkNDJSON streams records from a slice, with no server around the handler.
func BenchmarkNDJSON(b *testing.B) {
	for _, count := range []int{4, 5000} {
		var records []chunk
		for _, event := range chunks(count, 1) {
			records = append(records, event.Data)
		}
		for _, library := range []struct {
			name  string
			write func(http.ResponseWriter, *http.Request) error
		}{
			{"goccy", func(w http.ResponseWriter, _ *http.Request) error {
				w.Header().Set("Content-Type", "application/x-ndjson")
				encoder := goccy.NewEncoder(w)
				for i := range records {
					if err := encoder.Encode(&records[i]); err != nil {
						return err
					}
				}
				return nil
			}},
			{"brisk", func(w http.ResponseWriter, r *http.Request) error {
				return httpjson.WriteNDJSON(w, r, httpjson.Items(slices.Values(records)))
			}},
		} {
			b.Run(fmt.Sprintf("records=%d/lib=%s", count, library.name), func(b *testing.B) {
				r := httptest.NewRequest(http.MethodGet, "/", nil)
				w := &flusher{recorder{header: http.Header{}}}
				b.ReportAllocs()
				for b.Loop() {
					w.Reset()
					if err := library.write(w, r); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

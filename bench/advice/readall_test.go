package advice

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
)

// Both sides decode with brisk's json, so the difference is the advice alone.
func BenchmarkReadAll(b *testing.B) { runPairs(b, readPairs(b)) }
func TestReadAll(t *testing.T)      { checkPairs(t, readPairs) }

type order struct {
	ID       int64    `json:"id"`
	Customer string   `json:"customer"`
	Note     string   `json:"note"`
	Total    float64  `json:"total"`
	Tags     []string `json:"tags"`
}

// orders returns n orders, of about 160 bytes each as JSON.
func orders(n int) []order {
	all := make([]order, n)
	for i := range all {
		all[i] = order{
			ID:       int64(i) * 7919,
			Customer: fmt.Sprintf("customer-%d@example.com", i),
			Note:     "Leave the parcel with the neighbour at number 12",
			Total:    float64(i) * 1.25,
			Tags:     []string{"express", "gift"},
		}
	}
	return all
}

var sizes = []struct {
	name   string
	orders int
}{{"2KB", 13}, {"100KB", 640}}

func readPairs(tb testing.TB) []pair {
	var pairs []pair
	for _, size := range sizes {
		data, err := json.Marshal(orders(size.orders))
		if err != nil {
			tb.Fatal(err)
		}
		path := filepath.Join(tb.TempDir(), "orders.json")
		if err := os.WriteFile(path, data, 0o666); err != nil {
			tb.Fatal(err)
		}
		pairs = append(pairs, readBodies(size.name, data)...)
		pairs = append(pairs, readFile(size.name, path))
	}
	return pairs
}

func readAllAndUnmarshal(r io.Reader, v any) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

func readBodies(size string, data []byte) []pair {
	source := bytes.NewReader(nil)
	body := io.NopCloser(struct{ io.Reader }{source}) // with Read alone, as from a connection
	header := http.Header{"Content-Type": {"application/json"}}
	req := &http.Request{Method: http.MethodPost, Header: header, ContentLength: int64(len(data)), Body: body}
	resp := &http.Response{StatusCode: http.StatusOK, Header: header, ContentLength: int64(len(data)), Body: body}
	w := newResponseWriter()

	newPair := func(name string, after func(v any) error) pair {
		var got []order
		fresh := func() any {
			source.Reset(data)
			got = nil
			return &got
		}
		return pair{
			name:    name + "-" + size,
			before:  func() error { return readAllAndUnmarshal(body, fresh()) },
			after:   func() error { return after(fresh()) },
			outcome: func() any { return got },
		}
	}
	return []pair{
		newPair("httpjson.Read", func(v any) error { return httpjson.Read(w, req, v) }),
		newPair("httpjson.ReadResponse", func(v any) error { return httpjson.ReadResponse(resp, v) }),
		newPair("buf.ReadAll", func(v any) error {
			b, err := buf.ReadAll(resp.Body, resp.ContentLength, 1<<20)
			if err != nil {
				return err
			}
			defer b.Release()
			return json.Unmarshal(b.Bytes(), v)
		}),
	}
}

func readFile(size, path string) pair {
	var got []order
	return pair{
		name: "buf.ReadFile-" + size,
		before: func() error {
			f, err := os.Open(path)
			if err != nil {
				return err
			}
			defer f.Close()
			got = nil
			return readAllAndUnmarshal(f, &got)
		},
		after: func() error {
			b, err := buf.ReadFile(path, 1<<20)
			if err != nil {
				return err
			}
			defer b.Release()
			got = nil
			return json.Unmarshal(b.Bytes(), &got)
		},
		outcome: func() any { return got },
	}
}

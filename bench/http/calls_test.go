package http

import (
	"bytes"
	"compress/gzip"
	stdjson "encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/briskgo/brisk/examples/service/expand"
	"github.com/briskgo/brisk/httpjson"
)

// compare times a call of httpjson beside the usual code for the same job.
func compare(b *testing.B, std, brisk func() error) {
	for i, call := range []func() error{std, brisk} {
		b.Run([]string{"lib=std", "lib=brisk"}[i], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := call(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkGzippedRequest(b *testing.B) {
	request, _ := exchange(b, 1275)
	packed, _ := io.ReadAll(gzipped(string(request)))
	body := bytes.NewReader(packed)
	r := httptest.NewRequest(http.MethodPost, "/", body)
	r.Header.Set("Content-Encoding", "gzip")
	compare(b, func() error {
		body.Reset(packed)
		inflated, err := gzip.NewReader(r.Body)
		if err != nil {
			return err
		}
		return stdjson.NewDecoder(inflated).Decode(new(expand.Request))
	}, func() error {
		body.Reset(packed)
		return httpjson.Decode(r, new(expand.Request))
	})
}

func BenchmarkResponse(b *testing.B) {
	_, reply := exchange(b, 100)
	body := bytes.NewReader(reply)
	resp := &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body), ContentLength: int64(len(reply))}
	compare(b, func() error {
		body.Reset(reply)
		return stdjson.NewDecoder(resp.Body).Decode(new(expand.Reply))
	}, func() error {
		body.Reset(reply)
		return httpjson.ReadResponse(resp, new(expand.Reply))
	})
}

func BenchmarkStream(b *testing.B) {
	items := slices.Repeat([]expand.Reply{{TransactionID: "7f3c9a2e", Exp: "1,22,333,"}}, 10_000)
	w, r := &recorder{header: http.Header{}}, httptest.NewRequest(http.MethodGet, "/", nil)
	compare(b, func() error {
		w.Reset()
		encoder := stdjson.NewEncoder(w)
		for i := range items {
			if err := encoder.Encode(&items[i]); err != nil {
				return err
			}
		}
		return nil
	}, func() error {
		w.Reset()
		return httpjson.WriteNDJSON(w, r, httpjson.Items(slices.Values(items)))
	})
}

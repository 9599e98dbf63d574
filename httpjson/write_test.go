package httpjson_test

import (
	stdjson "encoding/json"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
)

func TestWriteSendsWholeValueWithLength(t *testing.T) {
	for _, v := range []any{nil, "<a>", wantOrder, slices.Repeat([]order{wantOrder}, 100_000)} {
		want, _ := stdjson.Marshal(v)
		w := httptest.NewRecorder()
		if err := httpjson.Write(w, 201, v); err != nil || w.Code != 201 || w.Body.String() != string(want) {
			t.Errorf("sent %d %.80s, %v", w.Code, w.Body, err)
		}
		if h := w.Result().Header; h.Get("Content-Type") != "application/json" || h.Get("Content-Length") != strconv.Itoa(len(want)) {
			t.Errorf("%d bytes sent with %v", len(want), h)
		}
	}
}

func TestWriteKeepsOnlyJSONTypes(t *testing.T) {
	for preset, want := range map[string]string{"text/html": "application/json", "application/geo+json": "application/geo+json"} {
		w := httptest.NewRecorder()
		w.Header().Set("Content-Type", preset)
		if err := httpjson.Write(w, 200, 1); err != nil || w.Header().Get("Content-Type") != want {
			t.Errorf("%s became %v, %v", preset, w.Header(), err)
		}
	}
}

func TestWriteWithoutContent(t *testing.T) {
	w := httptest.NewRecorder()
	if err := httpjson.Write(w, 204, wantOrder); err != nil || w.Code != 204 || w.Body.Len()+len(w.Header()) > 0 {
		t.Errorf("sent %d %v %s, %v", w.Code, w.Header(), w.Body, err)
	}
}

func TestWriteUsesCodec(t *testing.T) {
	w := httptest.NewRecorder()
	if err := httpjson.Write(w, 200, "<", httpjson.Codec(json.New(json.NoHTMLEscape()))); err != nil || w.Body.String() != `"<"` {
		t.Errorf("sent %s, %v", w.Body, err)
	}
}

func TestUnencodableValueGives500(t *testing.T) {
	w := httptest.NewRecorder()
	err := httpjson.Write(w, 200, append(make([]float64, 100_000), math.NaN()))
	if _, ok := errors.AsType[*stdjson.UnsupportedValueError](err); !ok || w.Code != 500 || w.Body.String() != bare500 {
		t.Errorf("sent %d %.80s, %v", w.Code, w.Body, err)
	}
}

type brokenWriter struct{ http.ResponseWriter }

func (brokenWriter) Write([]byte) (int, error) { return 0, errSecret }

func TestWriteReturnsConnectionError(t *testing.T) {
	if err := httpjson.Write(brokenWriter{httptest.NewRecorder()}, 200, 1); !errors.Is(err, errSecret) {
		t.Errorf("got %v", err)
	}
}

func TestWriteKeepsDeclaredTrailers(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Trailer", "Server-Timing")
		_ = httpjson.Write(w, http.StatusOK, 1)
		w.Header().Set("Server-Timing", "total;dur=1")
	}))
	defer server.Close()
	resp, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	if err := httpjson.ReadResponse(resp, new(int)); err != nil || resp.Trailer.Get("Server-Timing") == "" {
		t.Errorf("got trailer %v, %v", resp.Trailer, err)
	}
}

func TestFailureDropsTheHeadersOfSuccess(t *testing.T) {
	for name, fail := range map[string]func(http.ResponseWriter){
		"WriteError": func(w http.ResponseWriter) { httpjson.WriteError(w, httpjson.NewProblem(404, "")) },
		"Write":      func(w http.ResponseWriter) { _ = httpjson.Write(w, 200, math.NaN()) },
		"Read":       func(w http.ResponseWriter) { _ = httpjson.Read(w, post("x"), new(int)) },
		"WriteArray": func(w http.ResponseWriter) {
			_ = httpjson.WriteArray(w, post(""), httpjson.Items(slices.Values([]float64{math.NaN()})), quiet)
		},
	} {
		w := httptest.NewRecorder()
		for _, key := range []string{"Cache-Control", "ETag", "Expires", "Last-Modified", "Content-Disposition", "Content-Digest", "Vary"} {
			w.Header()[key] = []string{"kept"}
		}
		fail(w)
		for key, values := range w.Result().Header {
			if (values[0] == "kept") != (key == "Vary") {
				t.Errorf("%s sent %s: %s", name, key, values[0])
			}
		}
		if got := w.Result().Header.Get("Cache-Control"); got != "no-store" {
			t.Errorf("%s sent Cache-Control: %s", name, got)
		}
	}
}

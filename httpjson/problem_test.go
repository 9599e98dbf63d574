package httpjson_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/briskgo/brisk/httpjson"
)

const bare500 = `{"status":500,"title":"Internal Server Error"}`

var errSecret = errors.New("password is hunter2")

func TestWriteError(t *testing.T) {
	missing := &httpjson.Problem{Status: 404, Detail: "no <b> here", Err: errSecret}
	for _, c := range []struct {
		err    error
		status int
		body   string
	}{
		{errSecret, 500, bare500},
		{nil, 500, bare500},
		{(*httpjson.Problem)(nil), 500, bare500},
		{&httpjson.Problem{}, 500, bare500},
		{&httpjson.Problem{Status: 200}, 500, bare500},
		{&httpjson.Problem{Status: 400, Extensions: map[string]any{"f": func() {}}}, 500, bare500},
		{fmt.Errorf("secret: %w", missing), 404, `{"detail":"no \u003cb\u003e here","status":404,"title":"Not Found"}`},
		{
			&httpjson.Problem{Status: 402, Title: "No credit", Extensions: map[string]any{"balance": 3, "status": 200, "type": 1}},
			402, `{"balance":3,"status":402,"title":"No credit"}`,
		},
	} {
		w := httptest.NewRecorder()
		httpjson.WriteError(w, c.err)
		if w.Code != c.status || w.Body.String() != c.body {
			t.Errorf("%#v gave %d %s", c.err, w.Code, w.Body)
		}
		if h := w.Header(); h.Get("Content-Type") != "application/problem+json" || h.Get("Content-Length") != strconv.Itoa(len(c.body)) {
			t.Errorf("%#v gave header %v", c.err, h)
		}
	}
}

func TestProblemRoundTrip(t *testing.T) {
	want := httpjson.Problem{
		Type: "/problems/age", Title: "Too young", Status: 422, Detail: "d", Instance: "/log/1",
		Pointer: "/age", Line: 2, Column: 3, Extensions: map[string]any{"least": 18.0},
	}
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got httpjson.Problem
	if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s gave %#v, %v", data, got, err)
	}
}

func TestProblemIgnoresMistypedMembers(t *testing.T) {
	var got httpjson.Problem
	err := json.Unmarshal([]byte(`{"status":"404","title":7,"detail":"kept"}`), &got)
	if err != nil || !reflect.DeepEqual(got, httpjson.Problem{Detail: "kept"}) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestProblemAsError(t *testing.T) {
	err := &httpjson.Problem{Status: http.StatusBadGateway, Detail: "no stock figures", Err: io.EOF}
	if err.Error() != "502 Bad Gateway: no stock figures: EOF" || !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func TestProblemReadsAPointerAsAFragment(t *testing.T) {
	for sent, want := range map[string]string{"#/a%20b/c~1d+": "/a b/c~1d+", "#": "", "/a%20b": "/a%20b", "#/50%": "#/50%"} {
		var got httpjson.Problem
		if err := json.Unmarshal([]byte(`{"pointer":"`+sent+`"}`), &got); err != nil || got.Pointer != want {
			t.Errorf("%s gave %q, %v", sent, got.Pointer, err)
		}
	}
}

// RFC 9457 does not reserve these names, so other services use them as they like.
func TestProblemKeepsOtherUsesOfItsOwnExtensions(t *testing.T) {
	const document = `{"column":"email","line":{"sku":"a1"},"status":409,"title":"Conflict"}`
	var got httpjson.Problem
	if err := json.Unmarshal([]byte(document), &got); err != nil || got.Extensions["column"] != "email" {
		t.Errorf("got %#v, %v", got, err)
	}
	if again, err := json.Marshal(got); err != nil || string(again) != document {
		t.Errorf("got %s, %v", again, err)
	}
}

func TestLoggedProblemShowsItsCause(t *testing.T) {
	var line strings.Builder
	slog.New(slog.NewJSONHandler(&line, nil)).Error("failed", "error", &httpjson.Problem{Status: 502, Err: errSecret})
	if !strings.Contains(line.String(), errSecret.Error()) {
		t.Errorf("logged %s", &line)
	}
}

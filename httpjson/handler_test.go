package httpjson_test

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/briskgo/brisk/httpjson"
)

const bare503 = `{"status":503,"title":"Service Unavailable"}`

func identity[T any](_ context.Context, v T) (T, error) { return v, nil }

func record(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestHandler(t *testing.T) {
	h := httpjson.Handler(identity[*order], httpjson.Status(201), httpjson.Limit(100))
	if w := record(h, post(orderText)); w.Code != 201 || w.Body.String() != orderText {
		t.Errorf("sent %d %s", w.Code, w.Body)
	}
	for body, want := range map[string]int{"": 400, "null": 400, "[]": 400, fmt.Sprintf("%101s", "{}"): 413} {
		if p := sentProblem(t, record(h, post(body))); p.Status != want {
			t.Errorf("%q gave %v", body, &p)
		}
	}
}

func TestHandlerErrors(t *testing.T) {
	missing := httpjson.NewProblem(404, "")
	for _, c := range []struct {
		name     string
		out      any
		err      error
		body     string
		reported bool
	}{
		{"plain", nil, errSecret, bare500, true},
		{"with a status", nil, fmt.Errorf("%w: %w", errSecret, missing), `{"status":404,"title":"Not Found"}`, false},
		{"with a 5xx status", nil, &httpjson.Problem{Status: 503, Err: errSecret}, `{"status":503,"title":"Service Unavailable"}`, true},
		{"from upstream", nil, &httpjson.ResponseError{Status: 404, Problem: missing}, bare500, true},
		{"cancelled by the server", nil, context.Canceled, bare503, true},
		{"timeout", nil, fmt.Errorf("query: %w", context.DeadlineExceeded), bare503, true},
		{"unencodable result", math.Inf(1), nil, bare500, true},
		{"unencodable problem", nil, &httpjson.Problem{Status: 400, Extensions: map[string]any{"a": math.NaN()}}, bare500, true},
	} {
		var reported error
		h := httpjson.Handler(
			func(context.Context, struct{}) (any, error) { return c.out, c.err },
			httpjson.OnError(func(_ *http.Request, err error) { reported = err }),
		)
		w := record(h, post(""))
		if sentProblem(t, w); w.Body.String() != c.body || (reported != nil) != c.reported {
			t.Errorf("%s: sent %s, reported %v", c.name, w.Body, reported)
		}
	}
}

func TestDepartedClientIsNotReported(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	h := httpjson.Handler(
		func(ctx context.Context, _ struct{}) (int, error) { return 0, ctx.Err() },
		httpjson.OnError(func(_ *http.Request, err error) { t.Errorf("reported %v", err) }),
	)
	if w := record(h, post("").WithContext(ctx)); w.Code != 503 {
		t.Errorf("status %d", w.Code)
	}
}

func TestRequestFromContext(t *testing.T) {
	type key struct{}
	r := post("").WithContext(context.WithValue(t.Context(), key{}, "outer"))
	w := record(httpjson.Handler(func(ctx context.Context, _ struct{}) ([]any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		return []any{httpjson.Request(ctx) == r, ctx.Value(key{})}, nil
	}), r)
	if w.Body.String() != `[true,"outer"]` || httpjson.Request(t.Context()) != nil {
		t.Errorf("sent %s", w.Body)
	}
}

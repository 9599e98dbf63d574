package httpjson_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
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

func TestFunctionShapesItsReply(t *testing.T) {
	h := httpjson.Handler(func(ctx context.Context, outcome string) (float64, error) {
		httpjson.SetStatus(ctx, http.StatusCreated)
		httpjson.SetCookie(ctx, &http.Cookie{Name: "session", Value: "1"})
		httpjson.ReplyHeader(ctx).Set("Location", "/1")
		httpjson.ReplyHeader(ctx).Set("Retry-After", "5")
		switch outcome {
		case "no content":
			httpjson.SetStatus(ctx, http.StatusNoContent)
		case "refusal":
			return 0, &httpjson.Problem{Status: 401, Header: http.Header{"www-authenticate": {"Bearer"}}}
		case "unencodable":
			return math.NaN(), nil
		}
		return 1, nil
	}, quiet)
	for outcome, want := range map[string]string{
		"success":     "201,session=1,/1,5,",
		"no content":  "204,session=1,/1,5,",
		"refusal":     "401,,,5,Bearer",
		"unencodable": "500,,,5,",
	} {
		w := record(h, post(`"`+outcome+`"`))
		got := fmt.Sprint(w.Code)
		for _, name := range []string{"Set-Cookie", "Location", "Retry-After", "WWW-Authenticate"} {
			got += "," + w.Result().Header.Get(name)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", outcome, got, want)
		}
	}
}

func TestMapError(t *testing.T) {
	errGone := errors.New("gone")
	mapper := httpjson.MapError(func(err error) error {
		switch {
		case errors.Is(err, errGone):
			return fmt.Errorf("wrapped: %w", httpjson.NewProblem(410, ""))
		case errors.Is(err, errSecret):
			return nil
		case errors.Is(err, context.DeadlineExceeded):
			return err
		}
		return httpjson.NewProblem(418, "")
	})
	for err, want := range map[error]int{errGone: 410, errSecret: 500, context.DeadlineExceeded: 503, httpjson.NewProblem(404, ""): 404} {
		h := httpjson.Handler(func(context.Context, int) (int, error) { return 0, err }, mapper, quiet)
		if got := sentProblem(t, record(h, post("1"))).Status; got != want {
			t.Errorf("%v gave %d", err, got)
		}
		if got := record(h, post("x")).Code; got != 400 {
			t.Errorf("a malformed body gave %d", got)
		}
	}
}

func TestValidate(t *testing.T) {
	validate := httpjson.Validate(func(v any) error {
		switch v.(*order).Name {
		case "one":
			return errors.New("too short")
		case "two":
			return errors.Join(errors.New("a"), errors.New("b"))
		case "slow":
			return context.DeadlineExceeded
		case "own":
			return httpjson.NewProblem(403, "")
		}
		return nil
	})
	read := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var o order
		if httpjson.Read(w, r, &o, validate) == nil {
			_ = httpjson.Write(w, 200, o)
		}
	})
	for name, want := range map[string]string{
		"fine": `{"name":"fine"}`,
		"one":  `{"errors":[{"detail":"too short"}],"detail":"too short","status":422,"title":"` + http.StatusText(http.StatusUnprocessableEntity) + `"}`,
		"two":  `{"errors":[{"detail":"a"},{"detail":"b"}],"detail":"a","status":422,"title":"` + http.StatusText(http.StatusUnprocessableEntity) + `"}`,
		"slow": bare503,
		"own":  `{"status":403,"title":"Forbidden"}`,
	} {
		for _, h := range []http.Handler{httpjson.Handler(identity[order], validate, quiet), httpjson.Handler(identity[*order], validate, quiet), read} {
			if w := record(h, post(`{"name":"`+name+`"}`)); w.Body.String() != want {
				t.Errorf("%s: sent %s", name, w.Body)
			}
		}
	}
}

func TestAllMissingFieldsAreListed(t *testing.T) {
	type line struct {
		Count int `json:"count" brisk:"required"`
	}
	type payment struct {
		To    string `json:"to" brisk:"required"`
		Lines []line `json:"lines"`
	}
	for body, want := range map[string]string{
		`{"lines":[{},{"count":0},{}]}`: "[/lines/0/count /lines/2/count /to]",
		`null`:                          "[/to]",
	} {
		problem := sentProblem(t, record(httpjson.Handler(identity[payment]), post(body)))
		var pointers []string
		list, _ := problem.Extensions["errors"].([]any)
		for _, entry := range list {
			pointers = append(pointers, entry.(map[string]any)["pointer"].(string))
		}
		slices.Sort(pointers)
		if problem.Status != 400 || fmt.Sprint(pointers) != want {
			t.Errorf("%s gave %v with %v", body, &problem, pointers)
		}
	}
}

// Whatever leaves a handler after its return must not point into the arena.
func TestArenaLeaksNothingBetweenRequests(t *testing.T) {
	var reported []error
	h := httpjson.Handler(func(ctx context.Context, in order) (order, error) {
		httpjson.ReplyHeader(ctx).Set("Name", in.Name)
		switch in.Items[0] {
		case 400:
			return in, &httpjson.Problem{Status: 400, Header: http.Header{"Name": {in.Name}}}
		case 500:
			return in, errors.New(in.Name)
		}
		return in, nil
	}, httpjson.Arena(), httpjson.OnError(func(_ *http.Request, err error) { reported = append(reported, err) }))

	var replies []*httptest.ResponseRecorder
	for i := range 30 {
		body := fmt.Sprintf(`{"name":"name %02d","items":[%d]}`, i, []int{200, 400, 500}[i%3])
		w := record(h, post(body))
		if i%3 == 0 && w.Body.String() != body {
			t.Errorf("sent %s for %s", w.Body, body)
		}
		replies = append(replies, w)
	}
	for i, w := range replies {
		want := fmt.Sprintf("name %02d", i)
		if got := w.Result().Header.Get("Name"); got != want || i%3 == 2 && reported[i/3].Error() != want {
			t.Errorf("request %d has the header %q; reported %q", i, got, reported)
		}
	}
}

func TestArenaSparesTheInputsMemory(t *testing.T) {
	pooltest.NeedReuse(t)
	body := "[" + strings.Repeat(orderText+",", 2000) + "{}]"
	h := httpjson.Handler(func(_ context.Context, in []order) (int, error) { return len(in), nil }, httpjson.Arena())
	least := int64(math.MaxInt64)
	for range 10 { // a pool may drop its arena
		least = min(least, pooltest.Allocated(func() { record(h, post(body)) }))
	}
	if least > 16<<10 {
		t.Errorf("a request allocated %d bytes", least)
	}
}

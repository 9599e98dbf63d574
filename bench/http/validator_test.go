package http

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
	"github.com/go-playground/validator/v10"
)

type audit struct {
	Author string `json:"author" validate:"omitempty,email"`
}

type line struct {
	UnitCount int `json:"count" validate:"min=1"`
}

type change struct {
	audit
	Name  json.Optional[string]          `json:"name" validate:"omitempty,min=2"`
	Age   json.Optional[int]             `json:"age" validate:"omitnil,gt=0"`
	Paid  json.Optional[bool]            `json:"paid" validate:"required"`
	First json.Optional[line]            `json:"first"`
	Lines []line                         `json:"lines" validate:"dive"`
	ByKey json.Optional[map[string]line] `json:"by_key" validate:"omitempty,dive"`
}

// faultsIn returns the status of a Handler's reply, and the places of the faults in it.
func faultsIn[In any](t *testing.T, body string, opts ...httpjson.Option) string {
	opts = append(opts, httpjson.Validate(validator.New().Struct), httpjson.OnError(func(*http.Request, error) {}))
	h := httpjson.Handler(func(context.Context, In) (struct{}, error) { return struct{}{}, nil }, opts...)
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
	var reply struct{ Errors []struct{ Pointer string } }
	if err := json.Unmarshal(w.Body.Bytes(), &reply); err != nil || strings.Contains(w.Body.String(), "change") {
		t.Errorf("sent %s, %v", w.Body, err)
	}
	return fmt.Sprint(w.Code, reply.Errors)
}

func TestValidator(t *testing.T) {
	for body, want := range map[string]string{
		`{"paid":false}`:                       "200 []",
		`{"paid":true,"name":null,"age":null}`: "200 []",
		`{"paid":null}`:                        "422 [{/paid}]",
		`{"author":"x","name":"","age":0}`:     "422 [{/author} {/name} {/age} {/paid}]",
		`{"paid":true,"first":{},"lines":[{"count":1},{}],"by_key":{"a/b.c":{}}}`: "422 [{/first/count} {/lines/1/count} {/by_key/a~1b.c/count}]",
	} {
		if got := faultsIn[change](t, body); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
	type untagged struct {
		UnitCount int `validate:"min=1"`
	}
	if got := faultsIn[untagged](t, `{}`, httpjson.Codec(json.New(json.FieldNames(json.SnakeCase)))); got != "422 [{/unit_count}]" {
		t.Errorf("with a naming rule, got %s", got)
	}
}

func TestValidatorChecksTheStructsInOtherInputs(t *testing.T) {
	for _, c := range [][2]string{
		{faultsIn[[]line](t, `[]`), "200 []"},
		{faultsIn[[]*line](t, `[{"count":1},null,{},{}]`), "422 [{/2/count} {/3/count}]"},
		{faultsIn[map[string][]line](t, `{"a/b":[{}]}`), "422 [{/a~1b/0/count}]"},
		{faultsIn[map[string]any](t, `{"a":[1,null,{}]}`), "200 []"},
		{faultsIn[[]time.Time](t, `["2030-01-02T00:00:00Z"]`), "200 []"},
		{faultsIn[int](t, `1`), "200 []"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

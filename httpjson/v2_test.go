//go:build go1.27 && goexperiment.jsonv2

package httpjson_test

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"math"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/briskgo/brisk/httpjson"
)

type account struct {
	Role string   `json:"role"`
	Tags []string `json:"tags"`
}

func TestV2MatchesTheStandardPackage(t *testing.T) {
	for _, opts := range [][]jsonv2.Options{
		nil,
		{jsonv2.RejectUnknownMembers(true), jsontext.WithIndent("\t")},
		{jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(func(data []byte, s *string) error { *s = string(data); return nil }))},
	} {
		for _, arena := range []httpjson.Option{{}, httpjson.Arena()} {
			h := httpjson.Handler(identity[account], httpjson.V2(opts...), arena)
			for body, pointer := range map[string]string{
				`{"role":"<a>"}`: "", `{"ROLE":"a"}`: "/ROLE", `{"role":"a","role":"b"}`: "/role", `{"tags":{}}`: "/tags", `{"role":`: "/role",
			} {
				var value account
				err := jsonv2.Unmarshal([]byte(body), &value, opts...)
				want, _ := jsonv2.Marshal(value, opts...)
				w := record(h, post(body))
				if err == nil && w.Body.String() != string(want) || err != nil && (w.Code != 400 || sentProblem(t, w).Pointer != pointer) {
					t.Errorf("%s with %d options: sent %d %s; want %s, %v", body, len(opts), w.Code, w.Body, want, err)
				}
			}
		}
	}
	w := httptest.NewRecorder()
	if err := httpjson.Write(w, 200, []float64{1, math.NaN()}, httpjson.V2()); err == nil || w.Body.String() != bare500 {
		t.Errorf("sent %s, %v", w.Body, err)
	}
}

func TestV2Streams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v2 := httpjson.V2(jsontext.WithIndent("\t"), jsontext.SpaceAfterColon(false))
		w := httptest.NewRecorder()
		err := httpjson.WriteNDJSON(w, post(""), httpjson.Items(slices.Values([]account{{Role: "<"}, {}})), v2)
		if want := `{"role":"<","tags":[]}` + "\n" + `{"role":"","tags":[]}` + "\n"; err != nil || w.Body.String() != want {
			t.Errorf("sent %q, %v", w.Body, err)
		}
	})

	var roles []string
	stream := `data: {"ROLE":"a"}` + "\n\n" + `data: {"role":"b"}` + "\n\ndata\n\n" + `data: {"role":"c","role":"d"}` + "\n\n"
	for event, err := range httpjson.Events[account](strings.NewReader(stream), httpjson.V2()) {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			event.Data.Role = "twice"
		}
		roles = append(roles, event.Data.Role)
	}
	if !slices.Equal(roles, []string{"", "b", "", "twice"}) {
		t.Errorf("got %q", roles)
	}
}

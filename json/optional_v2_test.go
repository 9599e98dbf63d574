//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	stdjson "encoding/json"
	jsonv2 "encoding/json/v2"
	"errors"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

func TestOptionalFollowsTheOptionsOfStandardV2(t *testing.T) {
	type account struct {
		Role string   `json:"role"`
		Tags []string `json:"tags"`
		N    int      `json:"n"`
	}
	type plain struct{ A account }
	type optional struct{ A json.Optional[account] }
	shout := jsonv2.MarshalFunc(func(s string) ([]byte, error) { return jsonv2.Marshal(strings.ToUpper(s)) })
	for _, opts := range []jsonv2.Options{
		nil, jsonv2.RejectUnknownMembers(true), jsonv2.MatchCaseInsensitiveNames(true), jsonv2.StringifyNumbers(true),
		jsonv2.FormatNilSliceAsNull(true), jsonv2.OmitZeroStructFields(true), jsonv2.WithMarshalers(shout),
	} {
		for _, doc := range []string{`{"A":{"role":"<a>"}}`, `{"A":{"ROLE":"a","n":1}}`, `{"A":{"role":"a","n":"1"}}`, `{"A":{"n":1,"n":2}}`} {
			var want plain
			var got optional
			wantErr := jsonv2.Unmarshal([]byte(doc), &want, opts)
			gotErr := jsonv2.Unmarshal([]byte(doc), &got, opts)
			if (gotErr == nil) != (wantErr == nil) {
				t.Errorf("%s: got %v, want %v", doc, gotErr, wantErr)
			}
			if semantic, ok := errors.AsType[*jsonv2.SemanticError](wantErr); ok {
				if ours, ok := errors.AsType[*jsonv2.SemanticError](gotErr); !ok || ours.JSONPointer != semantic.JSONPointer {
					t.Errorf("%s: got %v, want %v", doc, gotErr, wantErr)
				}
			}
			if wantErr != nil {
				continue
			}
			wantText, _ := jsonv2.Marshal(want, opts)
			gotText, err := jsonv2.Marshal(got, opts)
			if err != nil || string(gotText) != string(wantText) {
				t.Errorf("%s: wrote %s, %v; want %s", doc, gotText, err, wantText)
			}
		}
	}

	patch := optional{json.Some(account{N: 1})}
	if err := jsonv2.Unmarshal([]byte(`{"A":null}`), &patch); err != nil || !patch.A.IsNull() {
		t.Errorf("null gave %+v, %v", patch, err)
	}
}

func TestStringTagLeavesOptionalAloneUnderStandardV1(t *testing.T) {
	type tagged struct {
		N json.Optional[int]    `json:"n,string"` //nolint:staticcheck // the tag is what is tested
		S json.Optional[string] `json:"s,string"` //nolint:staticcheck // the tag is what is tested
	}
	const doc = `{"n":1,"s":"a"}`
	var v tagged
	if err := stdjson.Unmarshal([]byte(doc), &v); err != nil {
		t.Fatal(err)
	}
	for _, marshal := range []func(any) ([]byte, error){stdjson.Marshal, json.Marshal} {
		if got, err := marshal(v); err != nil || string(got) != doc {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

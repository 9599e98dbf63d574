//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	brisk "github.com/briskgo/brisk/json"
	json "github.com/briskgo/brisk/json/v2"
)

type ticket struct {
	Seat   int
	Name   string
	Price  int `json:",string"`
	Issued time.Time
	Code   []byte
}

// A streamedTicket has its whole call left to the standard package.
type streamedTicket struct{ ticket ticket }

func (s *streamedTicket) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return stdv2.UnmarshalDecode(dec, &s.ticket)
}

func TestErrorsOfTheStandardPackageAreExplainedAlike(t *testing.T) {
	strict := json.RejectUnknownMembers(true)
	for _, input := range []string{
		`{"Seat":"a"}`, ` {"Seat": 1e99}`, `{"Price":1}`, `{"Price":"a"}`, `{"Issued":"now"}`, `{"Code":"!"}`, `{"Row":1}`, `[]`,
		`{"Seat":1,"Seat":2}`, `{"Name":"\ud800"}`, "{\"Name\":\"\xff\"}", `{"Seat":1,}`, `{"Seat":tru}`, `{} x`, `{} {}`, ` {"Seat":`, ``,
	} {
		data := []byte(input)
		want := brisk.Explain(json.Unmarshal(data, new(ticket), strict), data, nil)
		got := brisk.Explain(json.Unmarshal(data, new(streamedTicket), strict), data, nil)
		if got.Line == 0 || got.Error() != want.Error() {
			t.Errorf("%q: got %v, want %v", input, got, want)
		}
	}
	if got := brisk.Explain(json.Unmarshal([]byte(`{}`), ticket{}), []byte(`{}`), nil); got.Line != 0 {
		t.Errorf("the input is blamed for a bad target: %v", got)
	}
}

func TestEarlySyntaxErrorDoesNotCopyTheInput(t *testing.T) {
	rest := `"` + strings.Repeat("a", 8<<20) + `"}`
	for _, start := range []string{`{"Seat" `, `{"Row":tru,`, `{1:`} {
		data := []byte(start + rest)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := json.Unmarshal(data, new(ticket))
		runtime.ReadMemStats(&after)
		if took := after.TotalAlloc - before.TotalAlloc; err == nil || took > 1<<20 {
			t.Errorf("%s: got %v, with %d bytes", start, err, took)
		}
	}
}

package pgjson_test

import (
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/briskgo/brisk/pgjson"
)

// A witness notes which library called it.
type witness struct{ byBrisk bool }

func calledByBrisk() bool {
	return strings.Contains(string(debug.Stack()), "briskgo/brisk/json.")
}

func (witness) MarshalJSON() ([]byte, error) {
	if calledByBrisk() {
		return []byte(`"brisk"`), nil
	}
	return []byte(`"other"`), nil
}

func (w *witness) UnmarshalJSON(data []byte) error {
	w.byBrisk = calledByBrisk() && string(data) == `"brisk"`
	return nil
}

func TestRegister(t *testing.T) {
	type document struct {
		Name    string
		Witness witness
	}
	for _, registered := range []bool{false, true} {
		conn := connect(t)
		if registered {
			if err := pgjson.Register(t.Context(), conn); err != nil {
				t.Fatal(err)
			}
		}
		sent, want := document{Name: "é"}, document{"é", witness{registered}}
		for _, typ := range []string{"json", "jsonb"} {
			var one document
			var many []document
			null := new(document)
			sql := strings.ReplaceAll("select $1::T, $2::T[], null::T", "T", typ)
			if err := conn.QueryRow(t.Context(), sql, sent, []document{sent}).Scan(&one, &many, &null); err != nil {
				t.Fatal(err)
			}
			if one != want || !reflect.DeepEqual(many, []document{want}) || null != nil {
				t.Errorf("%s, registered %v: got %v, %v and %v", typ, registered, one, many, null)
			}
		}
	}
}

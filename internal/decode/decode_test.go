package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/failure"
)

type point struct {
	X    int8
	Name string `brisk:"required"`
}

var errRefused = errors.New("refused")

type refuser struct{ calls int }

func (r *refuser) UnmarshalJSON([]byte) error {
	r.calls++
	return errRefused
}

func TestRecords(t *testing.T) {
	type target struct {
		Points []point
		Own    refuser
	}
	engine := Engine{Options: Options{RejectUnknown: true, RejectDuplicates: true, RejectInvalidUTF8: true, MaxDepth: 4}}
	// In each input, ^ marks the record's offset.
	for input, kind := range map[string]failure.Kind{
		`{"Points":[{"Name":"a","X":^300}]}`:     failure.Mismatch,
		`{"Points":^{}}`:                         failure.Mismatch,
		`{"Points":[{"Name":"a"},^{"X":1}]}`:     failure.MissingField,
		`{^"Extra":1}`:                           failure.UnknownField,
		`{"Own":^[1]}`:                           failure.MethodFailed,
		`{"Points":[],^"points":[]}`:             failure.DuplicateKey,
		`{"Own":{"a":1,^"\u0061":2}}`:            failure.DuplicateKey,
		`{"Points":[{"Name":"ab^\ud800"}]}`:      failure.InvalidUTF8,
		`{"Own":[[[^[]]]]}`:                      failure.TooDeep,
		`{"Points":[^x]}`:                        failure.ExpectedValue,
		`{"Points":[],^}`:                        failure.ExpectedKey,
		`{"Points" ^[]}`:                         failure.ExpectedColon,
		`{"Points":[{"Name":""} ^{}]}`:           failure.ExpectedCommaOrBracket,
		`{"Points":[]^]`:                         failure.ExpectedCommaOrBrace,
		`{} ^{}`:                                 failure.ExpectedEnd,
		"{\"Points\":[{\"Name\":\"line^\n2\"}]}": failure.ExpectedStringText,
	} {
		before, after, _ := strings.Cut(input, "^")
		call := Call{Target: new(target)}
		err := engine.Unmarshal([]byte(before+after), &call, nil)
		if err == nil || call.Failure.Kind != kind || call.Failure.Offset != len(before) {
			t.Errorf("%s: got %v with the record %+v, want kind %d", input, err, call.Failure, kind)
		}
	}
}

func TestPlansAreSharedByVariant(t *testing.T) {
	type node struct {
		Next   *node
		Plain  int
		Quoted int `json:",string"`
		Again  int
	}
	var engine Engine
	root := engine.planFor(new(node))
	fields := engine.buildTable(root).fields
	if fields[0].plan.elem != root {
		t.Error("a type that contains itself has a second plan")
	}
	if fields[1].plan != fields[3].plan || fields[1].plan == fields[2].plan {
		t.Error("fields share a plan if, and only if, their type and options are the same")
	}
	if engine.planFor(node{}) != nil {
		t.Error("a value that is no pointer has a plan")
	}
}

func TestSurvey(t *testing.T) {
	for _, c := range []struct {
		target       any
		flat, pinned bool
	}{
		{new([3]struct{ A, B int }), true, false},
		{new(point), false, false},
		{new(struct{ Own [1]refuser }), true, true},
		{new(struct{ Own *refuser }), false, false},
		{new(json.RawMessage), false, false},
	} {
		pl := new(Engine).planFor(c.target)
		if pl.flat != c.flat || pl.pinned != c.pinned {
			t.Errorf("%T: flat is %v and pinned %v", c.target, pl.flat, pl.pinned)
		}
	}
}

// What a workspace has learned from one document must not show in the next.
func TestGuessesChangeNoResult(t *testing.T) {
	type row struct {
		Pair  []float64
		Names []string
		Rows  []struct{ A, B string }
	}
	list := func(n int, element string) string {
		return "[" + strings.TrimSuffix(strings.Repeat(element+",", n), ",") + "]"
	}
	var rows []string
	for _, n := range []int{2, 2, 2, 2, 2, 3, 9, 9, 9, 9, 9, 1, 1, 1, 1, 1, 40, 0} {
		members := []string{`"Pair":` + list(n, "1.5"), `"Names":` + list(n, `"x"`), `"Rows":` + list(n, `{"A":"a"}`)}
		members[0], members[n%3] = members[n%3], members[0]
		rows = append(rows, "{"+strings.Join(members, ",")+"}")
	}
	doc := []byte("[" + strings.Join(rows, ",") + "]")

	var got, want []row
	if err := errors.Join(new(Engine).Unmarshal(doc, &got, nil), json.Unmarshal(doc, &want)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	for _, r := range got {
		if n := len(r.Pair); cap(r.Pair) > 2*n || cap(r.Names) > 2*n || cap(r.Rows) > 2*n {
			t.Errorf("lists of %d have capacities of %d, %d and %d", n, cap(r.Pair), cap(r.Names), cap(r.Rows))
		}
	}
}

func TestNameIndex(t *testing.T) {
	fields := []field{{name: "user_id", anyCase: true}, {name: "UserID", anyCase: true}, {name: "strict"}, {name: "Größe", anyCase: true}, {name: "kind", anyCase: true}}
	for _, c := range []struct {
		key, classic, v2 string
	}{
		{"user_id", "user_id", "user_id"},
		{"USER_ID", "user_id", "ambiguous"},
		{"userid", "UserID", "ambiguous"},
		{"k-ind", "", "kind"},
		{"\u212aind", "kind", "kind"}, // the Kelvin sign
		{"GRÖßE", "Größe", "Größe"},
		{"STRICT", "", ""},
		{"", "", ""},
	} {
		for isV2, want := range map[bool]string{false: c.classic, true: c.v2} {
			var index nameIndex
			index.index(fields, isV2, false)
			got := ""
			if f, ambiguous := index.find(padded(c.key)); ambiguous {
				got = "ambiguous"
			} else if f != nil {
				got = f.name
			}
			if got != want || got != "" && index.lacks(padded(c.key)) {
				t.Errorf("%q with isV2 %v: got %q, want %q", c.key, isV2, got, want)
			}
		}
	}
}

func TestDuplicatesInObjectsOfEverySize(t *testing.T) {
	engine := Engine{Options: Options{RejectDuplicates: true}}
	object := func(size int, inner, last string) string {
		var members []string
		for n := range size {
			members = append(members, fmt.Sprintf(`"same start %d same end":%s`, n, inner))
			inner = "0"
		}
		return "{" + strings.Join(members, ",") + last + "}"
	}
	for _, size := range []int{1, 2, 47, 48, 49, 50, 300, 5000} {
		distinct := object(size, object(size, "0", ""), "")
		for _, target := range []func() any{func() any { return new(any) }, func() any { return new(struct{}) }, func() any { return new(json.RawMessage) }} {
			if err := engine.Unmarshal([]byte(distinct), target(), nil); err != nil {
				t.Errorf("%d distinct keys into %T: %v", size, target(), err)
			}
			for _, n := range []int{0, size - 1} {
				repeated := object(size, distinct, fmt.Sprintf(`,"\u0073ame start %d same end":1`, n))
				if err := engine.Unmarshal([]byte(repeated), target(), nil); !errors.Is(err, failure.ErrDuplicateKey) {
					t.Errorf("key %d of %d again, into %T: got %v", n, size, target(), err)
				}
			}
		}
	}
}

//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	stdv1 "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	briskv1 "github.com/briskgo/brisk/json"
	json "github.com/briskgo/brisk/json/v2"
)

// callBack is the UnmarshalDecode of the library under test, as after a swap of imports.
var callBack = json.UnmarshalDecode

// A branch decodes itself by calling back, and notes what its coder says afterwards.
type branch struct {
	plainBranch
	Size, Deeper int64
}

type plainBranch struct {
	Name     string
	Count    int8
	Pair     [2]int
	Extra    any
	Raw      jsontext.Value
	Next     *branch
	Children []branch
	Labelled orderedBranches
}

var errForbidden = errors.New("forbidden")

func (b *branch) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == 'n' {
		return dec.SkipValue()
	}
	lead := len(dec.UnreadBuffer()) - len(bytes.TrimLeft(dec.UnreadBuffer(), ",: \n"))
	start, depth := dec.InputOffset()+int64(lead), dec.StackDepth()
	err := callBack(dec, &b.plainBranch)
	if err == nil {
		b.Size, b.Deeper = dec.InputOffset()-start, int64(dec.StackDepth()-depth)
	}
	if err == nil && b.Name == "forbidden" {
		return errForbidden
	}
	return err
}

// orderedBranches reads an object's tokens itself, and calls back for each value.
type orderedBranches []labelledBranch

type labelledBranch struct {
	Label string
	Value plainBranch
}

func (o *orderedBranches) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return dec.SkipValue()
	}
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != '}' {
		var member labelledBranch
		err = callBack(dec, &member.Label)
		if err == nil {
			err = callBack(dec, &member.Value, dec.Options())
		}
		*o = append(*o, member)
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}

// drawBranch returns the text of a branch that nests up to depth.
func drawBranch(r *rand.Rand, depth int) string {
	members := []string{
		fmt.Sprintf(`"Name":"%s"`, strings.Repeat("é", r.IntN(30))), fmt.Sprint(`"Count": `, r.IntN(100)),
		`"Pair":[1,2]`, `"Extra":{"a":[1,"x"]}`, `"Raw":[ {"k":1} ]`, `"other":null`,
	}
	members = members[r.IntN(len(members)):]
	if depth > 0 {
		first, second := drawBranch(r, depth-1), drawBranch(r, r.IntN(min(depth, 3)))
		nested := [...]string{
			`"Next":` + first, `"Children":[` + first + ",\n" + second + `]`, `"Labelled":{"x":` + first + `, "y" : ` + second + `}`,
		}
		members = append(members, nested[r.IntN(len(nested))])
	}
	r.Shuffle(len(members), func(a, b int) { members[a], members[b] = members[b], members[a] })
	return "{" + strings.Join(members, ",") + "}"
}

// spoil replaces one piece of text, to make it malformed or unfit.
func spoil(r *rand.Rand, text string) string {
	faults := [][2]string{
		{`"Count": `, `"Count":999`}, {`"Count": `, `"Count":{},"c":`}, {`"Count": `, `"Count":1,"Count":`}, {`[1,2]`, `[1,2,3]`},
		{`[1,2]`, `[1]`}, {`"Name":"`, `"Name":"forbidden","n":"`}, {`"Name":"`, `"Name":7,"n":"`}, {`é`, "\xff"},
		{`"Next":`, `"Next":[1],"n":`}, {`"y"`, `"x"`}, {`}`, `]`}, {`,`, `,,`}, {`:`, ``}, {`null`, `nul`}, {`{`, ``}, {`}`, ``},
	}
	fault, from := faults[r.IntN(len(faults))], r.IntN(len(text))
	return text[:from] + strings.Replace(text[from:], fault[0], fault[1], 1)
}

func TestCallbacksMatchStd(t *testing.T) {
	defer func() { callBack = json.UnmarshalDecode }()
	r := rand.New(rand.NewPCG(1, 2))
	optionSets := [][]json.Options{nil, {json.RejectUnknownMembers(true)}, {jsontext.AllowDuplicateNames(true)}}
	for n := range difftest.Scale(1000) {
		var elements []string
		for range 1 + r.IntN(4) + n%100/99*400 { // now and then longer than a window
			elements = append(elements, drawBranch(r, r.IntN(3)+r.IntN(40)/39*20))
		}
		text := fmt.Sprintf(`{"skipped":"%s","List":[%s]}`, strings.Repeat("x", r.IntN(2)*9000), strings.Join(elements, ", "))
		text = strings.Replace(text, `"List":[`, `"First":`+drawBranch(r, 1)+`,"List":[`, 1)
		if r.IntN(3) > 0 {
			start := strings.Index(text, `"First"`)
			text = text[:start] + spoil(r, text[start:])
		}
		if r.IntN(10) == 0 {
			text = text[:len(text)-r.IntN(40)]
		}
		type document struct {
			Skipped string `json:"skipped"`
			First   branch
			List    []branch
		}
		opts, input := optionSets[r.IntN(len(optionSets))], []byte(text)
		var got, want, gotV1, wantV1 document
		callBack = stdv2.UnmarshalDecode
		wantErr, wantErrV1 := stdv2.Unmarshal(input, &want, opts...), stdv1.Unmarshal(input, &wantV1)
		callBack = json.UnmarshalDecode
		gotErr, gotErrV1 := json.Unmarshal(input, &got, opts...), briskv1.Unmarshal(input, &gotV1)

		shown := strings.ReplaceAll(text, "xxxxxxxxxx", "")
		switch {
		case string(input) != text:
			t.Fatalf("the input was changed: %.2000s", shown)
		case withPlace(gotErr) != withPlace(wantErr) || !reflect.DeepEqual(got, want):
			t.Errorf("%.700s\n got %s\nwant %s", shown, withPlace(gotErr), withPlace(wantErr))
		case withPlace(gotErrV1) != withPlace(wantErrV1) || !reflect.DeepEqual(gotV1, wantV1):
			t.Errorf("encoding/json: %.700s\n got %s\nwant %s", shown, withPlace(gotErrV1), withPlace(wantErrV1))
		}
	}
}

// withPlace returns an error's text and place.
func withPlace(err error) string {
	switch err := err.(type) { //nolint:errorlint // the outermost has the place
	case *json.SemanticError:
		return fmt.Sprint(err.ByteOffset, " ", err.JSONPointer, " ", err)
	case *jsontext.SyntacticError:
		return fmt.Sprint(err.ByteOffset, " ", err.JSONPointer, " ", err)
	case *stdv1.UnmarshalTypeError:
		return fmt.Sprint(err.Offset, " ", err)
	}
	return fmt.Sprint(err)
}

// A guarded calls back, and goes on after a panic in there by skipping the value.
type guarded struct{ Fields struct{ Fuse fuse } }

type fuse string

func (f *fuse) UnmarshalText(text []byte) error {
	if string(text) == "blow" {
		panic("blown")
	}
	*f = fuse(text)
	return nil
}

func (g *guarded) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	defer func() {
		if recover() != nil {
			err = dec.SkipValue()
		}
	}()
	return json.UnmarshalDecode(dec, &g.Fields)
}

func TestCallbacksGoOnAfterAPanic(t *testing.T) {
	var got []guarded
	err := json.Unmarshal([]byte(`[{"Fuse":"a"},{"Fuse":"blow"},{"Fuse":"b"}]`+strings.Repeat(" ", 100)), &got)
	if err != nil || fmt.Sprint(got) != "[{{a}} {{}} {{b}}]" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCallbacksInRecords(t *testing.T) {
	const count = 500
	r := rand.New(rand.NewPCG(3, 4))
	records, want := make([]string, count), make([]branch, count)
	for n := range records {
		records[n] = strings.ReplaceAll(drawBranch(r, 2), "\n", " ")
		if err := stdv1.Unmarshal([]byte(records[n]), &want[n]); err != nil {
			t.Fatal(err)
		}
	}
	lines := briskv1.Lines[branch](strings.NewReader(strings.Join(records, "\n")))
	elements := briskv1.Elements[branch](iotest.HalfReader(strings.NewReader("["+strings.Join(records, ",")+"]")), "")
	for _, sequence := range []iter.Seq2[branch, error]{lines, elements} {
		var got []branch
		for record, err := range sequence {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, record)
		}
		if !reflect.DeepEqual(got, want) {
			t.Error("the records differ from the standard package's")
		}
	}
}

func TestCallbacksNestToTheLimit(t *testing.T) {
	for _, depth := range []int{10000, 10001} {
		text := strings.Repeat(`{"Next":`, depth) + "null" + strings.Repeat("}", depth)
		err := json.Unmarshal([]byte(text), new(plainBranch))
		if (err != nil) != (depth > 10000) {
			t.Errorf("%d levels: got %.100v", depth, err)
		}
	}
}

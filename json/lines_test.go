package json_test

import (
	std "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

func TestLinesAsPeopleSaveThem(t *testing.T) {
	const a, b = `{"n":1,"s":"é"}`, `{"n":2}`
	for _, input := range []string{
		a + "\n" + b + "\n", a + "\n" + b, a + "\r\n" + b + "\r\n", "\ufeff" + a + "\n" + b, "\ufeff\r\n" + a + "\n\n \t\r\n " + b + " \n\n",
		"\ufeff" + a + "\n\ufeff" + b + "\n",
	} {
		checkOutcomes(t, input, json.Lines[entry], "{1 é}", "{2 }")
	}
	for _, input := range []string{"", "\n", "\ufeff", " \r\n "} {
		checkOutcomes(t, input, json.Lines[entry])
	}
}

func TestLinesGoOnAfterBadOnes(t *testing.T) {
	input := "\ufeff{\"n\":\"1\",\"s\":\"kept?\"}\r\n\n{\"n\":\r\n{\"n\":4}\n{} {}\n{\"s\":\"a\n\x00\n{\"n\":8}\n{\"n\":9"
	checkOutcomes(t, input, json.Lines[entry],
		`line 1, column 6, at "/n": expected an integer, found a string`, `line 3, column 6, at "/n": the input ends`, "{4 }",
		"line 5, column 4: there is more", "line 6, column 8", "line 7, column 1: invalid character", "{8 }", "line 9, column 7")
	for v, err := range json.Lines[entry](strings.NewReader(input)) {
		_, isType := errors.AsType[*json.UnmarshalTypeError](err)
		if e := json.Explain(err, nil, nil); !isType || v != (entry{}) || e.Line != 1 || e.Pointer != "/n" {
			t.Errorf("got %v, %v", v, err)
		}
		break
	}
}

// A line means what it would on its own, whatever stands on the next.
func TestLinesMatchUnmarshal(t *testing.T) {
	type record struct {
		A    []int
		Name string
		Any  any
	}
	g := difftest.NewGen(8)
	var lines, want []string
	for n := range difftest.Scale(3000) {
		doc := strings.NewReplacer("\n", " ", "\ufeff", "").Replace(string(g.Document(reflect.TypeFor[record]())))
		if n%3 == 0 {
			doc = `{"A":[1,22,333,4444,55555,6,77,888,9999,10,11,12],"Name":"é\u00e9\ud83d\ude00","Any":[true,null,-1.5e3]}`
			lines, doc = append(lines, doc[:n%len(doc)]), doc[n%len(doc):]
		}
		lines = append(lines, doc)
	}
	for n, line := range lines {
		var v record
		if line = strings.TrimSuffix(line, "\r"); strings.Trim(line, " \t\r") == "" {
			continue
		} else if err := json.Unmarshal([]byte(line), &v); err != nil {
			want = append(want, fmt.Sprintf("line %d,%s", n+1, strings.TrimPrefix(json.Explain(err, []byte(line), &v).Error(), "line 1,")))
		} else {
			want = append(want, fmt.Sprint(v))
		}
	}
	checkOutcomes(t, strings.Join(lines, "\n"), json.For[record](lenient).Lines, want...)
}

func TestLinesNamesOtherFormats(t *testing.T) {
	for input, want := range map[string]string{"{}\r{}\r": "lone CR", "[\n {}\n]\n": "spread over several"} {
		var first error
		for _, err := range json.Lines[struct{}](strings.NewReader(input)) {
			first = err
			break
		}
		if first == nil || !strings.Contains(first.Error(), want) || !strings.Contains(first.Error(), "line 1") {
			t.Errorf("%q gives %v, want %q", input, first, want)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("\ufeff{\"a\":1}\r\n\n[1,\n\"long enough to be over the limit\"\n2")
	lines := json.For[any](json.New(json.MaxBytes(20))).Lines
	f.Fuzz(func(t *testing.T, input string) {
		var want []string
		for n, line := range strings.Split(input, "\n") {
			var v any
			if line = strings.TrimSuffix(strings.TrimPrefix(line, "\ufeff"), "\r"); len(line) <= 20 && strings.Trim(line, " \t\r") == "" {
				continue
			} else if len(line) > 20 || std.Unmarshal([]byte(line), &v) != nil {
				want = append(want, fmt.Sprintf("line %d,", n+1))
			} else {
				want = append(want, fmt.Sprint(v))
			}
		}
		checkOutcomes(t, input, lines, want...)
	})
}

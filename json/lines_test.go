package json_test

import (
	std "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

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

func TestOtherFormatsGiveOneError(t *testing.T) {
	for input, want := range map[string]string{
		"\x1f\x8b\x08\x00\n1\n":         "the input is compressed with gzip",
		"\x28\xb5\x2f\xfd\x00\n1\n":     "the input is compressed with zstd",
		"\xff\xfe[\x00]\x00\n\x001\x00": "the input is UTF-16",
		"[\x00]\x00\n\x00":              "the input is UTF-16",
		"\x1e[1]\n\x1e[2]\n":            "the input is a JSON text sequence",
	} {
		want = "line 1, column 1: " + want
		checkOutcomes(t, input, json.Lines[any], want)
		checkOutcomes(t, input, elementsAt[any](nil, ""), want)
		checkOutcomes(t, input, membersAt[any](nil, "/a"), want)
	}
	checkOutcomes(t, "{}\r{}\r", json.Lines[any], "line 1, column 1: expected lines that end in LF or CRLF")
	checkOutcomes(t, "\n[\n {},\n {}\n]\n", json.Lines[any], "line 2, column 1: expected one value on each line, but this is an array")
}

func TestPartsOfAnIndentedValueAreNoRecords(t *testing.T) {
	const part = ", column 1: expected one value on each line, but this is part of one that starts on line 2"
	checkOutcomes(t, "1\n{\n  \"a\": [\n    2\n  ]\n}\n3\n{\n4\n 5", json.Lines[any],
		"1", "line 2,", "line 3"+part, "line 4"+part, "line 5"+part, "line 6,", "3", "line 8,", "4", "5")
	checkOutcomes(t, "1\n[\n2,\n3\n]\n4", json.Lines[any], "1", "line 2,", "line 3"+part, "line 4"+part, "line 5,", "4")
	checkOutcomes(t, "1\n[2,\n 3,\n 4\n]\n5", json.Lines[any], "1", "line 2,", "line 3,", "line 4"+part, "line 5,", "5")
}

var (
	indents     = regexp.MustCompile("(?:^|\n)(\ufeff?)[ \t\r]+")
	finalCommas = regexp.MustCompile(",[ \t\r]*\n")
)

func FuzzLines(f *testing.F) {
	f.Add("\ufeff{\"a\":1}\r\n\n[1,\n\"long enough to be over the limit\"\n2")
	lines := json.For[any](json.New(json.MaxBytes(20))).Lines
	f.Fuzz(func(t *testing.T, input string) {
		// A good first line rules out another format, and no indent or final comma a value on several lines.
		input = "0\n" + finalCommas.ReplaceAllString(indents.ReplaceAllString(input, "\n$1"), ",x\n")
		var want []string
		for n, line := range strings.Split(input, "\n") {
			var v any
			if line = strings.TrimSuffix(strings.TrimPrefix(line, "\ufeff"), "\r"); len(line) <= 20 && strings.Trim(line, " \t\r") == "" {
				continue
			} else if len(line) > 20 || !utf8.ValidString(line) || std.Unmarshal([]byte(line), &v) != nil {
				want = append(want, fmt.Sprintf("line %d,", n+1))
			} else {
				want = append(want, fmt.Sprint(v))
			}
		}
		checkOutcomes(t, input, lines, want...)
	})
}

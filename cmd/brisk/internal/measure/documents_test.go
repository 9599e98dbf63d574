package measure

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(text string) ([]document, error) {
	return readDocuments([]string{"-"}, strings.NewReader(text))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\"a\":\"é\"}\n[2]\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":            clean,
		"no final newline": strings.TrimSpace(clean),
		"byte-order mark":  "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", " \n\n\t"),
		"UTF-16":           utf16,
	} {
		docs, err := read(text)
		if err != nil || len(docs) != 2 || string(docs[0].text) != `{"a":"é"}` || string(docs[1].text) != "[2]" {
			t.Errorf("%s: got %+v, %v", name, docs, err)
		}
	}
}

func TestIndentedDocumentsMayFollowEachOther(t *testing.T) {
	docs, err := read("{\n  \"a\": 1\n}\n {\n}\n12")
	var places []string
	for _, doc := range docs {
		places = append(places, strings.TrimPrefix(doc.place(0, 0), "standard input:"))
	}
	if want := []string{"1:1", "4:2", "6:1"}; err != nil || !slices.Equal(places, want) {
		t.Errorf("documents start at %v, %v; want %v", places, err, want)
	}
}

func TestTextThatIsNotJSONGetsItsPlace(t *testing.T) {
	for text, place := range map[string]string{
		"":                           "1:1",
		"name,age\n":                 "1:2",
		"12,13\n":                    "1:3",
		"{} {}":                      "1:4",
		"\ufeff{\"é\": x}":           "1:7",
		"{\r\n  \"a\": 1,\r\n}":      "2:9",
		"{}\n\n  [1,]\n":             "3:5",
		"{}\n{\"cut\":[1\n{}\n{}\n":  "2:10",
		"{\n}\n{\n  \"a\": tru\n}\n": "4:11",
	} {
		_, err := read(text)
		if want := "standard input:" + place + ": not JSON: "; !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s...", text, err, want)
		}
	}
}

func TestThinSpreadsItsSample(t *testing.T) {
	docs, _ := read(strings.Repeat("[1,2,3,44]\n", 100))
	if kept := thin(docs, 2000); len(kept) != 100 {
		t.Errorf("kept %d documents of 100 that fit", len(kept))
	}
	if kept := thin(docs, 300); totalBytes(kept) > 300 || len(kept) < 15 || kept[len(kept)-1].line < 90 {
		t.Errorf("kept %d documents, up to line %d", len(kept), kept[len(kept)-1].line)
	}
	if kept := thin(docs[:1], 1); len(kept) != 1 {
		t.Error("dropped the only document")
	}
}

// FuzzSplit holds split to encoding/json's idea of where values end.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"{}\n[1]\r\n\n 2", "{\n}\n{", "1 2", "\"a\"\n\"b", "\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want []string
		dec, valid := json.NewDecoder(strings.NewReader(text)), true
		for valid && strings.Trim(text[dec.InputOffset():], space) != "" {
			rest := text[dec.InputOffset():]
			gap := rest[:len(rest)-len(strings.TrimLeft(rest, space))]
			var raw json.RawMessage
			valid = dec.Decode(&raw) == nil && (want == nil || strings.Contains(gap, "\n"))
			want = append(want, string(raw))
		}
		docs, err := split("f", []byte(text))
		if (err == nil) != (valid && want != nil) {
			t.Fatalf("got the error %v", err)
		}
		if err == nil && !slices.EqualFunc(docs, want, func(d document, s string) bool { return string(d.text) == s }) {
			t.Errorf("got %+v, want %q", docs, want)
		}
	})
}

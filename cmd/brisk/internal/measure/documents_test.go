package measure

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func read(text string) ([]document, error) {
	docs, _, err := readDocuments([]string{"-"}, strings.NewReader(text), maxInputBytes)
	return docs, err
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

func texts(docs []document) (all []string) {
	for _, doc := range docs {
		all = append(all, string(doc.text))
	}
	return all
}

// Wherever the limit falls, the documents are whole, and little more is read.
func TestOnlyTheStartOfALargeInputIsRead(t *testing.T) {
	for _, doc := range []string{`{"a":"é\u00e9","b":[true,null]}`, "-12.5e+10", "{\n  \"a\": 1\n}"} {
		for limit := 1; limit < 200; limit++ {
			for _, c := range []struct{ text, whole string }{
				{strings.Repeat(doc+"\r\n", 5000), `^D( D)*$`},
				{"[" + strings.Repeat(doc+",", 5000) + "0]", `^\[D(,D)*\]$`},
			} {
				input := strings.NewReader(c.text)
				docs, partial, err := readDocuments([]string{"-"}, input, limit)
				got := strings.ReplaceAll(strings.Join(texts(docs), " "), doc, "D")
				if whole, _ := regexp.MatchString(c.whole, got); err != nil || !partial || !whole {
					t.Fatalf("%.20q, limit %d: got %s, %v, %v", c.text, limit, got, partial, err)
				}
				if read := len(c.text) - input.Len(); totalBytes(docs) > limit+2*len(doc)+2 || read > 8<<10 {
					t.Fatalf("%.20q, limit %d: kept %d bytes and read %d", c.text, limit, totalBytes(docs), read)
				}
			}
		}
	}
}

func TestOneLargeObjectIsReadWhole(t *testing.T) {
	text := `{"a":[` + strings.Repeat("1,", 1000) + "1]}"
	docs, partial, err := readDocuments([]string{"-"}, strings.NewReader(text), 100)
	if err != nil || partial || !slices.Equal(texts(docs), []string{text}) {
		t.Errorf("got %d documents, %v, %v", len(docs), partial, err)
	}
}

func TestCompressedFilesShareTheLimit(t *testing.T) {
	t.Chdir(t.TempDir())
	var gz bytes.Buffer
	w := gzip.NewWriter(&gz)
	fmt.Fprint(w, strings.Repeat("[1]\n", 100))
	w.Close()
	zst, _ := zstd.NewWriter(nil)
	for name, content := range map[string][]byte{
		"a.jsonl.gz": gz.Bytes(), "b.jsonl.zst": zst.EncodeAll([]byte(strings.Repeat("[2]\n", 100)), nil),
		"cut.gz": gz.Bytes()[:gz.Len()-5], "misnamed.json": gz.Bytes(),
	} {
		if err := os.WriteFile(name, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	docs, partial, err := readDocuments([]string{"a.jsonl.gz", "b.jsonl.zst"}, nil, 16)
	if got := fmt.Sprint(texts(docs), partial, err); got != "[[1] [1] [2] [2]] true <nil>" {
		t.Error("got", got)
	}
	for file, want := range map[string]string{"cut.gz": "cut.gz: unexpected EOF", "misnamed.json": "misnamed.json is compressed"} {
		if _, _, err := readDocuments([]string{file}, nil, maxInputBytes); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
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
		docs, err := split("f", []byte(text), false)
		if (err == nil) != (valid && want != nil) {
			t.Fatalf("got the error %v", err)
		}
		if err == nil && !slices.EqualFunc(docs, want, func(d document, s string) bool { return string(d.text) == s }) {
			t.Errorf("got %+v, want %q", docs, want)
		}
	})
}

package download

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

// entries describes what readList finds.
func entries(r io.Reader) (found []string, err error) {
	err = readList(r, func(e entry) bool {
		text := e.request.URL + e.request.SHA256
		if e.err != nil {
			text = "bad"
		}
		found = append(found, fmt.Sprint(e.line, " ", text))
		return true
	})
	return found, err
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	const clean = "a\n\n# note\né#top\nc sha256=12\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, list := range map[string]string{
		"clean":            clean,
		"byte-order mark":  "\ufeff" + clean,
		"joined files":     strings.Replace(clean, "é", "\ufeffé", 1),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(clean),
		"spaces":           strings.ReplaceAll(clean, "\n", " \t\n\u00a0 "),
		"end comments":     strings.ReplaceAll(clean, "\n", " # why\n"),
		"Latin-1 comment":  strings.Replace(clean, "note", "caf\xe9", 1),
		"long comment":     strings.Replace(clean, "note", strings.Repeat("x ", maxLine), 1),
		"UTF-16":           utf16,
	} {
		got, err := entries(strings.NewReader(list))
		if want := []string{"1 a", "4 é#top", "5 c12"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBadLines(t *testing.T) {
	for _, line := range []string{"a b", "a sha256=", "caf\xe9", "#\ra\rb", strings.Repeat("x", 3*maxLine), strings.Repeat(" ", maxLine) + "x"} {
		got, err := entries(strings.NewReader("a\n" + line + "\nc"))
		if want := []string{"1 a", "2 bad", "3 c"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%.20q: got %.20q, %v", line, got, err)
		}
	}
	got, err := entries(io.MultiReader(strings.NewReader("whole\nhal"), iotest.ErrReader(io.ErrClosedPipe)))
	if !errors.Is(err, io.ErrClosedPipe) || len(got) != 1 {
		t.Errorf("a failed read: got %q, %v", got, err)
	}
}

func TestLongestLine(t *testing.T) {
	for _, end := range []string{"", "\n", "\r\n"} {
		for size, want := range map[int]string{maxLine: "1 xxx", maxLine + 1: "1 bad"} {
			got, err := entries(strings.NewReader(strings.Repeat("x", size) + end))
			if err != nil || len(got) != 1 || !strings.HasPrefix(got[0], want) {
				t.Errorf("%d bytes and %q: got %.20q, %v", size, end, got, err)
			}
		}
	}
}

func FuzzList(f *testing.F) {
	f.Add("a\n\n # b\nc sha256=1 # d\ne f")
	f.Fuzz(func(t *testing.T, list string) {
		plain, err := entries(strings.NewReader(list))
		if err != nil {
			t.Fatal(err)
		}
		if len(list) > maxLine/2 || strings.ContainsFunc(list, func(r rune) bool { return r == '\r' || r > '~' }) {
			return
		}
		want := 0
		for line := range strings.Lines(list) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				want++
			}
		}
		saved, _ := entries(strings.NewReader("\ufeff" + strings.ReplaceAll(list, "\n", " \r\n")))
		if len(plain) != want || !slices.Equal(plain, saved) {
			t.Errorf("want %d entries; got %q, and %q as Windows saves it", want, plain, saved)
		}
	})
}

func TestFieldsOfALine(t *testing.T) {
	digest := digestOf("")
	for line, wantName := range map[string]string{
		"u D": "", "u sha256:D": "", "u SHA256=D": "", "u\tsha-256=D": "", "D  u": "", `"u"	"D"`: "",
		"u D name=a/b.csv":             "a/b.csv",
		"u out=a checksum=sha-256=D":   "a",
		`u Name="my #1 file" D # note`: "my #1 file",
		`name='say "a"' u D`:           `say "a"`,
		"u name=it's D":                "it's",
	} {
		req, err := parseLine(strings.Replace(line, "D", digest, 1))
		if err != nil || req.URL != "u" || req.SHA256 != digest || req.Name != wantName {
			t.Errorf("%s: got %+v, %v", line, req, err)
		}
	}
	for line, want := range map[string]string{
		"u file.csv":           "name=",
		"u name=my file":       "name=",
		"u name=":              "empty",
		`u name="a`:            "quote",
		`"u","a"`:              "spaces or tabs",
		"u name=a name=b":      "two names",
		"u md5=" + digest[:32]: "not a SHA-256",
		"u " + digest[1:]:      "not a SHA-256",
		"u," + digest:          "space or a tab",
		"u;sha256=" + digest:   "space or a tab",
		"name=a":               "no URL",
		"u name=caf\xe9":       "UTF-8",
	} {
		if _, err := parseLine(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

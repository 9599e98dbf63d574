package download

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/briskgo/brisk/fetch"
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
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				want++
			}
		}
		saved, _ := entries(strings.NewReader("\ufeff" + strings.ReplaceAll(list, "\n", " \r\n")))
		if len(plain) != want || !slices.Equal(plain, saved) {
			t.Errorf("want %d entries; got %q, and %q as Windows saves it", want, plain, saved)
		}
	})
}

func TestSize(t *testing.T) {
	for text, want := range map[string]Size{
		"4096": 4096, "7B": 7, "500kB": 500e3, "1.5 MB": 1.5e6, "20m": 20e6, "1GiB": 1 << 30,
		"": 0, "0": 0, "-1": 0, "MB": 0, "1XB": 0, "1KMB": 0, "1iB": 0, "1e30": 0, "NaN": 0, "NaN B": 0,
	} {
		var got Size
		if err := got.Set(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
	if got := fmt.Sprint(Size(999), Size(999_999), Size(72e6)); got != "999 B 1.0 MB 72.0 MB" {
		t.Error(got)
	}
}

func newServer(t *testing.T) string {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/missing" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, r.Header.Get("X-Text"))
	}))
	t.Cleanup(s.Close)
	return s.URL
}

func run(t *testing.T, c Config) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	c.Stdout, c.Stderr, c.Concurrency, c.StallTimeout = &out, &errs, 4, time.Minute
	err = Run(t.Context(), c)
	return out.String(), errs.String(), err
}

func TestReports(t *testing.T) {
	url, dir := newServer(t), t.TempDir()
	private := strings.Replace(url, "//", "//me:secret@", 1)
	list := filepath.Join(dir, "list")
	if err := os.WriteFile(list, fmt.Appendf(nil, "# images\n%s/b?secret\nnonsense\n%[1]s/missing?secret\nsecret words\n", private), 0o666); err != nil {
		t.Fatal(err)
	}
	c := Config{URLs: []string{url + "/a"}, Lists: []string{list, "-"}, Dir: dir, Headers: []string{"x-text: hello"}}

	c.Stdin = strings.NewReader("\n" + url + "/c")
	stdout, stderr, err := run(t, c)
	if err == nil || err.Error() != "3 of 6 downloads failed" || strings.Contains(stdout+stderr, "secret") {
		t.Errorf("got %v after\n%s%s", err, stdout, stderr)
	}
	for _, want := range []string{
		"saved\tb\t5\t" + url + "/b\n",
		"list, line 3: nonsense: invalid request: the URL must start with http",
		"list, line 4: " + url + "/missing: HTTP 404 Not Found\n",
		"list, line 5: the line is not one URL",
		"3 saved (15 B in ",
	} {
		if !strings.Contains(stdout+stderr, want) {
			t.Errorf("%q is missing from\n%s%s", want, stdout, stderr)
		}
	}

	c.Stdin, c.JSON = strings.NewReader("\n"+url+"/c"), true
	stdout, _, _ = run(t, c)
	var got []string
	for text := range strings.Lines(stdout) {
		var l line
		if err := json.Unmarshal([]byte(text), &l); err != nil || strings.Contains(text, "secret") {
			t.Errorf("%s: %v", text, err)
		}
		got = append(got, fmt.Sprintf("%s:%d %s %s", filepath.Base(l.List), l.Line, l.Status, l.File))
	}
	slices.Sort(got)
	want := []string{".:0 existing a", "list:2 existing b", "list:3 failed ", "list:4 failed ", "list:5 failed ", "standard input:2 existing c"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMisuse(t *testing.T) {
	urls, dir := []string{newServer(t)}, t.TempDir()
	for want, c := range map[string]Config{
		"nothing to fetch":  {Dir: dir},
		"reading the list":  {Dir: dir, Lists: []string{filepath.Join(dir, "absent")}},
		"--header number 1": {Dir: dir, URLs: urls, Headers: []string{"secret"}},
		"name is malformed": {Dir: dir, URLs: urls, Headers: []string{"Bearer secret: x"}},
		"output folder":     {Dir: os.Args[0], URLs: urls},
	} {
		if _, _, err := run(t, c); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBar(t *testing.T) {
	var screen bytes.Buffer
	b := newBar(&screen, &input{urls: make([]string, 4)})
	b.samples[0].at = time.Now().Add(-time.Hour)
	b.update(fetch.Progress{ID: 1, New: 3600e6, Have: 3600e6, Size: 3600e6})
	b.forget(1)
	b.update(fetch.Progress{ID: 2, New: 3600e6, Have: 3600e6, Size: 7200e6})
	b.draw(1)
	for _, want := range []string{"37%", "1/4 files, 2.0 MB/s, 1h40m"} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("%q is missing from %q", want, screen.String())
		}
	}
}

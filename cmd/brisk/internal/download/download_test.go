package download

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/fetch"
)

func TestSize(t *testing.T) {
	for text, want := range map[string]Size{
		"4096": 4096, "7B": 7, "500kB": 500e3, "1.5 MB": 1.5e6, "20m": 20e6, "1GiB": 1 << 30,
		"0": 0, "": 0, "0.1": 0, "-1": 0, "MB": 0, "1XB": 0, "1KMB": 0, "1iB": 0, "1e30": 0, "NaN": 0, "NaN B": 0,
	} {
		var got Size
		if err := got.Set(text); got != want || (err != nil) != (want == 0 && text != "0") {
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

func TestDataThatRecurs(t *testing.T) {
	source, dir := t.TempDir(), t.TempDir()
	s := httptest.NewServer(http.FileServer(http.Dir(source)))
	defer s.Close()
	publish := func(name, text string) {
		path := filepath.Join(source, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
		if err != nil {
			t.Fatal(err)
		}
	}
	night := 0
	fetchAll := func(c Config, want ...string) {
		t.Helper()
		night++
		list := fmt.Sprintf("%s/day=1/part?sig=%d\n%[1]s/day=2/part?sig=%[2]d name='my parts/two'\n", s.URL, night)
		c.Dir, c.Lists, c.Stdin, c.KeepPaths = dir, []string{"-"}, strings.NewReader(list), true
		stdout, stderr, _ := run(t, c)
		for _, text := range want {
			if !strings.Contains(filepath.ToSlash(stdout)+stderr, text) {
				t.Errorf("night %d: %q is missing from\n%s%s", night, text, stdout, stderr)
			}
		}
	}
	publish("day=1/part", "one")
	publish("day=2/part", "two")
	fetchAll(Config{}, "saved\tday=1/part\t3", "saved\tmy parts/two\t3")

	publish("day=2/part", "second")
	fetchAll(Config{}, "existing\tday=1/part\t3", "existing\tmy parts/two\t3")
	fetchAll(Config{Refresh: true}, "existing\tday=1/part\t3", "saved\tmy parts/two\t6")

	checked := Config{Checksums: []string{s.URL + "/SHA256SUMS"}}
	publish("SHA256SUMS", digestOf("one")+"  day=1/part\n"+digestOf("other")+"  day=2/part\n")
	fetchAll(checked, "existing\tday=1/part\t3", "line 2: "+s.URL+"/day=2/part: SHA-256 mismatch")
	publish("SHA256SUMS", digestOf("one")+"  elsewhere\n")
	fetchAll(checked, "no digest for this file", "2 failed")
}

func TestStandardOutput(t *testing.T) {
	url := newServer(t)
	for text, isRight := range map[string]bool{"hello": true, "other": false} {
		list := strings.NewReader(url + " " + digestOf(text))
		stdout, stderr, err := run(t, Config{Dir: "-", Lists: []string{"-"}, Stdin: list, Headers: []string{"X-Text: hello"}})
		if isRight && (err != nil || stdout != "hello") || !isRight && !errors.Is(err, fetch.ErrChecksum) || stderr != "" {
			t.Errorf("expecting %s: got %q and %q, %v", text, stdout, stderr, err)
		}
	}
}

func TestMisuse(t *testing.T) {
	urls, dir := []string{newServer(t)}, t.TempDir()
	for want, c := range map[string]Config{
		"nothing to fetch":      {Dir: dir},
		"reading the list":      {Dir: dir, Lists: []string{filepath.Join(dir, "absent")}},
		"--header number 1":     {Dir: dir, URLs: urls, Headers: []string{"secret"}},
		"name is malformed":     {Dir: dir, URLs: urls, Headers: []string{"Bearer secret: x"}},
		"reading the checksums": {Dir: dir, URLs: urls, Checksums: []string{urls[0] + "/missing?secret"}},
		"there are more":        {Dir: "-", URLs: append(urls, urls...)},
		"there is none":         {Dir: "-", Lists: []string{"-"}, Stdin: strings.NewReader("# nothing")},
		"line 2: the line":      {Dir: "-", Lists: []string{"-"}, Stdin: strings.NewReader(urls[0] + "\nsecret words")},
		"do not apply":          {Dir: "-", URLs: urls, JSON: true},
		"HTTP 404":              {Dir: "-", URLs: []string{urls[0] + "/missing?secret"}},
		"output folder":         {Dir: os.Args[0], URLs: urls},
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

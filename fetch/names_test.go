package fetch

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestNameFromURL(t *testing.T) {
	long := strings.Repeat("é", 200)
	for path, want := range map[string]string{
		"/a/b.jpg?c=/d#e":         "b.jpg",
		"/a/caf%C3%A9%20au+lait":  "café au+lait",
		"/docs/":                  "docs",
		"":                        "index",
		"/a/..":                   "index",
		"/%2e%2e":                 "index",
		"/..%2F..%2Fup":           ".._.._up",
		"/..%5Cup":                ".._up",
		"/a%00%0A%FF%E2%80%AEb":   "a____b",
		"/.brisk-fetch":           "_.brisk-fetch",
		"/" + long + ".tar.gz":    long[:248] + ".tar.gz",
		"/a." + long + long + "x": "a." + long[:252],
	} {
		u, err := url.Parse("http://host" + path)
		must(t, err)
		if got := nameFromURL(u); got != want {
			t.Errorf("%s is named %q, want %q", path, got, want)
		}
	}
}

func TestPathFromURL(t *testing.T) {
	for path, want := range map[string]string{
		"/day=1/part-0.jsonl.gz?a=/b": "day=1/part-0.jsonl.gz",
		"":                            "index",
		"/docs/":                      "docs/index",
		"//a///./b":                   "a/b",
		"/../../a/b/../c":             "a/c",
		"/%2e%2e/%2E%2E/up":           "up",
		"/a/..%2F..%2Fup/..%5Cx":      "a/.._.._up/.._x",
		"/.brisk-fetch/journal":       "_.brisk-fetch/journal",
		"/caf%C3%A9/a%0Ab":            "café/a_b",
	} {
		u, err := url.Parse("http://host" + path)
		must(t, err)
		if got := filepath.ToSlash(pathFromURL(u)); got != want {
			t.Errorf("%s is named %q, want %q", path, got, want)
		}
	}
}

func TestSuffixComesBeforeAllExtensions(t *testing.T) {
	for _, want := range []string{
		"part-0*.jsonl.gz", "a*.csv.zst", "p*.c000.snappy.parquet", "app-1.2.3*.tar.gz.sig", "lib*.min.js",
		"disk*.7z.001", "log.2025-01-02*.gz", "Dr. No*.mp4", "plain*", ".profile*", ".env*.local",
	} {
		if got := withSuffix(strings.Replace(want, "*", "", 1), "*"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("a/..%2f%ff.tar.gz")
	f.Add(".BRISK")
	f.Add("../.brisk.txt/")
	f.Fuzz(func(t *testing.T, path string) {
		u, err := url.Parse(escapeURL("http://host/" + path))
		if err != nil || len(path) > maxName/4 {
			return
		}
		for n := range 3 {
			last := fileKey{}.alternative(nameFromURL(u), n)
			if last != filepath.Base(last) {
				t.Fatalf("%q is named %q", path, last)
			}
			for _, name := range []string{last, fileKey{}.alternative(pathFromURL(u), n)} {
				clean, err := cleanName(name)
				if err != nil || clean != name || len(filepath.Base(name)) > maxSegment || !utf8.ValidString(name) {
					t.Fatalf("%q is named %q: %v", path, name, err)
				}
			}
		}
	})
}

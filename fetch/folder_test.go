package fetch

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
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

func FuzzNameFromURL(f *testing.F) {
	f.Add("a/..%2f%ff.tar.gz")
	f.Add(".BRISK")
	f.Add(".brisk.txt")
	f.Fuzz(func(t *testing.T, path string) {
		u, err := url.Parse("http://host/" + path)
		if err != nil {
			return
		}
		for n := range 3 {
			name := fileKey{}.alternative(nameFromURL(u), n)
			if clean, err := cleanName(name); err != nil || clean != filepath.Base(name) || len(name) > maxSegment || !utf8.ValidString(name) {
				t.Fatalf("%q is named %q: %v", path, name, err)
			}
		}
	})
}

func TestURLsShareNoFile(t *testing.T) {
	s, dir := serveEcho(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "mine.txt"), []byte("mine"), 0o666))
	must(t, os.Mkdir(filepath.Join(dir, "folder"), 0o777))
	paths := []string{"/a/f.jpg", "/b/f.jpg", "/a/f.jpg?v=2", "/mine.txt", "/folder", "/a/f.jpg", "/b/f.jpg#again"}
	var urls []string
	for _, p := range paths {
		urls = append(urls, s.URL+p)
	}
	first := succeed(t, len(urls), ToFiles(t.Context(), dir, URLs(urls...), quick))
	want := map[string]string{"mine.txt": "mine"}
	for i, res := range first[:5] {
		want[res.Name] = paths[i]
	}
	if first[0].Name != "f.jpg" || !strings.HasSuffix(first[1].Name, ".jpg") || len(want) != 6 {
		t.Errorf("names: %q", want)
	}
	if first[5].Name != first[0].Name || first[6].Name != first[1].Name || !first[5].Existing {
		t.Errorf("a repeated URL got %+v", first[5:])
	}
	wantFolder(t, dir, want)

	// The same in another order fetches nothing, and after a deletion one file.
	for i, res := range succeed(t, 3, ToFiles(t.Context(), dir, URLs(urls[2], urls[1], urls[0]), quick)) {
		if !res.Existing || res.Name != first[2-i].Name || res.Size != first[2-i].Size {
			t.Errorf("second run: %+v", res)
		}
	}
	must(t, os.Remove(filepath.Join(dir, "f.jpg")))
	succeed(t, len(urls), ToFiles(t.Context(), dir, URLs(urls...), quick))
	wantFolder(t, dir, want)
	if n := s.requests.Load(); n != 6 {
		t.Errorf("%d requests, want 6", n)
	}
}

func TestNameTakenDuringDownload(t *testing.T) {
	for _, size := range []int{4, smallFile + 1} {
		dir, body := t.TempDir(), content("theirs", size)
		mine := string(content("mine", size))
		s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			if err := os.WriteFile(filepath.Join(dir, r.URL.Path), []byte(mine), 0o666); err != nil {
				t.Error(err)
			}
			sendFile(w, r, "", body)
		})
		all := collect(ToFiles(t.Context(), dir, requests(Request{URL: s.URL + "/a"}, Request{URL: s.URL + "/b", Name: "b"}), quick))
		if all[0].err != nil || !errors.Is(all[1].err, ErrNameTaken) {
			t.Errorf("got %v and %v", all[0].err, all[1].err)
		}
		wantFolder(t, dir, map[string]string{"a": mine, "b": mine, all[0].result.Name: string(body)})
	}
}

func TestTouchedAndEditedFiles(t *testing.T) {
	s, dir := serveEcho(t), t.TempDir()
	urls := URLs(s.URL+"/touched", s.URL+"/edited")
	succeed(t, 2, ToFiles(t.Context(), dir, urls, Options{Sync: true}))
	must(t, os.WriteFile(filepath.Join(dir, "edited"), []byte("/EDITED"), 0o666))
	for _, name := range []string{"touched", "edited"} {
		must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(time.Hour)))
	}
	again := succeed(t, 2, ToFiles(t.Context(), dir, urls, quick))
	if !again[0].Existing || again[1].Existing {
		t.Errorf("got %+v", again)
	}
	wantFolder(t, dir, map[string]string{"touched": "/touched", "edited": "/EDITED", again[1].Name: "/edited"})
}

func TestNewDigestReplacesOwnFile(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request, nth int) { send(w, []byte{"-abc"[nth]}) })
	dir := t.TempDir()
	for _, step := range []struct{ ask, want string }{{"a", "a"}, {"a", "a"}, {"x", "a"}, {"c", "c"}} {
		_, err := only(t, ToFiles(t.Context(), dir, requests(Request{URL: s.URL + "/f", SHA256: digest([]byte(step.ask))}), quick))
		if errors.Is(err, ErrChecksum) != (step.ask != step.want) {
			t.Errorf("asking for %s: %v", step.ask, err)
		}
		wantFolder(t, dir, map[string]string{"f": step.want})
	}
}

func TestChosenNames(t *testing.T) {
	s, dir := serveEcho(t), t.TempDir()
	all := collect(ToFiles(t.Context(), dir, requests(
		Request{URL: s.URL + "/1", Name: "a/b/c"},
		Request{URL: s.URL + "/1", Name: "a/b/../copy"},
		Request{URL: s.URL + "/2", Name: "a/b/c"},
	), quick))
	if all[0].err != nil || all[1].err != nil || !errors.Is(all[2].err, ErrNameTaken) {
		t.Errorf("got %v", all)
	}
	wantFolder(t, dir, map[string]string{"a/b/c": "/1", "a/copy": "/1"})
	for _, name := range []string{"../x", "a/../../x", filepath.Join(dir, "x"), ".", ".brisk-fetch/journal", "a\nb"} {
		if _, err := only(t, ToFiles(t.Context(), dir, requests(Request{URL: s.URL, Name: name}), quick)); !errors.Is(err, ErrBadRequest) {
			t.Errorf("name %q: got %v", name, err)
		}
	}
}

func TestLinksLeadNowhere(t *testing.T) {
	s, dir, outside := serveEcho(t), t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, "out")); err != nil {
		t.Skip(err)
	}
	must(t, os.Symlink(filepath.Join(outside, "f"), filepath.Join(dir, "f")))
	all := collect(ToFiles(t.Context(), dir, requests(Request{URL: s.URL + "/f"}, Request{URL: s.URL, Name: "out/g"}), quick))
	if all[0].err != nil || all[1].err == nil {
		t.Errorf("got %v", all)
	}
	wantFolder(t, dir, map[string]string{all[0].result.Name: "/f"})

	dir = t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(dir, stateDir)))
	if _, err := only(t, ToFiles(t.Context(), dir, URLs(s.URL), quick)); err == nil {
		t.Error("the journal followed a link")
	}
	wantFolder(t, outside, nil)
}

func TestOneRunAtATime(t *testing.T) {
	s, dir := serveEcho(t), t.TempDir()
	for _, err := range ToFiles(t.Context(), dir, URLs(s.URL+"/a"), quick) {
		must(t, err)
		if _, err := only(t, ToFiles(t.Context(), dir, URLs(s.URL+"/b"), quick)); !errors.Is(err, ErrFolderBusy) {
			t.Errorf("got %v", err)
		}
	}
	succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/b"), quick))
}

func TestDamagedJournal(t *testing.T) {
	s, dir := serveEcho(t), t.TempDir()
	path := filepath.Join(dir, stateDir, "journal")
	succeed(t, 2, ToFiles(t.Context(), dir, numbered(s.URL+"/", 2), quick))
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, append(text, "\x00rubbish\nF\tcut o"...), 0o666))
	for range 2 {
		succeed(t, 3, ToFiles(t.Context(), dir, numbered(s.URL+"/", 3), quick))
	}
	if n := s.requests.Load(); n != 3 {
		t.Errorf("%d requests, want 3", n)
	}

	must(t, os.WriteFile(path, []byte("brisk fetch journal, format 2\n"), 0o666))
	if _, err := only(t, ToFiles(t.Context(), dir, URLs(s.URL), quick)); err == nil || !strings.Contains(err.Error(), "format") {
		t.Errorf("a later format: got %v", err)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("F\t000102030405060708090a0b0c0d0e0f\t5\tabc\t-7\ta b.jpg", int64(-1), uint32(9))
	f.Fuzz(func(t *testing.T, text string, n int64, sum uint32) {
		records := []record{{partialFile, fileKey{byte(n)}, n, sum, -n, text}}
		if r, ok := parseRecord(text); ok {
			records = append(records, r)
		}
		for _, want := range records {
			line := want.appendLine(nil)
			if got, ok := parseRecord(string(line[:len(line)-1])); !ok || got != want {
				t.Errorf("%q reads as %+v, want %+v", line, got, want)
			}
		}
	})
}

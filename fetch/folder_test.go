package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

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

func TestFileShortenedWithItsTimeKept(t *testing.T) {
	whole := content("f", 3*smallFile)
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) { sendFile(w, r, `"1"`, whole) })
	for _, c := range []struct {
		left   []byte
		edited bool
	}{
		{left: nil},
		{left: whole[:smallFile+1]},
		{left: []byte("optimised"), edited: true},
		{left: slices.Concat(whole[:2*smallFile], []byte("a new end")), edited: true},
	} {
		dir := t.TempDir()
		run := func() Result { return succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/f"), quick))[0] }
		path := filepath.Join(dir, run().Name)
		info, err := os.Stat(path)
		must(t, err)
		must(t, os.WriteFile(path, c.left, 0o666))
		must(t, os.Chtimes(path, time.Time{}, info.ModTime()))

		want := map[string]string{run().Name: string(whole)}
		if c.edited {
			want["f"] = string(c.left)
		}
		wantFolder(t, dir, want)
		if again := run(); !again.Existing || again.Attempts != 0 || want[again.Name] != string(whole) {
			t.Errorf("with %d bytes left, a third run gave %+v", len(c.left), again)
		}
	}
}

func TestRunHeadersChooseTheFileUnlessTheyGrantAccess(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) { send(w, []byte(r.Header.Get("Accept"))) })
	dir, folder := t.TempDir(), map[string]string{}
	for i, accept := range []string{"text/csv", "application/json", "text/csv", "application/json"} {
		opts := Options{Header: http.Header{"accept": {accept}, "Authorization": {fmt.Sprint("token ", i)}}}
		res := succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/report"), opts))[0]
		folder[res.Name] = accept
		wantFolder(t, dir, folder)
	}
	if len(folder) != 2 || s.requests.Load() != 2 {
		t.Errorf("%d requests for the files %q", s.requests.Load(), folder)
	}
}

func TestHeadersChooseTheFile(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		send(w, []byte(r.Header.Get("Authorization")+r.Header.Get("Accept-Language")))
	})
	for _, keepPaths := range []bool{false, true} {
		dir, wants := t.TempDir(), []string{"first", "second", "de", "", "first"}
		headers := []http.Header{{"Authorization": {"first"}}, {"Authorization": {"second"}}, {"Accept-Language": {"de"}}, nil, {"authorization": {"first"}}}
		var reqs []Request
		for _, h := range headers {
			reqs = append(reqs, Request{URL: s.URL + "/report", Header: h})
		}
		for run := range 2 {
			folder := map[string]string{}
			for i, res := range succeed(t, 5, ToFiles(t.Context(), dir, requests(reqs...), Options{KeepPaths: keepPaths})) {
				folder[res.Name] = wants[i]
				if res.Existing != (run > 0 || i == 4) {
					t.Errorf("run %d: got %+v", run, res)
				}
			}
			wantFolder(t, dir, folder)
			if len(folder) != 4 {
				t.Errorf("run %d: the files are %q", run, folder)
			}
		}
	}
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

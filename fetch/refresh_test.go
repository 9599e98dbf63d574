package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

var refresh = Options{Refresh: true, Retries: -1}

// Each server has editions 1, 2 and so on of one file, all of one size.
func TestRefresh(t *testing.T) {
	day := func(n int64) time.Time { return time.Unix(1e9+n*86400, 0) }
	for name, tt := range map[string]struct {
		tag      string
		modified func(edition int64) time.Time
		moves    bool // each edition has its own path, behind a redirect
		asksOnly bool // an unchanged file is not sent
	}{
		"strong tag":            {tag: `"%d"`, asksOnly: true},
		"weak tag":              {tag: `W/"%d"`, asksOnly: true},
		"date":                  {modified: day, asksOnly: true},
		"date that goes back":   {modified: func(n int64) time.Time { return day(-n) }, asksOnly: true},
		"date of this second":   {modified: func(int64) time.Time { return time.Now() }},
		"no validator":          {},
		"one date at two paths": {modified: func(int64) time.Time { return day(0) }, moves: true, asksOnly: true},
	} {
		for _, size := range []int{100, smallFile + 1} {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) {
				var edition atomic.Int64
				body := func() []byte { return content(fmt.Sprint(edition.Load()), size) }
				s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
					if tt.moves && r.URL.Path == "/f" {
						http.Redirect(w, r, fmt.Sprint("/", edition.Load()), http.StatusFound)
						return
					}
					if tt.tag != "" {
						w.Header().Set("Etag", fmt.Sprintf(tt.tag, edition.Load()))
					}
					var modified time.Time
					if tt.modified != nil {
						modified = tt.modified(edition.Load())
					}
					if time.Since(modified) < time.Minute {
						w.Header().Set("Date", modified.UTC().Format(http.TimeFormat))
					}
					http.ServeContent(w, r, "f.bin", modified, bytes.NewReader(body()))
				})
				dir := t.TempDir()
				var before os.FileInfo
				for _, n := range []int64{1, 1, 2, 2, 3} {
					unchanged := edition.Swap(n) == n
					var received int64
					opts := refresh
					opts.Progress = func(p Progress) { received += p.New }
					res := succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/f"), opts))[0]
					after, err := os.Stat(filepath.Join(dir, "f"))
					must(t, err)
					if res.Existing != unchanged || res.Size != int64(size) || (received == 0) != (unchanged && tt.asksOnly) {
						t.Errorf("edition %d: received %d bytes for %+v", n, received, res)
					}
					if unchanged && !os.SameFile(before, after) {
						t.Errorf("edition %d was written again", n)
					}
					wantFolder(t, dir, map[string]string{"f": string(body())})
					before = after
				}
			})
		}
	}
}

func TestFailedRefreshKeepsTheOldFile(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		switch nth {
		case 1:
			sendFile(w, r, `"old"`, oldBytes)
		case 2:
			http.NotFound(w, r)
		case 3:
			sendFile(cutAfter(w, cutAt), r, `"new"`, newBytes)
		default:
			sendFile(w, r, `"new"`, newBytes)
		}
	})
	dir, urls := t.TempDir(), URLs(s.URL+"/f")
	succeed(t, 1, ToFiles(t.Context(), dir, urls, refresh))
	for range 2 {
		_, err := only(t, ToFiles(t.Context(), dir, urls, refresh))
		files, _ := listFolder(t, dir)
		if err == nil || files["f"] != string(oldBytes) {
			t.Errorf("after %v, the old file is gone", err)
		}
	}
	if res := succeed(t, 1, ToFiles(t.Context(), dir, urls, refresh))[0]; res.Resumed != cutAt || res.Existing {
		t.Errorf("got %+v", res)
	}
	wantFolder(t, dir, map[string]string{"f": string(newBytes)})
}

// A kill between the new record and the rename leaves the old file.
func TestKillDuringReplacement(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		sendFile(w, r, fmt.Sprintf(`"%d"`, min(nth, 2)), []byte{"-ab"[min(nth, 2)]})
	})
	dir, urls := t.TempDir(), URLs(s.URL+"/f")
	path := filepath.Join(dir, "f")
	succeed(t, 1, ToFiles(t.Context(), dir, urls, refresh))
	for range 3 {
		must(t, os.WriteFile(path, []byte("a"), 0o666))
		must(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
		succeed(t, 1, ToFiles(t.Context(), dir, urls, refresh))
		wantFolder(t, dir, map[string]string{"f": "b"})
	}
}

// A kill between the link to a file's name and the removal of its partial name leaves both.
func TestKillDuringRenaming(t *testing.T) {
	body := content("f", 3*smallFile)
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) { sendFile(w, r, `"1"`, body) })
	req := Request{URL: s.URL + "/f"}
	u, err := url.Parse(req.URL)
	must(t, err)
	for _, opts := range []Options{{}, refresh} {
		dir := t.TempDir()
		succeed(t, 1, ToFiles(t.Context(), dir, requests(req), opts))
		id, err := identify(&req, u, &opts)
		must(t, err)
		must(t, os.Link(filepath.Join(dir, "f"), filepath.Join(dir, id.partName())))

		succeed(t, 1, ToFiles(t.Context(), dir, requests(req), opts))
		if files, parts := listFolder(t, dir); files["f"] != string(body) || len(parts) > 0 {
			t.Errorf("the file has %d bytes of %d, beside %q", len(files["f"]), len(body), parts)
		}
	}
}

func TestRefreshSparesAnEditedFile(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, func(w http.ResponseWriter, _ *http.Request, nth int) {
		if nth == 2 {
			if err := os.WriteFile(filepath.Join(dir, "f"), []byte("edited"), 0o666); err != nil {
				t.Error(err)
			}
		}
		fmt.Fprint(w, nth)
	})
	succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/f"), refresh))
	for _, want := range []string{"2", "3"} {
		res := succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/f"), refresh))[0]
		wantFolder(t, dir, map[string]string{"f": "edited", res.Name: want})
	}
}

func TestSignedURLIsTheSameFile(t *testing.T) {
	for _, query := range []string{
		"X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=k%2F#&X-Amz-Date=#&X-Amz-Expires=60&X-Amz-Signature=#&versionId=7",
		"X-Goog-Date=#&X-Goog-Signature=#",
		"Expires=#&Signature=#&Key-Pair-Id=#",
		"Policy=#&Signature=#&Key-Pair-Id=#",
		"sv=2024&se=#&sp=r&sr=b&sig=#",
		"alt=media&token=#",
	} {
		for _, name := range []string{"", "d/f.bin"} {
			var changed atomic.Bool
			s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
				if nth == 1 {
					w = cutAfter(w, cutAt)
				}
				if changed.Load() {
					http.ServeContent(w, r, "f.bin", time.Unix(1.1e9, 0), bytes.NewReader(newBytes))
				} else {
					http.ServeContent(w, r, "f.bin", time.Unix(1e9, 0), bytes.NewReader(oldBytes))
				}
			})
			dir, signature := t.TempDir(), 0
			get := func(opts Options) Result {
				signature++
				opts.KeepPaths = true
				req := Request{URL: s.URL + "/d/f.bin?" + strings.ReplaceAll(query, "#", fmt.Sprint(signature)), Name: name}
				res, _ := only(t, ToFiles(t.Context(), dir, requests(req), opts))
				return res
			}
			get(once)
			resumed, again, asked := get(once), get(once), get(refresh)
			if resumed.Resumed != cutAt || !again.Existing || again.Attempts != 0 || !asked.Existing || asked.Header.Get("Content-Length") != "" {
				t.Errorf("%s, named %q:\n%+v\n%+v\n%+v", query, name, resumed, again, asked)
			}
			changed.Store(true)
			get(refresh)
			wantFolder(t, dir, map[string]string{"d/f.bin": string(newBytes)})
		}
	}
}

// Where the query changes in a way that is not known as a signature, the bytes
// decide, and nothing is lost unasked.
func TestOtherQueryForAGivenName(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) { sendFile(w, r, `"1"`, []byte(r.FormValue("day"))) })
	dir := t.TempDir()
	named := func(query string) Request { return Request{URL: s.URL + "/export?" + query, Name: "f"} }
	succeed(t, 1, ToFiles(t.Context(), dir, requests(named("day=1&h=a")), once))
	if res := succeed(t, 1, ToFiles(t.Context(), dir, requests(named("day=1&h=b")), once))[0]; !res.Existing {
		t.Errorf("the same bytes: got %+v", res)
	}
	if _, err := only(t, ToFiles(t.Context(), dir, requests(named("day=2")), once)); !errors.Is(err, ErrNameTaken) {
		t.Errorf("other bytes: got %v", err)
	}
	wantFolder(t, dir, map[string]string{"f": "1"})

	// Of several requests for the name in one run, the first has it.
	all := collect(ToFiles(t.Context(), dir, requests(named("day=2"), named("day=1&h=b"), named("day=3")), Options{Refresh: true, Concurrency: 1}))
	if all[0].err != nil || !errors.Is(all[1].err, ErrNameTaken) || !errors.Is(all[2].err, ErrNameTaken) {
		t.Errorf("with Refresh: got %v", all)
	}
	if _, err := only(t, ToFiles(t.Context(), dir, requests(Request{URL: s.URL + "/other", Name: "f"}), refresh)); !errors.Is(err, ErrNameTaken) {
		t.Errorf("another path: got %v", err)
	}
	wantFolder(t, dir, map[string]string{"f": "2"})
}

func TestKeptPathsShareNoFile(t *testing.T) {
	s, dir := serveEcho(t), t.TempDir()
	paths := []string{"/a/list.json?page=1", "/a/list.json?page=2", "/b/list.json", "/get?token=1", "/get?token=2", "/get?se=1", "/../up", "/a/",
		"/r.csv?st=CA&token=k", "/r.csv?st=NY&token=k", "/p.pdf?policy=1&sig=k", "/p.pdf?policy=2&sig=k"}
	opts := Options{KeepPaths: true, Refresh: true}
	want := map[string]string{}
	var urls []string
	for _, path := range paths { // one run each
		res := succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+path), opts))[0]
		want[res.Name] = path
		urls = append([]string{s.URL + path}, urls...)
	}
	for _, res := range succeed(t, len(urls), ToFiles(t.Context(), dir, URLs(urls...), opts)) {
		if !res.Existing || s.URL+want[res.Name] != res.Request.URL {
			t.Errorf("got %+v", res)
		}
	}
	wantFolder(t, dir, want)
	if len(want) != len(paths) || want[filepath.Join("a", "list.json")] != paths[0] || want["up"] != "/../up" {
		t.Errorf("the files are %q", want)
	}
}

package fetch

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func journalPath(dir string) string { return filepath.Join(dir, stateDir, "journal") }

// The folder testdata/format1 was written by the version that had format 1, for
// these requests. The server cut off each path that starts with /cut.
var formatOneFiles = []struct {
	Request
	file string
}{
	{Request{URL: "http://files.test/a.txt"}, "a.txt"},
	{Request{URL: "http://files.test/day=1/part-0.jsonl.gz"}, "part-0.jsonl.gz"},
	{Request{URL: "http://files.test/day=2/part-0.jsonl.gz"}, "part-0.jsonl-94612405.gz"},
	{Request{URL: "http://files.test/named", Name: "sub/named.txt"}, "sub/named.txt"},
	{Request{URL: "http://files.test/signed?sig=1", Name: "signed.txt"}, "signed.txt"},
	{Request{URL: "http://files.test/private", Header: http.Header{"Authorization": {"first"}}}, "private"},
	{Request{URL: "http://files.test/cut-tagged"}, "cut-tagged"},
	{Request{URL: "http://files.test/cut-dated?sig=1", Name: "sub/dated.txt"}, "sub/dated.txt"},
	{Request{URL: "http://files.test/cut-private", Header: http.Header{"Authorization": {"first"}}}, "cut-private"},
}

const formatOneCut = 700

func formatOneBody(path, user string) string { return strings.Repeat(path+" "+user+"\n", 100) }

// openFormatOne returns a copy of the sample, and options that lead its URLs to
// a server.
func openFormatOne(t *testing.T) (dir string, opts Options) {
	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		var modified time.Time
		if r.URL.Path == "/cut-dated" {
			modified = time.Unix(1e9, 0)
		} else {
			w.Header().Set("Etag", `"1"`)
		}
		http.ServeContent(w, r, "f.txt", modified, strings.NewReader(formatOneBody(r.URL.Path, r.Header.Get("Authorization"))))
	})
	return dir, builtIn(t.Context(), once, func(tr *http.Transport) {
		dial := tr.DialContext
		tr.Proxy = nil
		tr.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return dial(ctx, network, s.Listener.Addr().String())
		}
	})
}

func TestFormatOneContinuesWhole(t *testing.T) {
	dir, opts := openFormatOne(t)
	var reqs []Request
	want := map[string]string{}
	for _, f := range formatOneFiles {
		path, _, _ := strings.Cut(strings.TrimPrefix(f.URL, "http://files.test"), "?")
		reqs = append(reqs, f.Request)
		want[f.file] = formatOneBody(path, f.Header.Get("Authorization"))
	}
	for i, res := range succeed(t, len(reqs), ToFiles(t.Context(), dir, requests(reqs...), opts)) {
		f := formatOneFiles[i]
		expected := Result{Name: filepath.FromSlash(f.file), Existing: true}
		if strings.Contains(f.URL, "/cut") {
			expected.Existing, expected.Resumed, expected.Attempts = false, formatOneCut, 1
		} else if f.Header != nil {
			expected.Attempts = 1 // format 1 does not say whose file it is
		}
		if res.Name != expected.Name || res.Existing != expected.Existing || res.Resumed != expected.Resumed || res.Attempts != expected.Attempts {
			t.Errorf("got %+v, want %+v", res, expected)
		}
	}
	wantFolder(t, dir, want)

	for i := range reqs {
		reqs[i].URL = strings.Replace(reqs[i].URL, "sig=1", "sig=2", 1)
	}
	for _, opts.Refresh = range []bool{false, true, true} {
		for _, res := range succeed(t, len(reqs), ToFiles(t.Context(), dir, requests(reqs...), opts)) {
			if !res.Existing || (res.Attempts > 0) != opts.Refresh {
				t.Errorf("later, with Refresh %v: got %+v", opts.Refresh, res)
			}
		}
		wantFolder(t, dir, want)
	}
}

func TestFormatOneWithOtherCredentials(t *testing.T) {
	dir, opts := openFormatOne(t)
	second := http.Header{"Authorization": {"second"}}
	all := succeed(t, 3, ToFiles(t.Context(), dir, requests(
		Request{URL: "http://files.test/signed?sig=2", Name: "signed.txt"},
		Request{URL: "http://files.test/private", Header: second},
		Request{URL: "http://files.test/cut-private", Header: second},
	), opts))
	files, _ := listFolder(t, dir)
	if !all[0].Existing || files["private"] != formatOneBody("/private", "first") {
		t.Errorf("got %+v", all)
	}
	for i, path := range []string{"/private", "/cut-private"} {
		if got := files[all[i+1].Name]; got != formatOneBody(path, "second") {
			t.Errorf("%s for another user starts with %.30q", path, got)
		}
	}
}

func TestOutdatedRecordsAreRemoved(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		if nth <= 2 && r.URL.Path == "/cut" {
			w = cutAfter(w, cutAt)
		}
		sendFile(w, r, `"1"`, oldBytes)
	})
	dir, urls := t.TempDir(), URLs(s.URL+"/whole", s.URL+"/cut")
	collect(ToFiles(t.Context(), dir, urls, once))
	text, err := os.ReadFile(journalPath(dir))
	must(t, err)
	records := text[len(journalHeader):]
	must(t, os.WriteFile(journalPath(dir), append(text, bytes.Repeat(records, minOutdated)...), 0o666))

	all := succeed(t, 2, ToFiles(t.Context(), dir, urls, once))
	after, err := os.ReadFile(journalPath(dir))
	must(t, err)
	if !all[0].Existing || all[1].Resumed != cutAt || len(after) > 3*len(text) {
		t.Errorf("the journal has %d bytes, and the results are %+v", len(after), all)
	}
}

func TestDamagedJournal(t *testing.T) {
	s, dir := serveEcho(t), t.TempDir()
	path := journalPath(dir)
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

	for i, start := range []string{"", "brisk fet", strings.Repeat("\x00", 4096)} {
		must(t, os.WriteFile(path, []byte(start), 0o666))
		succeed(t, 1, ToFiles(t.Context(), dir, URLs(fmt.Sprint(s.URL, "/new", i)), quick))
	}

	must(t, os.WriteFile(path, []byte("brisk fetch journal, format 3\n"), 0o666))
	if _, err := only(t, ToFiles(t.Context(), dir, URLs(s.URL), quick)); err == nil || !strings.Contains(err.Error(), "format") {
		t.Errorf("a later format: got %v", err)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("F\t000102030405060708090a0b0c0d0e0f\t5\tabc\t-7\ta b.jpg", int64(-1), uint32(9))
	f.Add("P\t000102030405060708090a0b0c0d0e0f\t5\tabc\t0\t\"1\"", int64(1<<40), uint32(1<<31))
	f.Fuzz(func(t *testing.T, line string, n int64, sum uint32) {
		text := printable(line)
		v := version{validator: text, source: ^sum, size: n}
		records := []record{
			{kind: partialFile, key: fileKey{byte(n)}, version: v, checkpoint: checkpoint{n / 2, sum}},
			{kind: finishedFile, key: fileKey{byte(n)}, version: v, name: text, crc: sum, modified: -n, place: uint64(n)},
		}
		if r, ok := parseRecord(line); ok {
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

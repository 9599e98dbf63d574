package fetch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	fileSize = 200_000
	cutAt    = 80_000
)

var oldBytes, newBytes = content("old", fileSize), content("new", fileSize)

// sendRange answers 206 with b[from:to], whatever was asked.
func sendRange(w http.ResponseWriter, etag string, b []byte, from, to int) {
	if etag != "" {
		w.Header().Set("Etag", etag)
	}
	w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, to-1, len(b)))
	w.WriteHeader(http.StatusPartialContent)
	send(w, b[from:to])
}

func rangeStart(r *http.Request) int {
	n, _ := strconv.Atoi(strings.Trim(r.Header.Get("Range"), "bytes=-"))
	return n
}

// Each test cuts off a first reply, and lets the next attempt meet another server.
func TestResume(t *testing.T) {
	const tag = `"old"`
	longAgo, future := "Mon, 02 Jan 2006 15:04:05 GMT", "Fri, 02 Jan 2201 15:04:05 GMT"
	tagged, dated := http.Header{"Etag": {tag}}, http.Header{"Last-Modified": {longAgo}}
	// blind honours Range without looking at If-Range.
	blind := func(etag, date string, b []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Last-Modified", date)
			sendRange(w, etag, b, rangeStart(r), len(b))
		}
	}
	// tail sends the range that was asked for, under any status and description.
	tail := func(code int, contentRange string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Etag", tag)
			if contentRange != "" {
				w.Header().Set("Content-Range", fmt.Sprintf(contentRange, rangeStart(r)))
			}
			w.WriteHeader(code)
			send(w, oldBytes[rangeStart(r):])
		}
	}
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	tests := []struct {
		name    string
		first   http.Header
		ranged  http.HandlerFunc // the second server's answer to a range
		want    []byte           // what it serves otherwise
		resumed bool
	}{
		{"same tag", tagged, func(w http.ResponseWriter, r *http.Request) { sendFile(w, r, tag, oldBytes) }, oldBytes, true},
		{"same date", dated, blind("", longAgo, oldBytes), oldBytes, true},
		{"date not repeated", dated, blind("", "", oldBytes), oldBytes, true},
		{"date not repeated, and If-Range ignored", dated, blind("", "", newBytes), newBytes, false},
		{"a tag beside the date", dated, blind(tag, longAgo, oldBytes), oldBytes, true},
		{"encoding not repeated", http.Header{"Etag": {tag}, "Content-Encoding": {"gzip"}, "Content-Length": {"200000"}}, blind(tag, "", oldBytes), oldBytes, true},
		{"size not repeated", tagged, tail(http.StatusPartialContent, "bytes %d-199999/*"), oldBytes, true},
		{"tail as a 200", tagged, tail(http.StatusOK, "bytes %d-199999/200000"), oldBytes, false},
		{"tail as a 200 with no range", tagged, tail(http.StatusOK, ""), oldBytes, false},
		{"tail as a 206 with no range", tagged, tail(http.StatusPartialContent, ""), oldBytes, false},
		{"range answered by 204", tagged, status(http.StatusNoContent), oldBytes, false},
		{"range refused", tagged, status(http.StatusNotImplemented), oldBytes, false},
		{"If-Range taken for If-Match", tagged, status(http.StatusPreconditionFailed), newBytes, false},
		{"short ranges", tagged, func(w http.ResponseWriter, r *http.Request) {
			sendRange(w, tag, oldBytes, rangeStart(r), min(fileSize, rangeStart(r)+15_000))
		}, oldBytes, true},
		{"changed", tagged, func(w http.ResponseWriter, r *http.Request) { sendFile(w, r, `"new"`, newBytes) }, newBytes, false},
		{"ranges ignored", tagged, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Etag", tag)
			send(w, oldBytes)
		}, oldBytes, false},
		{"If-Range ignored", tagged, blind(`"new"`, "", newBytes), newBytes, false},
		{"If-Range date ignored", dated, blind("", future, newBytes), newBytes, false},
		{"tag not repeated", tagged, blind("", "", newBytes), newBytes, false},
		{"same tag, other size", tagged, blind(tag, "", newBytes[:150_000]), newBytes[:150_000], false},
		{"weak tag", http.Header{"Etag": {`W/"old"`}, "Last-Modified": {longAgo}}, blind(`W/"old"`, longAgo, newBytes), newBytes, false},
		{"date too recent", http.Header{"Last-Modified": {future}, "Date": {future}}, blind("", future, newBytes), newBytes, false},
		{"no validator", nil, blind("", "", newBytes), newBytes, false},
		{"range starts elsewhere", tagged, func(w http.ResponseWriter, _ *http.Request) {
			sendRange(w, tag, oldBytes, cutAt-1, fileSize)
		}, oldBytes, false},
		{"range not satisfiable", tagged, status(http.StatusRequestedRangeNotSatisfiable), newBytes[:10], false},
		{"other encoding", tagged, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			blind(tag, "", newBytes)(w, r)
		}, oldBytes, false},
		{"redirect to another file with that tag", tagged, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/f" {
				http.Redirect(w, r, "/other", http.StatusFound)
			} else {
				sendFile(w, r, tag, newBytes)
			}
		}, newBytes, false},
	}
	for _, tt := range tests {
		start := func(t *testing.T) *testServer {
			return serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
				switch {
				case nth == 1:
					mergeHeader(w.Header(), tt.first)
					sendFile(cutAfter(w, cutAt), r, "", oldBytes)
				case r.Header.Get("Range") != "":
					tt.ranged(w, r)
				case tt.resumed:
					t.Error("the whole file was asked for again")
				default:
					send(w, tt.want)
				}
			})
		}
		t.Run(tt.name+"/stream", func(t *testing.T) {
			res, err := readStream(t, Request{URL: start(t).URL + "/f"}, quick)
			if bytes.Equal(tt.want, oldBytes) {
				if err != nil || !bytes.Equal(res.Body, oldBytes) {
					t.Errorf("got %d bytes, %v", len(res.Body), err)
				}
			} else if !errors.Is(err, ErrChanged) || !bytes.HasPrefix(oldBytes, res.Body) {
				t.Errorf("got %d bytes and %v, want only old bytes and ErrChanged", len(res.Body), err)
			}
		})
		t.Run(tt.name+"/file", func(t *testing.T) {
			s, dir := start(t), t.TempDir()
			if _, err := only(t, ToFiles(t.Context(), dir, URLs(s.URL+"/f"), once)); err == nil {
				t.Fatal("a cut went unnoticed")
			}
			res := succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/f"), quick))[0]
			if (res.Resumed >= cutAt) != tt.resumed {
				t.Errorf("resumed %d bytes", res.Resumed)
			}
			wantFolder(t, dir, map[string]string{"f": string(tt.want)})
		})
	}
}

// Each case leaves the partial file as a power cut might.
func TestResumeChecksThePartialFile(t *testing.T) {
	for name, tt := range map[string]struct {
		part    []byte
		resumed int64
	}{
		"intact":     {oldBytes[:cutAt], cutAt},
		"grown":      {append(oldBytes[:cutAt:cutAt], make([]byte, 4096)...), cutAt},
		"too long":   {append(oldBytes[:fileSize:fileSize], 0), cutAt},
		"lost page":  {slices.Concat(oldBytes[:4096], make([]byte, 4096), oldBytes[8192:cutAt]), 0},
		"other file": {newBytes[:cutAt], 0},
		"shortened":  {oldBytes[:cutAt-1], 0},
		"empty":      {nil, 0},
	} {
		for _, flush := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", sync ", flush), func(t *testing.T) {
				s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
					if nth == 1 {
						w = cutAfter(w, cutAt)
					}
					sendFile(w, r, `"old"`, oldBytes)
				})
				dir := filepath.Join(t.TempDir(), "new", "folder")
				reqs, opts := requests(Request{URL: s.URL, Name: "sub/f"}), Options{Retries: -1, Sync: flush}
				collect(ToFiles(t.Context(), dir, reqs, opts))
				_, parts := listFolder(t, dir)
				must(t, os.WriteFile(parts[0], tt.part, 0o666))
				if res := succeed(t, 1, ToFiles(t.Context(), dir, reqs, opts))[0]; res.Resumed != tt.resumed {
					t.Errorf("resumed %d bytes, want %d", res.Resumed, tt.resumed)
				}
				wantFolder(t, dir, map[string]string{"sub/f": string(oldBytes)})
			})
		}
	}
}

func TestWrongDigestAfterResumeStartsAgain(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		if nth == 1 {
			sendFile(cutAfter(w, cutAt), r, `"always"`, oldBytes)
		} else {
			sendFile(w, r, `"always"`, newBytes)
		}
	})
	dir := t.TempDir()
	succeed(t, 1, ToFiles(t.Context(), dir, requests(Request{URL: s.URL + "/f", SHA256: digest(newBytes)}), quick))
	wantFolder(t, dir, map[string]string{"f": string(newBytes)})
}

func TestResumeAfterChunks(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		if nth > 1 {
			sendFile(w, r, `"old"`, oldBytes)
			return
		}
		w.Header().Set("Etag", `"old"`)
		send(cutAfter(w, cutAt), oldBytes)
	})
	dir := t.TempDir()
	if res := succeed(t, 1, ToFiles(t.Context(), dir, URLs(s.URL+"/f"), quick))[0]; res.Resumed != cutAt {
		t.Errorf("resumed %d bytes, want %d", res.Resumed, cutAt)
	}
	wantFolder(t, dir, map[string]string{"f": string(oldBytes)})
}

func TestProgressKeepsRetries(t *testing.T) {
	want := content("small", 20_000)
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) { sendFile(cutAfter(w, 1000), r, `"1"`, want) })
	dir, reqs := t.TempDir(), requests(Request{URL: s.URL + "/f", SHA256: digest(want)})
	res := succeed(t, 1, ToFiles(t.Context(), dir, reqs, Options{Retries: 1, RetryDelay: time.Millisecond}))[0]
	if res.Attempts != 20 {
		t.Errorf("%d attempts, want 20", res.Attempts)
	}
	wantFolder(t, dir, map[string]string{"f": string(want)})
}

func FuzzContentRange(f *testing.F) {
	for _, s := range []string{"bytes 0-4/10", "Bytes 0-4/10", "bytes 5-4/10", "bytes 0-10/10", "bytes 0-4/*", "bytes */10", "bytes +1-4/9", "bytes 0-1/9223372036854775808"} {
		f.Add(s)
	}
	grammar := regexp.MustCompile(`^[Bb][Yy][Tt][Ee][Ss][ =](\d+)-(\d+)(?:/(\d+)|/\*|/)?$`)
	f.Fuzz(func(t *testing.T, s string) {
		var want byteRange
		if m := grammar.FindStringSubmatch(s); m != nil {
			first, err1 := strconv.ParseInt(m[1], 10, 63)
			last, err2 := strconv.ParseInt(m[2], 10, 63)
			size, err3 := strconv.ParseInt(cmp.Or(m[3], "-1"), 10, 63)
			if errors.Join(err1, err2, err3) == nil && first <= last {
				want = byteRange{first, last + 1, size}
			}
		}
		if got, ok := parseContentRange(s); got != want || ok != (want != byteRange{}) {
			t.Errorf("parseContentRange(%q) = %v, %v; want %v", s, got, ok, want)
		}
	})
}

func TestServerThatFailsOnEveryRange(t *testing.T) {
	whole := content("f", 3*smallFile)
	eachSink(t, func(t *testing.T, get func(Request, Options) (Result, error)) {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
			switch {
			case nth == 1:
				sendFile(cutAfter(w, 2*smallFile), r, `"1"`, whole)
			case r.Header.Get("Range") != "":
				w.WriteHeader(http.StatusInternalServerError)
			default:
				sendFile(w, r, `"1"`, whole)
			}
		})
		res, err := get(Request{URL: s.URL + "/f"}, quick)
		if err != nil || !bytes.Equal(res.Body, whole) {
			t.Errorf("got %d bytes and error %v", len(res.Body), err)
		}
	})
}

package fetch

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	for in, want := range map[string]string{
		"https://host/a/b.jpg":               "https://host/a/b.jpg",
		"https://me:secret@host:8/a?k=1#top": "https://host:8/a",
		"https://secret@host":                "https://host",
		"https://host/logo@2x.png?to=a@b":    "https://host/logo@2x.png",
		"https://me:sec/ret@host/a":          "https://host/a",
		"https://me:sec?ret@host/a":          "https://",
		"me:secret@host/a?k=1":               "host/a",
		"host/a?next=http://secret":          "host/a",
		"http://host/a\x1b[2J\n":             "http://host/a\ufffd[2J\ufffd",
	} {
		if got := Redact(in); got != want {
			t.Errorf("Redact(%q) = %q, want %q", in, got, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("https://me:secret@host:8/a@b?k=1#top")
	f.Fuzz(func(t *testing.T, raw string) {
		got := Redact(raw)
		if strings.ContainsAny(got, "?#") || strings.ContainsFunc(got, isControl) {
			t.Fatalf("Redact(%q) = %q", raw, got)
		}
		want, err := (&Request{URL: raw}).parse()
		if err != nil || printable(raw) != raw {
			return
		}
		if u, err := url.Parse(got); err != nil || u.User != nil || u.Host != want.Host || u.Path != want.Path {
			t.Fatalf("Redact(%q) = %q, %v", raw, got, err)
		}
	})
}

func TestErrorsKeepSecrets(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch r.URL.Path {
		case "/redirect":
			sendRaw(w, "HTTP/1.1 302 Found\r\nLocation: http://me:secret@127.0.0.1:port/f?k=secret\r\n\r\n")
		case "/cut":
			sendRaw(w, "")
		default:
			http.NotFound(w, r)
		}
	})
	base := strings.Replace(s.URL, "//", "//me:secret@", 1)
	urls := []string{base + "/redirect?k=secret", base + "/cut?k=secret", base + "/f#secret", "http://me:secret/x@127.0.0.1/", base + "/%zz?secret"}
	for _, o := range collect(ToMemory(t.Context(), URLs(urls...), once)) {
		if o.err == nil || strings.Contains(o.err.Error(), "secret") || strings.Contains(o.err.Error(), "me:") {
			t.Errorf("got %v", o.err)
		}
	}
}

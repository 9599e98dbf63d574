package fetch

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestEscapes(t *testing.T) {
	for given, want := range map[string]string{
		"/o/2025%2Fmenü.pdf":  "/o/2025%2Fmen%C3%BC.pdf",
		"/a%2Fb c|d%3F":       "/a%2Fb%20c%7Cd%3F",
		"/f?city=Köln&q=a b":  "/f?city=K%C3%B6ln&q=a%20b",
		"/f?a[]=%26+%2b&b=\"": "/f?a[]=%26+%2b&b=%22",
		"/100%/a%2":           "/100%25/a%252",
		"/caf\xe9%2F#ü":       "/caf%E9%2F",
		"/a+b,c;d=e:f@g(h)":   "/a+b,c;d=e:f@g(h)",
	} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			if r.URL.Path == "/moved" {
				w.Header().Set("Location", given)
				w.WriteHeader(http.StatusFound)
				return
			}
			send(w, []byte(r.RequestURI))
		})
		for _, res := range succeed(t, 2, ToMemory(t.Context(), URLs(s.URL+given, s.URL+"/moved"), once)) {
			if string(res.Body) != want {
				t.Errorf("%s: the server saw %q, want %q", res.Request.URL, res.Body, want)
			}
		}
	}
}

func TestCookiesLiveForOneDownload(t *testing.T) {
	showCookies := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header["Cookie"]) }
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path != "/login" {
			showCookies(w, r)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: "new", Path: "/inside"})
		http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
	})
	all := succeed(t, 4, ToMemory(t.Context(), requests(
		Request{URL: s.URL + "/login?/inside"},
		Request{URL: s.URL + "/inside"},
		Request{URL: s.URL + "/login?/outside"},
		Request{URL: s.URL + "/login?/inside", Header: http.Header{"Cookie": {"visit=old; mine=1"}}},
	), Options{Concurrency: 1}))
	for i, want := range []string{"[visit=new]", "[]", "[]", "[mine=1; visit=new]"} {
		if string(all[i].Body) != want {
			t.Errorf("request %d: the server saw %s, want %s", i, all[i].Body, want)
		}
	}
}

func TestHostHeaderStaysWithItsOrigin(t *testing.T) {
	handle := func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.RawQuery != "" {
			w.Header().Set("Location", r.URL.RawQuery)
			w.WriteHeader(http.StatusFound)
		}
		send(w, []byte(r.Host))
	}
	home, other := serve(t, handle), serve(t, handle)
	otherHost := strings.TrimPrefix(other.URL, "http://")
	for to, want := range map[string]string{
		"/f":                     "private.test",
		other.URL:                otherHost,
		"//" + otherHost:         otherHost,
		"//" + otherHost + "?/f": otherHost,
	} {
		opts := Options{Header: http.Header{"Host": {"private.test"}}}
		res, err := only(t, ToMemory(t.Context(), URLs(home.URL+"?"+to), opts))
		if err != nil || string(res.Body) != want {
			t.Errorf("redirect to %s: the server saw the host %q, want %q; %v", to, res.Body, want, err)
		}
	}
}

func TestHeadersStayWithTheirOrigin(t *testing.T) {
	show := func(w http.ResponseWriter, r *http.Request) {
		for _, key := range []string{"X-Run", "X-Own", "Authorization", "Referer", "User-Agent", "Accept-Encoding"} {
			fmt.Fprint(w, r.Header.Get(key), ",")
		}
	}
	var home *testServer
	other := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path == "/back" {
			http.Redirect(w, r, home.URL+"/show", http.StatusFound)
			return
		}
		show(w, r)
	})
	home = serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		show(w, r)
	})
	const all, public = "run,own,key,,agent,identity,", ",,,,agent,identity,"
	for _, client := range []*http.Client{nil, home.Client()} {
		for to, want := range map[string]string{"": all, "/show": all, other.URL: public, other.URL + "/back": public} {
			opts := Options{Client: client, Header: http.Header{"x-run": {"run"}, "X-Own": {"run"}, "User-Agent": {"agent"}}}
			req := Request{URL: home.URL + "/?to=" + to, Header: http.Header{"X-Own": {"own"}, "Authorization": {"key"}}}
			if res, err := only(t, ToMemory(t.Context(), requests(req), opts)); err != nil || string(res.Body) != want {
				t.Errorf("redirect to %q: the server saw %q, want %q; %v", to, res.Body, want, err)
			}
		}
	}
}

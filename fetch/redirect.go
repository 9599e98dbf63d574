package fetch

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
)

const maxRedirects = 10

// A refusedRedirect is a redirect that no retry would follow either.
type refusedRedirect struct{ error }

func (e refusedRedirect) Unwrap() error { return e.error }

// A hopTransport stands between a worker's [http.Client] and the real transport,
// where it sees each hop of a chain of redirects.
type hopTransport struct {
	next   http.RoundTripper
	worker *worker
}

func (t hopTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	t.worker.stall.start()
	j := t.worker.job
	if j.cookies != nil {
		req = withCookies(req, j.cookies.Cookies(req.URL))
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	resp.Request = req // a caller's transport need not set it
	if resp.StatusCode/100 != 3 || resp.Header.Get("Location") == "" {
		return resp, nil
	}

	location := escapeURL(resp.Header.Get("Location"))
	if _, err := url.Parse(location); err != nil {
		resp.Body.Close()
		return nil, refusedRedirect{errors.New("redirected to a malformed URL")}
	}
	resp.Header.Set("Location", location)

	if cookies := resp.Cookies(); len(cookies) > 0 && t.worker.client.Jar == nil {
		if j.cookies == nil {
			j.cookies, _ = cookiejar.New(nil) // it never fails
		}
		j.cookies.SetCookies(req.URL, cookies)
	}
	return resp, nil
}

// withCookies returns req with cookies added, in place of any that it has under
// the same names.
func withCookies(req *http.Request, cookies []*http.Cookie) *http.Request {
	if len(cookies) == 0 {
		return req
	}
	out := req.Clone(req.Context())
	out.Header.Del("Cookie")
	for _, own := range req.Cookies() {
		replaced := slices.ContainsFunc(cookies, func(c *http.Cookie) bool { return c.Name == own.Name })
		if !replaced {
			out.AddCookie(own)
		}
	}
	for _, c := range cookies {
		out.AddCookie(c)
	}
	return out
}

type redirectPolicy = func(req *http.Request, via []*http.Request) error

// guardRedirects keeps headers from leaving the origin that they were meant for,
// and then applies the caller's policy, if any.
func guardRedirects(theirs redirectPolicy) redirectPolicy {
	return func(req *http.Request, via []*http.Request) error {
		if via[0].Header.Get("Referer") == "" {
			req.Header.Del("Referer") // net/http has put the last URL there, query and all
		}
		if leftOrigin(req, via) {
			maps.DeleteFunc(req.Header, func(key string, _ []string) bool { return !isPublicHeader(key) })
			req.Host = ""
		}
		switch {
		case theirs != nil:
			err := theirs(req, via)
			if err == nil || errors.Is(err, http.ErrUseLastResponse) {
				return err
			}
			return refusedRedirect{err}
		case len(via) > maxRedirects:
			return refusedRedirect{fmt.Errorf("more than %d redirects", maxRedirects)}
		case req.URL.Scheme != "http" && req.URL.Scheme != "https":
			return refusedRedirect{fmt.Errorf("redirected to a %s: URL", req.URL.Scheme)}
		}
		return nil
	}
}

// leftOrigin reports whether any hop went to another origin than the first. An
// upgrade to https on the same host does not count.
func leftOrigin(req *http.Request, via []*http.Request) bool {
	first := via[0].URL
	isElsewhere := func(hop *http.Request) bool {
		downgraded := first.Scheme == "https" && hop.URL.Scheme != "https"
		return downgraded || hostKey(hop.URL) != hostKey(first)
	}
	return isElsewhere(req) || slices.ContainsFunc(via[1:], isElsewhere)
}

// isPublicHeader reports whether a header may follow a redirect to anywhere.
func isPublicHeader(key string) bool {
	switch key {
	case "User-Agent", "Accept", "Accept-Encoding",
		"Range", "If-Range", "If-None-Match", "If-Modified-Since", "Cache-Control":
		return true
	}
	return false
}

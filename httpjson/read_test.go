package httpjson_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/json"
)

type order struct {
	Name  string `json:"name"`
	Items []int  `json:"items,omitempty"`
}

const orderText = `{"name":"Zoë","items":[1,2]}`

var wantOrder = order{"Zoë", []int{1, 2}}

func gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

// post returns a request with the given "Name: value" headers.
func post(body string, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Add(name, value)
	}
	return r
}

func withLength(r *http.Request, length int64) *http.Request {
	r.ContentLength = length
	return r
}

func failing(err error) *http.Request {
	return httptest.NewRequest(http.MethodPost, "/", io.MultiReader(strings.NewReader(orderText), iotest.ErrReader(err)))
}

func sentProblem(t *testing.T, w *httptest.ResponseRecorder) httpjson.Problem {
	t.Helper()
	var p httpjson.Problem
	err := stdjson.Unmarshal(w.Body.Bytes(), &p)
	if err != nil || p.Status != w.Code || w.Header().Get("Content-Type") != "application/problem+json" {
		t.Fatalf("not a problem document: %d %v %s", w.Code, w.Header(), w.Body)
	}
	return p
}

func TestReadAccepts(t *testing.T) {
	for name, r := range map[string]*http.Request{
		"no type":        post(orderText),
		"letter case":    post(orderText, "Content-Type: Application/JSON"),
		"charset":        post(orderText, `Content-Type: application/json ; Charset="UTF-8"`),
		"broken charset": post(orderText, "Content-Type: application/json;charset"),
		"wrong charset":  post(orderText, "Content-Type: application/json; charset=iso-8859-1"),
		"suffix":         post(orderText, "Content-Type: application/merge-patch+JSON"),
		"saved file":     post("\uFEFF\r\n" + orderText + "\r\n\r\n"),
		"identity":       post(orderText, "Content-Encoding: identity"),
		"gzip":           post(gzipped("\uFEFF"+orderText), "Content-Encoding: GZip"),
		"gzip members":   post(gzipped(orderText[:5])+gzipped(orderText[5:]), "Content-Encoding: identity, x-gzip"),
		"chunked":        withLength(post(orderText), -1),
		"at the limit":   post(orderText + strings.Repeat(" ", 200-len(orderText))),
	} {
		var got order
		w := httptest.NewRecorder()
		err := httpjson.Read(w, r, &got, httpjson.Limit(200))
		if err != nil || !reflect.DeepEqual(got, wantOrder) || w.Body.Len()+len(w.Header()) > 0 {
			t.Errorf("%s: got %v, %v, and sent %s", name, got, err, w.Body)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	long, packed := orderText+strings.Repeat(" ", 200), gzipped(orderText)
	const gzip = "Content-Encoding: gzip"
	for _, c := range []struct {
		name   string
		r      *http.Request
		status int
		detail string
	}{
		{"empty", post(""), 400, "empty"},
		{"blank", post("\uFEFF \r\n"), 400, "empty"},
		{"nil body", &http.Request{}, 400, "empty"},
		{"empty gzip", post("", gzip), 400, "empty"},
		{"malformed", post(`{"name":}`), 400, ""},
		{"cut", post(`{"name":"a`), 400, ""},
		{"second value", post(`{}{}`), 400, ""},
		{"trailing brace", post(`{}}`), 400, ""},
		{"Latin-1", post("{\"name\":\"Zo\xeb\"}"), 400, "UTF-8"},
		{"UTF-16", post("\xff\xfe{\x00}\x00"), 400, "UTF-8"},
		{"not gzip", post(orderText, gzip), 400, "gzip"},
		{"cut gzip", post(packed[:len(packed)-1], gzip), 400, "gzip"},
		{"false gzip size", post(packed[:len(packed)-4]+"\xff\xff\xff\xff", gzip), 400, "gzip"},
		{"broken connection", failing(errSecret), 400, "could not be read"},
		{"deadline", failing(os.ErrDeadlineExceeded), 408, "in time"},
		{"declared", withLength(failing(errSecret), 201), 413, "200 bytes"},
		{"sent", withLength(post(long), -1), 413, "200 bytes"},
		{"understated", withLength(post(long), 10), 413, "200 bytes"},
		{"inflated", post(gzipped(long), gzip), 413, "200 bytes"},
		{"outer limit", failing(&http.MaxBytesError{Limit: 7}), 413, "7 bytes"},
		{"form", post(orderText, "Content-Type: application/x-www-form-urlencoded"), 415, "application/json"},
		{"lookalike", post(orderText, "Content-Type: application/jsonp"), 415, "jsonp"},
		{"in a parameter", post(orderText, "Content-Type: text/plain; a=b+json"), 415, "text/plain"},
		{"declared Latin-1", post("\"\xeb\"", "Content-Type: application/json; charset=latin1"), 415, "UTF-8"},
		{"brotli", post(orderText, "Content-Encoding: br"), 415, "gzip"},
		{"gzip twice", post(gzipped(packed), gzip, gzip), 415, "gzip"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := httptest.NewRecorder()
			err := httpjson.Read(w, c.r, new(order), httpjson.Limit(200))
			httpjson.WriteError(w, err) // must not answer again
			sent := sentProblem(t, w)
			if sent.Status != c.status || sent.Detail == "" || !strings.Contains(sent.Detail, c.detail) || strings.Contains(sent.Detail, "hunter2") {
				t.Errorf("sent %s", w.Body)
			}
			if p, ok := errors.AsType[*httpjson.Problem](err); !ok || p.Status != c.status {
				t.Errorf("returned %v", err)
			}
			if _, ok := errors.AsType[*http.MaxBytesError](err); ok != (c.status == 413) {
				t.Errorf("MaxBytesError in %v: %v", err, ok)
			}
		})
	}
}

func TestReadLocatesWrongType(t *testing.T) {
	w := httptest.NewRecorder()
	err := httpjson.Read(w, post("{\n\"items\": [1, \"two\"]}"), new(order))
	if p := sentProblem(t, w); p.Status != 400 || p.Pointer != "/items/1" || p.Line != 2 || strings.Contains(p.Detail, "order") {
		t.Errorf("sent %s", w.Body)
	}
	if _, ok := errors.AsType[*stdjson.UnmarshalTypeError](err); !ok {
		t.Errorf("the cause is missing from %v", err)
	}
}

func TestReadOffersGzip(t *testing.T) {
	w := httptest.NewRecorder()
	_ = httpjson.Read(w, post("{}", "Content-Encoding: zstd"), new(order))
	if got := w.Header().Get("Accept-Encoding"); got != "gzip" {
		t.Errorf("Accept-Encoding is %q", got)
	}
}

type picky struct{}

func (*picky) UnmarshalJSON([]byte) error { return httpjson.NewProblem(422, "never") }

func TestReadBlamesTheRightSide(t *testing.T) {
	for want, target := range map[int]any{500: order{}, 422: new(picky)} {
		w := httptest.NewRecorder()
		if err := httpjson.Read(w, post("{}"), target); err == nil || w.Code != want {
			t.Errorf("%T gave %d, %v", target, w.Code, err)
		}
	}
}

func TestReadIntoFilledInterface(t *testing.T) {
	var target any = new(order)
	w := httptest.NewRecorder()
	if err := httpjson.Read(w, post(`{"name": 1}`), &target); w.Code != 400 {
		t.Errorf("sent %d, %v", w.Code, err)
	}
}

func TestCodecLimitGives413(t *testing.T) {
	w := httptest.NewRecorder()
	if err := httpjson.Read(w, post(orderText), new(order), httpjson.Codec(json.New(json.MaxBytes(5)))); w.Code != 413 {
		t.Errorf("sent %d, %v", w.Code, err)
	}
}

func TestValuesOutliveTheBody(t *testing.T) {
	for _, codec := range []*json.Codec{nil, json.New(json.ZeroCopy())} {
		var first, second order
		err1 := httpjson.Decode(post(`{"name":"first"}`), &first, httpjson.Codec(codec))
		err2 := httpjson.Decode(post(`{"name":"other"}`), &second, httpjson.Codec(codec))
		if err := errors.Join(err1, err2); err != nil || first.Name != "first" {
			t.Errorf("got %q, %v", first.Name, err)
		}
	}
}

func TestDefaultLimit(t *testing.T) {
	text := "1" + strings.Repeat(" ", 16<<20)
	if err := httpjson.Decode(post(text[:16<<20]), new(int)); err != nil {
		t.Error(err)
	}
	if err := httpjson.Decode(withLength(post(text), -1), new(int)); !errors.Is(err, buf.ErrTooLarge) {
		t.Errorf("one byte over: %v", err)
	}
	if err := httpjson.Decode(post(text), new(int), httpjson.Limit(buf.NoLimit)); err != nil {
		t.Error(err)
	}
}

func TestIdleClaimsCostLittle(t *testing.T) {
	const requests = 1000
	before := pooltest.SettledHeap()
	var group sync.WaitGroup
	defer group.Wait()
	for range requests {
		body, client := io.Pipe()
		defer client.Close()
		r := withLength(httptest.NewRequest(http.MethodPost, "/", body), 4<<20)
		group.Go(func() { _ = httpjson.Decode(r, new(order)) })
		fmt.Fprint(client, "{") // returns once Decode has read it
	}
	if each := (pooltest.SettledHeap() - before) / requests; each > 32<<10 {
		t.Errorf("each request holds %d bytes", each)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(orderText), true)
	f.Add([]byte("\uFEFF[1] x"), false)
	f.Fuzz(func(t *testing.T, data []byte, compress bool) {
		r := post(string(data))
		if compress {
			r = post(gzipped(string(data)), "Content-Encoding: gzip")
		}
		var got, want any
		valid := utf8.Valid(data) && stdjson.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &want) == nil
		w := httptest.NewRecorder()
		err := httpjson.Read(w, r, &got)
		if valid && (err != nil || !reflect.DeepEqual(got, want)) || !valid && sentProblem(t, w).Status != 400 {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

type quoter struct{}

func (*quoter) UnmarshalJSON(data []byte) error { return errors.New("cannot use " + string(data)) }

func TestProblemDoesNotRepeatALargeBody(t *testing.T) {
	fits, huge := strings.Repeat("k", 1024-len("/m/")), strings.Repeat("<é", 100_000)
	for body, pointer := range map[string]string{
		`{"m":{"` + fits + `":""}}`:  "/m/" + fits,
		`{"m":{"` + fits + `k":""}}`: "/m",
		`{"m":{"` + huge + `":""}}`:  "/m",
		`{"q":"` + huge + `"}`:       "/q",
	} {
		var v struct {
			M map[string]int
			Q quoter
		}
		w := httptest.NewRecorder()
		_ = httpjson.Read(w, post(body), &v)
		if got := sentProblem(t, w); got.Status != 400 || got.Pointer != pointer || w.Body.Len() > 8<<10 {
			t.Errorf("%.20s: sent %d bytes: %.200s", body, w.Body.Len(), w.Body)
		}
	}
}

func TestRefusalPrecedesTheContinue(t *testing.T) {
	server := httptest.NewServer(httpjson.Handler(identity[order], httpjson.Limit(200)))
	defer server.Close()
	for headers, want := range map[string]int{
		"Content-Length: 200":                           100,
		"Content-Length: 201":                           413,
		"Content-Length: 2\r\nContent-Type: text/plain": 415,
		"Content-Length: 2\r\nContent-Encoding: br":     415,
	} {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n%s\r\n\r\n", headers)
		if resp, err := http.ReadResponse(bufio.NewReader(conn), nil); err != nil || resp.StatusCode != want {
			t.Errorf("%q gave %v, %v", headers, resp, err)
		}
		conn.Close()
	}
}

func TestInflationIsInProportion(t *testing.T) {
	const gzip = "Content-Encoding: gzip"
	bomb := gzipped("[" + strings.Repeat("{},", 1<<20) + "{}]")
	var list []struct{}
	var err error
	cost := pooltest.Allocated(func() { err = httpjson.Decode(post(bomb, gzip), &list) })
	if p, ok := errors.AsType[*httpjson.Problem](err); !ok || p.Status != 413 || !strings.Contains(p.Detail, "inflates") || cost > 1<<20 {
		t.Errorf("got %v, after allocating %d bytes", err, cost)
	}
	for _, option := range []httpjson.Option{httpjson.MaxInflation(2000), httpjson.MaxInflation(-1), httpjson.Limit(-1)} {
		if err := httpjson.Decode(post(bomb, gzip), &list, option); err != nil {
			t.Error(err)
		}
	}
	if err := httpjson.Decode(post(gzipped(fmt.Sprintf("%*d", 256<<10, 1)), gzip), new(int), httpjson.Limit(0)); err != nil {
		t.Errorf("a small body: %v", err)
	}
}

func TestCutBodyIsAnUnexpectedEOF(t *testing.T) {
	for body, want := range map[string]bool{`{"name":"a`: true, `{"name":`: true, `[tru`: true, `{"name":}`: false, `{} {`: false} {
		err := httpjson.Decode(post(body), new(any))
		if _, ok := errors.AsType[*stdjson.SyntaxError](err); !ok || errors.Is(err, io.ErrUnexpectedEOF) != want {
			t.Errorf("%s gave %v", body, err)
		}
	}
}

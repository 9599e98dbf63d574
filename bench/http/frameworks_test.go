package http

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
	"github.com/gin-gonic/gin/binding"
	"github.com/gofiber/fiber/v3"
	"github.com/valyala/fasthttp"
)

type result struct {
	status            int
	header            http.Header
	contentType, body string
	err               error
}

func post(url string, body io.Reader, codings ...string) result {
	req, err := http.NewRequest(http.MethodPost, url, body)
	if err != nil {
		return result{err: err}
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header["content-encoding"] = codings
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return result{err: err}
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	return result{resp.StatusCode, resp.Header, resp.Header.Get("Content-Type"), strings.TrimSpace(string(text)), err}
}

func postText(url, body string) result { return post(url, strings.NewReader(body), "") }

func (r result) expect(t *testing.T, status int, inBody string) {
	t.Helper()
	if r.err != nil || r.status != status || !strings.Contains(r.body, inBody) {
		t.Errorf("got %d %.200q, %v; want %d with %.200q", r.status, r.body, r.err, status, inBody)
	}
}

func gzipped(text string) io.Reader {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return &out
}

func eachFramework(t *testing.T, test func(t *testing.T, name, url string), opts ...httpjson.Option) {
	for name, start := range frameworks {
		t.Run(name, func(t *testing.T) { test(t, name, start(t, opts...)) })
	}
}

func TestBindAndRender(t *testing.T) {
	eachFramework(t, func(t *testing.T, name, url string) {
		postText(url+"/echo", "\uFEFF"+`{"text": "<é>"}`).expect(t, 200, `{"text":"\u003cé\u003e"}`)
		postText(url+"/echo", `{"text": "a"} {}`).expect(t, 400, "")
		postText(url+"/echo", `{"text": `).expect(t, 400, "")
		post(url+"/echo", gzipped(`{"text":"a"}`), "gzip").expect(t, 200, `{"text":"a"}`)
		cutGzip := post(url+"/echo", strings.NewReader("\x1f\x8b cut"), "gzip")
		cutGzip.expect(t, 400, "")
		failed := postText(url+"/nan", "")
		if failed.expect(t, 500, ""); strings.Contains(failed.body, "NaN") {
			t.Errorf("the cause was sent: %s", failed.body)
		}
		if name != "fiber" {
			postText(url+"/indented", "").expect(t, 200, "[\n    1\n]")
		}
		if name != "gin" { // whose binding sends no body
			cutGzip.expect(t, 400, "not valid gzip")
			mistyped := postText(url+"/echo", `{"text": 1}`)
			mistyped.expect(t, 400, "/text")
			if strings.Contains(mistyped.body, "note") || name != "fiber" && mistyped.contentType != "application/problem+json" {
				t.Errorf("got %s %s", mistyped.contentType, mistyped.body)
			}
		}
	})
}

func TestOversizedBodyGives413(t *testing.T) {
	padded := func(n int) string { return fmt.Sprintf("%*s", n, "{}") }
	chunked := func(n int) io.Reader { return io.MultiReader(strings.NewReader(padded(n))) }
	eachFramework(t, func(t *testing.T, name, url string) {
		postText(url+"/echo", padded(2000)).expect(t, 200, "")
		postText(url+"/echo", padded(2001)).expect(t, 413, "")
		post(url+"/echo", chunked(2001), "").expect(t, 413, "")
		post(url+"/echo", gzipped(padded(2000)), "gzip").expect(t, 200, "")
		post(url+"/echo", gzipped(padded(2001)), "gzip").expect(t, 413, "")
		if name != "fiber" {
			post(url+"/capped", chunked(ownLimit), "").expect(t, 200, "")
			post(url+"/capped", chunked(ownLimit+1), "").expect(t, 413, "")
		}
	}, httpjson.Limit(2000))
}

func TestInflatingStopsAtTheLimit(t *testing.T) {
	member, _ := io.ReadAll(gzipped(strings.Repeat(" ", 1<<20)))
	huge := bytes.Repeat(member, 512)
	eachFramework(t, func(t *testing.T, name, url string) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		post(url+"/echo", bytes.NewReader(huge), "gzip").expect(t, 413, "")
		runtime.ReadMemStats(&after)
		if n := after.TotalAlloc - before.TotalAlloc; n > 4*httpjson.DefaultLimit {
			t.Errorf("allocated %d MiB", n>>20)
		}
	})
}

func TestMislabelledBodyIsAcceptedAsByTheFramework(t *testing.T) {
	for _, name := range []string{"gin", "echo4", "echo5"} {
		url := frameworks[name](t)
		for _, coding := range []string{"UTF-8", "br", "gzip"} {
			post(url+"/echo", strings.NewReader(`{"text":"a"}`), coding).expect(t, 200, `{"text":"a"}`)
		}
		if name != "gin" { // which hides the header
			refused := post(url+"/echo", bytes.NewReader(fasthttp.AppendBrotliBytes(nil, []byte("{}"))), "br")
			if refused.expect(t, 415, ""); refused.header.Get("Accept-Encoding") != "gzip" {
				t.Errorf("%s refused br with %v", name, refused.header)
			}
		}
	}
}

func TestFiberCodings(t *testing.T) {
	type packer = func(dst, src []byte) []byte
	packers := map[string]packer{
		"gzip": fasthttp.AppendGzipBytes, "deflate": fasthttp.AppendDeflateBytes,
		"br": fasthttp.AppendBrotliBytes, "zstd": fasthttp.AppendZstdBytes,
	}
	pack := func(text string, lines []string) io.Reader {
		data := []byte(text)
		for coding := range strings.SplitSeq(strings.Join(lines, ","), ",") {
			if packer := packers[coding]; packer != nil {
				data = packer(nil, data)
			}
		}
		return bytes.NewReader(data)
	}
	const small = `{"text":"a"}`
	for _, config := range []fiber.Config{{}, {DisableHeaderNormalizing: true}, {StreamRequestBody: true}} {
		limited, roomy := startFiberWith(t, config, httpjson.Limit(2000)), startFiberWith(t, config)
		for _, lines := range [][]string{{"gzip"}, {"deflate"}, {"br"}, {"zstd"}, {"gzip,br"}, {"identity", "gzip"}, {"", "gzip"}, {"zstd", "gzip"}} {
			post(limited+"/echo", pack(small, lines), lines...).expect(t, 200, small)
			post(limited+"/size", pack(fmt.Sprintf("%2000s", small), lines), lines...).expect(t, 200, "2000")
			post(limited+"/size", pack(fmt.Sprintf("%2001s", small), lines), lines...).expect(t, 413, "2000 bytes")
			post(roomy+"/size", pack(fmt.Sprintf("%1000000s", small), lines), lines...).expect(t, 413, "inflates")
			post(limited+"/echo", strings.NewReader(small), lines...).expect(t, 400, "not valid")
		}
		post(limited+"/raw", strings.NewReader("opaque"), "aes128gcm").expect(t, 200, "opaque")
		post(limited+"/raw", gzipped("{}"), "unknown", "gzip").expect(t, 415, "")
	}
}

func TestCodecIsUsed(t *testing.T) {
	eachFramework(t, func(t *testing.T, _, url string) {
		postText(url+"/echo", `{"text": "a"}`).expect(t, 200, "")
		postText(url+"/echo", `{"other": 1}`).expect(t, 400, "")
	}, httpjson.Codec(json.New(json.DisallowUnknownFields())))
}

// The frameworks keep the bytes that they are given, and reuse those they give.
func TestConcurrentRequestsStayApart(t *testing.T) {
	eachFramework(t, func(t *testing.T, _, url string) {
		var group sync.WaitGroup
		for client := range 8 {
			group.Go(func() {
				for round := range 20 {
					text := fmt.Sprintf(`{"text":"%s"}`, strings.Repeat(fmt.Sprint(client, round), 1<<(round%12)))
					postText(url+"/echo", text).expect(t, 200, text)
				}
			})
		}
		group.Wait()
	})
}

func TestFailedStreamBreaksUnderRecovery(t *testing.T) {
	for _, name := range []string{"gin", "echo4", "echo5"} {
		if got := postText(frameworks[name](t)+"/stream", ""); got.err == nil {
			t.Errorf("%s: status %d and %d bytes arrived without an error", name, got.status, len(got.body))
		}
	}
}

func TestFailedStreamIsNotJSONWhereItCannotBreak(t *testing.T) {
	got := postText(startGin(t)+"/hidden-stream", "")
	if last := got.body[strings.LastIndexByte(got.body, '\n')+1:]; got.err == nil && json.Valid([]byte(last)) {
		t.Errorf("the stream ended in good order, with %q", last)
	}
}

func TestGinRenderers(t *testing.T) {
	url := startGin(t)
	postText(url+"/pure", "").expect(t, 200, `"<"`)
	postText(url+"/pure-nan", "").expect(t, 500, `"status":500`)
	postText(url+"/denied", "").expect(t, 403, "")
}

func TestGinDecoderSwitches(t *testing.T) {
	binding.EnableDecoderUseNumber, binding.EnableDecoderDisallowUnknownFields = true, true
	t.Cleanup(func() { binding.EnableDecoderUseNumber, binding.EnableDecoderDisallowUnknownFields = false, false })
	url := startGin(t)
	postText(url+"/echo", `{"extra": 12345678901234567891}`).expect(t, 200, "12345678901234567891")
	postText(url+"/echo", `{"other": 1}`).expect(t, 400, "")
	postText(url+"/echo", `{} {}`).expect(t, 400, "")
}

// postUnfinished sends 100 KB of a far longer body, and returns the status with
// which the server answers instead of waiting for the rest.
func postUnfinished(t *testing.T, url, path, headers string) int {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: x\r\nConnection: close\r\n%s\r\n\r\n%x\r\n%*s", path, headers, 100_000, 100_002, "\r\n")
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Errorf("%q: %v", headers, err)
		return 0
	}
	return resp.StatusCode
}

func TestGinKeptBodyIsLimited(t *testing.T) {
	url := startGin(t, httpjson.Limit(2000))
	postText(url+"/kept", fmt.Sprintf("%2001s", "{}")).expect(t, 413, "")
	post(url+"/kept", io.MultiReader(strings.NewReader(fmt.Sprintf("%2000s", "{}"))), "").expect(t, 200, "")
	postText(url+"/upload", strings.Repeat(" ", 100_000)).expect(t, 200, "100000 <nil>")
}

func TestFiberStreamedBodyIsLimited(t *testing.T) {
	url := startFiberWith(t, fiber.Config{StreamRequestBody: true}, httpjson.Limit(2000))
	post(url+"/echo", gzipped(`{"text":"a"}`), "gzip").expect(t, 200, `{"text":"a"}`)
	for coding, want := range map[string]int{"gzip": 413, "br": 413} {
		if status := postUnfinished(t, url, "/nowhere", "Content-Length: 100000000\r\nContent-Encoding: "+coding); status != want {
			t.Errorf("%s gave %d", coding, status)
		}
	}
}

func TestEcho(t *testing.T) {
	for _, name := range []string{"echo4", "echo5"} {
		t.Run(name, func(t *testing.T) {
			url := frameworks[name](t)
			post(url+"/inflated", gzipped(`{"text":"a"}`), "gzip").expect(t, 200, `{"text":"a"}`)
			postText(url+"/upstream", "").expect(t, 500, "")
			postText(url+"/unflushable", "").expect(t, 200, "0,0]")
		})
	}
}

func TestFiberErrorDropsTheHeadersOfTheReply(t *testing.T) {
	header := postText(startFiber(t)+"/nan", "").header
	if header.Get("Cache-Control") != "no-store" || header.Get("ETag") != "" || header.Get("X-Request-Id") != "7" {
		t.Errorf("sent %v", header)
	}
}

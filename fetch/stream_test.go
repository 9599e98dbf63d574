package fetch

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/iotest"
	"time"
)

func open(t *testing.T, req Request, opts Options) *Stream {
	t.Helper()
	s, err := Open(t.Context(), req, opts)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func TestStreamSurvivesManyBreaks(t *testing.T) {
	want := content("breaks", 20_000)
	for name, header := range map[string]http.Header{
		"tag":          {"Etag": {`"1"`}},
		"date":         {"Last-Modified": {"Mon, 02 Jan 2006 15:04:05 GMT"}},
		"no validator": nil,
	} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
			mergeHeader(w.Header(), header)
			r.Header.Del("If-Range") // ServeContent does not know the date
			if header == nil {
				w = cutAfter(w, nth*1500)
			} else {
				w = cutAfter(w, 1500)
			}
			sendFile(w, r, "", want)
		})
		opts := Options{Retries: 1, RetryDelay: time.Millisecond, MemoryBudget: 100}
		stream := open(t, Request{URL: s.URL, SHA256: digest(want)}, opts)
		if err := iotest.TestReader(stream, want); err != nil || stream.Size != int64(len(want)) {
			t.Errorf("%s: size %d, %.200v", name, stream.Size, err)
		}
	}
}

func TestStreamWithholdsTheEndOfAWrongBody(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) { sendFile(w, r, "", oldBytes) })
	stream := open(t, Request{URL: s.URL, SHA256: digest(newBytes)}, quick)
	if _, err := io.ReadFull(stream, make([]byte, fileSize)); !errors.Is(err, ErrChecksum) {
		t.Errorf("got %v", err)
	}
}

func TestStreamFailureIsNoEOF(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		if nth == 1 {
			sendFile(cutAfter(w, cutAt), r, `"1"`, oldBytes)
		} else {
			sendRaw(w, "")
		}
	})
	stream := open(t, Request{URL: s.URL}, quick)
	_, err := io.ReadAll(stream)
	_, again := stream.Read(make([]byte, 1))
	if err == nil || errors.Is(err, io.EOF) || !errors.Is(again, err) {
		t.Errorf("got %v, and then %v", err, again)
	}
}

// The caller may have relied on Size, even if no byte has been read.
func TestStreamKeepsItsSize(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		if nth == 1 {
			w = cutAfter(w, 0)
		}
		sendFile(w, r, "", oldBytes[:nth*100])
	})
	if res, err := readStream(t, Request{URL: s.URL}, quick); !errors.Is(err, ErrChanged) {
		t.Errorf("got %d bytes, %v", res.Size, err)
	}
}

func TestCloseInterruptsRead(t *testing.T) {
	for _, during := range []string{"read", "back-off"} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			if during == "read" {
				sendFile(stallAfter(w, r, 10), r, "", oldBytes)
			} else {
				sendFile(cutAfter(w, 10), r, "", oldBytes)
			}
		})
		stream := open(t, Request{URL: s.URL}, Options{StallTimeout: time.Hour, RetryDelay: time.Hour})
		time.AfterFunc(10*time.Millisecond, func() { stream.Close() })
		if _, err := io.ReadAll(stream); !errors.Is(err, http.ErrBodyReadAfterClose) {
			t.Errorf("closed during a %s: got %v", during, err)
		}
	}
}

func TestStreamsShareConnections(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) { send(w, []byte(r.RemoteAddr)) })
	first, err := readStream(t, Request{URL: s.URL}, once)
	must(t, err)
	second, err := readStream(t, Request{URL: s.URL}, once)
	must(t, err)
	if !bytes.Equal(first.Body, second.Body) {
		t.Errorf("asked from %s, and then from %s", first.Body, second.Body)
	}
}

package httpstream_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/briskgo/brisk/internal/httpstream"
)

func TestOnlyAWholeBodyHasALength(t *testing.T) {
	for want, chunks := range map[string][]string{"3": {"abc"}, "": {"ab", "c"}} {
		w := httptest.NewRecorder()
		w.Header().Set("Content-Length", "99")
		out := httpstream.Response{W: w, Status: http.StatusCreated, ContentType: "a/b"}
		for i, chunk := range chunks {
			if err := out.Send([]byte(chunk), i == len(chunks)-1); err != nil {
				t.Fatal(err)
			}
		}
		out.Close()
		header := w.Result().Header
		if w.Code != 201 || w.Body.String() != "abc" || header.Get("Content-Length") != want || header.Get("Content-Type") != "a/b" {
			t.Errorf("%q: sent %d %v %s", chunks, w.Code, header, w.Body)
		}
	}
}

// A slowClient takes its time over each write, unless it is woken.
type slowClient struct {
	http.ResponseWriter
	delay time.Duration
	woken chan struct{}
}

func (c *slowClient) Write(p []byte) (int, error) {
	select {
	case <-time.After(c.delay):
		return len(p), nil
	case <-c.woken:
		return 0, os.ErrDeadlineExceeded
	}
}

func (c *slowClient) SetWriteDeadline(time.Time) error {
	close(c.woken)
	return nil
}

func TestStalledClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := &slowClient{httptest.NewRecorder(), 7 * time.Second, make(chan struct{})}
		told := false
		out := httpstream.Response{W: client, Status: http.StatusOK, StallTimeout: 8 * time.Second, OnStall: func() { told = true }}
		defer out.Close()
		if err := out.Send(make([]byte, 1<<20), false); err != nil {
			t.Fatalf("a client that keeps reading: %v", err)
		}
		time.Sleep(time.Hour) // an idle stream has not stalled
		client.delay = time.Hour
		start := time.Now()
		err := out.Send([]byte("x"), false)
		took := time.Since(start)
		if !errors.Is(err, httpstream.ErrStalled) || !told || took < 8*time.Second || took > 9*time.Second {
			t.Errorf("got %v after %v; OnStall called: %v", err, took, told)
		}
	})
}

type sqlError string

func (e sqlError) Error() string    { return string(e) }
func (e sqlError) SQLState() string { return string(e) }

func TestStatusOf(t *testing.T) {
	for err, want := range map[error]int{
		context.DeadlineExceeded: 503,
		context.Canceled:         503,
		os.ErrDeadlineExceeded:   503,
		sqlError("57014"):        503,
		sqlError("55P03"):        503,
		sqlError("23505"):        500,
		sqlError("08P01"):        500,
		fmt.Errorf("query_wait_timeout: %w", sqlError("08P01")): 503,
		io.EOF: 500,
	} {
		if got := httpstream.StatusOf(fmt.Errorf("wrapped: %w", err)); got != want {
			t.Errorf("%v: got %d, want %d", err, got, want)
		}
	}
}

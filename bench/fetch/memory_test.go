//go:build unix

package fetch

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/briskgo/brisk/fetch"
)

// BenchmarkMemory compares the CPU time, user and system, of reading bodies into
// memory.
func BenchmarkMemory(b *testing.B) {
	compareReaders(b, []reader{
		{"brisk", readWithFetch},
		{"http.Get", inParallel(readAllWith(http.DefaultClient))},
		{"tuned-client", inParallel(readAllWith(tuned))},
	})
}

// BenchmarkStream compares the CPU time of reading bodies piece by piece.
func BenchmarkStream(b *testing.B) {
	compareReaders(b, []reader{
		{"brisk", inParallel(func(url string, size int) error {
			body, err := fetch.Open(b.Context(), fetch.Request{URL: url}, fetch.Options{})
			if err != nil {
				return err
			}
			return drain(body, size)
		})},
		{"tuned-client", inParallel(func(url string, size int) error {
			resp, err := tuned.Get(url)
			if err != nil {
				return err
			}
			return drain(resp.Body, size)
		})},
	})
}

// The default transport keeps two idle connections, and so opens many.
var tuned = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: concurrency}}

// A reader is a way to download bodies of a known size.
type reader struct {
	name string
	read func(urls []string, size int) error
}

func compareReaders(b *testing.B, readers []reader) {
	server := startServer(b).plain
	for _, l := range loads {
		urls := l.urls(server)
		for _, r := range readers {
			b.Run(l.name+"/"+r.name, func(b *testing.B) {
				b.SetBytes(int64(l.count) * int64(l.size))
				before := cpuTime(b)
				for b.Loop() {
					check(b, r.read(urls, l.size))
				}
				b.ReportMetric((cpuTime(b)-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
			})
		}
	}
}

func readWithFetch(urls []string, size int) error {
	opts := fetch.Options{Concurrency: concurrency, PerHost: concurrency}
	for res, err := range fetch.ToMemory(context.Background(), fetch.URLs(urls...), opts) {
		if err := checkBody(res.Body, size, err); err != nil {
			return err
		}
	}
	return nil
}

func readAllWith(client *http.Client) func(url string, size int) error {
	return func(url string, size int) error {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		return checkBody(body, size, err)
	}
}

func drain(body io.ReadCloser, size int) error {
	defer body.Close()
	n, err := io.Copy(io.Discard, body)
	if err == nil && n != int64(size) {
		return fmt.Errorf("%d bytes, want %d", n, size)
	}
	return err
}

func inParallel(get func(url string, size int) error) func(urls []string, size int) error {
	return func(urls []string, size int) error {
		var workers errgroup.Group
		for first := range concurrency {
			workers.Go(func() (err error) {
				for i := first; i < len(urls) && err == nil; i += concurrency {
					err = get(urls[i], size)
				}
				return err
			})
		}
		return workers.Wait()
	}
}

func checkBody(body []byte, size int, err error) error {
	if err == nil && len(body) != size {
		return fmt.Errorf("%d bytes, want %d", len(body), size)
	}
	return err
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

package fetch

import (
	"bytes"
	"errors"
	"net/http"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
	"time"
)

func TestBudgetBoundsBodies(t *testing.T) {
	const size, total = 720_000, 2_000_000
	for _, stated := range []bool{true, false} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			if stated {
				w.Header().Set("Content-Length", strconv.Itoa(size))
			}
			send(w, content(r.URL.Path, size))
		})
		var held gauge
		done := 0
		for res, err := range ToMemory(t.Context(), numbered(s.URL+"/", 10), Options{PerHost: 10, MemoryBudget: total}) {
			must(t, err)
			done++
			held.add(int64(cap(res.lease.buf)))
			release := res.Keep()
			checked := make(chan struct{})
			t.Cleanup(func() { <-checked })
			time.AfterFunc(10*time.Millisecond, func() {
				defer close(checked)
				if !bytes.Equal(res.Body, content("/"+strconv.Itoa(res.Request.ID), size)) {
					t.Errorf("body %d changed while it was kept", res.Request.ID)
				}
				held.add(-int64(cap(res.lease.buf)))
				release()
				release()
			})
		}
		if peak := held.peak.Load(); peak > total || done != 10 {
			t.Errorf("length stated %v: %d results, and %d bytes held at once", stated, done, peak)
		}
	}
}

// Buffers that wait for reuse must not pile up when no two bodies are alike.
func TestBudgetBoundsIdleBuffers(t *testing.T) {
	const total = 8 << 20
	data := content("idle", total)
	size := func(id int) int { return 1<<20 + id*250_000 }
	s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		id, _ := strconv.Atoi(r.URL.Path[1:])
		if id%2 == 0 {
			w.Header().Set("Content-Length", strconv.Itoa(size(id)))
		}
		send(w, data[:size(id)])
	})
	liveHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	runtime.GC() // a pool is empty after two collections
	before, n := liveHeap(), 0
	for res, err := range ToMemory(t.Context(), numbered(s.URL+"/", 20), Options{MemoryBudget: total}) {
		if err != nil || !bytes.Equal(res.Body, data[:size(res.Request.ID)]) {
			t.Errorf("request %d: %d bytes, %v", res.Request.ID, len(res.Body), err)
		}
		if n++; n == 20 {
			if grown := liveHeap() - before; grown > 3*total { // the pool may hold a budget of small pieces besides
				t.Errorf("the heap grew by %d bytes", grown)
			}
		}
	}
}

func TestBodyAsLargeAsBudget(t *testing.T) {
	for _, size := range []int{10, 100_001} {
		want := content("budget", size)
		s := serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			if r.URL.Path == "/0" {
				w.Header().Set("Content-Length", strconv.Itoa(size))
			}
			w.(http.Flusher).Flush()
			send(w, want)
		})
		for _, res := range succeed(t, 3, ToMemory(t.Context(), numbered(s.URL+"/", 3), Options{MemoryBudget: int64(size)})) {
			if !bytes.Equal(res.Body, want) {
				t.Errorf("%s: wrong body", res.Request.URL)
			}
		}
		for _, o := range collect(ToMemory(t.Context(), numbered(s.URL+"/", 3), Options{MemoryBudget: int64(size - 1)})) {
			if !errors.Is(o.err, ErrTooLarge) {
				t.Errorf("got %v", o.err)
			}
		}
	}
}

func TestEveryPathReturnsItsShare(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request, nth int) {
		if nth%2 == 0 {
			w.Header().Set("Content-Length", strconv.Itoa(fileSize))
		}
		if nth%3 == 0 {
			w = cutAfter(w, nth*4000)
		}
		send(w, oldBytes)
	})
	reqs := make([]Request, 60)
	for i := range reqs {
		reqs[i] = Request{URL: s.URL, SHA256: digest(oldBytes[i%2:])}
	}
	opts := Options{Retries: -1, MemoryBudget: 3 * fileSize}.withDefaults()
	b, n := newBudget(opts.MemoryBudget), 0
	run(t.Context(), requests(reqs...), &opts, &memorySink{b}, func(Result, error) bool { n++; return n < 45 })
	if b.room.used != 0 {
		t.Error("some of the budget is still out")
	}
}

package fetch_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"

	"github.com/briskgo/brisk/fetch"
	"github.com/briskgo/brisk/json"
)

func newServer() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "this is ", r.URL.Path)
	}))
}

func ExampleToFiles() {
	server := newServer()
	defer server.Close()
	dir, err := os.MkdirTemp("", "images")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx := context.Background()

	requests := fetch.URLs(server.URL+"/cat.jpg", server.URL+"/horse.jpg")
	for res, err := range fetch.ToFiles(ctx, dir, requests, fetch.Options{}) {
		if err != nil {
			log.Print(err) // names the URL and the cause
			continue
		}
		fmt.Println(res.Name, res.Size)
	}
	// Unordered output:
	// cat.jpg 16
	// horse.jpg 18
}

func ExampleToMemory() {
	server := newServer()
	defer server.Close()
	ctx := context.Background()
	requests := fetch.URLs(server.URL+"/a", server.URL+"/b")

	opts := fetch.Options{MemoryBudget: 64 << 20, MaxSize: 10 << 20}
	for res, err := range fetch.ToMemory(ctx, requests, opts) {
		if err != nil {
			log.Print(err)
			continue
		}
		fmt.Printf("%d: %s\n", res.Request.ID, res.Body) // Body is reused after this turn
	}
	// Unordered output:
	// 0: this is /a
	// 1: this is /b
}

func ExampleResult_Keep() {
	server := newServer()
	defer server.Close()

	var wg sync.WaitGroup
	for res, err := range fetch.ToMemory(context.Background(), fetch.URLs(server.URL+"/a"), fetch.Options{}) {
		if err != nil {
			log.Print(err)
			continue
		}
		release := res.Keep()
		wg.Go(func() {
			defer release()
			fmt.Printf("%s\n", res.Body)
		})
	}
	wg.Wait()
	// Output: this is /a
}

func ExampleToFiles_refresh() {
	server := newServer()
	defer server.Close()
	dir, err := os.MkdirTemp("", "shards")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	opts := fetch.Options{KeepPaths: true, Refresh: true}
	for _, signature := range []string{"monday", "tuesday"} {
		requests := fetch.URLs(server.URL + "/2025/part-0.jsonl?sig=" + signature)
		for res, err := range fetch.ToFiles(context.Background(), dir, requests, opts) {
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(filepath.ToSlash(res.Name), "unchanged:", res.Existing)
		}
	}
	// Output:
	// 2025/part-0.jsonl unchanged: false
	// 2025/part-0.jsonl unchanged: true
}

func ExampleOpen() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, `{"name":"start"}`)
		fmt.Fprintln(w, `{"name":"stop"}`)
	}))
	defer server.Close()
	ctx := context.Background()
	type Event struct{ Name string }

	body, err := fetch.Open(ctx, fetch.Request{URL: server.URL + "/events.jsonl"}, fetch.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer body.Close()
	for event, err := range json.Lines[Event](body) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Name)
	}
	// Output:
	// start
	// stop
}

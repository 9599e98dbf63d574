package fetch_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"

	"github.com/briskgo/brisk/fetch"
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

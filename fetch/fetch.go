package fetch

import (
	"context"
	"iter"
	"net/http"
)

// A Request names one thing to download.
type Request struct {
	// URL is an http or https address.
	URL string

	// Name is the file's path inside the output folder; missing folders are
	// created. If it is empty, the file is named after the URL's last segment, or
	// its path with [Options.KeepPaths]. Only [ToFiles] uses it.
	Name string

	// SHA256, if set, is the digest that the body must have, in hexadecimal.
	SHA256 string

	// Header adds to [Options.Header], and replaces the keys that both have.
	// Requests that differ in it are for different files, even at one URL.
	// It must not change until the request has its result.
	Header http.Header

	// ID is the caller's own, for matching results to requests.
	ID int
}

// A Result describes one download. After a failure only Request and Attempts
// are set.
type Result struct {
	Request Request

	// Size is the length of the whole body or file.
	Size int64

	// Header is that of the last reply, or nil if no request was needed.
	Header http.Header

	// Attempts counts the times that the server was asked.
	Attempts int

	// Name is the path of the file inside the output folder.
	Name string

	// Existing reports that the file was already there, and stays as it is.
	Existing bool

	// Resumed is the number of bytes kept from earlier attempts or runs.
	Resumed int64

	// Body holds the bytes that [ToMemory] read. It is valid until the loop
	// body ends, unless [Result.Keep] is called.
	Body []byte

	lease *lease
}

// Keep makes r.Body outlive the loop body, until release is called. It must be
// called before the loop body ends. The bytes go on counting against
// [Options.MemoryBudget], so downloads wait while too many are kept, and fail
// with [ErrTooLarge] if none is released for five minutes: to collect all bodies,
// copy them instead. Release may be called from any goroutine, and more than once.
func (r Result) Keep() (release func()) {
	if r.lease == nil {
		return func() {}
	}
	return r.lease.keep()
}

// URLs returns a request for each URL, with its position as the ID.
func URLs(urls ...string) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for i, u := range urls {
			if !yield(Request{URL: u, ID: i}) {
				return
			}
		}
	}
}

// ToFiles downloads each request to a file in dir, which it creates if need be.
// Nothing is written outside dir.
//
// A file that the same request wrote earlier is not fetched again, unless it fails
// [Request.SHA256] or [Options.Refresh] finds that it has changed. With a given
// name or a kept path, a URL that was signed anew counts as the same.
//
// No other file is ever replaced: where a name is taken, a few digits that depend
// on the request are added to it, or, if the request gave the name, it fails with
// [ErrNameTaken]. The record of which request wrote which file is kept in
// dir/.brisk-fetch. While one run uses a folder, another fails with
// [ErrFolderBusy].
func ToFiles(ctx context.Context, dir string, requests iter.Seq[Request], opts Options) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		opts := opts.withDefaults()
		folder, err := openFolder(dir, &opts)
		if err != nil {
			yield(Result{}, err)
			return
		}
		defer folder.close()
		run(ctx, requests, &opts, fileSink{folder}, yield)
	}
}

// ToMemory downloads each request into [Result.Body].
//
// A reply that does not state its length, and that outgrows what is free of
// [Options.MemoryBudget], waits in a temporary file until there is room.
func ToMemory(ctx context.Context, requests iter.Seq[Request], opts Options) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		opts := opts.withDefaults()
		opts.MaxSize = min(opts.MaxSize, opts.MemoryBudget)
		budget := newBudget(opts.MemoryBudget)
		defer budget.close()
		run(ctx, requests, &opts, &memorySink{budget}, yield)
	}
}

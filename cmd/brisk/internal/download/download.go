// Package download is the work behind "brisk fetch": it reads lists of URLs,
// hands them to package fetch, and reports the results.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/briskgo/brisk/fetch"
)

// Config holds the command's arguments, flags and streams.
type Config struct {
	URLs      []string
	Lists     []string // paths, or "-" for Stdin
	Checksums []string // paths or URLs
	Dir       string   // or "-" for Stdout

	Refresh   bool
	KeepPaths bool
	Sync      bool
	Retries   int
	Headers   []string // each "Name: value"

	// Each of these limits has its default at zero.
	Concurrency  int
	PerHost      int
	StallTimeout time.Duration
	MaxSize      Size

	JSON, Quiet    bool
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run downloads everything that c names. It returns an error unless every URL
// ends up as a file.
func Run(ctx context.Context, c Config) error {
	opts, err := c.options()
	if err != nil {
		return err
	}
	sums, err := loadChecksums(ctx, c.Checksums, fetch.Options{Header: opts.Header, Retries: opts.Retries, StallTimeout: opts.StallTimeout})
	if err != nil {
		return err
	}
	in, err := openInput(&c, sums)
	if err != nil {
		return err
	}
	defer in.close()
	if c.Dir == "-" {
		return toStdout(ctx, &c, in, opts)
	}
	return toFolder(ctx, &c, in, opts)
}

func toFolder(ctx context.Context, c *Config, in *input, opts fetch.Options) error {
	out := newReporter(c, in)
	if out.bar != nil {
		opts.Progress = out.bar.update
	}
	var stopped error
	for res, err := range fetch.ToFiles(ctx, c.Dir, in.requests(out.badEntry), opts) {
		failure, failed := errors.AsType[*fetch.Error](err)
		switch {
		case ctx.Err() != nil && errors.Is(err, context.Cause(ctx)):
			stopped = errors.New("interrupted; run the same command again to fetch the rest")
		case err != nil && !failed:
			stopped = err
		default:
			out.result(res, failure)
		}
	}
	return out.finish(stopped)
}

func (c *Config) options() (fetch.Options, error) {
	opts := fetch.Options{
		Concurrency:  c.Concurrency,
		PerHost:      c.PerHost,
		Retries:      c.Retries,
		StallTimeout: c.StallTimeout,
		MaxSize:      int64(c.MaxSize),
		Refresh:      c.Refresh,
		KeepPaths:    c.KeepPaths,
		Sync:         c.Sync,
		Header:       http.Header{},
	}
	switch {
	case len(c.URLs) == 0 && len(c.Lists) == 0:
		return opts, errors.New("nothing to fetch: give URLs, or a list with -i")
	case c.Concurrency < 0 || c.PerHost < 0 || c.Retries < 0 || c.StallTimeout < 0:
		return opts, errors.New("--concurrency, --per-host, --retries and --stall-timeout cannot be negative")
	case c.Concurrency > maxConcurrency:
		return opts, fmt.Errorf("--concurrency can be at most %d", maxConcurrency)
	case c.Dir == "-" && (c.JSON || c.Refresh || c.KeepPaths || c.Sync):
		return opts, errors.New("-o - writes the body to standard output, so --json, --refresh, --keep-paths and --sync do not apply")
	case c.Retries == 0:
		opts.Retries = -1 // to the package, zero means the default
	}
	for i, h := range c.Headers {
		name, value, ok := strings.Cut(h, ":")
		if !ok { // it may be a secret, so it is not quoted
			return opts, fmt.Errorf("--header number %d is not of the form 'Name: value'", i+1)
		}
		opts.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return opts, nil
}

const maxConcurrency = 10_000

package download

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/briskgo/brisk/fetch"
)

const stdoutBufferSize = 256 << 10

// toStdout is the command with "-o -": it writes one body to standard output.
func toStdout(ctx context.Context, c *Config, in *input, opts fetch.Options) error {
	req, err := onlyRequest(in)
	if err != nil {
		return err
	}
	// A bar would garble a body that goes to the same terminal.
	if isTerminal(c.Stderr) && !isTerminal(c.Stdout) && !c.Quiet {
		b := newBar(c.Stderr, in)
		defer b.clear()
		drawn := time.Now()
		opts.Progress = func(p fetch.Progress) { // a stream calls it on this goroutine
			b.update(p)
			if time.Since(drawn) >= redrawEvery {
				b.draw(0)
				drawn = time.Now()
			}
		}
	}
	body, err := fetch.Open(ctx, req, opts)
	if err == nil {
		defer body.Close()
		// The wrapper hides a file's ReadFrom, which would copy in smaller pieces.
		_, err = io.CopyBuffer(struct{ io.Writer }{c.Stdout}, body, make([]byte, stdoutBufferSize))
	}
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

// onlyRequest returns the input's request, if it has just one.
func onlyRequest(in *input) (fetch.Request, error) {
	var found []fetch.Request
	var bad error
	noteBad := func(e badEntry) {
		if bad == nil {
			bad = errors.New(describeFailure(e.at, e.url, e.err.Error()))
		}
	}
	for req := range in.requests(noteBad) {
		found = append(found, req)
		if len(found) > 1 {
			return fetch.Request{}, errors.New("-o - writes one URL to standard output, and there are more")
		}
	}
	if bad != nil {
		return fetch.Request{}, bad
	}
	if len(found) == 0 {
		return fetch.Request{}, errors.New("-o - writes one URL to standard output, and there is none")
	}
	return found[0], nil
}

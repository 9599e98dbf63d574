package fetch

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// A worker makes one request at a time, and watches it for stalls.
type worker struct {
	client  *client
	http    http.Client // the client's, and tells the stall timer of redirects
	opts    *Options
	ctx     context.Context // the run's
	refusal error           // if set, the current job's host must not be asked

	// Requests share one context and timer, until a stall uses them up.
	watched context.Context
	cancel  context.CancelCauseFunc
	stall   *time.Timer

	reply reply
}

func newWorker(ctx context.Context, c *client, opts *Options) *worker {
	w := &worker{client: c, http: c.http, opts: opts, ctx: ctx}
	w.http.CheckRedirect = func(req *http.Request, via []*http.Request) error {
		if w.stall.Stop() {
			w.watch()
		}
		escapeSpaces(req.URL)
		return c.http.CheckRedirect(req, via)
	}
	return w
}

// watch starts the stall timer. It runs only while we wait for the server, not
// for the disk or the memory budget.
func (w *worker) watch() {
	if w.stall != nil {
		w.stall.Reset(w.opts.StallTimeout)
		return
	}
	ctx, cancel := context.WithCancelCause(w.ctx)
	w.watched, w.cancel = ctx, cancel
	w.stall = time.AfterFunc(w.opts.StallTimeout, func() { cancel(ErrStalled) })
}

// unwatch stops the stall timer, and returns err or the stall that caused it.
func (w *worker) unwatch(err error) error {
	if w.stall.Stop() {
		return err
	}
	w.cancel(ErrStalled)
	w.stall = nil
	return fmt.Errorf("%w: nothing received for %v", ErrStalled, w.opts.StallTimeout)
}

func (w *worker) close() {
	if w.cancel != nil {
		w.cancel(nil)
	}
}

// get sends j's request, with ranges added to its header. The reply is valid
// until the next call, and must be closed.
func (w *worker) get(j *job, ranges http.Header) (*reply, error) {
	if w.refusal != nil {
		return nil, fmt.Errorf("not asked, since the host answered %w", w.refusal)
	}
	j.attempts++
	w.watch()
	resp, err := w.send(j, ranges)
	if err = w.unwatch(err); err != nil {
		if resp != nil {
			resp.Body.Close()
		}
		return nil, networkError(err)
	}
	w.reply = reply{Response: resp, worker: w, id: j.ID, size: resp.ContentLength}
	return &w.reply, nil
}

func (w *worker) send(j *job, ranges http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(w.watched, http.MethodGet, j.URL, nil)
	if err != nil {
		return nil, err
	}
	escapeSpaces(req.URL)
	req.Header = w.client.headerWith(j.Header, ranges)
	if host := req.Header["Host"]; len(host) > 0 {
		req.Host = host[0]
	}
	return w.http.Do(req)
}

package fetch

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
)

// A worker makes one request at a time. A reply is valid until the next request,
// and must be closed.
type worker struct {
	ctx    context.Context
	opts   *Options
	client http.Client
	header http.Header // for every request
	stall  *stallTimer

	// ownTransport tells that the transport is ours, and so leaves header alone.
	ownTransport bool

	job     *job  // the current one
	refusal error // if set, the current job's host must not be asked
	reply   reply
}

// newWorker returns a worker that uses the caller's client, and transport unless
// that client has its own.
func newWorker(ctx context.Context, opts *Options, transport http.RoundTripper) *worker {
	w := &worker{ctx: ctx, opts: opts, stall: newStallTimer(ctx, opts.StallTimeout)}
	w.header = http.Header{
		"User-Agent": {"brisk-fetch"},
		// Lengths, ranges and digests must all count the same bytes, so net/http
		// may not ask for gzip behind our back.
		"Accept-Encoding": {"identity"},
	}
	mergeHeader(w.header, opts.Header)

	if opts.Client != nil {
		w.client = *opts.Client
	}
	w.ownTransport = w.client.Transport == nil
	if !w.ownTransport {
		transport = w.client.Transport
	}
	w.client.Transport = hopTransport{next: transport, worker: w}
	w.client.CheckRedirect = guardRedirects(w.client.CheckRedirect)
	return w
}

func (w *worker) close() { w.stall.close() }

// getWhole returns a reply that holds j's whole body.
func (w *worker) getWhole(j *job) (*reply, error) {
	r, err := w.get(j, nil)
	if err != nil {
		return nil, err
	}
	return r.acceptWhole()
}

// getRest asks for j's body from a point on. The reply's offset is that of the
// point if the server has proved that it continues there, and otherwise zero:
// then it holds the whole body.
func (w *worker) getRest(j *job, from resumePoint) (*reply, error) {
	if from.offset == 0 || from.version.validator == "" {
		return w.getWhole(j)
	}
	r, err := w.get(j, from.header())
	if err != nil {
		return nil, err
	}
	if size, ok := from.continuedBy(r.Response); ok {
		overlap := make([]byte, len(from.overlap))
		w.stall.startTrickle()
		_, err := io.ReadFull(r.Body, overlap)
		err = w.stall.stop(err)
		if err != nil {
			r.close()
			return nil, networkError(err)
		}
		if bytes.Equal(overlap, from.overlap) {
			return r.accept(from.offset, size)
		}
	}

	// Some servers send the range and call it a 200, so only the known length
	// shows that a 200 is the whole body. Others refuse a range outright.
	isWhole := r.StatusCode == http.StatusOK && r.ContentLength > 0 && r.ContentLength == from.version.size
	// Yet others fail on every range. That looks like a passing fault, for which the
	// bytes so far are worth keeping, so they are given up only in the last attempt.
	isLastAttempt := j.retry != nil && j.retry.failures > 0 && j.retry.failures >= w.opts.Retries
	failsOnRanges := r.StatusCode == http.StatusInternalServerError && isLastAttempt
	if isWhole || isTransient(statusError(r.Response)) && !failsOnRanges {
		return r.acceptWhole()
	}
	r.discard()
	return w.getWhole(j)
}

// getIfChanged returns a reply that holds j's whole body, or one with the status
// 304 if that is still the version have.
func (w *worker) getIfChanged(j *job, have version) (*reply, error) {
	conditions := have.revalidationHeader()
	if w.headerWith(j.Header, nil).Get("Cache-Control") == "" {
		conditions.Set("Cache-Control", "max-age=0") // a cache on the way must ask too
	}
	r, err := w.get(j, conditions)
	if err != nil {
		return nil, err
	}
	switch {
	case r.StatusCode != http.StatusNotModified:
		return r.acceptWhole()
	case have.confirmedBy(r.Response):
		return r, nil
	}
	r.discard()
	return w.getWhole(j)
}

// get sends j's request, with conditions added to its header.
func (w *worker) get(j *job, conditions http.Header) (*reply, error) {
	if w.refusal != nil {
		return nil, fmt.Errorf("not asked, since the host answered %w", w.refusal)
	}
	if w.stall.hasFired() {
		w.stall.close()
		w.stall = newStallTimer(w.ctx, w.opts.StallTimeout)
	}
	req, err := http.NewRequestWithContext(w.stall.ctx, http.MethodGet, escapeURL(j.URL), nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	req.Header = w.headerWith(j.Header, conditions)
	if host := req.Header["Host"]; len(host) > 0 {
		req.Host = host[0]
	}

	w.job = j
	j.attempts++
	resp, err := w.client.Do(req) // hopTransport starts the stall timer
	err = w.stall.stop(err)
	if err != nil {
		if resp != nil {
			resp.Body.Close()
		}
		return nil, networkError(err)
	}
	w.reply = reply{Response: resp, worker: w, size: resp.ContentLength}
	return &w.reply, nil
}

// headerWith returns the run's header with the others laid over it.
func (w *worker) headerWith(own, conditions http.Header) http.Header {
	// A cookie jar writes to the header, and a caller's transport might.
	if len(own) == 0 && len(conditions) == 0 && w.client.Jar == nil && w.ownTransport {
		return w.header
	}
	h := w.header.Clone()
	mergeHeader(h, own)
	maps.Copy(h, conditions)
	return h
}

func mergeHeader(dst, src http.Header) {
	for key, values := range src {
		dst[http.CanonicalHeaderKey(key)] = values[:len(values):len(values)]
	}
}

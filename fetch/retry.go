package fetch

import (
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxRetryDelay = 30 * time.Second

	// maxLostTurns bounds the throttled attempts that do not count as retries.
	maxLostTurns = 20
)

// A transientError is a failure that another attempt may not meet.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

// networkError classifies an error from the HTTP client.
func networkError(err error) error {
	err = withoutURL(err)
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return err
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return err
	}
	if _, ok := errors.AsType[refusedRedirect](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return err
	}
	return transientError{err}
}

// statusError classifies a reply that is not a download.
func statusError(resp *http.Response) error {
	err := &StatusError{Code: resp.StatusCode}
	switch resp.StatusCode {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests,
		http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		err.RetryAfter = retryAfter(resp.Header)
		return transientError{err}
	}
	return err
}

// retryAfter reads Retry-After, which holds seconds or a date (RFC 9110,
// section 10.2.3). A date is measured on the server's clock where possible.
func retryAfter(h http.Header) time.Duration {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(min(seconds, math.MaxInt32)) * time.Second
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(h.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(0, date.Sub(now))
}

// retryState is what a job remembers of its failures.
type retryState struct {
	backoff   backoff.ExponentialBackOff
	failures  int
	lostTurns int
	successes uint32 // the host's, at the last failure

	kept     int64     // the length of the partial file that the last attempt left
	sums     checksums // of those bytes
	furthest int64     // the most that was ever kept
}

func (j *job) retryState(opts *Options) *retryState {
	if j.retry == nil {
		j.retry = &retryState{
			successes: j.host.successes.Load(),
			backoff: backoff.ExponentialBackOff{
				InitialInterval:     opts.RetryDelay,
				RandomizationFactor: backoff.DefaultRandomizationFactor,
				Multiplier:          2,
				MaxInterval:         max(opts.RetryDelay, maxRetryDelay),
			},
		}
	}
	return j.retry
}

// keep notes that n bytes are left to resume from. A download that keeps getting
// further keeps its retries.
func (s *retryState) keep(n int64, sums checksums) {
	s.kept, s.sums = n, sums
	if n > s.furthest {
		s.furthest, s.failures = n, 0
		s.backoff.Reset()
	}
}

// count charges a failure. Being throttled by a host that has meanwhile served
// others is only a lost turn, and is free.
func (s *retryState) count(throttled bool, successes uint32) {
	if throttled && successes != s.successes && s.lostTurns < maxLostTurns {
		s.lostTurns++
		s.backoff.Reset()
	} else {
		s.failures++
	}
	s.successes = successes
}

// reschedule passes on what err says about j's host, and hands j back to the
// queue if it deserves another attempt.
func (r *runner) reschedule(j *job, err error, opts *Options) bool {
	if _, ok := errors.AsType[transientError](err); !ok {
		return false
	}
	var asked time.Duration
	throttled := false
	if status, ok := errors.AsType[*StatusError](err); ok {
		asked = status.RetryAfter
		throttled = asked > 0 || status.Code == http.StatusTooManyRequests
	}
	if asked > opts.MaxRetryAfter {
		r.queue.pauseHost(j.host, asked, err)
		return false
	}

	state := j.retryState(opts)
	state.count(throttled, j.host.successes.Load())
	delay := max(asked, state.backoff.NextBackOff())
	if throttled {
		// The host rests as long as it asked. Only this job backs off further.
		r.queue.pauseHost(j.host, max(asked, opts.RetryDelay), nil)
	}
	if state.failures > opts.Retries {
		return false
	}
	r.queue.retryLater(j, delay)
	return true
}

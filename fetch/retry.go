package fetch

import (
	"crypto/tls"
	"errors"
	"io"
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

func isTransient(err error) bool {
	_, ok := errors.AsType[transientError](err)
	return ok
}

// networkError classifies an error from the HTTP client or from a body.
func networkError(err error) error {
	err = withoutURL(err)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF // a Stream's reader must not take it for the end
	}
	dns, isDNS := errors.AsType[*net.DNSError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, isRedirect := errors.AsType[refusedRedirect](err)
	_, isProxyStatus := errors.AsType[*StatusError](err) // checkTunnel has classified it
	if isDNS && dns.IsNotFound || isCertificate || isRedirect || isProxyStatus || errors.Is(err, http.ErrSchemeMismatch) {
		return err
	}
	return transientError{err}
}

// statusError classifies a reply that is not a download.
func statusError(resp *http.Response) error {
	err := &StatusError{Code: resp.StatusCode}
	switch resp.StatusCode {
	case http.StatusNotFound, http.StatusGone:
		return err // some caches put Retry-After on every error page that they make
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests,
		http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		err.RetryAfter = retryAfter(resp.Header)
		return transientError{err}
	}
	if resp.StatusCode >= http.StatusBadRequest {
		err.RetryAfter = retryAfter(resp.Header) // rate limits also come as 403, 420 or 509
	}
	if err.RetryAfter > 0 {
		return transientError{err}
	}
	return err
}

// retryAfter reads Retry-After, which holds seconds or a date (RFC 9110,
// section 10.2.3). A date is measured on the server's clock where possible.
func retryAfter(h http.Header) time.Duration {
	value := h.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, 64)
	if err == nil || errors.Is(err, strconv.ErrRange) {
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
	furthest  int64  // the most bytes that were ever there to resume from

	// These describe the partial file that the last attempt left.
	kept int64
	sums checksums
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

// reach notes that n bytes are there to resume from. A download that keeps
// getting further keeps its retries.
func (s *retryState) reach(n int64) {
	if n > s.furthest {
		s.furthest = n
		s.failures = 0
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

// A retryPlan says what follows a failed attempt.
type retryPlan struct {
	retry bool
	delay time.Duration // before the job's next attempt

	hostPause   time.Duration // for which no job may ask the host
	hostRefusal error         // if set, jobs fail with it during the pause instead of waiting
}

// planRetry charges j with the failure err, and decides what follows.
func (j *job) planRetry(err error, opts *Options) retryPlan {
	if !isTransient(err) {
		return retryPlan{}
	}
	var asked time.Duration
	throttled := false
	if status, ok := errors.AsType[*StatusError](err); ok {
		asked = status.RetryAfter
		throttled = asked > 0 || status.Code == http.StatusTooManyRequests
	}
	if asked > opts.MaxRetryAfter {
		return retryPlan{hostPause: asked, hostRefusal: err}
	}

	state := j.retryState(opts)
	state.count(throttled, j.host.successes.Load())
	plan := retryPlan{
		retry: state.failures <= opts.Retries,
		delay: max(asked, state.backoff.NextBackOff()),
	}
	if throttled {
		// The host rests as long as it asked. Only this job backs off further.
		plan.hostPause = max(asked, opts.RetryDelay)
	}
	return plan
}
